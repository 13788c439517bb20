"""What a research run starts from, and what it leaves in the repository."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ideas.articles import Article, links_in, source_files, unsaved
from copydesk.ideas.idea import bare_name
from copydesk.ideas.research_notes import findings_of, with_findings
from copydesk.ideas.sanitize import model_trailers
from copydesk.ideas.seen import items_of, read_records
from copydesk.ideas.tools import Toolbox
from copydesk.models.prompts import prompt, tagged
from copydesk.posts.brief import Brief, read_brief, read_sources
from copydesk.repo.commits import Message, commit_edits, commit_files, on_disk
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util import text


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
        files[path] = with_findings(on_disk(repo, path).read_bytes(), found.notes, pages)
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
