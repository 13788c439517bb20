"""An idea's file. The text is the record, so whatever the user edits in it is what `brief` takes."""

import posixpath
import re
from collections.abc import Collection
from datetime import datetime
from itertools import count
from typing import NamedTuple

from copydesk.config import Settings
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput
from copydesk.ideas import addresses
from copydesk.ideas.ranking import Candidate, reason
from copydesk.ideas.sanitize import as_written, escaped, link
from copydesk.ideas.seen import Item
from copydesk.ideas.style import section
from copydesk.posts import frontmatter
from copydesk.posts.brief import field, title_of, visible_files
from copydesk.posts.paths import is_markdown
from copydesk.repo.snapshot import Snapshot
from copydesk.util import yamlfile
from copydesk.util.slugify import file_name
from copydesk.util.text import decode

VERSION = 1
SOURCES = 5
_NAME_LETTERS = 48


class Idea(NamedTuple):
    slug: str
    path: str
    title: str
    reason: str
    covered_by: str | None
    made: str
    rank: int
    text: str


def idea_path(settings: Settings, slug: str) -> str:
    return settings.on_desk(f"ideas/{slug}.md")


def find_ideas(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    folder = settings.on_desk("ideas")
    paths = filter(is_markdown, visible_files(snapshot, folder))
    return {posixpath.splitext(path[len(folder) + 1 :])[0]: path for path in paths}


def read_idea(snapshot: Snapshot, slug: str, path: str) -> Idea:
    document = frontmatter.split(decode(snapshot.read(path), path), path)
    refuse_newer(document.fields, VERSION, path)
    rank = field(document, "rank") or ""
    return Idea(
        slug,
        path,
        as_written(title_of(document, path)),
        as_written(section(document.body, "why")),
        field(document, "covered_by"),
        field(document, "made") or "",
        int(rank) if re.fullmatch("[0-9]{1,9}", rank) else 0,
        document.body,
    )


def bare_name(name: str) -> str:
    """The slug in the path of an idea or a brief."""
    return re.sub(r"(?i)^(.*/)?(ideas|briefs)/|(/index)?\.(md|markdown|mdx)$", "", name.replace("\\", "/"))


def named_idea(name: str, known: Collection[str]) -> str:
    """The slug that a name, a path or a clear beginning stands for."""
    stem = bare_name(name)
    begun = sorted(slug for slug in known if stem and slug.startswith(stem))
    if stem in known or len(begun) == 1:
        return begun[0]
    cause = f"`{name}` could be {' or '.join(begun[:5])}" if begun else f"there is no idea called `{name}`"
    raise BadInput(cause, fix="List the ideas: copydesk ideas")


def free_name(title: str, taken: Collection[str]) -> str:
    slug = file_name(title)
    if len(slug) > _NAME_LETTERS:
        slug = slug[: _NAME_LETTERS + 1].rpartition("-")[0] or slug[:_NAME_LETTERS]
    names = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
    return next(name for name in names if name not in taken and name != "index")


def idea_text(candidate: Candidate, angle: str, made: datetime, rank: int) -> str:
    covered = {"covered_by": candidate.near.slug} if candidate.near and candidate.covered else {}
    fields = {"version": VERSION, "made": made, "rank": rank, **covered}
    parts = [
        f"---\n{yamlfile.dump(fields)}---",
        f"# {escaped(candidate.title)}",
        f"## Why\n\n{escaped(reason(candidate))}",
        f"## Angle\n\n{escaped(angle)}" if angle else "",
        "## Sources\n\n" + "\n".join(map(_source_line, candidate.items[:SOURCES])),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _source_line(item: Item) -> str:
    when = "" if item.undated else f", {item.date:%Y-%m-%d}"
    line = f"- {link(item.headline, item.link)} ({escaped(item.feed)}{when})"
    # An address in a summary is no source of the idea.
    summary = addresses.IN_TEXT.sub("…", item.summary)
    return f"{line}\n  > {escaped(summary)}" if summary and summary != item.headline else line
