"""A workspace that reads a colleague's branch in the place of the working tree, for `--branch`."""

from collections.abc import Iterable

from copydesk.approval.branches import open_branch
from copydesk.approval.slugs import slugs_among
from copydesk.approval.status import PostState, page_address
from copydesk.approval.whom_to_ask import whom_to_ask
from copydesk.channels.share_status import share_statuses
from copydesk.flows.approve_branch import branch_states
from copydesk.flows.queue import advise_on_branch, changed_slugs
from copydesk.ledger.store import LedgerView
from copydesk.repo.worktree import Worktree
from copydesk.workspace import Name, PostStatus, Workspace


class BranchWorkspace(Workspace):
    """Only the methods that read are the branch's."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.branch = open_branch(self.repo, self.settings, name)
        self.settings = self.branch.settings

    def slugs(self, names: Iterable[Name], worktree: Worktree | None = None) -> list[str]:
        return slugs_among(self.branch.files, self.settings, map(str, names))

    def standings(
        self, names: Iterable[Name] = (), ledger: LedgerView | None = None, worktree: Worktree | None = None
    ) -> list[PostState]:
        """With no names, the posts that the branch changes."""
        tip = self.branch.files.commit or ""
        slugs = self.slugs(names) or changed_slugs(self.branch.base, self.settings, [tip]).get(tip, [])
        states = branch_states(self.branch, slugs, ledger or self.ledger())
        return [state for state in states if state.subject or state.entry]

    def status(self, names: Iterable[Name] = (), *, fetch: bool = False) -> list[PostStatus]:
        ask = whom_to_ask(self.repo, self.settings, self.branch.approvers)
        return [
            PostStatus(
                one.slug,
                one.post.title if one.post else "",
                one.stage,
                *advise_on_branch(self.branch, one, ask),
                share_statuses(one),
                page_address(self.settings, one),
            )
            for one in self.standings(names, self.ledger(fetch=fetch))
        ]
