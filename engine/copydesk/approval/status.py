"""Each post's state: its bytes, its entry, its record, and the stage that follows from them."""

import dataclasses
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from msgspec.structs import replace

from copydesk.approval.copies import copy_error, find_copies
from copydesk.approval.entry import Approval, Check, Entry, entry_slug, entry_slugs, read_entry
from copydesk.approval.left_alone import is_left_alone, last_pushed, was_live_unguarded
from copydesk.approval.manifest import entry_ids, ids_of, new_entry
from copydesk.approval.moves import Move, find_moves
from copydesk.approval.signing import Approvers, approvers_in, trusted_entry
from copydesk.approval.stage import Stage, differences, matching_approval, stage_of
from copydesk.approval.subject import Subject, find_subject, subject_at
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.ledger.record import Hashes, Record
from copydesk.ledger.store import LedgerView
from copydesk.posts.brief import find_briefs, read_brief
from copydesk.posts.paths import find_posts, locate
from copydesk.posts.post import Post
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.local_target import site_url
from copydesk.repo.read_ahead import map_reading_ahead
from copydesk.repo.snapshot import Committed, Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util.text import count


@dataclass(frozen=True, slots=True)
class PostState:
    slug: str
    subject: Subject | None  # None for a brief, and for a post that is gone
    entry: Entry | None
    record: Record | None = None
    entry_error: CopydeskError | None = None  # why the entry, or a part of it, does not count
    move: Move | None = None  # it is one end of a move that `rename` has not finished
    objection: CopydeskError | None = None  # an open request for changes, or a note that cannot be read

    @property
    def post(self) -> Post | None:
        return self.subject.post if self.subject else None

    @property
    def hashes(self) -> Hashes:
        return self.subject.judged_hashes(self.entry) if self.subject else {}

    @property
    def withdrawal_asked(self) -> datetime | None:
        return self.entry.pending.withdrawal if self.entry and self.entry.pending else None

    @property
    def changes(self) -> dict[str, str]:
        """Each file that is not as approved, with what happened to it."""
        if not (self.entry and (approval := self.entry.approval)):
            return {}
        return differences(self.subject.hashes_for(approval) if self.subject else {}, approval.files)

    @property
    def stage(self) -> Stage:
        return stage_of(self.hashes, self.entry, self.record)

    @property
    def approval(self) -> Approval | None:
        """The approval of the present bytes."""
        return matching_approval(self.hashes, self.entry)

    @property
    def check(self) -> Check | None:
        """The check of the present bytes."""
        check = self.entry.check if self.entry else None
        return check if check and check.files == self.hashes else None

    @property
    def approved_files(self) -> Hashes:
        """Those of the entry's approval, even if they have changed since."""
        return self.entry.approval.files if self.entry and self.entry.approval else {}


def committed_state(
    snapshot: Snapshot, settings: Settings, slug: str, approvers: Approvers | None
) -> PostState:
    """A post's state in one commit, without the ledger, as the gate sees it."""
    entry, entry_error = trusted_entry(snapshot, settings, slug, approvers)
    return PostState(slug, find_subject(snapshot, settings, slug), entry, None, entry_error)


def working_states(
    worktree: Worktree, settings: Settings, ledger: LedgerView, slugs: list[str] | None = None
) -> list[PostState]:
    """The working tree's bytes and checks, with the approvals of HEAD. With no slugs, everything."""
    head = snapshot_at(worktree.repo)
    posts = (
        find_posts(worktree, settings)
        if slugs is None
        else {slug: paths for slug in slugs if (paths := locate(worktree, settings, slug))}
    )
    approvers, live = approvers_in(head, settings), last_pushed(worktree.repo, settings)

    @cache
    def copies() -> dict[str, str]:
        committed = entry_ids(head, settings)
        paths = set(worktree.listed(settings.on_desk("manifest"))) - set(map(settings.entry_path, committed))
        new = ids_of(worktree, settings, filter(None, (entry_slug(settings, path) for path in paths)))
        ids = new | committed
        times = Counter(ids.values())
        entries = {
            slug: entry
            for slug, post_id in ids.items()
            if times[post_id] > 1 and (entry := read_entry(worktree if slug in new else head, settings, slug))
        }
        return find_copies(entries, settings, ledger)

    def state(slug: str) -> PostState:
        entry_error: CopydeskError | None
        path = settings.entry_path(slug)
        # The same bytes give the same entry, and the disk has them sooner than Git does.
        is_same = worktree.blob(path) == head.blob(path)
        entry, entry_error = trusted_entry(worktree if is_same else head, settings, slug, approvers)
        if not is_same:
            entry, entry_error = _with_working_check(worktree, settings, slug, entry, entry_error)
        subject = subject_at(worktree, settings, slug, posts[slug]) if slug in posts else None
        subject = subject and subject.since(live, worktree)
        if subject and entry is None and was_live_unguarded(live, settings, subject):
            entry = replace(new_entry(slug, ()), never_share=True)
        return PostState(slug, subject, entry, record_of(ledger, slug, entry), entry_error)

    def unless_copy(one: PostState) -> PostState:
        # Most posts are the one that the ledger names, which saves reading every other entry.
        is_known = one.approval and one.record and one.record.slug == one.slug
        owner = copies().get(one.slug) if one.entry and not is_known else None
        return as_copy(one, settings, owner) if owner else one

    def states(slugs: list[str]) -> list[PostState]:
        return list(map(unless_copy, map_reading_ahead(worktree.repo.cache, state, slugs, "Reading posts")))

    if slugs is not None:
        return with_moves(states(slugs), worktree, head, settings)
    present = {*posts, *find_briefs(worktree, settings)}
    found = [
        one
        for one in states(sorted(present))
        if not (one.subject and is_left_alone(worktree, live, settings, one.subject))
    ]
    # A post that was deleted while approved is still live, and will stop the next push.
    deleted = states(sorted(set(entry_slugs(head, settings)) - present))
    found += (one for one in deleted if one.entry and one.entry.approval)
    return with_orphans(with_moves(found, worktree, head, settings), ledger)


