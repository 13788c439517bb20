"""Failures, kills and threads: what the runtime promises beyond LangGraph's results."""

import operator
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path
from typing import Annotated, TypedDict

import pytest

from copydesk.graph import END, START, FileSaver, InvalidUpdateError, MemorySaver, StateGraph

THREAD = {"configurable": {"thread_id": "t"}}


class State(TypedDict):
    value: object
    log: Annotated[list, operator.add]


@pytest.fixture(params=["memory", "file"])
def saver(request, tmp_path):
    return MemorySaver() if request.param == "memory" else FileSaver(tmp_path)


def side_by_side(**nodes):
    graph = StateGraph(State)
    for name, node in nodes.items():
        graph.add_node(name, node).add_edge(START, name)
    return graph


def python(program, folder):
    return subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True, timeout=60, check=False
    )


def test_a_failure_keeps_the_work_of_a_slower_sibling(saver):
    calls, failed = Counter(), threading.Event()

    def flaky(state):
        calls["flaky"] += 1
        if not failed.is_set():
            failed.set()
            raise TimeoutError("no reply")
        return {"log": ["flaky"]}

    def slow(state):
        calls["slow"] += 1
        assert failed.wait(30)
        return {"log": ["slow"]}

    graph = side_by_side(slow=slow, flaky=flaky).compile(saver)
    with pytest.raises(TimeoutError):
        graph.invoke({}, THREAD)
    held = graph.get_state(THREAD)
    assert (held.values, held.next) == ({"log": ["slow"]}, ("flaky",))
    assert [task.error for task in held.tasks] == [None, "TimeoutError('no reply')"]
    assert graph.invoke(None, THREAD) == {"log": ["flaky", "slow"]}
    assert calls == {"flaky": 2, "slow": 1}


def test_a_lone_node_runs_in_the_calling_thread():
    graph = side_by_side(a=lambda state: {"value": threading.current_thread()}).compile()
    assert graph.invoke({})["value"] is threading.current_thread()


def test_max_concurrency_keeps_nodes_apart():
    meeting = threading.Barrier(2)

    def meet(state):
        meeting.wait(0.2)

    with pytest.raises(threading.BrokenBarrierError):
        side_by_side(a=meet, b=meet).compile().invoke({}, {"max_concurrency": 1})


def test_a_step_that_could_not_be_merged_is_still_next(saver):
    graph = side_by_side(a=lambda state: {"value": 1}, b=lambda state: {"value": 2}).compile(saver)
    with pytest.raises(InvalidUpdateError, match="'a' and 'b' both wrote the key 'value'"):
        graph.invoke({"value": 0}, THREAD)
    assert graph.get_state(THREAD)[:2] == ({"value": 0, "log": []}, ("a", "b"))


def test_leaving_a_stream_early_loses_no_step(saver):
    graph = side_by_side(a=lambda state: {"log": ["a"]}).add_node("b", lambda state: None).add_edge("a", "b")
    graph = graph.compile(saver)
    next(graph.stream({}, THREAD))
    assert graph.get_state(THREAD)[:2] == ({"log": ["a"]}, ("b",))


def test_later_mutation_does_not_reach_saved_state(saver):
    graph = side_by_side(a=lambda state: state["value"]["deep"][0].append("node")).compile(saver)
    given = {"deep": [["input"]]}
    graph.invoke({"value": given}, THREAD)["value"]["deep"][0].append("result")
    given["deep"].clear()
    graph.get_state(THREAD).values["value"]["deep"][0].append("snapshot")
    saved = [snapshot.values.get("value") for snapshot in graph.get_state_history(THREAD)]
    assert saved == [{"deep": [["input", "node"]]}, {"deep": [["input"]]}, None]


def test_a_reducer_that_works_in_place_is_applied_once():
    class InPlace(TypedDict):
        log: Annotated[list, operator.iadd]

    graph = StateGraph(InPlace).add_node("a", lambda state: {"log": ["a"]}).set_entry_point("a")
    assert graph.add_conditional_edges("a", lambda state: END).compile().invoke({}) == {"log": ["a"]}


def test_a_value_that_cannot_be_saved_is_named_by_its_key(saver):
    graph = side_by_side(a=lambda state: {"value": [threading.Lock()]}).compile(saver)
    with pytest.raises(TypeError, match="the key 'value'"):
        graph.invoke({}, THREAD)
    assert graph.get_state(THREAD).next == ("a",)


def test_a_router_that_names_no_node_is_an_error():
    graph = side_by_side(a=lambda state: None).add_conditional_edges("a", lambda state: "ghost").compile()
    with pytest.raises(ValueError, match="'a' chose 'ghost'"):
        graph.invoke({})


def test_resuming_says_what_is_missing(saver):
    graph = side_by_side(new=lambda state: None).compile(saver)
    with pytest.raises(ValueError, match="no saved run"):
        graph.invoke(None, THREAD)
    side_by_side(old=lambda state: None).compile(saver, interrupt_before="*").invoke({}, THREAD)
    with pytest.raises(ValueError, match="'old', which is no longer a node"):
        graph.invoke(None, THREAD)
    with pytest.raises(ValueError, match="no checkpoint"):
        graph.invoke(None, {"configurable": {"thread_id": "t", "checkpoint_id": "../other"}})


def test_what_is_not_supported_is_refused_at_once():
    async def later(state):
        return None

    with pytest.raises(TypeError, match="TypedDict"):
        StateGraph(dict)
    with pytest.raises(TypeError, match="'later' must be a plain function"):
        StateGraph(State).add_node(later)
    with pytest.raises(ValueError, match="debug"):
        next(side_by_side(a=lambda state: None).compile().stream({}, stream_mode="debug"))


STOPPED_MID_STEP = """
import operator, os, signal, time
from typing import Annotated, TypedDict
from copydesk.graph import START, FileSaver, StateGraph

signal.signal(signal.SIGINT, signal.default_int_handler)
config = {"configurable": {"thread_id": "t"}}

def quick(state):
    print("paid", flush=True)
    return {"log": ["quick"]}

def slow(state):
    if not resuming:
        while graph.get_state(config).next != ("slow",):
            time.sleep(0.005)
        os.kill(os.getpid(), SIGNAL)
        time.sleep(600)
    return {"log": ["slow"]}

route = StateGraph(TypedDict("State", {"log": Annotated[list, operator.add]})).add_node(quick).add_node(slow)
graph = route.add_edge(START, "quick").add_edge(START, "slow").compile(FileSaver("runs"))
resuming = graph.get_state(config).next
print(graph.invoke(None if resuming else {}, config))
"""


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_another_process_finishes_a_stopped_step_without_paying_again(stop, tmp_path):
    program = STOPPED_MID_STEP.replace("SIGNAL", str(stop.value))
    stopped = python(program, tmp_path)
    assert (stopped.returncode, stopped.stdout) == (-stop, "paid\n")
    assert python(program, tmp_path).stdout == "{'log': ['quick', 'slow']}\n"


def test_the_manuals_example_prints_what_the_manual_says(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "graph.md").read_text(encoding="utf-8")
    program, printed = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:2]
    assert python(program, tmp_path).stdout == printed


def test_importing_loads_no_other_library(tmp_path):
    program = (
        "import sys; before = set(sys.modules); import copydesk.graph\n"
        "new = {name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names\n"
        "print(*(name for name in new if not name.startswith('_')))"
    )
    assert python(program, tmp_path).stdout == "copydesk\n"
