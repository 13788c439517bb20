"""The front page: what waits for this person, then everything else."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from math import ceil
from typing import NamedTuple, TypeVar

from flask import Response

from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.desk.cards import GROUPS, WAITING, BoardPosts, Card, branch_cards, searchable
from copydesk.desk.colleagues import Colleagues
from copydesk.desk.render import page
from copydesk.workspace import Workspace

IN_A_GROUP = 8
ON_A_PAGE = 60

_ALWAYS_COUNTED = (Stage.BRIEFED, Stage.DRAFTED, Stage.CHECKED, Stage.APPROVED, Stage.PUBLISHED)
_T = TypeVar("_T")


class Group(NamedTuple):
    name: str
    heading: str
    meaning: str
    tone: str
    total: int
    cards: list[Card]


def board(blog: Workspace, query: Mapping[str, str], token: str, colleagues: Colleagues) -> Response:
    stage, name, words = query.get("stage"), query.get("list"), searchable(query.get("q", "")).split()
    stage = stage if stage in set(Stage) else None
    is_front = not (words or stage or name in GROUPS)
    if is_front or name == "branches":
        colleagues.ask()
    posts = BoardPosts(blog, token)
    if is_front:
        return _front_page(blog, posts, colleagues)
    if name == "branches":
        return _listing(GROUPS[name][0], query, colleagues.answer().posts, branch_cards)
    if name in GROUPS:
        heading, states = GROUPS[name][0], posts.groups[name]
    else:
        heading, states = (stage or "search").replace("-", " ").capitalize(), posts.states
    states = [one for one in states if stage in (None, *_counted_as(one)) and posts.matches(one, words)]
    return _listing(heading, query, states, posts.cards)


def _front_page(blog: Workspace, posts: BoardPosts, colleagues: Colleagues) -> Response:
    queue, groups = colleagues.answer(), []
    for name, about in GROUPS.items():
        if name == "branches" and queue.posts:
            groups.append(Group(name, *about, len(queue.posts), branch_cards(queue.posts[:IN_A_GROUP])))
        elif states := posts.groups[name]:
            groups.append(Group(name, *about, len(states), posts.cards(states[:IN_A_GROUP])))
    tally = Counter(stage for one in posts.states for stage in _counted_as(one))
    return page(
        "board.html",
        200,
        name=blog.settings.site.title,
        zone=blog.settings.zone,
        groups=groups,
        waiting=sum(group.total for group in groups if group.name in WAITING),
        tally={stage: tally[stage] for stage in Stage if tally[stage] or stage in _ALWAYS_COUNTED},
        queue=queue,
    )


def _listing(
    heading: str, query: Mapping[str, str], items: list[_T], cards: Callable[[list[_T]], list[Card]]
) -> Response:
    last, asked = max(1, ceil(len(items) / ON_A_PAGE)), query.get("page", "")
    number = min(max(1, int(asked[:9])), last) if asked.isdecimal() else 1
    shown = cards(items[(number - 1) * ON_A_PAGE : number * ON_A_PAGE])
    values = {"total": len(items), "cards": shown, "number": number, "last": last}
    return page("list.html", 200, heading=heading, query=dict(query.items()), **values)


def _counted_as(state: PostState) -> Iterator[Stage]:
    """A page stays live while its post is edited, or a share of it is held."""
    yield (stage := state.stage)
    page, approval = state.record.page if state.record else None, state.entry and state.entry.approval
    if stage is not Stage.PUBLISHED and ((page and page.verified) or (approval and approval.adopted)):
        yield Stage.PUBLISHED
