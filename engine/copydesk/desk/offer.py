"""What the Approve button on a page stands for, and why a page may have none."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from copydesk.approval.advice import waits_for
from copydesk.approval.finding import Finding
from copydesk.approval.resemblance import WAIVER, lookalike_error
from copydesk.approval.shares import ShareChoice
from copydesk.approval.status import page_address
from copydesk.checks.catalogue import UNWAIVABLE
from copydesk.desk.post_view import PostView, digest_of
from copydesk.errors import BadInput, CopydeskError
from copydesk.flows.approve import approvable, is_approved_as, lookalike_of, shares_to_send, still_passes
from copydesk.flows.choose_shares import choose_shares
from copydesk.flows.draft.check_nodes import judges_of
from copydesk.flows.draft.follow_post import left_behind
from copydesk.flows.share_previews import SharePlan, SharePreview, plan_shares
from copydesk.ledger.progress import Share
from copydesk.repo.commits import require_ready
from copydesk.util.text import command


class Offer(NamedTuple):
    shown: str  # a digest of the files, the address, the channels, their accounts and the times
    choice: ShareChoice  # what `approve` would name, given no channel
    plan: SharePlan
    further: tuple[SharePreview, ...]  # the shares that naming their channel would add
    choosable: list[Share]  # of both kinds, those that have not begun
    address: str | None
    waits: str | None
    needed: bool
    judges: tuple[str, ...]  # those that pressing would run first
    obstacle: CopydeskError | None  # why it would be refused, whatever the check says

    @property
    def page(self) -> str:
        waits = self.waits and self.waits.removeprefix("is ")
        return "; ".join(filter(None, [self.address and f"`{self.address}`", waits]))

    @property
    def sendable(self) -> list[SharePreview]:
        return [one for one in (*self.plan.previews, *self.further) if one.parts]

    @property
    def destinations(self) -> list[str]:
        """Where, as whom and when it would go."""
        shares = [f"Share on {one.share.name}: {one.fate}" for one in self.plan.previews]
        return [f"Page: {self.page}", *shares] if self.page else shares


def offer_of(view: PostView) -> Offer:
    settings, state = view.settings, view.state
    choice = choose_shares(view.repo, settings, state)
    plan, shares = plan_shares(view.files, settings, state, choice), shares_to_send(state, choice)
    further = tuple(one for skipped in plan.skipped for one in _if_named(view, skipped.channel))
    check, subject = state.entry and state.entry.check, state.subject
    is_checked = check and subject and still_passes(settings, check, subject, shares)
    address, waits = page_address(settings, state), waits_for(view.post, settings, choice)
    return Offer(
        digest_of(view.hashes, choice, plan.previews, further, address, waits),
        choice,
        plan,
        further,
        [*shares, *(one.share for one in further)],
        address,
        waits,
        not is_approved_as(state, choice),
        () if is_checked else judges_of(settings),
        _obstacle(view),
    )


def is_left_behind(view: PostView, offer: Offer) -> bool:
    """Whether approving would first make a share text or the cover again, and so could not go through."""
    check = view.state.entry and view.state.entry.check
    # A check has made again what it could, and what it could not must not bar the approval.
    if view.branch or view.state.approval or view.kept_pictures or (check and check.files == view.hashes):
        return False
    with suppress(BadInput):  # a finding says what cannot be read
        shares = shares_to_send(view.state, offer.choice)
        return view.post is not None and any(left_behind(view.files, view.settings, view.post, shares))
    return False


def lookalike_warning(view: PostView, offer: Offer) -> str | None:
    if not view.is_readable or (view.state.approval and WAIVER in view.state.approval.waived):
        return None
    shares = shares_to_send(view.state, offer.choice)
    return held_as_lookalike(view, lookalike_of(view.files, view.settings, view.state, shares, view.ledger))


def held_as_lookalike(view: PostView, other: str | None) -> str | None:
    return other and f"its share will be held: {lookalike_error(view.slug, other)}"


def waive_command(view: PostView, findings: Iterable[Finding]) -> str | None:
    """The command that approves in spite of these errors, if one can."""
    rules = sorted({finding.rule for finding in findings})
    flags = " ".join([*([view.branch.flag] if view.branch else []), *(f"--waive {rule}" for rule in rules)])
    return command("approve", view.slug, flags=flags) if set(UNWAIVABLE).isdisjoint(rules) else None


def _if_named(view: PostView, channel: str) -> Iterator[SharePreview]:
    with suppress(CopydeskError):  # the plan says what the channel lacks
        choice = choose_shares(view.repo, view.settings, view.state, [channel])
        new = [share for share in shares_to_send(view.state, choice) if share.channel == channel]
        previews = plan_shares(view.files, view.settings, view.state, choice).previews
        yield from (one for one in previews if one.share in new and one.parts)


def _obstacle(view: PostView) -> CopydeskError | None:
    try:
        if not view.branch:
            require_ready(view.repo)
        approvable(view.files, view.settings, view.state)
    except CopydeskError as error:
        return error
    return None
