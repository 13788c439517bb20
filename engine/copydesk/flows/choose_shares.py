"""Which shares a new approval names. A new channel, or a typo fix, never sends an old post."""

from collections.abc import Collection

from copydesk import config
from copydesk.approval.entry import Approval, Pending
from copydesk.approval.manifest import entry_history
from copydesk.approval.shares import ShareChoice, approved_shares
from copydesk.approval.status import PostState
from copydesk.channels.registry import kind_named
from copydesk.config import LINKEDIN, Settings
from copydesk.errors import BadInput, Held
from copydesk.ledger.progress import Share, progress_of
from copydesk.repo.git import Repo
from copydesk.util.text import command


def choose_shares(
    repo: Repo, settings: Settings, state: PostState, named: Collection[str] = ()
) -> ShareChoice:
    """`named` are the channels that a person asked for. They replace the set, but for what has begun."""
    entry, active = state.entry, settings.active_channels
    earlier, is_new = _earlier_approval(repo, settings, state)
    pending = (entry and entry.pending) or Pending()
    firsts = {name: Share(name, channel.kind, channel.audience) for name, channel in active.items()}
    for name in named:
        _require_ready(settings, state, firsts.get(name), name)

    left_out = (
        ((LINKEDIN,) if LINKEDIN not in named else ()) if named else (earlier.left_out if earlier else ())
    )
    wanted = [share for share in approved_shares(earlier) if not share.is_version_1] + list(pending.shares)
    if named:
        wanted = [s for s in wanted if s.channel in named or progress_of(state.record, s).possibly_posted(0)]
    wanted += (firsts[name] for name in (named or (firsts if is_new else ())) if name != LINKEDIN)

    # LinkedIn's first share is worked out anew each time. A post from before Copydesk has one only if asked.
    asked = LINKEDIN in named or any(share.is_version_1 for share in pending.shares)
    is_adopted = entry and entry.never_share and not (earlier and earlier.audience)
    if LINKEDIN in firsts and (asked or not (left_out or is_adopted)):
        wanted, left_out = [*wanted, firsts[LINKEDIN]], ()

    chosen = {share.name: share for share in wanted if _has_what_it_needs(settings, state, share)}
    first = chosen.pop(LINKEDIN, None)
    times = {**(earlier.times if earlier else {}), **pending.times}
    return ShareChoice(
        first.account if first else None, tuple(chosen[name] for name in sorted(chosen)), left_out, times
    )


def _earlier_approval(repo: Repo, settings: Settings, state: PostState) -> tuple[Approval | None, bool]:
    """The latest approval, also from before a withdrawal; and whether the post was never decided on."""
    entry = state.entry
    if entry and entry.approval:
        return entry.approval, False
    is_known = bool(entry and (entry.withdrawal or entry.never_share)) or bool(state.record)
    # With only LinkedIn, a new post's history would change nothing.
    past = entry_history(repo, settings, state.slug) if settings.channels or is_known else []
    earlier = next((one.approval for one in past if one.approval), None)
    return earlier, not (is_known or earlier or any(one.withdrawal for one in past))


def _has_what_it_needs(settings: Settings, state: PostState, share: Share) -> bool:
    if not (state.subject and state.subject.post and state.subject.post.share):
        return False
    has_text = settings.share_path(state.slug, share.channel, share.number) in state.hashes
    # A thread that has begun goes on from the parts on record.
    return (
        has_text or bool(progress_of(state.record, share).parts) or kind_named(share.kind).takes == "article"
    )


def _require_ready(settings: Settings, state: PostState, share: Share | None, name: str) -> None:
    if share is None:
        known = ", ".join(settings.active_channels) or "none"
        raise BadInput(
            f"no channel `{name}` is on", file=config.FILE, fix=f"The channels that are on: {known}"
        )
    if state.subject and state.subject.post and not state.subject.post.share:
        raise Held("the post says `share: false`", file=state.subject.path, fix="Remove that line first.")
    if not _has_what_it_needs(settings, state, share):
        fix = command("share", state.slug, flags=f"--channel {name}")
        raise Held(f"there is no {settings.share_path(state.slug, name)}", fix=fix)
