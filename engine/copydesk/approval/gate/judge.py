"""The gate: one judgement of a push, for pre-push, pre-receive and CI. It reads commits, never the disk."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from copydesk import config
from copydesk.approval.approvers_lock import require_signed_push
from copydesk.approval.copies import is_from_elsewhere
from copydesk.approval.entry import PAGE
from copydesk.approval.gate.embargo import date_warning, unheld_page
from copydesk.approval.gate.remedies import (
    Remedy,
    for_changed_bytes,
    for_lost_approval,
    for_misnamed_bundle,
    for_stray_file,
    for_taken_slug,
    for_unapproved,
    for_unsigned_approvers,
)
from copydesk.approval.gate.replays import replayed_approvals
from copydesk.approval.gate.touched import misnamed_bundles, new_backups, relocated_slugs, touched_slugs
from copydesk.approval.left_alone import is_left_alone, last_pushed
from copydesk.approval.manifest import readable_entries
from copydesk.approval.moves import find_moves
from copydesk.approval.notes import NoteFiles
from copydesk.approval.requests import objection_to
from copydesk.approval.signing import Approvers, approvers_in, trusted_entry
from copydesk.approval.stage import UNAPPROVED
from copydesk.approval.status import PostState, changes_in, committed_state
from copydesk.config import Settings
from copydesk.errors import BadInput, Held, NewerFormat
from copydesk.posts.paths import locate
from copydesk.repo.git import Repo
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed
from copydesk.util.text import argument, command

APPROVE_CHANGED = "copydesk approve --changed"
MANY_EDITS = 4  # from this many changed posts on, they get one way out together


@dataclass(frozen=True)
class GateResult:
    slug: str
    said: str
    remedies: list[Remedy] = field(default_factory=list)  # a refusal always has one
    approved: bool = False
    publishes: bool = False  # the publisher has work to do for it
    edited: bool = False  # it is refused as one of many posts that changed since their approval

    @property
    def refused(self) -> bool:
        return bool(self.remedies)


@dataclass(frozen=True)
class Push:
    base: Committed
    head: Committed
    settings: Settings
    approvers: Approvers | None

    @cached_property
    def live(self) -> Committed:
        """What the site shows now."""
        return self.base if self.base.commit else last_pushed(self.head.repo, self.settings)

    @cached_property
    def notes(self) -> NoteFiles:
        return NoteFiles(self.head, self.settings)


def judge(repo: Repo, base: str | None, head: str | None, *, by_pusher: bool = False) -> list[GateResult]:
    """A ruling on each touched post. With no base, every post counts as touched.

    `by_pusher`: this runs where the one who pushes keeps their key, so it can tell whether they may approve.
    """
    before, after = Committed(repo, base), Committed(repo, head)
    pushed = settings_in(after)
    settings, source = usable_settings(before), before
    if settings is None:
        settings, source = pushed, after
    if settings is None:
        return []
    approvers = approvers_in(source, settings)
    results = _results(Push(before, after, settings, approvers))
    if pushed and _layout(pushed) != _layout(settings):
        # The publisher will look where the new settings point, so the old approvers judge that too.
        second = Push(before, after, replace(pushed, approvers=None), approvers)
        for slug, result in _results(second, relocated_slugs(after, settings, pushed)).items():
            # The old settings cannot find a post of a section that this push adds or moves.
            is_elsewhere = pushed.desk == settings.desk and not locate(after, settings, slug)
            if result.refused or slug not in results or (result.approved and is_elsewhere):
                results[slug] = result
    refusals = list(_unsigned_approvers(before, after, settings if source is before else None, pushed))
    for path in new_backups(before, after, settings):
        refusals.append(GateResult(path, "it is a backup, and the site may serve it", for_stray_file(path)))
    for path in misnamed_bundles(before, after, settings):
        cause = "it is named like a section's page but has no post to list, and would go live unapproved"
        refusals.append(GateResult(path, cause, for_misnamed_bundle(path)))
    repo.cache.save()
    if source is before and any(result.refused for result in results.values()):
        from copydesk.approval.whom_to_ask import reviewers_of, whom_to_ask

        if names := whom_to_ask(repo, settings, approvers if by_pusher else None) or reviewers_of(settings):
            results = {slug: _for_a_writer(result, names) for slug, result in results.items()}
    return [*refusals, *results.values()]


def _for_a_writer(result: GateResult, reviewers: str) -> GateResult:
    """Where others approve, the way out is to submit the post to them."""
    submit = Remedy(f"ask {reviewers} to approve it", command("submit", result.slug))
    remedies = [submit if one.how == command("approve", result.slug) else one for one in result.remedies]
    remedies = [one for one in remedies if one.how != APPROVE_CHANGED]
    return dataclasses.replace(result, remedies=remedies, edited=False)


def _unsigned_approvers(
    base: Committed, head: Committed, before: Settings | None, after: Settings | None
) -> Iterator[GateResult]:
    try:
        if head.commit:
            require_signed_push(base, head, before, after)
    except Held as refusal:
        remedies = for_unsigned_approvers(base, head, before.approvers if before else None)
        yield GateResult(config.FILE, refusal.cause, remedies)


def usable_settings(snapshot: Committed) -> Settings | None:
    """Broken settings on the remote count as none, or no push could mend them. Newer ones still stop us."""
    try:
        return settings_in(snapshot)
    except NewerFormat:
        raise
    except BadInput:
        return None


def _layout(settings: Settings) -> tuple[object, ...]:
    return settings.post_folders, settings.desk, settings.site.kind, settings.site.generator


def _results(push: Push, also: Iterable[str] = ()) -> dict[str, GateResult]:
    slugs = sorted({*touched_slugs(push.base, push.head, push.settings), *also})
    states = [committed_state(push.head, push.settings, slug, push.approvers) for slug in slugs]
    states = [
        dataclasses.replace(s, subject=s.subject and s.subject.since(push.live, push.head)) for s in states
    ]
    # A renamed post takes its id along, and is judged under its new slug.
    decided = {s.entry.id: s.slug for s in states if s.entry and (s.entry.approval or s.entry.withdrawal)}
    # These are refused whatever else holds, and finding each one's approved bytes in history takes time.
    edited = [
        s for s in states if s.subject and not s.subject.problem and s.changes and s.stage in UNAPPROVED
    ]
    known = {s.slug: _edited(s) for s in edited} if len(edited) >= MANY_EDITS else {}
    for replayed in replayed_approvals(push.base, push.head, push.settings, push.approvers, states):
        known[replayed[0]] = GateResult(*replayed)
    results = (known.get(one.slug) or _judge_post(push, one, decided, states) for one in states)
    judged = {result.slug: result for result in results if result}
    is_any_gone = any(one.subject is None and one.entry and one.entry.approval for one in states)
    return judged | _moved(push, judged) if is_any_gone else judged


def _moved(push: Push, judged: dict[str, GateResult]) -> dict[str, GateResult]:
    """The refusals that one `rename` would end."""
    results = {}
    for slug, move in find_moves(push.head, push.head, push.settings, push.base).items():
        if (result := judged.get(slug)) and result.refused:
            rename = Remedy("keep its approval and share under the new name", move.command)
            others = result.remedies if slug == move.old else []
            results[slug] = GateResult(slug, move.reason, [rename, *others])
    return results


def _edited(now: PostState) -> GateResult:
    remedies = [
        Remedy("approve it", command("approve", now.slug)),
        Remedy("approve them all", APPROVE_CHANGED),
    ]
    return GateResult(now.slug, f"{changes_in(now)}", remedies, edited=True)


def _judge_post(
    push: Push, now: PostState, decided: dict[str, str], touched: list[PostState]
) -> GateResult | None:
    slug, entry, settings = now.slug, now.entry, push.settings
    earlier, _ = trusted_entry(push.base, settings, slug, push.approvers)
    if earlier and earlier.approval and earlier.id not in decided and not _is_kept(push, earlier.id):
        if entry and entry.id != earlier.id:
            cause = "another post has taken its slug, and the remote has it approved"
            return GateResult(slug, cause, for_taken_slug(push.head, settings, slug, earlier.id))
        lost = "its entry was removed or edited" if now.subject else "it was deleted"
        cause = now.entry_error.summary if now.entry_error else f"{lost}, and the remote has it approved"
        return GateResult(slug, cause, for_lost_approval(push.base, settings, now))
    if now.stage not in UNAPPROVED:
        if stray := next(_served_strays(push, now, touched), None):
            cause = f"{argument(stray)} is an editor's leftover or a draft's file, and the site may serve it"
            return GateResult(slug, cause, for_stray_file(stray))
        # A request may have been made on another branch, or after the approval.
        is_new = not (earlier and earlier.approval and earlier.approval.files == now.hashes)
        if is_new and (objection := objection_to(push.notes, slug)):
            return GateResult(slug, objection.summary, [Remedy("let it through", objection.fix or "")])
        adopted = bool(now.approval and now.approval.adopted)
        post, times = now.post, now.approval.times if now.approval else {}
        if post and (early := unheld_page(settings, post, times.get(PAGE))):
            return GateResult(slug, early.cause, [Remedy("keep to that time", early.fix or "")])
        ahead = post and not adopted and date_warning(settings, post)
        said = (
            "adopted" if adopted else f"approved; its date lies ahead, and {ahead}" if ahead else "approved"
        )
        return GateResult(slug, said, approved=True, publishes=not adopted)
    if entry and entry.approval and is_from_elsewhere(settings, slug, entry):
        way = "approve" if now.subject else "withdraw"
        return GateResult(
            slug, "its entry was written for another post", [Remedy(f"{way} it", command(way, slug))]
        )
    if entry and entry.approval:
        return GateResult(slug, f"{changes_in(now)}", for_changed_bytes(push.head, push.live, now))
    if now.entry_error and _claims_a_decision(push, slug):
        return GateResult(slug, now.entry_error.summary, [Remedy("sign it", now.entry_error.fix or "")])
    if now.subject and is_left_alone(push.head, push.live, settings, now.subject):
        return None
    return _judge_draft(push.head, settings, now)


def _served_strays(push: Push, now: PostState, touched: list[PostState]) -> Iterator[str]:
    """New files in a bundle that no approval covers. Only the builtin site is sure to leave them out."""
    for path in now.subject.strays if now.subject and push.settings.site.kind == "external" else ():
        is_new = push.head.blob(path) != push.live.blob(path)
        if is_new and not any(one.approval and path in one.approval.files for one in touched):
            yield path


def _is_kept(push: Push, post_id: str) -> bool:
    """Whether a post that the push leaves alone has this id. Then the entry that lost it was a copy."""
    slugs = (slug for slug, one in readable_entries(push.head, push.settings).items() if one.id == post_id)
    entries = (trusted_entry(push.head, push.settings, slug, push.approvers)[0] for slug in slugs)
    return any(entry and (entry.approval or entry.withdrawal) for entry in entries)


def _claims_a_decision(push: Push, slug: str) -> bool:
    """A signature that the remote's approvers reject might satisfy those that the same push brings."""
    path = push.settings.entry_path(slug)
    entry, _ = trusted_entry(push.head, push.settings, slug, None)
    return entry is not None and push.base.blob(path) != push.head.blob(path)


def _judge_draft(head: Committed, settings: Settings, now: PostState) -> GateResult | None:
    withdrawn = bool(now.entry and now.entry.withdrawal)
    if now.subject is None:
        return GateResult(now.slug, "withdrawn and removed", publishes=True) if withdrawn else None
    post, entry_error = now.subject.post, f" ({now.entry_error.summary})" if now.entry_error else ""
    if settings.site.kind == "builtin":
        said = "withdrawn: its page comes down" if withdrawn else "not approved, so it stays a draft"
        return GateResult(now.slug, said + entry_error, publishes=withdrawn)
    if post and post.hidden:
        return GateResult(
            now.slug, f"stays a draft, hidden by {post.hidden_by}{entry_error}", publishes=withdrawn
        )
    cause = f"{argument(now.subject.path)} is not approved, and the site would publish it{entry_error}"
    cause += f". It cannot count as hidden: {post.cannot_hide}" if post and post.cannot_hide else ""
    return GateResult(now.slug, cause, for_unapproved(head, settings, now.subject))
