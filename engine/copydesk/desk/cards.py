"""The board's group for each post, and its card. Only the posts that are shown get their advice."""

import unicodedata
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from copydesk.approval.advice import PUBLISH_LATER, advise
from copydesk.approval.gate.embargo import unheld_approval
from copydesk.approval.hide_post import would_be_built
from copydesk.approval.notes import NoteFiles
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState, changes_in, title_in
from copydesk.approval.withdrawals import is_withdrawn, may_be_up
from copydesk.desk.post_view import digest_of
from copydesk.desk.render import verb_of
from copydesk.errors import BadInput
from copydesk.flows.queue import WaitingPost
from copydesk.repo.worktree import Worktree
from copydesk.util.text import count
from copydesk.workspace import PostStatus, Workspace

# By name: the heading, what it means, and the stage whose colour it takes. A post is in just one.
WAITING = {
    "blocking": ("Stops the push", "The gate refuses any push that carries these as they are.", "error"),
    "held": ("Held", "Begun, and not finished.", "error"),
    "to-read": ("Ready to read", "These passed their check.", "checked"),
    "branches": ("On colleagues’ branches", "Read and answer them here, with no checkout.", "checked"),
    "notes": ("Open notes", "A request for changes stops an approval.", "warning"),
    "failing": ("Failing", "These need a person’s edit.", "error"),
}
_OTHERS = {
    "outgoing": ("On its way", "Waiting for a push or a time.", "approved"),
    "drafts": ("Drafts and briefs", "Being written, or taken back.", "drafted"),
    "live": ("Published", "Out in the world.", "published"),
}
GROUPS = WAITING | _OTHERS
# By the verb of the next step. What needs reading first leads to the post's page.
_BUTTONS = {
    "approve": ("Read and approve", ""),
    "resolve": ("Read the notes", "#text"),
    "reconcile": ("Settle it", "#reconcile"),
    "withdraw": ("Withdraw…", "#withdraw"),
}
_UNDATED = datetime.max.replace(tzinfo=UTC)


class Card(NamedTuple):
    slug: str
    title: str
    stage: Stage
    date: datetime | None
    reason: str
    next: str  # what the desk cannot do
    button: tuple[str, str] | None = None
    bound: dict[str, str] | None = None  # for a Check button
    branch: str | None = None


class BoardPosts:
    def __init__(self, blog: Workspace, token: str) -> None:
        self._blog, self._token, self._ledger, self._files = blog, token, blog.ledger(), Worktree(blog.repo)
        self._notes = NoteFiles(self._files, blog.settings)
        self.states = sorted(
            blog.standings((), self._ledger), key=lambda one: _date(one) or _UNDATED, reverse=True
        )
        self.groups: dict[str, list[PostState]] = defaultdict(list)
        for state in self.states:
            self.groups[self._group_of(state)].append(state)
        blog.repo.cache.save()

    def matches(self, state: PostState, words: list[str]) -> bool:
        if not words:
            return True
        known = searchable(f"{state.slug} {title_in(self._files, self._blog.settings, state)}")
        return all(word in known for word in words)

    def cards(self, states: list[PostState]) -> list[Card]:
        return list(map(self._card, states, self._blog.status_of(states, self._ledger)))

    def _group_of(self, state: PostState) -> str:
        settings, stage, approval = self._blog.settings, state.stage, state.approval
        post = state.post
        if approval is None and (changes_in(state) or would_be_built(settings, state.subject)):
            return "blocking"
        if state.move or unheld_approval(settings, post, approval):
            return "blocking"
        if stage in (Stage.UNCONFIRMED, Stage.COMMENT_OWED, Stage.BLOG_ONLY):
            return "outgoing" if advise(state, settings).next == PUBLISH_LATER else "held"
        if state.objection:
            return "notes"
        has_new_wish = approval and state.entry and state.entry.pending
        if has_new_wish or (stage is Stage.CHECKED and not is_withdrawn(state)):
            return "to-read"
        if self._open_notes(state):
            return "notes"
        if approval:
            return "live" if stage is Stage.PUBLISHED else "outgoing"
        if is_withdrawn(state):
            return "outgoing" if may_be_up(state, settings) else "drafts"
        is_broken = state.entry_error or (state.subject and state.subject.problem) or (post and post.problem)
        return "failing" if is_broken or state.check else "drafts"

    def _open_notes(self, state: PostState) -> int:
        with suppress(BadInput):  # a corrupt one is an objection
            return sum(note.resolved is None for note in self._notes.notes(state.slug))
        return 0

    def _card(self, state: PostState, row: PostStatus) -> Card:
        verb, notes, group = verb_of(row.next), self._open_notes(state), self._group_of(state)
        reasons = [row.reason] if state.stage is not Stage.PUBLISHED or row.next else []
        reasons += [count(notes, "open note")] if notes and not state.objection else []
        if group == "blocking" and not (state.approval or state.move or changes_in(state)):
            reasons.append("the site would build it, and it is not approved")
        card = Card(state.slug, row.title, row.stage, _date(state), "; ".join(reasons), row.next)
        if verb in _BUTTONS and "--no-share" not in row.next:
            return card._replace(next="", button=_BUTTONS[verb])
        if notes:
            return card._replace(button=_BUTTONS["resolve"])
        if group == "failing" and state.subject and not state.entry_error:
            # The same bytes would fail again, and `advance` mends them only with a writer.
            step = row.next if self._blog.settings.roles.writer or verb not in ("advance", "check") else ""
            return card._replace(next=step, button=("See what fails", "#text"))
        if state.subject and verb in ("advance", "check"):
            return card._replace(bound={"token": self._token, "files": digest_of(state.subject.hashes)})
        if group in WAITING:
            return card._replace(button=("Read", ""))
        return card._replace(button=("Schedule…", "#when")) if state.stage is Stage.APPROVED else card


def branch_cards(posts: list[WaitingPost]) -> list[Card]:
    def card(one: WaitingPost) -> Card:
        verb = verb_of(one.next)  # the desk does what any of Copydesk's steps on a branch would
        button = _BUTTONS.get(verb, ("Read", ""))
        step = "" if verb else one.next
        return Card(one.slug, one.title, one.stage, None, one.reason, step, button, branch=one.branch)

    return list(map(card, posts))


def searchable(text: str) -> str:
    """Without case, accents, vowel marks or the stroke that stretches an Arabic word."""
    letters = unicodedata.normalize("NFKD", text.casefold()).replace("\u0640", "")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _date(state: PostState) -> datetime | None:
    return state.post.date if state.post else None
