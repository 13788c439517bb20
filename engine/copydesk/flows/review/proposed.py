"""What one commit of a pull request proposes for each post that it touches.

Whoever can push wrote its entries. So an approval there decides nothing: like `pending`, it only asks for its
times, shares and waivers.
"""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from copydesk.approval.entry import VERSION, Entry, Pending, read_entry
from copydesk.approval.gate.judge import usable_settings
from copydesk.approval.gate.touched import touched_slugs
from copydesk.approval.hide_post import hidden_on_site_by
from copydesk.approval.left_alone import was_live_unguarded
from copydesk.approval.manifest import entry_versions, new_entry, readable_entries
from copydesk.approval.moves import find_moves
from copydesk.approval.shares import ShareChoice, is_served
from copydesk.approval.signing import trusted_entry
from copydesk.approval.status import PostState
from copydesk.approval.subject import Subject, find_subject
from copydesk.config import Settings
from copydesk.errors import CopydeskError, Held
from copydesk.flows.approve import is_approved_as, shares_to_send
from copydesk.flows.choose_shares import choose_shares
from copydesk.flows.review.pull import FetchedPull
from copydesk.ledger.progress import progress_of
from copydesk.posts.paths import find_posts, locate
from copydesk.repo.snapshot import Committed
from copydesk.util.text import command


@dataclass(frozen=True)
class ProposedPost:
    state: PostState  # its files in that commit, with its entry as the publishing branch has it
    former_slug: str  # its slug there
    action: Literal["approve", "withdraw"] | None
    why_not: str = ""  # with no action
    choice: ShareChoice = ShareChoice()  # noqa: RUF009
    waived: tuple[str, ...] = ()
    problem: CopydeskError | None = None  # no review can approve it like this

    @property
    def terms(self) -> dict[str, object]:
        """All that a review approves, beside the files. Each key names its value in a message."""
        return {
            "what is asked for it": (self.action, self.former_slug),
            "a share": self.choice._replace(times={}),
            "a time": self.choice.times,
            "a waiver": self.waived,
        }


def proposed_posts(fetched: FetchedPull, files: Committed) -> dict[str, ProposedPost]:
    settings, start = fetched.branch.settings, fetched.start_of(files)
    touched = touched_slugs(start, files, settings)
    former = _former_slugs(start, files, settings, touched)
    posts = {}
    for slug in (slug for slug in touched if slug not in former.values()):
        subject = find_subject(files, settings, slug)
        try:
            posts[slug] = _proposed(fetched, start, files, slug, former.get(slug, slug), subject)
        except CopydeskError as problem:
            posts[slug] = ProposedPost(PostState(slug, subject, None), slug, "approve", problem=problem)
    return posts


def _former_slugs(
    start: Committed, files: Committed, settings: Settings, touched: list[str]
) -> dict[str, str]:
    """The old slug of each post that moved, whether by `rename` or by hand."""
    vanished = [slug for slug in touched if not locate(files, settings, slug)]
    if not vanished:
        return {}
    before, now = readable_entries(start, settings), readable_entries(files, settings)
    withdrawn = {slug for slug, entry in now.items() if entry.withdrawal}
    gone = {before[slug].id: slug for slug in vanished if slug in before and slug not in withdrawn}
    fresh = [slug for slug in touched if slug not in before and slug not in vanished]
    new_of = {gone[now[slug].id]: slug for slug in fresh if slug in now and now[slug].id in gone}
    for old, new in find_moves(files, start, settings).values():
        if old in gone.values() and new in fresh:
            new_of.setdefault(old, new)
    return {new: old for old, new in new_of.items()}


