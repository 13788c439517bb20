"""Briefs, and the sources that a draft is held to."""

import posixpath
import re
from typing import NamedTuple

from copydesk.config import Settings
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput
from copydesk.posts import frontmatter
from copydesk.posts.frontmatter import Document
from copydesk.posts.paths import is_markdown
from copydesk.repo.snapshot import Snapshot
from copydesk.util import yamlfile
from copydesk.util.bundled import bundled
from copydesk.util.slugify import file_name
from copydesk.util.text import decode, one_line

SOURCE_VERSION = 1

_HEADING = re.compile(r"\s*#[ \t]+(.+)")


class Brief(NamedTuple):
    path: str
    title: str
    text: str  # the whole file, since its front matter may brief the writer too


class Source(NamedTuple):
    path: str
    title: str
    url: str | None
    date: str | None  # as written
    text: str
    excerpt: bool = False  # the text is a feed's or a search's summary, not the page itself
    line: int = 1  # of the file, where the text starts


def find_briefs(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    """Each brief's path, by the slug of the post that it asks for."""
    folder = settings.on_desk("briefs")
    found: dict[str, str] = {}
    for path in sorted(visible_files(snapshot, folder)):
        if is_markdown(path):
            found.setdefault(path[len(folder) + 1 :].rpartition(".")[0].removesuffix("/index"), path)
    return found


def read_brief(snapshot: Snapshot, settings: Settings, slug: str) -> Brief | None:
    path = settings.brief_path(slug)
    if not snapshot.has(path):
        path = find_briefs(snapshot, settings).get(slug, "")
    if not path:
        return None
    text = decode(snapshot.read(path), path)
    return Brief(path, title_of(_document(text, path), path), text)


def read_sources(snapshot: Snapshot, settings: Settings, slug: str) -> list[Source]:
    """The files in a post's sources folder. One that is not text is refused, or claims would go unchecked."""
    folder = settings.sources_folder(slug)
    # The sources of `a/b` lie below those of `a`.
    others = tuple(
        f"{settings.sources_folder(other)}/"
        for other in find_briefs(snapshot, settings)
        if other.startswith(f"{slug}/")
    )
    paths = sorted(path for path in visible_files(snapshot, folder) if not path.startswith(others))
    return [parse_source(path, snapshot.read(path)) for path in paths]


def parse_source(path: str, data: bytes) -> Source:
    try:
        text = decode(data, path)
    except BadInput as error:
        fix = "Save its text as a UTF-8 .txt or .md file, and move this one out of the folder."
        raise BadInput(error.cause, file=path, line=error.line, fix=fix) from None
    document = _document(text, path)
    # A note of one's own may open with `Date: ...` lines that are part of what it says.
    body = document.body if document.format in ("yaml", "toml") else text
    if field(document, "saved"):
        refuse_newer(document.fields, SOURCE_VERSION, path)
    url, date, excerpt = (field(document, key) for key in ("url", "date", "excerpt"))
    line = text.count("\n") - body.lstrip().count("\n") + 1
    is_excerpt = bool(yamlfile.boolean(excerpt))
    return Source(path, title_of(document, path), url, date, body.strip(), is_excerpt, line)


def new_brief(settings: Settings, title: str) -> tuple[str, bytes]:
    return settings.brief_path(file_name(title)), brief_text(title, {}).encode()


def brief_text(title: str, sections: dict[str, str]) -> str:
    """The template under a title. A section that is given takes the place of the template's hint."""
    hints = re.split(r"(?m)^## (.+)\n", bundled("content/brief.md"))[1:]
    parts = [
        f"## {name}\n\n{(sections.get(name) or hint).strip()}\n"
        for name, hint in zip(hints[::2], hints[1::2], strict=True)
    ]
    return "\n".join([f"---\n{yamlfile.dump({'title': one_line(title)})}---\n", *parts])


def visible_files(snapshot: Snapshot, folder: str) -> list[str]:
    """The files below a folder, less those that editors and systems leave behind."""
    return [
        path
        for path in snapshot.under(folder)
        if "/." not in path[len(folder) :] and not path.endswith(("~", "/Thumbs.db", "/desktop.ini"))
    ]


def field(document: Document, key: str) -> str | None:
    value = document.get(key)
    return None if value is None or isinstance(value, dict | list) else one_line(str(value)) or None


def _document(text: str, path: str) -> Document:
    """Briefs and sources are never published, so front matter that does not parse is read as text."""
    try:
        return frontmatter.split(text, path)
    except BadInput:
        return Document("none", {}, {}, text, 1)


def title_of(document: Document, path: str) -> str:
    heading = _HEADING.match(document.body)
    name = posixpath.basename(posixpath.splitext(path)[0].removesuffix("/index"))
    named = re.sub("[-_]", " ", name[:1].upper() + name[1:])
    return field(document, "title") or one_line(heading[1].removesuffix(" #") if heading else named)
