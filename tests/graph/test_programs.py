"""Small programs that must go the same way on both runtimes."""

import operator
import time
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from langgraph import errors as their_errors
from langgraph import graph as theirs
from langgraph.checkpoint.memory import MemorySaver

import copydesk.graph as ours
from copydesk.graph import END, START

THREAD = {"configurable": {"thread_id": 7}}


class State(TypedDict):
    n: int
    log: Annotated[list[str], operator.add]


class LangGraph:
    StateGraph = theirs.StateGraph
    MemorySaver = MemorySaver
    GraphRecursionError = their_errors.GraphRecursionError
    InvalidUpdateError = their_errors.InvalidUpdateError


@pytest.fixture(params=[ours, LangGraph], ids=["copydesk", "langgraph"])
def lib(request):
    return request.param


def chain(lib, *names):
    graph = lib.StateGraph(State)
    for before, name in zip((START, *names), names, strict=False):
        graph.add_node(name, lambda state, name=name: {"log": [name]}).add_edge(before, name)
    return graph


def test_a_function_names_its_node_and_gets_the_config(lib):
    def greet(state, config):
        return {"log": [config["configurable"]["user"], config["metadata"]["langgraph_node"]], "odd": 1}

    graph = lib.StateGraph(State).add_node(greet).set_entry_point("greet").set_finish_point("greet").compile()
    assert graph.invoke({"other": 1}, {"configurable": {"user": "Ada"}}) == {"log": ["Ada", "greet"]}


def test_reduced_keys_start_empty_where_their_type_allows(lib):
    class Kinds(TypedDict):
        n: int
        items: Annotated[Sequence[str], operator.add]
        merged: NotRequired[Annotated[dict[str, int], operator.or_]]
        total: Annotated[int, operator.add]
        maybe: Annotated[int | None, operator.add]
        noted: Annotated[str, "a note"]

    graph = lib.StateGraph(Kinds).add_node("a", lambda state: None).set_entry_point("a").compile()
    assert graph.invoke({"n": 1}) == {"n": 1, "items": [], "merged": {}, "total": 0}
    assert graph.invoke({"maybe": 2})["maybe"] == 2


def test_a_node_that_returns_no_dict_is_refused(lib):
    graph = lib.StateGraph(State).add_node("a", lambda state: "text").set_entry_point("a").compile()
    with pytest.raises(lib.InvalidUpdateError):
        graph.invoke({"n": 1})


def test_two_writes_to_a_plain_key_are_refused(lib):
    graph = lib.StateGraph(State)
    for name in "ab":
        graph.add_node(name, lambda state: {"n": 1}).set_entry_point(name)
    with pytest.raises(lib.InvalidUpdateError, match="'n'"):
        graph.compile().invoke({"n": 0})


def test_a_limit_allows_one_step_fewer_than_it_says(lib):
    graph = chain(lib, "a", "b", "c").compile()
    assert graph.invoke({"n": 0}, {"recursion_limit": 4})["log"] == ["a", "b", "c"]
    with pytest.raises(lib.GraphRecursionError):
        graph.invoke({"n": 0}, {"recursion_limit": 3})
    with pytest.raises(ValueError, match="at least 1"):
        graph.invoke({"n": 0}, {"recursion_limit": 0})


def test_a_pause_shows_in_updates_and_not_in_values(lib):
    graph = chain(lib, "a", "b").compile(interrupt_before=["b"])
    assert list(graph.stream({"n": 0})) == [{"a": {"log": ["a"]}}, {"__interrupt__": ()}]
    assert [state["log"] for state in graph.stream({"n": 0}, stream_mode="values")] == [[], ["a"]]


def test_an_answer_outside_the_path_map_is_a_key_error(lib):
    graph = chain(lib, "a").add_conditional_edges("a", lambda state: "maybe", {"yes": END}).compile()
    with pytest.raises(KeyError, match="maybe"):
        graph.invoke({"n": 0})