def _proposed(
    fetched: FetchedPull, start: Committed, files: Committed, slug: str, former: str, subject: Subject | None
) -> ProposedPost:
    branch, settings = fetched.branch, fetched.branch.settings
    known, written = _known_entry(fetched, former, subject), read_entry(files, settings, slug)
    state = PostState(slug, subject, known, fetched.ledger.record(known.id))
    then = read_entry(start, settings, former)
    moved_on = None
    if _decisions(then) != _decisions(read_entry(branch.base, settings, former)):
        moved_on = _behind(settings, "its entry has changed")

    hidden_by = hidden_on_site_by(settings, state.post)
    is_withdrawn = written and written.withdrawal and written.withdrawal != (then and then.withdrawal)
    wish, old_wish = (one.pending.withdrawal if one and one.pending else None for one in (written, then))
    if subject is None or hidden_by or is_withdrawn or wish not in (None, old_wish):
        if known.approval:
            return ProposedPost(state, former, "withdraw", problem=moved_on)
        why_not = "it stays a draft" if subject else "it is removed"
        if hidden_by:
            why_not += f", hidden by {hidden_by}. To publish it, change that before the review"
        return ProposedPost(state, former, None, why_not)
    if not (known.approval or has_new_text(start, files, settings, subject) or _is_asked_for(then, written)):
        how = f"To have it reviewed: {command('submit', slug)}"
        return ProposedPost(state, former, None, f"it stays a draft, as its own text is unchanged. {how}")

    asked = PostState(slug, subject, _with_requests(settings, state, written, then), state.record)
    choice = choose_shares(files.repo, settings, asked)
    waivers = (asked.approval, written and written.pending)
    waived = tuple(sorted({rule for one in waivers if one for rule in one.waived}))
    is_untouched = _decisions(written) == _decisions(known) or (fetched.pull.from_fork and moved_on)
    if is_untouched and is_approved_as(state, choice):
        return ProposedPost(state, former, None, f"`{settings.branch}` has it approved already")
    problem = moved_on or _unseen_share(start, settings, asked, choice)
    return ProposedPost(state, former, "approve", "", choice, waived, problem)


def _known_entry(fetched: FetchedPull, slug: str, subject: Subject | None) -> Entry:
    """The publishing branch's entry, or a blank one with the id that the post has had there."""
    base, settings = fetched.branch.base, fetched.branch.settings
    entry, corrupt = trusted_entry(base, settings, slug, fetched.branch.approvers)
    if entry:
        return entry
    if corrupt:
        raise corrupt
    taken = {one.id for one in readable_entries(base, settings).values()}
    for _, past in entry_versions(base.repo, settings.entry_path(slug), [f"{base.commit}"]):
        if past.id not in taken:
            return Entry(version=VERSION, id=past.id, never_share=past.never_share)
    was_live = subject and settings.site.kind == "external" and was_live_unguarded(base, settings, subject)
    return replace(new_entry(slug, taken), never_share=bool(was_live))


def _decisions(entry: Entry | None) -> Entry | None:
    """Without the check, which decides nothing."""
    if entry and (entry.approval or entry.withdrawal or entry.pending):
        return replace(entry, check=None)
    return None


def has_new_text(start: Committed, files: Committed, settings: Settings, post: Subject) -> bool:
    """A new logo, check or name must not publish a draft that the publishing branch has."""
    paths = (path for found in find_posts(start, settings).values() for path in found)
    former = (path for path in paths if path == post.path or not files.has(path))
    return files.blob(post.path) not in map(start.blob, former)


def _is_asked_for(then: Entry | None, written: Entry | None) -> bool:
    def request(entry: Entry | None) -> tuple[object, object]:
        if entry is None:
            return None, None
        # Setting a time does not ask for a withdrawn post back.
        wish = entry.pending
        return entry.approval, wish.submitted if wish and entry.withdrawal else wish

    return any(request(written)) and request(written) != request(then)


def _with_requests(settings: Settings, state: PostState, written: Entry | None, then: Entry | None) -> Entry:
    """The known entry with what the pull request asks for, on the publishing branch's channels alone."""
    known = state.entry
    assert known is not None
    if written is None:
        return known
    pending, approval = written.pending or Pending(), known.approval
    pending = replace(pending, shares=tuple(one for one in pending.shares if is_served(settings, one)))
    is_same_post = written.never_share == known.never_share and (then is None or written.id == known.id)
    if written.approval and is_same_post:
        before = approval.shares if approval else ()
        asked = [one for one in written.approval.shares if one in before or is_served(settings, one)]
        begun = [one for one in before if progress_of(state.record, one).possibly_posted(0)]
        approval = replace(written.approval, shares=(*asked, *begun))
    return replace(known, pending=pending, approval=approval)


def _unseen_share(start: Committed, settings: Settings, asked: PostState, choice: ShareChoice) -> Held | None:
    """A channel or account counts only if a reviewer could see it in the pull request's own history."""
    then = usable_settings(start)
    for share in shares_to_send(asked, choice):
        if is_served(settings, share) and not (then and is_served(then, share)):
            return _behind(settings, f"{share.channel} has been set to post as {share.account}")
    return None


def _behind(settings: Settings, what: str) -> Held:
    return Held(
        f"{what} on `{settings.branch}` since this branch left it",
        fix=f"Merge `{settings.branch}` into the branch, then have it reviewed.",
    )
