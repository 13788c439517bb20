"""The front page: posts by stage."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from flask import Response

from copydesk.approval.advice import advise
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.desk.render import page
from copydesk.errors import BadInput
from copydesk.posts.brief import read_brief
from copydesk.repo.worktree import Worktree
from copydesk.workspace import Workspace

IN_A_COLUMN = 8
ON_A_PAGE = 60

# These appear only when they hold a post, and then above the rest.
_HELD = {
    Stage.UNCONFIRMED: "May or may not have been shared",
    Stage.COMMENT_OWED: "Shared, with a reply still to go",
    Stage.BLOG_ONLY: "Written, and not finished",
    Stage.REJECTED: "Still failing after its revisions",
}
_IN_PROGRESS = {
    Stage.BRIEFED: "Waiting for a draft",
    Stage.DRAFTED: "Being written",
    Stage.CHECKED: "Ready for you to read",
    Stage.APPROVED: "Waiting for a push or a date",
    Stage.PUBLISHED: "Out in the world",
}
_UNDATED = datetime.max.replace(tzinfo=UTC)


class Card(NamedTuple):
    slug: str
    title: str
    date: datetime | None
    reason: str


class Column(NamedTuple):
    stage: Stage
    meaning: str
    total: int
    cards: list[Card]


def board(blog: Workspace, query: Mapping[str, str]) -> Response:
    words, only = query.get("q", "").casefold().split(), query.get("stage", "")
    by_stage: dict[str, list[PostState]] = defaultdict(list)
    for state in sorted(blog.standings(), key=lambda one: _date(one) or _UNDATED, reverse=True):
        if not words or all(word in f"{state.slug} {_title(state)}".casefold() for word in words):
            by_stage[state.stage].append(state)
    blog.repo.cache.save()
    worktree, meanings = Worktree(blog.repo), _HELD | _IN_PROGRESS

    def column(stage: Stage, start: int = 0, most: int = IN_A_COLUMN) -> Column:
        cards = [_card(blog, worktree, one) for one in by_stage[stage][start : start + most]]
        return Column(stage, meanings[stage], len(by_stage[stage]), cards)

    values = {"name": blog.settings.site.title, "q": query.get("q", "")}
    if only in meanings:
        last = max(1, -(-len(by_stage[only]) // ON_A_PAGE))
        asked = query.get("page", "")
        number = min(max(1, int(asked[:9])), last) if asked.isdecimal() else 1
        listed = column(Stage(only), (number - 1) * ON_A_PAGE, ON_A_PAGE)
        return page("stage.html", 200, **values, column=listed, number=number, last=last)
    held = [column(stage) for stage in _HELD if by_stage[stage]]
    total = sum(map(len, by_stage.values()))
    return page("board.html", 200, **values, held=held, columns=list(map(column, _IN_PROGRESS)), total=total)


def _card(blog: Workspace, worktree: Worktree, state: PostState) -> Card:
    title, date = _title(state), _date(state)
    if state.subject is None:
        with suppress(BadInput):
            brief = read_brief(worktree, blog.settings, state.slug)
            title = brief.title if brief else ""
    # The column's heading says all that there is to say of these.
    is_plain = state.stage in (Stage.PUBLISHED, Stage.BRIEFED)
    return Card(state.slug, title, date, "" if is_plain else advise(state, blog.settings).reason)


def _title(state: PostState) -> str:
    return state.subject.post.title if state.subject and state.subject.post else ""


def _date(state: PostState) -> datetime | None:
    return state.subject.post.date if state.subject and state.subject.post else None
