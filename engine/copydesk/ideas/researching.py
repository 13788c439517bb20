"""What a research run starts from, and what it leaves: sources that a tool returned, and notes on them."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ideas import addresses
from copydesk.ideas.articles import Article, links_in, source_files, unsaved
from copydesk.ideas.idea import bare_name
from copydesk.ideas.sanitize import escaped, link, model_trailers, safe_link, shortened, without_secrets
from copydesk.ideas.seen import items_of, read_records
from copydesk.ideas.tools import Toolbox
from copydesk.models.prompts import prompt, tagged
from copydesk.posts.brief import Brief, read_brief, read_sources
from copydesk.posts.markdown import plain
from copydesk.repo.commits import Message, commit_edits, commit_files
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util import text

_NOTES = 30
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s+")


class Researched(NamedTuple):
    slug: str
    path: str
    pages: list[Article]  # newly saved
    notes: int
    dropped: int
    at_limit: bool


def prepare(repo: Repo, settings: Settings, name: str) -> tuple[str, list[dict[str, Any]], Toolbox]:
    """The brief's slug, the opening messages and the tools."""
    worktree, slug = Worktree(repo), bare_name(name)
    brief, sources = _brief(worktree, settings, slug), read_sources(worktree, settings, slug)
    saved = "\n".join(f"{one.title} {one.url or ''}{' (excerpt only)' * one.excerpt}" for one in sources)
    told = f"{tagged('brief', brief.text)}\n\n{tagged('saved_sources', saved or 'None yet.')}"
    opening = [
        {"role": "system", "content": prompt(worktree, settings, "researcher")},
        {"role": "user", "content": told},
    ]
    links = [*links_in(brief.text), *(source.url for source in sources if source.url)]
    return slug, opening, Toolbox(worktree, settings, slug, items_of(read_records(worktree, settings)), links)


def commit_findings(repo: Repo, settings: Settings, slug: str, inquiry: Mapping[str, Any]) -> Researched:
    """Commit what was found. The brief is read again, since the user may have edited it meanwhile."""
    last = inquiry["messages"][-1]
    at_limit = last["role"] == "tool"
    found = findings_of(
        "" if at_limit else last["content"], [Article(**page) for page in inquiry["returned"]]
    )
    worktree = Worktree(repo)
    path = _brief(worktree, settings, slug).path
    pages = unsaved(found.pages, read_sources(worktree, settings, slug))
    if pages or found.notes:
        commit_edits(repo, [path], Message(f"Edit the brief of {slug}", "edit", slug))
        files = source_files(settings, slug, pages, worktree.under(settings.sources_folder(slug)))
        files[path] = with_findings(Worktree(repo).read(path), found.notes, pages)
        trailers = model_trailers(inquiry["model"], inquiry["tokens_in"], inquiry["tokens_out"])
        subject = f"Research {slug}: {text.count(len(pages), 'new source')}"
        body = "The researcher was stopped at the step limit." if at_limit else ""
        commit_files(repo, files, Message(subject, "research", slug, body, trailers))
    return Researched(slug, path, pages, len(found.notes), found.dropped, at_limit)


def _brief(snapshot: Snapshot, settings: Settings, slug: str) -> Brief:
    if brief := read_brief(snapshot, settings, slug):
        return brief
    fix = f"Start one: {text.command('new', slug, flags='--brief')}\nOr make one from an idea: copydesk ideas"
    raise BadInput(f"there is no brief called `{slug}`", fix=fix)


class Findings(NamedTuple):
    pages: list[Article]
    notes: list[str]  # as lines of Markdown
    dropped: int  # lines that named no source, or one that no tool returned


def findings_of(reply: str, returned: list[Article]) -> Findings:
    """Every page that was read is kept; a search result, only if the reply cites it or there is no reply."""
    best = _best(returned)
    kept = {name: page for name, page in best.items() if not page.excerpt}
    notes: list[str] = []
    lines = [line for line in without_secrets(reply).splitlines() if line.strip()]
    for line in lines:
        named = [addresses.canonical(url) for url in addresses.IN_TEXT.findall(line)]
        named += [name for name, page in best.items() if not addresses.is_web(page.url) and page.url in line]
        cited = {name: best[name] for name in named if name in best}
        kept |= cited
        if cited and cited.keys() == set(named) and len(notes) < _NOTES:
            notes.append(_note(line, list(cited.values())))
    pages = list(kept.values()) if kept or reply else list(best.values())[:_NOTES]
    return Findings(pages, notes, len(lines) - len(notes))


def _best(returned: list[Article]) -> dict[str, Article]:
    """One page for each address: the whole of it, or else all that searches showed of it."""
    best: dict[str, Article] = {}
    for page in returned:
        name = addresses.canonical(page.url)
        earlier = best.setdefault(name, page)
        if not page.excerpt:
            best[name] = page._replace(date=page.date or earlier.date)
        elif earlier.excerpt:
            paragraphs = dict.fromkeys(f"{earlier.text}\n\n{page.text}".split("\n\n"))
            best[name] = earlier._replace(text="\n\n".join(paragraphs))
    return best


def _note(line: str, cited: list[Article]) -> str:
    words = re.sub(r"\(\s*\)", "", addresses.IN_TEXT.sub("", plain(_BULLET.sub("", line))))
    links = [link(addresses.host_of(p.url), safe_link(p.url)) for p in cited if addresses.is_web(p.url)]
    return " ".join(filter(None, ["-", escaped(shortened(words, 600)), *links]))


def with_findings(brief: bytes, notes: list[str], pages: list[Article]) -> bytes:
    """The brief, byte for byte, and after it a section in its own line ends."""
    ending = found[0] if (found := re.search(rb"\r\n?|\n", brief)) else b"\n"
    lists = {"Findings": notes, "Sources found": [page.citation for page in pages]}
    added = ""
    for heading, lines in lists.items():
        if fresh := [line for line in lines if line.encode() not in brief]:
            added += f"\n## {heading}\n\n" + "".join(f"{line}\n" for line in fresh)
    gap = ending if added and not brief.endswith(ending) else b""
    return brief + gap + added.encode().replace(b"\n", ending)
