"""What only a person decides: approving, withdrawing, and adopting what was already live."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from copydesk.approval.entry import Approval, Check, Entry, Pending, Withdrawal, encode
from copydesk.approval.hide_post import hiding_changes
from copydesk.approval.left_alone import pushed_files
from copydesk.approval.manifest import (
    entries_to_change,
    entry_history,
    entry_to_change,
    entry_versions,
    new_entry,
    own_files,
    readable_entries,
    save_edits,
)
from copydesk.approval.notes import NoteFiles
from copydesk.approval.requests import objection_to
from copydesk.approval.shares import ShareChoice
from copydesk.approval.signing import Approvers, approvers_in, committed_approvers, signed, trusted_entry
from copydesk.approval.stage import differences
from copydesk.approval.subject import Subject, find_subject, subject_at
from copydesk.approval.superseded import decision_time, known_decisions
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.ledger.record import Hashes
from copydesk.ledger.store import LedgerView, last_known
from copydesk.repo.commits import Message, commit_edits, commit_files, identity, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.remote import named_or_origin
from copydesk.repo.snapshot import Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util import clock
from copydesk.util.progress import counted
from copydesk.util.text import command, count


class Approving(NamedTuple):
    """A post as it was shown, and what goes into its approval."""

    shown: Subject
    check: Check
    waived: tuple[str, ...]
    choice: ShareChoice


def approve(
    repo: Repo,
    settings: Settings,
    shown: Subject,
    check: Check,
    waived: tuple[str, ...],
    choice: ShareChoice,
    *,
    commit: bool,
) -> None:
    approve_all(repo, settings, [Approving(shown, check, waived, choice)], commit=commit)


def approve_all(repo: Repo, settings: Settings, posts: list[Approving], *, commit: bool) -> None:
    """Approve exactly the bytes that were shown, with one commit for the edits and one for the entries.

    Without `commit`, both are only staged.
    """
    require_ready(repo)
    slugs, worktree, head = [post.shown.slug for post in posts], Worktree(repo), snapshot_at(repo)
    by, approvers, files = identity(repo), approvers_in(head, settings), {}
    earlier = known_decisions(repo, settings, slugs)
    ledger = last_known(named_or_origin(repo, settings.remote), repo)
    working_notes, committed_notes = NoteFiles(worktree, settings), NoteFiles(head, settings)
    entries = entries_to_change(worktree, settings, slugs)
    for slug, post in zip(counted(slugs, "Approving"), posts, strict=True):
        _require_unchanged(worktree, settings, slug, post.shown.hashes, "since it was shown")
        if objection := objection_to(working_notes, slug) or objection_to(committed_notes, slug):
            raise objection
        entry = entries[slug]
        at = decision_time(earlier, entry, approvers, ledger.record(entry.id))
        files[settings.entry_path(slug)] = encode(approved_entry(repo, entry, post, by, at, approvers))
    edited = [path for slug in slugs for path in own_files(worktree, head, settings, slug)]
    if not commit:
        commit_edits(repo, edited, None)
        commit_files(repo, files, None)
        return
    name, only = (count(len(slugs), "post"), None) if slugs[1:] else (slugs[0], slugs[0])
    commit_edits(repo, edited, Message(f"Edit {name}", "edit", only))
    head = snapshot_at(repo)
    for slug, post in zip(slugs, posts, strict=True):
        _require_unchanged(head, settings, slug, post.shown.hashes, "as it was committed, perhaps by a hook")
    commit_files(repo, files, Message(f"Approve {name}", "approve", only))


def approved_entry(
    repo: Repo, entry: Entry, post: Approving, by: str, at: datetime, approvers: Approvers | None
) -> Entry:
    shown, check, waived, choice = post
    approval = Approval(
        by=by, at=at, waived=waived, covers=shown.covers, files=shown.hashes, **choice._asdict()
    )
    entry = replace(entry, check=check, pending=None, approval=approval, withdrawal=None)
    return signed(repo, shown.slug, entry, approvers)


def _require_unchanged(snapshot: Snapshot, settings: Settings, slug: str, hashes: Hashes, when: str) -> None:
    subject = find_subject(snapshot, settings, slug)
    if changed := differences(subject.hashes if subject else {}, hashes):
        raise Held(
            f"{', '.join(changed)} changed {when}, so nothing was approved",
            fix=f"Look at it again: {command('approve', slug)}",
        )


def withdraw(repo: Repo, settings: Settings, slug: str, ledger: LedgerView) -> bool:
    """False if it was withdrawn already. It also works once the post or its entry is gone."""
    require_ready(repo)
    head, path = snapshot_at(repo), settings.entry_path(slug)
    approvers = approvers_in(head, settings)
    trusted, _ = trusted_entry(head, settings, slug, approvers)
    if trusted and trusted.withdrawal:
        _commit_hidden(repo, settings, slug, {})
        return False
    entry = entry_to_change(repo, settings, slug)
    live = next((record for record in ledger.records.values() if record.slug == slug and record.page), None)
    if not live and not _was_approved(repo, settings, slug, entry.id):
        raise BadInput(f"`{slug}` was never approved, so there is nothing to withdraw", fix="copydesk status")
    if (
        live
        and trusted is None
        and all(one.id != live.id for one in readable_entries(head, settings).values())
    ):
        entry = replace(entry, id=live.id)
    at = decision_time(known_decisions(repo, settings, [slug]), entry, approvers)
    entry = replace(entry, approval=None, withdrawal=Withdrawal(by=identity(repo), at=at))
    withdrawn = signed(repo, slug, entry, approvers)
    return _commit_hidden(repo, settings, slug, {path: encode(withdrawn)})


def ask_to_withdraw(repo: Repo, settings: Settings, slug: str) -> None:
    """For someone who cannot sign. The approval goes, so the gate refuses the merge until a review agrees."""
    require_ready(repo)
    there, _ = trusted_entry(pushed_files(repo, settings), settings, slug, None)
    if not (there and (there.approval or (there.pending and there.pending.withdrawal))):
        hold = command("comment", slug, "Not yet", flags="--changes")
        raise BadInput(
            f"`{settings.branch}`, as last fetched, has no approval of `{slug}` to withdraw",
            fix=f"To hold one that waits to be merged: {hold}",
        )
    entry = entry_to_change(repo, settings, slug)
    asked = replace(entry, approval=None, pending=Pending(withdrawal=clock.now()))
    _commit_hidden(repo, settings, slug, {settings.entry_path(slug): encode(asked)})


def _commit_hidden(repo: Repo, settings: Settings, slug: str, entry: dict[str, bytes]) -> bool:
    """An external host builds whatever is pushed, so there the same commit hides the post."""
    if settings.site.kind == "external":
        save_edits(repo, settings, slug)
    files = {**hiding_changes(snapshot_at(repo), settings, slug), **entry}
    return commit_files(repo, files, Message(f"Withdraw {slug}", "withdraw", slug))


def _was_approved(repo: Repo, settings: Settings, slug: str, post_id: str) -> bool:
    """Under this slug or, which takes longer to find, under an earlier one."""
    if any(earlier.approval for earlier in entry_history(repo, settings, slug)):
        return True
    versions = entry_versions(repo, settings.on_desk("manifest"), ["HEAD"])
    return any(earlier.approval and earlier.id == post_id for _, earlier in versions)


def adoptions(live: Snapshot, settings: Settings, posts: dict[str, list[str]]) -> dict[str, bytes]:
    """An entry for each of these posts that the site already shows, by the entry's path."""
    by, now, entries = identity(live.repo), clock.now(), {}
    approvers = committed_approvers(live.repo, settings)
    for slug, paths in counted(posts.items(), "Adopting posts"):
        subject = subject_at(live, settings, slug, paths)
        if subject.post and not subject.post.hidden and not subject.problem:
            approval = Approval(
                by=by, at=now, audience=None, adopted=True, covers=subject.covers, files=subject.hashes
            )
            entry = replace(new_entry(slug, ()), never_share=True, approval=approval)
            entries[settings.entry_path(slug)] = encode(signed(live.repo, slug, entry, approvers))
    return entries
