"""The ideas route: scan, ideas, brief. A person chooses between the steps, so each command runs one."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

from copydesk.config import Settings
from copydesk.graph import END, START, CompiledStateGraph, StateGraph
from copydesk.repo.git import Repo

if TYPE_CHECKING:
    from copydesk.ideas.briefing import Briefed
    from copydesk.ideas.proposing import Proposed
    from copydesk.ideas.scanning import Scanned

Step = Literal["scan", "ideas", "brief"]
Tell = Callable[[str], None]


class IdeasState(TypedDict, total=False):
    step: Step
    repo: Repo
    settings: Settings
    tell: Tell
    any_age: bool
    more: bool
    idea: str
    report: Any


def scan(repo: Repo, settings: Settings, *, any_age: bool = False) -> "Scanned":
    return cast("Scanned", _run(IdeasState(step="scan", repo=repo, settings=settings, any_age=any_age)))


def ideas(repo: Repo, settings: Settings, *, more: bool = False, tell: Tell = lambda _: None) -> "Proposed":
    return cast(
        "Proposed", _run(IdeasState(step="ideas", repo=repo, settings=settings, more=more, tell=tell))
    )


def brief(repo: Repo, settings: Settings, idea: str) -> "Briefed":
    return cast("Briefed", _run(IdeasState(step="brief", repo=repo, settings=settings, idea=idea)))


@cache
def ideas_route() -> CompiledStateGraph:
    route = StateGraph(IdeasState).add_node("scan", _scan).add_node("ideas", _ideas).add_node("brief", _brief)
    route.add_conditional_edges(START, _first_step)
    route.add_edge("scan", "ideas").add_edge("ideas", "brief").add_edge("brief", END)
    return route.compile(interrupt_after=["scan", "ideas"])


def _run(run: IdeasState) -> Any:
    from copydesk.repo.commits import require_ready
    from copydesk.repo.locks import locked

    require_ready(run["repo"])
    # Two runs at once would each take the same items for new.
    with locked(run["repo"], "ideas"):
        report = ideas_route().invoke(run)["report"]
    run["repo"].cache.save()
    return report


def _first_step(run: IdeasState) -> Step:
    return run["step"]


def _scan(run: IdeasState) -> IdeasState:
    from copydesk.ideas.scanning import scan_feeds

    return {"report": scan_feeds(run["repo"], run["settings"], any_age=run["any_age"])}


def _ideas(run: IdeasState) -> IdeasState:
    from copydesk.ideas.proposing import propose

    return {"report": propose(run["repo"], run["settings"], run["tell"], more=run["more"])}


def _brief(run: IdeasState) -> IdeasState:
    from copydesk.ideas.briefing import make_brief

    return {"report": make_brief(run["repo"], run["settings"], run["idea"])}