def as_copy(state: PostState, settings: Settings, owner: str) -> PostState:
    """A post whose entry has another's id has no entry, and no part in that post's record."""
    return PostState(
        state.slug,
        state.subject,
        None,
        None,
        copy_error(settings, state.slug, owner) if state.subject else None,
    )


def with_moves(
    states: list[PostState], now: Snapshot, head: Committed, settings: Settings
) -> list[PostState]:
    moves = {} if all(one.approval for one in states) else find_moves(now, head, settings)
    return [dataclasses.replace(one, move=moves[one.slug]) if one.slug in moves else one for one in states]


def changes_in(state: PostState) -> str | None:
    """How a post has changed since it was approved; None if it has not, or has no approval."""
    if state.entry is None or state.entry.approval is None:
        return None
    if state.subject is None:
        return "it was deleted while approved"
    if state.subject.problem:
        return state.subject.problem.summary
    # An approval under the first rule lists no included file, though one was there.
    is_older = state.entry.approval.covers < state.subject.covers
    changes = [
        f"{path} was {'added or changed' if is_older and how == 'added' else how}"
        for path, how in state.changes.items()
    ]
    more = f" and {count(len(changes) - 3, 'more file')}" if len(changes) > 3 else ""
    return f"{', '.join(changes[:3])}{more} since the approval" if changes else None


def page_address(settings: Settings, state: PostState) -> str | None:
    """Where the page is, or will be. None if that cannot be worked out, which `check` explains."""
    page, post = state.record.page if state.record else None, state.post
    if page and page.files == state.hashes:
        return page.url
    if post is None or post.problem or (settings.site.kind == "external" and not settings.site.url):
        return None
    try:
        return page_url(site_url(settings), url_path(settings, post))
    except BadInput:
        return None


def with_orphans(states: list[PostState], ledger: LedgerView) -> list[PostState]:
    """Add each record whose outcome is unknown, so that deleting its post cannot hide it."""
    listed = {state.record.id for state in states if state.record}
    return states + [PostState(r.slug, None, None, r) for r in ledger.held.values() if r.id not in listed]


def record_of(ledger: LedgerView, slug: str, entry: Entry | None) -> Record | None:
    """Without an entry the id is unknown, so only a record with an unknown outcome is found, by slug."""
    return ledger.record(entry.id) if entry else ledger.held.get(slug)


def _with_working_check(
    worktree: Worktree,
    settings: Settings,
    slug: str,
    committed: Entry | None,
    entry_error: CopydeskError | None,
) -> tuple[Entry | None, CopydeskError | None]:
    working, corrupt = trusted_entry(worktree, settings, slug, None)
    if working is None:
        return committed and replace(committed, check=None), corrupt or entry_error
    entry = replace(committed or replace(working, approval=None, withdrawal=None), check=working.check)
    if working.approval not in (None, entry.approval):
        entry_error = CopydeskError("its approval is not committed yet", fix="git commit")
    return entry, entry_error


def title_in(files: Snapshot, settings: Settings, state: PostState) -> str:
    """The post's title, or else its brief's. Empty if it cannot be read."""
    if state.subject:
        return state.post.title if state.post else ""
    try:
        brief = read_brief(files, settings, state.slug)
    except BadInput:
        return ""
    return brief.title if brief else ""
