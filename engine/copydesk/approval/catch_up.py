"""What others did with a submitted post, as far as this clone has fetched it."""

from contextlib import suppress
from functools import cached_property

from copydesk.approval.advice import Advice
from copydesk.approval.entry import Approval, Withdrawal, read_entry
from copydesk.approval.left_alone import pushed_commit
from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import Committed
from copydesk.util.text import argument


def pull_command(remote: Remote, settings: Settings, branch: str) -> str:
    """A colleague's branch is spelt in full, or Git could take its name for an option or a tag."""
    name = branch if branch == settings.branch else f"refs/heads/{branch}"
    return f"git pull --no-rebase --no-edit {argument(remote.name)} {argument(name)}"


class CatchUp:
    def __init__(self, remote: Remote, settings: Settings) -> None:
        self._remote, self._repo, self._settings = remote, remote.repo, settings

    def advice(self, state: PostState) -> Advice | None:
        """The step to take before, or instead of, submitting it again."""
        if self.is_merged(state):
            return Advice(f"`{self._settings.branch}` of the remote has it, as reviewed", self.way_back)
        if self._is_branch_ahead:
            return Advice("its branch has new commits on the remote", self.pull(self._repo.branch() or ""))
        return None

    def is_merged(self, state: PostState) -> bool:
        """Even by a squash, and even if the entry's commit was never pulled."""
        decision = self.missed_decision(state.slug)
        is_leaving = not state.subject or state.withdrawal_asked or (state.entry and state.entry.withdrawal)
        if isinstance(decision, Approval):
            return decision.files == state.hashes and not is_leaving
        return bool(decision and is_leaving)

    def missed_decision(self, slug: str) -> Approval | Withdrawal | None:
        """The one that the publishing branch has got since HEAD left it."""
        for tip, start in self._ahead:
            if (decision := self._decision(tip, slug)) != self._decision(start, slug):
                return decision
        return None

    @property
    def way_back(self) -> str:
        branch = self._settings.branch
        pull = self.pull(branch)
        return pull if self._repo.branch() == branch else f"git switch {argument(branch)} && {pull}"

    def pull(self, branch: str) -> str:
        return pull_command(self._remote, self._settings, branch)

    def _decision(self, files: Committed, slug: str) -> Approval | Withdrawal | None:
        with suppress(BadInput):
            entry = read_entry(files, self._settings, slug)
            return (entry.approval or entry.withdrawal) if entry else None
        return None

    @cached_property
    def _ahead(self) -> list[tuple[Committed, Committed]]:
        """The publishing branch as `git fetch` and as `queue` last saw it, each with where HEAD left it."""
        repo = self._repo
        tips = (pushed_commit(repo, self._settings), self._seen_by_queue(self._settings.branch))
        starts = ((tip, repo.ask("merge-base", tip, "HEAD")) for tip in dict.fromkeys(filter(None, tips)))
        return [(Committed(repo, tip), Committed(repo, start)) for tip, start in starts if start != tip]

    @cached_property
    def _is_branch_ahead(self) -> bool:
        branch = self._repo.branch()
        if not branch or branch == self._settings.branch:
            return False
        tip = self._seen_by_queue(branch)
        return bool(tip and not self._repo.is_ancestor(tip, "HEAD"))

    def _seen_by_queue(self, branch: str) -> str | None:
        return self._repo.resolve(self._remote.private_ref(f"branches/{branch}"))
