"""The command that gets an approval published, and what has to come before it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property

from copydesk.approval.advice import PUBLISH, PUBLISH_LATER, Advice
from copydesk.approval.gate.embargo import unheld_approval
from copydesk.approval.left_alone import pushed_files
from copydesk.approval.shares import approved_shares, is_served
from copydesk.approval.status import PostState
from copydesk.config import FILE, Settings
from copydesk.errors import BadInput
from copydesk.ledger.home import step_to_home
from copydesk.ledger.progress import progress_of
from copydesk.ledger.store import LedgerView
from copydesk.repo.git import Repo
from copydesk.repo.remote import Remote
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.util.text import command

COMMIT_SETTINGS = f"git commit --message 'Change the settings' -- :/{FILE}"


class WayOut:
    """For posts that are listed together. Git is asked only when some post's advice needs it."""

    def __init__(
        self,
        repo: Repo,
        settings: Settings,
        remote: Callable[[], Remote | None],
        ledger: LedgerView,
        states: list[PostState],
        push_command: Callable[[str | None], str],
    ) -> None:
        self._repo, self._settings, self._ledger, self._states = repo, settings, ledger, states
        self._remote = remote
        self._push_command, self._settings_in = cache(push_command), cache(_readable_settings)

    def step(self, slug: str) -> str:
        return self._way_home or (PUBLISH if self._is_pushed(slug) else self._push(slug))

    def past_obstacles(self, state: PostState, usual: Advice) -> Advice:
        """The usual advice, unless its push would be refused or its `publish` could not help."""
        is_publish = usual.next in (PUBLISH, PUBLISH_LATER)
        if not is_publish and not (usual.next and self._is_push(state.slug, usual.next)):
            return usual
        if self._needs_other_settings(state, self._head):
            push = self._push(None) if is_publish else usual.next
            usual = Advice(f"{usual.reason}; {FILE} is not committed", f"{COMMIT_SETTINGS} && {push}")
        elif is_publish and self._needs_other_settings(state, self._pushed):
            usual = Advice(f"{usual.reason}; the remote has another {FILE}", self._push(None))
        elif is_publish:
            return usual
        if not self._refused:
            return usual
        if state.slug in self._refused:
            return Advice(usual.reason)  # It names the ways out, and only a person can choose.
        first = self._refused[0]
        return Advice(
            f"{usual.reason}; the gate refuses a push, because of {first}", command("status", first)
        )

    def _needs_other_settings(self, state: PostState, files: Committed) -> bool:
        """The publisher reads the remote's settings, and the advice was given by those on the disk."""
        here, there = self._settings, self._settings_in(files)
        if there is None or there == here:
            return False
        page = state.record.page if state.record else None
        if page and page.problem and not page.verified and there.site != here.site:
            return True
        return any(
            is_served(here, share) and not is_served(there, share)
            for share in approved_shares(state.approval)
            if not progress_of(state.record, share).is_done
        )

    def _is_push(self, slug: str, step: str) -> bool:
        # Most steps are other commands of ours, which saves asking Git.
        may_be = step.startswith(("git ", command("submit")))
        return may_be and not self._is_pushed(slug) and step == self._push(slug)

    def _is_pushed(self, slug: str) -> bool:
        path = self._settings.entry_path(slug)
        return self._head.blob(path) == self._pushed.blob(path)

    def _push(self, slug: str | None) -> str:
        return self._push_command(slug if self._settings.forge else None)

    @cached_property
    def _refused(self) -> list[str]:
        """The posts that the site would show before their time. A pull request can wait until then."""
        unheld = (one.slug for one in self._states if unheld_approval(self._settings, one.post, one.approval))
        return [slug for slug in unheld if not self._is_pushed(slug) and self._push(slug).startswith("git ")]

    @cached_property
    def _head(self) -> Committed:
        return snapshot_at(self._repo)

    @cached_property
    def _pushed(self) -> Committed:
        return pushed_files(self._repo, self._settings)

    @cached_property
    def _way_home(self) -> str | None:
        remote = self._remote()
        return step_to_home(remote, self._ledger.files) if remote else None


def _readable_settings(files: Committed) -> Settings | None:
    with suppress(BadInput):
        return settings_in(files)
    return None
