"""Seeded random graphs and sessions, played on LangGraph and on copydesk.graph."""

import operator
import random
import zlib
from concurrent import futures
from functools import partial
from typing import Annotated, TypedDict

import pytest
from langgraph.checkpoint.memory import MemorySaver as TheirSaver
from langgraph.graph import StateGraph as TheirGraph

from copydesk.graph import END, START, FileSaver, MemorySaver, StateGraph

THREAD = {"configurable": {"thread_id": "t"}}


class InThisThread(futures.Executor):
    """LangGraph's own threads decide two results by their timing, so it is given none.

    When a node fails, it cancels the siblings that have not started. And it saves a join in the
    background, while the next step changes it.
    """

    def submit(self, work, *args, **kwargs):
        return finish(futures.Future(), partial(work, *args, **kwargs))


@pytest.fixture(autouse=True)
def no_threads(monkeypatch):
    monkeypatch.setattr("langgraph.pregel._executor.get_executor_for_config", lambda config: InThisThread())


def start_siblings_late(monkeypatch):
    """As on a busy machine: a node's thread starts only once LangGraph has seen the node before it end."""
    submit, wait, queue = InThisThread.submit, futures.wait, []

    def hold_back(executor, work, job, *args, **kwargs):
        if job.__name__ != "run_with_retry":
            return submit(executor, work, job, *args, **kwargs)
        queue.append((future := futures.Future(), partial(work, job, *args, **kwargs)))
        return future

    def start_one_and_wait(awaited, **options):
        finish(*next(one for one in queue if not one[0].done()))
        return wait(awaited, **options)

    monkeypatch.setattr(InThisThread, "submit", hold_back)
    monkeypatch.setattr(futures, "wait", start_one_and_wait)


def finish(future, work):
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
    return future


class State(TypedDict):
    plain: int
    log: Annotated[list[str], operator.add]
    total: Annotated[int, operator.add]
    best: Annotated[int | None, lambda old, new: max(old, new)]


def dice(*parts):
    """Chance that depends on what a node sees, so that a difference there shows in the result."""
    return random.Random(zlib.crc32(repr(parts).encode()))


def seen(state):
    return sorted(state.items())


def make_node(name, writes_plain, broken):
    def node(state, config):
        if name in broken:
            raise OSError(name)
        roll = dice(name, seen(state), config["metadata"]["langgraph_step"])
        update = {"log": [name], "total": roll.randrange(9), "best": roll.randrange(99), "unknown": 1}
        if writes_plain:
            update["plain"] = roll.randrange(99)
        return None if roll.random() < 0.1 else {k: v for k, v in update.items() if roll.random() < 0.8}

    return node


def make_router(name, answers):
    def router(state):
        roll = dice(name, seen(state))
        return roll.choice(answers) if roll.random() < 0.7 else roll.sample(answers, roll.randrange(3))

    return router


def build(state_graph, saver, seed, broken):
    rng = random.Random(seed)
    names = rng.sample(["draft", "Rules", "blog-only", "end", "a", "z9", "z10"], rng.randint(2, 6))
    graph = state_graph(State)
    for name in names:
        graph.add_node(name, make_node(name, rng.random() < 0.25, broken))
    for source in [START, *names]:
        targets = rng.sample([*names, END], 3)
        if rng.random() < 0.55:
            for target in targets[: rng.choice([1, 1, 2] if source == START else [0, 1, 1, 1, 2])]:
                graph.add_edge(source, target)
            continue
        paths = rng.choice([None, targets, dict(zip(["yes", "no", 3], targets, strict=True))])
        graph.add_conditional_edges(source, make_router(source, list(paths or targets)), paths)
        if rng.random() < 0.2:
            graph.add_edge(source, rng.choice(names))
    for _ in range(joins := rng.randrange(3)):
        graph.add_edge(rng.sample(names, 2), rng.choice(names))
    before, after = (rng.choice([None] * 4 + ["*", names[:1], names[-2:]]) for _ in range(2))
    return graph.compile(saver, interrupt_before=before, interrupt_after=after), names, joins


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except Exception as error:
        return type(error).__name__


def streamed(graph, given, config):
    """Nodes of one step report as they finish, so updates are compared as a set between two states."""
    steps = [[]]
    for mode, chunk in graph.stream(given, config, stream_mode=["updates", "values"]):
        if mode == "values":
            steps += [list(chunk.items()), []]
        else:
            steps[-1] = sorted([*steps[-1], repr(chunk)])
    return steps


def shown(snapshot):
    return snapshot.values, snapshot.next, snapshot.metadata, [task.name for task in snapshot.tasks]


def history(graph):
    snapshots = list(graph.get_state_history(THREAD))
    configs = [None, *(snapshot.config for snapshot in snapshots)]
    return [(*shown(snapshot), configs.index(snapshot.parent_config)) for snapshot in snapshots]


def play(state_graph, saver, seed):
    broken = set()
    graph, names, joins = build(state_graph, saver, seed, broken)
    rng = random.Random(seed)
    for move in ["input", *rng.choices(["input", "resume", "resume", "resume", "update", "replay"], k=5)]:
        config = {**THREAD, "recursion_limit": rng.randint(1, 7)}
        given = {"log": [move], "plain": rng.randrange(9)} if move == "input" else None
        looks_back = move == "replay" or (move != "resume" and rng.random() < 0.15)
        if looks_back and (past := list(graph.get_state_history(THREAD))):
            config |= rng.choice(past).config
        broken.clear()
        if rng.random() < 0.15 and len(waiting := graph.get_state(THREAD).next) == 1:
            broken.update(waiting)
        if move == "update":
            # LangGraph may call a lone node ambiguous if a join leads to it.
            as_node = rng.choice([*names, START] + [None] * (0 if joins else 6))
            result = outcome(graph.update_state, config, {"log": ["edit"], "plain": 5}, as_node=as_node)
            result = result if isinstance(result, str) else shown(graph.get_state(result))
        else:
            result = outcome(rng.choice([graph.invoke, partial(streamed, graph)]), given, config)
        yield move, result
        if result == "InvalidUpdateError" and move != "update":
            break  # After two writes to a plain key, LangGraph's get_state raises too.
        yield move, shown(graph.get_state(THREAD))
    yield "history", history(graph)


def compare(seed, saver):
    ours, theirs = list(play(StateGraph, saver, seed)), list(play(TheirGraph, TheirSaver(), seed))
    for turn, (our, their) in enumerate(zip(ours, theirs, strict=True)):
        assert our == their, f"seed {seed}, turn {turn}"


@pytest.mark.parametrize("seed", range(80))
def test_a_random_session_goes_as_in_langgraph(seed, tmp_path):
    compare(seed, MemorySaver() if seed % 4 else FileSaver(tmp_path))


def test_langgraph_drops_a_sibling_that_has_not_started_when_a_node_fails(monkeypatch):
    compare(835, MemorySaver())

    start_siblings_late(monkeypatch)
    with pytest.raises(AssertionError, match="seed 835, turn 11"):
        compare(835, MemorySaver())


@pytest.mark.slow
def test_thousands_of_random_sessions_go_as_in_langgraph(tmp_path):
    for seed in range(100, 3100):
        compare(seed, MemorySaver() if seed % 4 else FileSaver(tmp_path / str(seed)))
