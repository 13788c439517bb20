"""The API that commands and programs use. Each method imports only what it needs, for a quick start."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from copydesk.approval.advice import Advice, advise
from copydesk.approval.catch_up import CatchUp
from copydesk.approval.left_alone import pushed_commit, pushed_files
from copydesk.approval.requests import with_objections
from copydesk.approval.signing import committed_approvers
from copydesk.approval.slugs import resolve_slugs
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState, page_address, title_in, working_states
from copydesk.approval.superseded import without_superseded
from copydesk.approval.way_out import WayOut
from copydesk.approval.whom_to_ask import for_this_person, whom_to_ask
from copydesk.approval.withdrawals import with_unfinished_withdrawals
from copydesk.channels.share_status import ShareStatus, share_statuses
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import BadInput
from copydesk.ledger.store import LedgerView, checked_view, last_known
from copydesk.posts.brief import find_briefs, new_brief
from copydesk.posts.paths import locate
from copydesk.repo import history
from copydesk.repo import remote as remotes
from copydesk.repo.git import Repo, open_repo
from copydesk.repo.local_target import publishing_remote
from copydesk.repo.settings import settings_in, working_settings
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util import clock
from copydesk.util.text import command

if TYPE_CHECKING:
    from copydesk.flows.approve import Proposal
    from copydesk.flows.draft.runs import DraftResult
    from copydesk.flows.publish.publisher import PublishReport

Name = str | Path
Tell = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class PostStatus:
    slug: str
    title: str
    stage: Stage
    reason: str
    next: str
    shares: list[ShareStatus]
    url: str | None  # of its page, now or once it is published


def _quiet(_: str) -> None:
    """The default `tell`, which discards progress messages."""


class Workspace:
    """A blog's repository. Wherever a method takes names, each is a slug or a path."""

    def __init__(self, folder: Name = ".") -> None:
        self.repo: Repo = open_repo(Path(folder).absolute())
        self.settings: Settings = working_settings(self.repo)

    @classmethod
    def init(cls, folder: Name = ".") -> Self:
        from copydesk.setup.init import init

        return cls(init(Path(folder)).repo.root)

    @property
    def root(self) -> Path:
        return self.repo.root

    def slugs(self, names: Iterable[Name], worktree: Worktree | None = None) -> list[str]:
        given = [names] if isinstance(names, str | Path) else names
        return resolve_slugs(worktree or Worktree(self.repo), self.settings, map(str, given), self.ledger)

    def ledger(self, *, fetch: bool = False) -> LedgerView:
        if fetch:
            remote = publishing_remote(self.repo, self.settings)
            _, tip = remote.fetch(self.settings.branch, LEDGER_BRANCH)
            return checked_view(remote, tip)
        return last_known(self._remote, self.repo)

    def standings(
        self, names: Iterable[Name] = (), ledger: LedgerView | None = None, worktree: Worktree | None = None
    ) -> list[PostState]:
        worktree = worktree or Worktree(self.repo)
        slugs, ledger = self.slugs(names, worktree) or None, ledger or self.ledger()
        states = with_objections(
            working_states(worktree, self.settings, ledger, slugs), worktree, self.settings
        )
        head, pushed = snapshot_at(self.repo), pushed_files(self.repo, self.settings)
        states = without_superseded(states, head, pushed, self.settings)
        return with_unfinished_withdrawals(states, head, self.settings, ledger, slugs)

    def status(self, names: Iterable[Name] = (), *, fetch: bool = False) -> list[PostStatus]:
        """Every post and brief, or the named ones. Only `fetch` uses the network."""
        ledger = self.ledger(fetch=fetch)
        return self.status_of(self.standings(names, ledger), ledger)

    def status_of(self, states: Iterable[PostState], ledger: LedgerView) -> list[PostStatus]:
        repo, settings, worktree, states = self.repo, self.settings, Worktree(self.repo), list(states)
        way_out = WayOut(repo, settings, lambda: self._remote, ledger, states, self.push_command)
        # Each of these asks Git, so it is worked out only when some post's advice needs it.
        ask = cache(lambda: whom_to_ask(repo, settings, committed_approvers(repo, settings)))
        catch_up = cache(lambda: CatchUp(self._remote, settings) if self._remote else None)

        def advice(state: PostState) -> Advice:
            usual = for_this_person(advise(state, settings, way_out.step), state.slug, settings, ask)
            if usual.next == command("submit", state.slug) and (remote := catch_up()):
                usual = remote.advice(state) or usual
            return way_out.past_obstacles(state, usual)

        rows = [
            PostStatus(
                one.slug,
                title_in(worktree, settings, one),
                one.stage,
                *advice(one),
                share_statuses(one),
                page_address(settings, one),
            )
            for one in states
        ]
        self.repo.cache.save()
        return rows

    def stage(self, name: Name) -> Stage:
        return self.standings([name])[0].stage

    def new(self, title: str, *, brief: bool = False, section: str = "") -> Path:
        """Start a post or a brief, and return its file. Nothing is committed until it is checked."""
        from copydesk.posts.new import new_post
        from copydesk.repo.commits import is_taken, on_disk
        from copydesk.util.files import write_whole

        if not title.strip():
            raise BadInput("the title is empty", fix='copydesk new "A title"')
        worktree = Worktree(self.repo)
        if brief:
            path, data = new_brief(self.settings, title)
        elif title in find_briefs(worktree, self.settings) and not locate(worktree, self.settings, title):
            from copydesk.flows.draft.context import DraftRun
            from copydesk.flows.draft.from_brief import empty_draft

            path, data = empty_draft(DraftRun(self.repo, self.settings, title, worktree, _quiet))
        else:
            path, data = new_post(worktree, self.settings, title, clock.now(), section)
        file = on_disk(self.repo, path)
        if is_taken(self.repo, path):
            raise BadInput("it exists already", file=path, fix="Edit that file, or choose another title.")
        write_whole(file, data)
        return file

    def check(
        self, names: Iterable[Name] = (), *, commit: bool = True, tell: Tell = _quiet
    ) -> "list[DraftResult]":
        """Check once and commit the verdict. With no names, every post that is not approved."""
        from copydesk.flows.draft.drafter import check

        with self.repo.cache.saving():
            return check(self.repo, self.settings, self.slugs(names), tell, commit=commit)

    def advance(
        self, names: Iterable[Name] = (), *, budget: int | None = None, tell: Tell = _quiet
    ) -> "list[DraftResult]":
        """Take posts along the draft route. With no names, every brief and draft."""
        from copydesk.flows.draft.drafter import advance

        with self.repo.cache.saving():
            return advance(self.repo, self.settings, self.slugs(names), budget, tell)

    def propose(
        self, name: Name, *, waive: Collection[str] = (), channels: Collection[str] = (), tell: Tell = _quiet
    ) -> "Proposal":
        """Check a post as it is now, and say what approving it would mean. Nothing is changed."""
        from copydesk.flows.approve import propose

        with self.repo.cache.saving():
            return propose(self.repo, self.settings, self.standings([name])[0], waive, tell, channels)

    def approve(self, post: "Name | Proposal", *, commit: bool = True) -> Stage:
        """Approve a post as it is now or, given a proposal, only if its bytes are still those."""
        from copydesk.approval.hide_post import restore_pictures
        from copydesk.flows.approve import Proposal, accept
        from copydesk.flows.draft.drafter import update_generated

        if not isinstance(post, Proposal):
            slugs = self.slugs([post])
            restore_pictures(Worktree(self.repo), self.settings, slugs[0], commit=commit)
            update_generated(self.repo, self.settings, slugs if commit else [], _quiet)
        proposal = post if isinstance(post, Proposal) else self.propose(post)
        accept(self.repo, self.settings, proposal, commit=commit)
        return self.stage(proposal.slug)

    def withdraw(self, name: Name) -> bool:
        """False if it was withdrawn already."""
        from copydesk.approval.decisions import withdraw

        return withdraw(self.repo, self.settings, self.slugs([name])[0], self.ledger())

    def rename(self, old: Name, new: str) -> dict[str, str]:
        """Returns each file that moved, with its new path."""
        from copydesk.approval.renaming import finished_rename, rename

        done = finished_rename(self.repo, self.settings, str(old), new)
        return done or rename(self.repo, self.settings, self.slugs([old])[0], new)

    def publish(self, names: Iterable[Name] = (), *, tell: Tell = _quiet) -> "PublishReport":
        """Publish what is due at the tip of the remote's branch."""
        from copydesk.flows.publish.publisher import publish

        remote = publishing_remote(self.repo, self.settings)
        return publish(remote, self.settings.branch, self.slugs(names), tell)

    def push_command(self, slug: str | None = None) -> str:
        """A team with a forge reaches the publishing branch by a pull request, once that branch names it."""
        if self.settings.forge and self._remote_names_a_forge():
            return command("submit", *filter(None, [slug]))
        return remotes.push_command(self.repo, self.settings.remote, self.settings.branch)

    def has_unpushed_entries(self) -> bool:
        """Whether HEAD holds a change to the manifest that the remote, as last fetched, has not had."""
        pushed = pushed_commit(self.repo, self.settings)
        return bool(pushed and history.log(self.repo, [self.settings.on_desk("manifest")], f"{pushed}..HEAD"))

    @cached_property
    def _remote(self) -> remotes.Remote | None:
        return remotes.named_or_origin(self.repo, self.settings.remote)

    def _remote_names_a_forge(self) -> bool:
        try:
            pushed = settings_in(pushed_files(self.repo, self.settings))
        except BadInput:
            return False
        return bool(pushed and pushed.forge)