def test_a_router_sees_what_its_node_returned_beyond_the_state(lib):
    graph = lib.StateGraph(State).add_node("a", lambda state: {"go": "b"}).set_entry_point("a")
    graph.add_node("b", lambda state: {"n": 2}).add_conditional_edges("a", lambda state: state["go"])
    assert graph.compile().invoke({"n": 0})["n"] == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda graph: graph.add_edge("a", "ghost").compile(),
        lambda graph: graph.add_edge("ghost", "a").compile(),
        lambda graph: graph.add_edge(["a", "ghost"], "a").compile(),
        lambda graph: graph.add_conditional_edges("ghost", lambda state: "a").compile(),
        lambda graph: graph.add_conditional_edges("a", lambda state: 1, {1: "ghost"}).compile(),
        lambda graph: graph.compile(interrupt_after=["ghost"]),
        lambda graph: graph.add_node("ghost", lambda state: None).add_node("ghost", lambda state: None),
    ],
)
def test_a_bad_graph_is_refused_with_the_name(lib, spoil):
    with pytest.raises(ValueError, match="ghost"):
        spoil(chain(lib, "a"))


def test_a_graph_needs_an_entry(lib):
    with pytest.raises(ValueError, match="entrypoint"):
        lib.StateGraph(State).add_node("a", lambda state: None).compile()


def test_saved_state_needs_a_checkpointer_and_a_thread_id(lib):
    with pytest.raises(ValueError, match="No checkpointer"):
        chain(lib, "a").compile().get_state(THREAD)
    with pytest.raises(ValueError, match="thread_id"):
        chain(lib, "a").compile(lib.MemorySaver()).invoke({"n": 0})


def test_history_is_filtered_bounded_and_deleted(lib):
    graph = chain(lib, "a", "b").compile(lib.MemorySaver())
    graph.invoke({"n": 0}, THREAD)
    latest = graph.get_state(THREAD)

    def steps(config=THREAD, **options):
        return [snapshot.metadata["step"] for snapshot in graph.get_state_history(config, **options)]

    assert steps() == [2, 1, 0, -1]
    assert steps(before=latest.config, limit=2) == [1, 0]
    assert steps(filter={"source": "input"}) == [-1]
    assert steps(latest.parent_config) == [1]
    assert [(task.name, task.result) for task in graph.get_state(latest.parent_config).tasks] == [
        ("b", {"log": ["b"]})
    ]
    graph.checkpointer.delete_thread("7")
    assert graph.get_state(THREAD)[:2] == ({}, ())


def test_updating_a_new_thread_acts_as_its_input(lib):
    graph = chain(lib, "a").compile(lib.MemorySaver())
    graph.update_state(THREAD, {"n": 3})
    assert graph.invoke(None, THREAD) == {"n": 3, "log": ["a"]}


def test_resuming_after_a_failure_reports_the_finished_sibling_as_cached(lib):
    failures = [OSError("once")]

    def flaky(state):
        while failures and graph.get_state(THREAD).next != ("flaky",):
            time.sleep(0.005)
        if failures:
            raise failures.pop()

    graph = chain(lib, "a").add_node(flaky).set_entry_point("flaky").compile(lib.MemorySaver())
    with pytest.raises(OSError, match="once"):
        graph.invoke({"n": 0}, THREAD)
    assert graph.get_state(THREAD).values == {"n": 0, "log": ["a"]}
    assert list(graph.stream(None, THREAD)) == [
        {"a": {"log": ["a"]}, "__metadata__": {"cached": True}},
        {"flaky": None},
    ]


def test_nodes_side_by_side_see_the_callers_context_variables(lib):
    user = ContextVar("user")
    user.set("Ada")
    graph = lib.StateGraph(State)
    for name in "ab":
        graph.add_node(name, lambda state: {"log": [user.get()]}).set_entry_point(name)
    assert graph.compile().invoke({"n": 0})["log"] == ["Ada", "Ada"]


def test_the_drawing_has_the_same_nodes_and_edges(lib):
    def onward(state) -> Literal["c", "__end__"]:
        return END

    graph = chain(lib, "a", "b").add_node("c", lambda state: None).add_node("d", lambda state: None)
    graph.add_conditional_edges("a", lambda state: True, {True: "c", "again": "a"})
    graph.add_conditional_edges("b", onward).add_edge(["b", "c"], "d")
    drawing = graph.compile(interrupt_before=["c"], interrupt_after=["c"]).get_graph()
    assert list(drawing.nodes) == [START, "a", "b", "c", "d", END]
    assert drawing.nodes["c"].metadata == {"__interrupt": "before,after"}
    assert [(e.source, e.target, e.data and str(e.data), e.conditional) for e in drawing.edges] == [
        (START, "a", None, False),
        ("a", "a", "again", True),
        ("a", "b", None, False),
        ("a", "c", "True", True),
        ("b", END, None, True),
        ("b", "c", None, True),
        ("b", "d", None, False),
        ("c", "d", None, False),
        ("d", END, None, False),
    ]
