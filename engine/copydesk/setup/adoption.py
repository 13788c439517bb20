"""Where an existing site is published from, and which of its posts are live there."""

from itertools import compress, product
from typing import NamedTuple

from msgspec.structs import replace

from copydesk import config
from copydesk.approval.decisions import adoptions
from copydesk.approval.subject import subject_at
from copydesk.config import Settings
from copydesk.posts.paths import find_posts, section_of
from copydesk.repo import remote as remotes
from copydesk.repo.git import Repo
from copydesk.repo.read_ahead import map_reading_ahead
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.repo.worktree import Worktree

_USUAL_BRANCHES = ("main", "master")


class Adoption(NamedTuple):
    source: str  # the branch that was taken for live, as a user would type it
    entries: dict[str, bytes]
    left: dict[str, str]  # each post that the site would show and that no entry covers, with why


def with_publishing_place(repo: Repo, settings: Settings) -> Settings:
    """Guess `remote` and `branch` by where the posts are: a default branch may hold only the built site."""
    current, names = repo.branch() or "main", remotes.remote_names(repo)
    upstreams = [repo.setting(f"branch.{branch}.remote") for branch in (*_USUAL_BRANCHES, current)]
    likely = [*upstreams[:-1], "origin", upstreams[-1], *names]
    remote = next((name for name in likely if name and name in names), config.LOCAL)
    branches = filter(None, [remotes.default_branch(repo, remote), *_USUAL_BRANCHES, current])
    choices = [replace(settings, remote=remote, branch=branch) for branch in branches]
    for folder, choice in product((settings.posts, settings.site.root), choices):
        if live_files(repo, choice)[1].under(folder):
            return choice
    return choices[-1]


def live_files(repo: Repo, settings: Settings) -> tuple[str, Committed]:
    """The name and files of the remote's branch as last fetched, or else of the local branch."""
    name = f"{settings.remote}/{settings.branch}"
    pushed = snapshot_at(repo, f"refs/remotes/{name}")
    return (
        (name, pushed)
        if pushed.commit
        else (settings.branch, snapshot_at(repo, f"refs/heads/{settings.branch}"))
    )


def adopt(repo: Repo, settings: Settings, section: str | None = None) -> Adoption:
    """With `section`, only those of its posts that have no entry yet."""
    source, live = live_files(repo, settings)
    worktree, left = Worktree(repo), {}

    def is_meant(slug: str, paths: list[str]) -> bool:
        has_entry = any(files.has(settings.entry_path(slug)) for files in (worktree, live))
        return section is None or (section_of(settings, paths[0]) == section and not has_entry)

    def is_finished(slug: str) -> bool:
        """A draft that shows by mistake was never meant for readers, so adoption must not approve it."""
        post = subject_at(live, settings, slug, meant[slug]).post
        return not (post and post.is_draft)

    meant = {slug: paths for slug, paths in find_posts(live, settings).items() if is_meant(slug, paths)}
    answers = map_reading_ahead(repo.cache, is_finished, list(meant), "Reading posts")
    finished = dict(compress(meant.items(), answers))
    entries = adoptions(live, settings, finished)
    for slug, paths in find_posts(worktree, settings).items():
        if not is_meant(slug, paths):
            continue
        is_adopted = settings.entry_path(slug) in entries
        if is_adopted and worktree.blob(paths[0]) == live.blob(paths[0]):
            continue
        subject = subject_at(worktree, settings, slug, paths)
        if subject.problem:
            left[slug] = subject.problem.summary
        elif is_adopted:
            left[slug] = f"it differs from the adopted version on {source}"
        elif subject.post and not subject.post.hidden:
            shown = f"it is a draft, but {subject.post.cannot_hide}"
            left[slug] = shown if subject.post.is_draft else f"{source} does not show it"
    repo.cache.save()
    return Adoption(source, entries, left)
