"""The publish route. All due posts travel it together, so that the site and the ledger are written once.

A node groups its posts by the node that each goes to next, and every edge with a post on it is taken.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, TypedDict

from copydesk.approval.stage import Stage
from copydesk.flows.ledger_home import take_home
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.deploy_hook import needs_a_build, request_build
from copydesk.flows.publish.select import Refusal, Selection, select_posts
from copydesk.flows.publish.share import open_shares, owed_replies, send_first_parts, send_replies
from copydesk.flows.publish.take_down import verify_taken_down
from copydesk.flows.publish.verify import verify_pages
from copydesk.flows.publish.write import write_pages
from copydesk.graph import END, START, CompiledStateGraph, StateGraph

Update = dict[str, Any]
_ENDINGS = ("published", "blog-only", "unconfirmed", "comment-owed")


class PublishState(TypedDict, total=False):
    run: PublishRun
    selected: Selection
    routed: dict[str, list[Job]]  # the unfinished posts, by the node that each goes to next
    ended: Annotated[list[Job], operator.add]
    refused: list[Refusal]


def gate(state: PublishState) -> Update:
    run = state["run"]
    run.read()
    # Selecting reads every record, so nothing is written to a ledger that this version cannot read.
    selected = select_posts(run)
    take_home(run.ledger, run.settings)
    return {"selected": selected, "refused": []}


def refused(state: PublishState) -> Update:
    return {"refused": state["selected"].refused}


def write(state: PublishState) -> Update:
    run, selected = state["run"], state["selected"]
    if not write_pages(run, selected):
        return {"routed": {"gate": []}}
    due = [job for job in selected.jobs if job.error or run.state(job).stage is not Stage.PUBLISHED]
    onward = "deploy" if any(needs_a_build(run, job) for job in due) else "verify"
    return _route(due, lambda job: "approved" if job.error else onward)


def deploy(state: PublishState) -> Update:
    run, jobs = state["run"], state["routed"]["deploy"]
    request_build(run, [job for job in jobs if needs_a_build(run, job)])
    return {"routed": {"verify": jobs}}


def take_down(state: PublishState) -> Update:
    verify_taken_down(state["run"], state["selected"].withdrawn)
    return {}


def verify(state: PublishState) -> Update:
    run, jobs = state["run"], state["routed"]["verify"]
    verify_pages(run, jobs)

    def next_node(job: Job) -> str:
        if job.error:
            return "unconfirmed" if run.state(job).stage is Stage.UNCONFIRMED else "blog-only"
        return "share" if open_shares(run, job) else _ending(run, job)

    return _route(jobs, next_node)


def share(state: PublishState) -> Update:
    """The first part of each share, on all channels at once."""
    run, jobs = state["run"], state["routed"]["share"]
    all_done = send_first_parts(run, jobs)
    return _route(
        jobs, lambda job: "comment" if not all_done or owed_replies(run, job) else _ending(run, job)
    )


def comment(state: PublishState) -> Update:
    """What follows a confirmed first part: LinkedIn's comment, the rest of a thread, an article's release."""
    run, jobs = state["run"], state["routed"]["comment"]
    send_replies(run, jobs)
    return _route(jobs, lambda job: _ending(run, job))


def _ending(run: PublishRun, job: Job) -> str:
    """`approved` here means that another publisher has replaced the page meanwhile."""
    stage = run.state(job).stage
    return "blog-only" if stage is Stage.APPROVED else stage.value


def _route(jobs: Iterable[Job], next_node: Callable[[Job], str]) -> Update:
    routed = defaultdict(list)
    for job in jobs:
        routed[next_node(job)].append(job)
    return {"routed": dict(routed)}


def _after_gate(state: PublishState) -> list[str]:
    """The site is written even when nothing is due, which restores whatever it has lost."""
    return ["write", "refused"] if state["selected"].refused else ["write"]


def _after_write(state: PublishState) -> list[str]:
    """The other posts wait for `take-down`, so that one node at a time writes the ledger."""
    return (
        ["take-down"]
        if state["selected"].withdrawn and "gate" not in state["routed"]
        else _edges_taken(state)
    )


def _edges_taken(state: PublishState) -> list[str]:
    return list(state["routed"]) or [END]


def _end_node(name: str) -> Callable[[PublishState], Update]:
    return lambda state: {"ended": state["routed"][name]}


@cache
def publish_route() -> CompiledStateGraph[PublishState]:
    graph = StateGraph(PublishState)
    for node in (gate, refused, write, deploy, verify, share, comment):
        graph.add_node(node)
    graph.add_node("take-down", take_down)
    for name in ("approved", *_ENDINGS):
        graph.add_node(name, _end_node(name))
        graph.add_edge(name, END)
    graph.add_edge(START, "gate")
    graph.add_edge("refused", END)
    graph.add_conditional_edges("gate", _after_gate, ["write", "refused"])
    graph.add_conditional_edges(
        "write", _after_write, ["take-down", "deploy", "verify", "approved", "gate", END]
    )
    graph.add_conditional_edges("take-down", _edges_taken, ["deploy", "verify", "approved", END])
    graph.add_edge("deploy", "verify")
    graph.add_conditional_edges("verify", _edges_taken, ["share", *_ENDINGS])
    graph.add_conditional_edges("share", _edges_taken, ["comment", *_ENDINGS])
    graph.add_conditional_edges("comment", _edges_taken, list(_ENDINGS))
    return graph.compile()
