"""A post's commits, under each name that it has had, and the versions that they hold."""

import re
from functools import cached_property
from typing import NamedTuple

from copydesk.approval.branches import ReviewBranch
from copydesk.approval.signing import Approvers, approvers_in
from copydesk.approval.status import PostState, committed_state
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.history.versions import Version, readable_hashes, version_of
from copydesk.ledger.record import Hashes
from copydesk.ledger.store import LedgerView
from copydesk.posts.paths import EXTENSIONS, stems_of
from copydesk.repo import history
from copydesk.repo.git import Repo
from copydesk.repo.history import Commit
from copydesk.repo.snapshot import BlobSnapshot, Committed
from copydesk.repo.worktree import Worktree
from copydesk.util.text import command, count, one_line


class PostAtCommit(NamedTuple):
    """The post as one commit has it."""

    files: Committed
    state: PostState
    hashes: Hashes


class Step(NamedTuple):
    commit: Commit
    before: PostAtCommit
    after: PostAtCommit

    @property
    def renames(self) -> bool:
        return self.before.state.slug != self.after.state.slug

    @property
    def revises(self) -> bool:
        return bool(self.after.hashes) and self.after.hashes != self.before.hashes and not self.renames


class PostHistory:
    def __init__(
        self,
        repo: Repo,
        settings: Settings,
        state: PostState,
        ledger: LedgerView,
        branch: ReviewBranch | None = None,
        worktree: Worktree | None = None,
    ) -> None:
        self.repo, self.settings, self.state, self.ledger = repo, settings, state, ledger
        self.slug = state.slug
        self.branch, self._tip = branch, branch.files.commit if branch else repo.resolve("HEAD")
        self.present = version_of(
            "", "the present text", branch.files if branch else worktree or Worktree(repo), state.subject
        )
        self.nothing = Version("", "nothing", Committed(repo, None), "", {})
        self._by_commit: dict[tuple[str | None, str], PostAtCommit] = {}

    @cached_property
    def steps(self) -> list[Step]:
        """Oldest first."""
        steps: list[Step] = []
        slug, tip = self.slug, self._tip
        while tip:
            steps = self._steps_under_slug(slug, tip) + steps
            if not (steps and steps[0].renames and steps[0].after.state.slug == slug):
                break
            slug, tip = steps[0].before.state.slug, steps[0].before.files.commit
        return steps

    @cached_property
    def revisions(self) -> list[Version]:
        committed = (step.after for step in self.steps if step.revises)
        return [_version(str(n), f"revision {n}", post) for n, post in enumerate(committed, 1)]

    @property
    def uncommitted(self) -> bool:
        return self.present.hashes != self._at_commit(self._tip, self.slug).hashes

    @property
    def was_approved(self) -> bool:
        entries = [self.state.entry, *(step.after.state.entry for step in self.steps)]
        return any(entry and (entry.approval or entry.withdrawal) for entry in entries)

    def pair(self, old: str | None = None, new: str | None = None) -> tuple[Version, Version]:
        """The versions to compare. By default: approved and present, or else the last two revisions."""
        if old is None and self.state.entry and self.state.entry.approval:
            old = "approved"
        if old is not None:
            return self.version(old), self.present if new is None else self.version(new)
        known = [self.nothing, *self.revisions, *([self.present] if self.uncommitted else [])]
        if len(known) < 2:
            raise BadInput(f"`{self.slug}` has no draft yet", fix=command("advance", self.slug))
        return known[-2], known[-1]

    def version(self, name: str) -> Version:
        named = {"approved": self._approved, "checked": self._checked, "published": self._published}
        if name.lower() in named:
            return named[name.lower()]()
        if re.fullmatch("[1-9][0-9]{0,5}", name) and int(name) <= len(self.revisions):
            return self.revisions[int(name) - 1]
        if name.isprintable() and (commit := self.repo.resolve(name)):
            return _version(commit, f"commit {commit[:12]}", self._at_commit(commit, self._slug_at(commit)))
        raise BadInput(
            f"`{name}` is no revision of `{self.slug}`, which has {count(len(self.revisions), 'revision')}",
            fix=f"Give a number from `{command('log', self.slug)}`, a Git revision, "
            "`checked`, `approved` or `published`.",
        )

    def _approved(self) -> Version:
        entry = self.state.entry
        if entry is None or entry.approval is None:
            raise BadInput(f"`{self.slug}` has no approval", fix=command("log", self.slug))
        return self._with_hashes("approved", entry.approval.files)

    def _checked(self) -> Version:
        """The last bytes that passed, whatever has failed since."""
        for entry in [self.state.entry, *(step.after.state.entry for step in reversed(self.steps))]:
            if entry and entry.check and entry.check.verdict == "passed":
                return self._with_hashes("checked", entry.check.files)
        raise BadInput(f"`{self.slug}` has never passed a check", fix=command("check", self.slug))

    def _published(self) -> Version:
        if live := self._in_ledger("published"):
            return live
        for entry in (step.after.state.entry for step in reversed(self.steps)):
            if entry and entry.withdrawal:
                break
            if entry and entry.approval and entry.approval.adopted:
                return self._with_hashes("published", entry.approval.files)
        fix = command("status", self.slug, flags="--fetch")
        raise BadInput(f"`{self.slug}` is not published, as far as this clone knows", fix=fix)

    def _in_ledger(self, name: str) -> Version | None:
        page = self.state.record.page if self.state.record else None
        if page is None:
            return None
        files = BlobSnapshot(self.ledger.files.repo, page.blobs)
        return Version(name, f"the {name} text", files, page.path, page.files)

    def _with_hashes(self, name: str, hashes: Hashes) -> Version:
        label = f"the {name} text"
        if hashes == self.present.hashes:
            return self.present._replace(name=name, label=label)
        if (live := self._in_ledger(name)) and live.hashes == hashes:
            return live
        for step in reversed(self.steps):
            if hashes in (step.after.hashes, step.after.state.hashes):
                return _version(name, label, step.after)
        cause = f"the {name} bytes of `{self.slug}` are in no commit of this"
        if history.is_shallow(self.repo):
            raise Held(f"{cause} clone", fix="git fetch --unshallow")
        raise Held(f"{cause} branch", fix=f"Name a revision from `{command('log', self.slug)}`.")

    def _slug_at(self, commit: str) -> str:
        for step in self.steps:
            if step.renames and not self.repo.is_ancestor(step.commit.id, commit):
                return step.before.state.slug
        return self.slug

    def _steps_under_slug(self, slug: str, tip: str) -> list[Step]:
        settings, stems = self.settings, stems_of(self.settings, slug)
        endings = ("", *(f".{extension}" for extension in EXTENSIONS), *settings.generator.other_markup)
        paths = {settings.entry_path(slug), settings.share_path(slug), settings.brief_path(slug)}
        paths |= {
            *(stem + ending for stem in stems for ending in endings),
            *self._at_commit(tip, slug).hashes,
        }
        paths |= {settings.share_path(slug, channel) for channel in settings.channels}
        while True:
            steps = [self._step(commit, slug) for commit in reversed(self._commits(slug, tip, paths))]
            # An image that the post once showed has commits of its own.
            shown = {path for step in steps for path in step.after.hashes}
            if shown <= paths:
                return steps
            paths |= shown

    def _commits(self, slug: str, tip: str, paths: set[str]) -> list[Commit]:
        """Newest first, back to where the post took this name."""
        commits: list[Commit] = []
        for commit in history.log(self.repo, sorted(paths), tip):
            if commit.trailers.get("Renamed-From") == one_line(slug):
                if not commits and slug == self.slug and self.state.subject is None:
                    new = commit.trailers.get("Post", "")
                    raise BadInput(f"`{slug}` was renamed to `{new}`", fix=command("log", new))
                break
            commits.append(commit)
            if _former_name(commit, slug):
                break
        return commits

    def _step(self, commit: Commit, slug: str) -> Step:
        earlier = _former_name(commit, slug) or slug
        parents = [self._at_commit(parent, earlier) for parent in commit.parents or [None]]
        after = self._at_commit(commit.id, slug)
        # Compare a merge with its closest parent, so that it shows only what neither side had.
        return Step(commit, max(parents, key=lambda parent: _likeness(parent, after)), after)

    def _approvers(self, files: Committed) -> Approvers | None:
        """Those of its own time, unless the commit is only on a colleague's branch."""
        if self.branch and (approvers := self.branch.approvers):
            is_merged = self.repo.is_ancestor(files.commit or "", self.branch.base.commit or "")
            if not is_merged:
                return approvers
        return approvers_in(files, self.settings)

    def _at_commit(self, commit: str | None, slug: str) -> PostAtCommit:
        if (commit, slug) not in self._by_commit:
            files = Committed(self.repo, commit)
            state = committed_state(files, self.settings, slug, self._approvers(files))
            self._by_commit[commit, slug] = PostAtCommit(files, state, readable_hashes(files, state.subject))
        return self._by_commit[commit, slug]


def _version(name: str, label: str, post: PostAtCommit) -> Version:
    return version_of(name, label, post.files, post.state.subject)


def _former_name(commit: Commit, slug: str) -> str | None:
    return commit.trailers.get("Renamed-From") if commit.trailers.get("Post") == one_line(slug) else None


def _likeness(one: PostAtCommit, other: PostAtCommit) -> tuple[bool, bool]:
    return one.hashes == other.hashes, one.state.entry == other.state.entry
