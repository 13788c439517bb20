"""What one step of a graph costs with MemorySaver, in copydesk.graph and in LangGraph."""

import operator
import statistics
import time
from typing import Annotated, TypedDict

STEPS = 200
RUNS = 15


class State(TypedDict):
    count: int
    text: str
    log: Annotated[list[str], operator.add]


def _loop(state_graph, saver):
    """Two nodes in a cycle, one edge fixed and one conditional, with a plain key and a reduced one."""
    graph = state_graph(State)
    for name in ("write", "check"):
        graph.add_node(name, lambda state, name=name: {"count": state["count"] + 1, "log": [name]})
    graph.set_entry_point("write").add_edge("write", "check")
    graph.add_conditional_edges(
        "check", lambda state: state["count"] < STEPS, {True: "write", False: "__end__"}
    )
    return graph.compile(checkpointer=saver)


def _microseconds_a_step(graph) -> float:
    config = {"configurable": {"thread_id": "bench"}, "recursion_limit": STEPS + 1}
    started = time.process_time()
    state = graph.invoke({"count": 0, "text": "A sentence of a draft. " * 200}, config)
    spent = time.process_time() - started
    assert len(state["log"]) == STEPS
    return spent / STEPS * 1e6


def measure() -> dict[str, float]:
    """Median CPU microseconds a step. The two take turns, so that a busy spell slows both."""
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.graph import StateGraph

    from copydesk import graph

    runtimes = {"copydesk": (graph.StateGraph, graph.MemorySaver), "langgraph": (StateGraph, MemorySaver)}
    samples: dict[str, list[float]] = {name: [] for name in runtimes}
    for _ in range(RUNS):
        for name, (state_graph, saver) in runtimes.items():
            samples[name].append(_microseconds_a_step(_loop(state_graph, saver())))
    return {name: statistics.median(times) for name, times in samples.items()}
