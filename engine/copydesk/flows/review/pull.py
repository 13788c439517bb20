"""A pull request, fetched as data. Its settings, reviewers and signers are the publishing branch's."""

from dataclasses import dataclass, replace
from functools import cached_property

from copydesk import config, forges
from copydesk.approval.branches import ReviewBranch
from copydesk.approval.entry import ReviewEvidence
from copydesk.approval.status import committed_state
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import Held
from copydesk.forges.protocol import Forge, PullRequest
from copydesk.ledger.store import LedgerView
from copydesk.repo import history
from copydesk.repo.git import Repo
from copydesk.repo.local_target import publishing_remote
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed
from copydesk.util.text import command, one_line


class NotUnderReview(Held):
    """The pull request is closed, or goes to a branch that does not publish."""


@dataclass(frozen=True)
class FetchedPull:
    forge: Forge
    pull: PullRequest
    branch: ReviewBranch  # for a fork, its name is not one of the remote's
    ledger: LedgerView

    def start_of(self, files: Committed) -> Committed:
        """The commit of the publishing branch that the forge shows these files' changes against."""
        start = files.repo.ask("merge-base", f"{self.branch.base.commit}", f"{files.commit}")
        if not start:
            raise Held(f"pull request {self.pull.number} has no history in common with its base")
        return Committed(files.repo, start)

    @property
    def entry_branch(self) -> str:
        """Where the entries go. The runner cannot push to a fork, so its posts get a branch at home."""
        return f"copydesk/review-{self.pull.number}" if self.pull.from_fork else self.branch.name

    @cached_property
    def entry_files(self) -> Committed:
        if not self.pull.from_fork:
            return self.branch.files
        (tip,) = self.branch.remote.fetch(self.entry_branch)
        return Committed(self.branch.files.repo, tip)

    def earlier_review(self, slug: str) -> ReviewEvidence | None:
        """The review behind an approval that waits to be merged. Nothing on the forge takes that back."""
        branch = self.branch
        there, home = (
            committed_state(files, branch.settings, slug, branch.approvers).approval
            for files in (self.entry_files, branch.base)
        )
        return there.review if there and there != home else None

    def how_to_hold(self, slug: str) -> str:
        flag = replace(self.branch, name=self.entry_branch).flag
        return f"To hold it, run: {command('comment', slug, 'Not yet', flags=f'--changes {flag}')}"

    def holds(self, commit: str) -> bool:
        """Whether the commit is in the pull request's history."""
        repo = self.branch.files.repo
        return repo.resolve(commit) == commit and repo.is_ancestor(commit, f"{self.branch.files.commit}")


def fetch_pull(repo: Repo, own: Settings, number: int) -> FetchedPull:
    """Of `own`, which are this clone's settings, only `remote` and `branch` are used."""
    remote = publishing_remote(repo, own)
    if history.is_shallow(repo):
        remote.fetch_history(own.branch)
    tip, ledger = remote.fetch(own.branch, LEDGER_BRANCH)
    base = Committed(repo, tip)
    settings = settings_in(base)
    if settings is None or settings.branch != own.branch:
        raise Held(
            f"`{own.branch}` of the remote has no {config.FILE} that makes it the publishing branch",
            fix="Run this in a checkout of the publishing branch.",
        )
    forge = forges.connect(settings)
    pull = forge.pull_request(number)
    _require_reviewable(pull, settings, number)
    head = remote.fetch_commit(pull.head) if pull.from_fork else remote.fetch(pull.branch)[0]
    if head is None:
        raise Held(
            f"the remote `{remote.name}` does not have the commits of pull request {number}",
            fix="Check that `forge.repo` names that remote's repository.",
        )
    branch = ReviewBranch(remote, pull.branch, Committed(repo, head), base, settings)
    return FetchedPull(forge, pull, branch, LedgerView(repo, ledger))


def _require_reviewable(pull: PullRequest, settings: Settings, number: int) -> None:
    if pull.number != number:
        raise Held(f"the forge was asked for pull request {number}, and answered with {pull.number}")
    if not pull.is_open:
        raise NotUnderReview(
            f"pull request {number} is merged or closed",
            fix="For a post that was merged before it had its entry, pull, and run: copydesk submit SLUG",
        )
    if pull.base != settings.branch:
        raise NotUnderReview(
            f"pull request {number} goes to `{one_line(pull.base)}`, and only `{settings.branch}` publishes",
            fix=f"Change its base to `{settings.branch}`, then have it reviewed.",
        )
    if not pull.from_fork and pull.branch in (settings.branch, settings.site.branch, LEDGER_BRANCH):
        raise Held(f"pull request {number} comes from `{pull.branch}`, which is not a branch for drafts")
