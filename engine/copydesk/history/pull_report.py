"""The comment that shows a reviewer what approving a pull request would send out.

Anybody's words stand in code spans. There no forge reads HTML, a mention or a quick action, and unlike a
fenced block, a span wraps on a phone.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from copydesk.approval.advice import waits_for
from copydesk.approval.requests import ChangesRequested
from copydesk.approval.status import PostState, committed_state, page_address
from copydesk.approval.subject import find_subject
from copydesk.errors import CopydeskError
from copydesk.flows.review.proposed import ProposedPost, proposed_posts
from copydesk.flows.review.pull import FetchedPull
from copydesk.flows.review.recheck import Rechecked, recheck
from copydesk.flows.review.standing import PullReviews
from copydesk.flows.share_previews import plan_shares
from copydesk.history.file_diff import Change, changes_between
from copydesk.history.unseen_files import unseen_files
from copydesk.history.versions import Version, version_of
from copydesk.history.word_diff import Piece
from copydesk.repo.snapshot import Committed
from copydesk.util import log
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import count, one_line, some_of

MARKER = "<!-- copydesk: report -->"
_LISTS = (200, 20, 3)  # lines of findings, and of changes, for each post: the most that fit
_WORDS = 600  # characters of one run of changed words
_SHORTEST_TOKEN = 13
_WITHHELD = "not shown, as it may hold a secret"


class _Section(NamedTuple):
    facts: list[str]  # with the shares, which are never shortened
    findings: list[str]
    changes: list[str]
    unseen: list[str]

    def text(self, most: int) -> str:
        blocks = list(self.facts)
        lists = {"Findings": self.findings, "Changes": self.changes, "Not in the diff": self.unseen}
        for heading, lines in lists.items():
            more = [f"- and {len(lines) - most:,} more"] if lines[most:] else []
            blocks += [f"**{heading}**", "\n".join([*lines[:most], *more])] if lines else []
        return "\n\n".join(blocks)


def pull_report(fetched: FetchedPull) -> str:
    posts = list(proposed_posts(fetched, fetched.branch.files).values())
    heading = f"**Copydesk**, on commit {_span(f'{fetched.branch.files.commit}'[:10])}"
    if not posts:
        return f"{heading}: this pull request changes no post."
    reviews = PullReviews(fetched)
    sections = [_section(fetched, checked, reviews) for checked in recheck(fetched, posts)]
    room = fetched.forge.comment_limit - 500
    for most in _LISTS:
        texts = [section.text(most) for section in sections]
        if sum(len(text.encode()) + 2 for text in texts) <= room:
            break
    shown = []
    for text in texts:
        if (size := len(text.encode()) + 2) <= room:
            shown.append(text)
            room -= size
    if left_out := len(texts) - len(shown):
        heading += (
            f"\n\n**This comment has no room for {count(left_out, 'post')}.** A review approves those too,"
            " so read their files, or ask for smaller pull requests."
        )
    return "\n\n".join([heading, *shown])


def _section(fetched: FetchedPull, checked: Rechecked, reviews: PullReviews) -> _Section:
    branch, post = fetched.branch, checked.post
    state, settings = post.state, branch.settings
    parsed = state.post
    now = committed_state(branch.files, settings, state.slug, branch.approvers)
    now = PostState(now.slug, now.subject, now.entry, state.record)
    facts = [
        f"- **Post:** {_span(state.slug)}",
        f"- **Stage:** {now.stage}",
        f"- **Review:** {_verdict(fetched, checked, reviews)}",
    ]
    if post.former_slug != state.slug:
        facts.append(f"- **Renamed from** {_span(post.former_slug)}")
    if post.action == "withdraw":
        facts.append("- **Approving takes this post down.**")
    blocks: list[str] = []
    unseen: list[Change] = []
    if post.action == "approve":
        if state.entry and state.entry.withdrawal:
            facts.append("- **Approving brings this withdrawn post back.**")
        facts.append(f"- **Address:** {_span(page_address(settings, state) or 'not known')}")
        facts.append(f"- **Page:** {_span(waits_for(parsed, settings, post.choice) or 'goes live on merge')}")
        if post.waived:
            facts.append(f"- **Approving waives** {_span(', '.join(post.waived))}")
        with suppress(CopydeskError):  # a finding says what cannot be read
            unseen = unseen_files(fetched, post)
        if unseen:
            paths = _span(some_of([one.path for one in unseen]))
            facts.append(f"- **Approving publishes more than the diff shows.** Read all of {paths}")
        blocks += _shares(fetched, post)
    findings = [
        f"- {one.severity}: {_span(one.message)} at {_span(one.place)} ({_span(one.rule)})"
        for one in checked.findings
    ]
    title = f"### {_span(parsed.title[:200] if parsed and parsed.title else state.slug)}"
    whole = [line for change in unseen for line in _whole_text(branch.files, change)]
    return _Section([title, "\n".join(facts), *blocks], findings, _changes(fetched, post), whole)


def _verdict(fetched: FetchedPull, checked: Rechecked, reviews: PullReviews) -> str:
    post, slug = checked.post, checked.post.state.slug
    if post.action is None:
        return f"approves nothing here: {_span(post.why_not)}"
    earlier = fetched.earlier_review(slug)
    try:
        if checked.obstacle:
            raise checked.obstacle
        reviewer = reviews.approving(post).reviewer
    except CopydeskError as error:
        said = _span(f"{error.summary}. {error.fix or ''}")
        if earlier and not isinstance(error, ChangesRequested):
            return (
                f"its entry is from a review by {_span(earlier.reviewer)} in pull request"
                f" {earlier.pull_request}, so **a merge still publishes it**. As of now: {said}"
                f" {_span(fetched.how_to_hold(slug))}"
            )
        if checked.obstacle:
            return f"cannot be approved as it is: {said}"
        return f"needed: {said} Merge only once this says that its entry is committed."
    there = committed_state(fetched.entry_files, fetched.branch.settings, slug, fetched.branch.approvers)
    withdrawal = there.entry.withdrawal if there.entry else None
    has_entry = withdrawal if post.action == "withdraw" else there.approval
    by = f"approved by {_span(reviewer.name if reviewer else '')}"
    if not has_entry or there.hashes != post.state.hashes:
        return (
            f"{by}, but **do not merge yet**: it has no entry. If that lasts, the review job's log says why"
        )
    where = f" on {_span(fetched.entry_branch)}" if fetched.pull.from_fork else ""
    return f"{by}, and its entry is committed{where}"


def _whole_text(files: Committed, change: Change) -> list[str]:
    text = files.read(change.path).decode(errors="replace") if change.is_text else ""
    lines = [_WITHHELD] if secrets_in(text) else [line for line in text.splitlines() if line.strip()]
    return [f"- {_span(change.path)}", *(f"  - {_span(line)}" for line in lines)]


def _shares(fetched: FetchedPull, post: ProposedPost) -> Iterator[str]:
    plan = plan_shares(fetched.branch.files, fetched.branch.settings, post.state, post.choice)
    for preview in plan.previews:
        yield f"**Share on** {_span(preview.share.name)}: {_span(preview.fate)}"
        for part in preview.parts:
            lines = [_WITHHELD] if secrets_in(part.text) else part.text.splitlines()
            # Two spaces end a line on every forge.
            yield "\n".join(f"> {_span(line)}  " if line.strip() else ">" for line in lines)
    for skipped in plan.skipped:
        how = f". To add it: {_span(skipped.command)}" if skipped.command else ""
        yield f"**Not on** {_span(skipped.channel)}: {_span(skipped.reason)}{how}"


def _changes(fetched: FetchedPull, post: ProposedPost) -> list[str]:
    files, settings = fetched.branch.files, fetched.branch.settings
    start = fetched.start_of(files)
    old = version_of("", "", start, find_subject(start, settings, post.former_slug))
    new = version_of("", "", files, post.state.subject)
    with suppress(CopydeskError):  # a finding says what cannot be read
        changes = changes_between(files.repo, settings, old, new)
        return [line for change in changes for line in _change(change, old, new)]
    return []


def _change(change: Change, old: Version, new: Version) -> Iterator[str]:
    yield f"- {_span(change.path)} is {change.how}{''.join(f'. {_span(note)}' for note in change.notes)}"
    # The forge's own diff shows a new file best.
    if not (change.old and change.new and change.passages):
        return
    # A secret is looked for in the whole texts, since a passage may hold only a part of it.
    texts = old.read(change.old.path), new.read(change.new.path)
    if any(secrets_in(text.decode(errors="replace")) for text in texts):
        yield f"  - {_WITHHELD}"
        return
    for passage in change.passages:
        words = " ".join(_piece(one) for one in passage.pieces if one.text.strip())
        yield f"  - line {passage.line}: {words}"


def _piece(piece: Piece) -> str:
    span = _span(piece.text[:_WORDS] + "…" * (len(piece.text) > _WORDS))
    return {"same": span, "removed": f"~~{span}~~", "added": f"**[{span}]**"}[piece.kind]


def _span(text: str) -> str:
    """One line of text that no forge acts on."""
    tokens = (token for token in log.secrets if len(token) >= _SHORTEST_TOKEN)
    is_secret = secrets_in(text) or any(token in text for token in tokens)
    text = _WITHHELD if is_secret else one_line(text) or "none"
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if ticks[1:] else f"`{text}`"
