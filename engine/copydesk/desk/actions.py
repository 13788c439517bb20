"""What the buttons do. Each calls what its command calls, and only for what its page showed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from copydesk.approval.finding import Finding
from copydesk.approval.hide_post import posts_that_include, restore_pictures
from copydesk.checks.run import errors
from copydesk.desk.offer import Offer, held_as_lookalike, offer_of
from copydesk.desk.post_view import PostView
from copydesk.desk.readings import forget_readings
from copydesk.errors import BadInput, Held
from copydesk.flows import reconcile
from copydesk.flows.approve import Proposal, accept, propose, shares_to_send
from copydesk.flows.approve_branch import accept_on_branch, propose_on_branch
from copydesk.flows.comment import add_note, resolve_notes
from copydesk.flows.correct_share import correct_share
from copydesk.flows.draft.drafter import update_generated
from copydesk.flows.schedule import parse_time, schedule
from copydesk.flows.withdraw import withdraw_or_ask
from copydesk.ledger.store import Ledger
from copydesk.repo.local_target import publishing_remote
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.setup.git_hooks import off_warning
from copydesk.util import clock
from copydesk.util.text import count, some_of

Form = MultiDict[str, str]

_STALE = {
    "commit": "the branch has moved",
    "files": "the post or one of its files changed",
    "shown": "the post, one of its files or its channels changed",
    "decision": "its approval changed",
    "attempts": "the record of its shares changed",
}


class Done(NamedTuple):
    words: str
    caveats: Sequence[str] = ()


class FailedCheck(Held):
    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__("the post fails its check", fix="The findings stand beside its text.")
        self.findings = findings


class Action(NamedTuple):
    run: Callable[[PostView, Form], Done]
    refusal: str
    depends_on: tuple[str, ...]  # of `PostView.digests`
    on_branch: bool = False


def perform(action: Action, view: PostView, form: Form) -> Done:
    if view.branch and not action.on_branch:
        raise BadInput("that cannot be done on a colleague's branch", fix="Do it once the branch is merged.")
    _require_as_shown(view, form, ("commit",) * bool(view.branch) + action.depends_on)
    return action.run(view, form)


def _require_as_shown(view: PostView, form: Form, parts: Sequence[str]) -> None:
    if changed := next((part for part in parts if form.get(part) != view.digests[part]), None):
        raise _stale(changed)


def _offer_as_shown(view: PostView, form: Form) -> Offer:
    if form.get("shown") != (offer := offer_of(view)).shown:
        raise _stale("shown")
    return offer


def _stale(part: str) -> Held:
    return Held(f"{_STALE[part]} since the page was shown", fix="This page shows it as it is now.")


def _approve(view: PostView, form: Form) -> Done:
    offer, repo, settings = _offer_as_shown(view, form), view.repo, view.settings
    if not (view.branch or offer.obstacle):
        view = _brought_up_to_date(view)
    usual = {share.channel for share in shares_to_send(view.state, offer.choice)}
    # A form without the boxes, as the first release's, approves for the usual channels.
    ticked = set(form.getlist("channel")) if "channels" in form else usual
    named, share = sorted(ticked) if ticked != usual else [], bool(ticked) or not usual
    if view.branch:
        proposal = propose_on_branch(view.branch, view.state, (), lambda _: None, named, share=share)
    else:
        proposal = propose(repo, settings, view.state, (), lambda _: None, named, share=share)
    if not _is_within(offer, view, proposal, ticked):
        raise _stale("shown")
    if proposal.check and not proposal.passed:
        raise FailedCheck(proposal.check.findings)
    if view.branch:
        accept_on_branch(view.branch, proposal, view.ledger)
    else:
        accept(repo, settings, proposal)
    forget_readings(repo, view.name)
    held = held_as_lookalike(view, proposal.lookalike)
    return Done("Approved.", list(filter(None, [held, None if view.branch else off_warning(repo)])))


def _brought_up_to_date(view: PostView) -> PostView:
    """The command does this before it shows a post. Here, whatever it rewrites has yet to be read."""
    restore_pictures(Worktree(view.repo), view.settings, view.slug)
    updates = update_generated(view.repo, view.settings, [view.slug], lambda _: None)
    now = PostView(view.blog, view.slug) if updates or view.kept_pictures else view
    if now.hashes != view.hashes:
        cause = "a share text or cover was older than the post, and has been made again"
        raise Held(cause, fix="Read it below, and then approve.")
    return now


def _is_within(offer: Offer, view: PostView, proposal: Proposal, ticked: set[str]) -> bool:
    """The engine reads some things afresh, and must have come to nothing that the page lacked."""
    shown = {share for share in offer.choosable if share.channel in ticked}
    is_same = proposal.subject.hashes == view.hashes and proposal.choice.times == offer.choice.times
    return proposal.check is None or (
        is_same and shown.issuperset(shares_to_send(view.state, proposal.choice))
    )


def _check(view: PostView, form: Form) -> Done:
    (result,) = view.blog.check([view.slug])
    if result.error:
        raise result.error
    failed = [f"It fails, with {count(len(errors(list(result.findings))), 'error')}."] * (not result.passed)
    return Done("Checked, and it passes." if result.passed else "Checked.", [*failed, *result.notes])


def _comment(view: PostView, form: Form) -> Done:
    text, quote, changes = form.get("text", ""), form.get("quote", ""), "changes" in form
    after, branch = form.get("after", ""), view.branch
    add_note(
        view.repo, view.settings, view.slug, text, quote=quote, after=after, changes=changes, branch=branch
    )
    if changes:
        forget_readings(view.repo, view.name, keep=view.hashes)
    return Done(f"Your {'request' if changes else 'note'} is {_where(view)}.")


def _resolve(view: PostView, form: Form) -> Done:
    notes = resolve_notes(view.repo, view.settings, view.slug, form.get("note", ""), branch=view.branch)
    return Done(f"Resolved, and {_where(view)}." if notes else "That note was resolved already.")


def _where(view: PostView) -> str:
    return "pushed to the branch" if view.branch else "committed"


def _mark_read(view: PostView, form: Form) -> Done:
    _offer_as_shown(view, form)
    forget_readings(view.repo, view.name, keep=view.hashes)
    return Done("Marked as read.")


def _correct(view: PostView, form: Form) -> Done:
    path, was, text = (form.get(field, "") for field in ("path", "was", "wording"))
    if not correct_share(view.repo, view.settings, view.slug, path, was, text, view.branch):
        return Done("The text is the same, so nothing was saved.")
    return Done(f"The text is saved and {_where(view)}.")


def _schedule(view: PostView, form: Form) -> Done:
    _offer_as_shown(view, form)
    when = parse_time(form.get("when", ""), view.settings.zone)
    done = schedule(view.repo, view.settings, view.state, when, form.get("what") or None)
    if done.is_approved:
        forget_readings(view.repo, view.name)
    waits = "" if done.is_approved else " The time counts once it is approved."
    caveats = [done.caveat, f"the gate will refuse it: {done.unheld}" if done.unheld else None]
    return Done(f"Scheduled {done.what} for {clock.format_time(when)}.{waits}", list(filter(None, caveats)))


def _withdraw(view: PostView, form: Form) -> Done:
    outcome = withdraw_or_ask(view.repo, view.settings, view.slug, view.ledger)
    forget_readings(view.repo, view.name)
    if outcome == "asked":
        return Done("Asked to withdraw it. It stays up until a review agrees, and that is merged.")
    subject = view.state.subject
    others = posts_that_include(snapshot_at(view.repo), view.settings, subject.path) if subject else []
    included = f"its text is also on the page of {some_of(others)}, until you take it out there"
    return Done("Withdrawn.", [included] * bool(others))


def _with_fresh_ledger(view: PostView, form: Form) -> tuple[Ledger, PostView, str]:
    """Another machine may have sent or settled it since this clone last heard."""
    ledger = reconcile.open_ledger(publishing_remote(view.repo, view.settings))
    fresh = PostView(view.blog, view.slug, ledger=ledger.view)
    _require_as_shown(fresh, form, ["attempts"])
    return ledger, fresh, view.repo.setting("user.name") or "a person"


def _posted(view: PostView, form: Form) -> Done:
    ledger, view, by = _with_fresh_ledger(view, form)
    channel, link = form.get("settles", ""), form.get("link", "")
    parts = reconcile.mark_posted(ledger, view.settings, view.state, channel, link, by)
    return Done(f"Recorded {' and '.join(parts)} as posted.")


def _not_posted(view: PostView, form: Form) -> Done:
    ledger, view, by = _with_fresh_ledger(view, form)
    parts = reconcile.mark_not_posted(
        ledger, view.settings, view.state, form.get("settles", ""), by, force=False
    )
    return Done(f"Recorded {' and '.join(parts)} as not posted.")


def _look_up(view: PostView, form: Form) -> Done:
    ledger, view, _ = _with_fresh_ledger(view, form)
    doubtful = reconcile.open_shares(view.settings, view.state, form.get("settles", ""))
    shares = [reconcile.inquire(ledger, view.settings, one) for one in doubtful]
    if found := [one.found for one in shares if one.found]:
        return Done(f"Found it, and recorded it: {', '.join(found)}")
    notes = [note for one in shares for note in one.notes]
    return Done("It is still in doubt.", notes or ["This network cannot be asked, so look for it yourself."])


ACTIONS = {
    "approve": Action(_approve, "Nothing was approved", (), on_branch=True),
    "check": Action(_check, "Nothing was checked", ("files",)),
    "comment": Action(_comment, "Your note was not saved", ("files",), on_branch=True),
    "resolve": Action(_resolve, "Nothing was resolved", ("files",), on_branch=True),
    "read": Action(_mark_read, "Nothing was marked as read", (), on_branch=True),
    "correct": Action(_correct, "Your text was not saved", (), on_branch=True),  # it names its file's hash
    "schedule": Action(_schedule, "Nothing was scheduled", ("decision",)),
    "withdraw": Action(_withdraw, "Nothing was withdrawn", ("files", "decision")),
    "posted": Action(_posted, "Nothing was recorded", ()),
    "not-posted": Action(_not_posted, "Nothing was recorded", ()),
    "look-up": Action(_look_up, "Nothing was looked up", ()),
}
