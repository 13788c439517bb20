"""The draft route, and the single pass through its middle that `check` and `approve` make."""

from collections.abc import Callable

from copydesk.flows.draft import check_nodes, commit_nodes
from copydesk.flows.draft.context import Config, DraftState, Update
from copydesk.flows.draft.mend import mend
from copydesk.graph import END, START, CompiledStateGraph, FileSaver, StateGraph


def draft_route(saver: FileSaver | None = None) -> CompiledStateGraph[DraftState]:
    route = _judging(commit_nodes.verdict)
    for node in (commit_nodes.draft, mend, commit_nodes.revise, commit_nodes.reject, commit_nodes.approve):
        route.add_node(node)
    route.add_edge(START, "draft").add_edge("draft", "mend").add_edge("revise", "mend")
    route.add_edge("mend", "rules")
    route.add_conditional_edges(
        "verdict",
        _after_verdict,
        {
            "pass": "approve",
            "fail with budget left": "revise",
            "fail with budget spent": "reject",
            "needs a person": END,
        },
    )
    route.add_edge("reject", END).add_edge("approve", END)
    return route.compile(checkpointer=saver, interrupt_before=["approve"])


def single_pass() -> CompiledStateGraph[DraftState]:
    return _judging(check_nodes.tally).add_edge(START, "rules").add_edge("verdict", END).compile()


def _judging(verdict: Callable[[DraftState, Config], Update]) -> StateGraph[DraftState]:
    route = StateGraph(DraftState).add_node(check_nodes.rules)
    # The judges run in one step, so the verdict waits for all. A join would never fire for a checkpoint
    # that was made when there were fewer of them.
    for judge in check_nodes.JUDGES:
        route.add_node(getattr(check_nodes, judge)).add_edge(judge, "verdict")
    route.add_node("verdict", verdict)
    return route.add_conditional_edges("rules", _after_rules, [*check_nodes.JUDGES, "verdict"])


def _after_rules(state: DraftState) -> list[str]:
    return list(check_nodes.JUDGES) if state["may_judge"] else ["verdict"]


def _after_verdict(state: DraftState) -> str:
    failed = "fail with budget left" if state["left"] else "fail with budget spent"
    return {"passed": "pass", "failed": failed, "stuck": "needs a person"}[state["verdict"]]
