"""The publish route. All due posts travel it together, so that the site and the ledger are written once.

A node sorts its posts by where they go next, and each edge that has a post on it is taken.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, TypedDict

from copydesk.approval.stage import Stage, due_audience
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.select import Refusal, Selection, select_posts
from copydesk.flows.publish.share import make_comment, make_share
from copydesk.flows.publish.verify import verify_pages
from copydesk.flows.publish.write import write_pages
from copydesk.graph import END, START, CompiledStateGraph, StateGraph
from copydesk.ledger.record import confirmation

Update = dict[str, Any]


class PublishState(TypedDict, total=False):
    run: PublishRun
    selected: Selection
    bound: dict[str, list[Job]]  # the posts on their way, by the node that each goes to next
    ended: Annotated[list[Job], operator.add]
    refused: list[Refusal]


def gate(state: PublishState) -> Update:
    state["run"].read()
    return {"selected": select_posts(state["run"]), "refused": []}


def refused(state: PublishState) -> Update:
    return {"refused": state["selected"].refused}


def write(state: PublishState) -> Update:
    run, selected = state["run"], state["selected"]
    if not write_pages(run, selected):
        return {"bound": {"gate": []}}
    due = (job for job in selected.jobs if job.error or run.state(job).stage is not Stage.PUBLISHED)
    return _sorted(due, lambda job: "approved" if job.error else "verify")


def verify(state: PublishState) -> Update:
    run, jobs = state["run"], state["bound"]["verify"]
    verify_pages(run, jobs)

    def onward(job: Job) -> str:
        stage = run.state(job).stage
        if stage is Stage.UNCONFIRMED:
            return "unconfirmed"
        if job.error:
            return "blog-only"
        return "share" if due_audience(job.approval, run.page(job)) else "published"

    return _sorted(jobs, onward)


def share(state: PublishState) -> Update:
    run = state["run"]

    def shared(job: Job) -> bool:
        return confirmation(run.record(job), "share", job.approval.audience or "") is not None

    def onward(job: Job) -> str:
        if not shared(job):
            make_share(run, job)
        if run.state(job).stage is Stage.UNCONFIRMED:
            return "unconfirmed"
        return "comment" if shared(job) else "blog-only"

    return _sorted(state["bound"]["share"], onward)


def comment(state: PublishState) -> Update:
    run = state["run"]

    def onward(job: Job) -> str:
        if run.state(job).stage is Stage.COMMENT_OWED:
            make_comment(run, job)
        stage = run.state(job).stage
        return stage.value if stage in (Stage.PUBLISHED, Stage.UNCONFIRMED) else "comment-owed"

    return _sorted(state["bound"]["comment"], onward)


def _sorted(jobs: Iterable[Job], onward: Callable[[Job], str]) -> Update:
    bound = defaultdict(list)
    for job in jobs:
        bound[onward(job)].append(job)
    return {"bound": dict(bound)}


def _past_the_gate(state: PublishState) -> list[str]:
    """The site is written even when nothing is due, which restores whatever it has lost."""
    return ["write", "refused"] if state["selected"].refused else ["write"]


def _edges_taken(state: PublishState) -> list[str]:
    return list(state["bound"]) or [END]


def _ending(name: str) -> Callable[[PublishState], Update]:
    return lambda state: {"ended": state["bound"][name]}


@cache
def publish_route() -> CompiledStateGraph[PublishState]:
    graph = StateGraph(PublishState)
    for node in (gate, refused, write, verify, share, comment):
        graph.add_node(node)
    for name in ("published", "approved", "blog-only", "unconfirmed", "comment-owed"):
        graph.add_node(name, _ending(name))
        graph.add_edge(name, END)
    graph.add_edge(START, "gate")
    graph.add_edge("refused", END)
    graph.add_conditional_edges("gate", _past_the_gate, ["write", "refused"])
    graph.add_conditional_edges("write", _edges_taken, ["verify", "approved", "gate", END])
    graph.add_conditional_edges("verify", _edges_taken, ["share", "published", "blog-only", "unconfirmed"])
    graph.add_conditional_edges("share", _edges_taken, ["comment", "blog-only", "unconfirmed"])
    graph.add_conditional_edges("comment", _edges_taken, ["published", "comment-owed", "unconfirmed"])
    return graph.compile()
