"""Running a graph step by step, and reading or changing its saved state."""

import logging
import threading
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from itertools import islice
from queue import SimpleQueue
from typing import Any, Generic

from copydesk.graph.checkpoints import Checkpoint, Saver, Write
from copydesk.graph.drawing import Drawing, draw
from copydesk.graph.plan import START, Config, Plan
from copydesk.graph.state import InvalidUpdateError, State, Values
from copydesk.graph.thread import StateSnapshot, Thread, finished

STEP_LIMIT = 10_007  # LangGraph's default
MODES = ("updates", "values")

Input = Mapping[str, Any] | None
Event = tuple[str, Values]  # a stream mode, and what it yields
_log = logging.getLogger("copydesk.graph")


def run_node(thread: Thread, at: Checkpoint, config: Config, node: str) -> Write:
    plan, step = thread.plan, at.step + 1
    started, outcome = time.monotonic(), "failed"
    try:
        state = plan.schema.read(at.values)
        returned = at.input if node == START else plan.nodes[node](state, config, node, step)
        write = plan.write(node, returned, at.values, config, step)
        thread.record(at, write)
        outcome = "done"
    except Exception as error:
        error.add_note(f"in the node {node!r}")
        with suppress(OSError):  # The node's failure matters more than a failure to note it.
            thread.record(at, Write(node, {}, [], repr(error)))
        raise
    finally:
        _log.debug("graph step %s (%s, %.0f ms)", node, outcome, (time.monotonic() - started) * 1000)
    return write


def run_parallel(thread: Thread, at: Checkpoint, config: Config, nodes: list[str]) -> Iterator[Write]:
    """Yield each write as it comes. A failure waits for the other nodes, so that their work is saved."""
    outcomes: SimpleQueue[tuple[str, Write | BaseException]] = SimpleQueue()
    slots = threading.Semaphore(config.get("max_concurrency") or len(nodes))
    abandoned = threading.Event()

    def work(node: str) -> None:
        try:
            with slots:
                if not abandoned.is_set():
                    outcomes.put((node, run_node(thread, at, config, node)))
        except BaseException as error:
            outcomes.put((node, error))

    failures = {}
    try:
        for node in nodes:
            # A pool's threads are joined at exit, which would make Ctrl-C wait for the slowest node.
            threading.Thread(target=copy_context().run, args=(work, node), name=node, daemon=True).start()
        for _ in nodes:
            node, outcome = outcomes.get()
            if isinstance(outcome, Write):
                yield outcome
            elif isinstance(outcome, Exception):
                failures[node] = outcome
            else:
                raise outcome
    finally:
        abandoned.set()
    if failures:
        raise failures[min(failures)]


class GraphRecursionError(RecursionError):
    """A run used up its `recursion_limit`."""


class CompiledStateGraph(Generic[State]):
    """A checked graph, as `StateGraph.compile` returns it."""

    def __init__(self, plan: Plan, checkpointer: Saver | None) -> None:
        self._plan = plan
        self.checkpointer = checkpointer

    def invoke(self, input: Input, config: Config | None = None) -> Values:
        """Run to the end or to a pause, and return the state. An input of None resumes the thread."""
        events = self._run(input, config or {})
        while True:
            try:
                next(events)
            except StopIteration as end:
                return self._plan.schema.read(end.value)

    def stream(
        self, input: Input, config: Config | None = None, *, stream_mode: str | Sequence[str] | None = None
    ) -> Iterator[Any]:
        """Run as `invoke` does, yielding each node's update, or with "values" the state after each step."""
        stream_mode = stream_mode or "updates"
        modes = [stream_mode] if isinstance(stream_mode, str) else stream_mode
        if any(mode not in MODES for mode in modes):
            raise ValueError(f"stream_mode is {stream_mode!r}; the modes are {MODES}")
        for mode, chunk in self._run(input, config or {}):
            if mode in modes:
                shown = self._plan.schema.read(chunk) if mode == "values" else chunk
                yield shown if isinstance(stream_mode, str) else (mode, shown)

    def get_state(self, config: Config) -> StateSnapshot:
        thread = self._saved_thread(config)
        if (not thread.named or thread.named in thread.ids) and (checkpoint := thread.load()):
            return thread.snapshot(checkpoint, live=not thread.named)
        return StateSnapshot({}, (), dict(config))

    def get_state_history(
        self,
        config: Config,
        *,
        filter: Mapping[str, Any] | None = None,
        before: Config | None = None,
        limit: int | None = None,
    ) -> Iterator[StateSnapshot]:
        """The thread's checkpoints, newest first. `filter` is matched against their metadata."""
        thread = self._saved_thread(config)
        bound = before["configurable"].get("checkpoint_id") if before else None
        ids = [id for id in reversed(thread.ids) if thread.named in (None, id) and (not bound or id < bound)]
        snapshots = (thread.snapshot(saved, live=False) for id in ids if (saved := thread.load(id)))
        wanted = (filter or {}).items()
        return islice((found for found in snapshots if wanted <= (found.metadata or {}).items()), limit)

    def update_state(self, config: Config, values: Input, as_node: str | None = None) -> dict[str, Any]:
        """Save a step in which `as_node`, by default the node that ran last, returned `values`."""
        plan, thread = self._plan, self._saved_thread(config)
        at = thread.load() or thread.blank(-1)
        if as_node is None and len(at.last) > 1:
            raise InvalidUpdateError(f"the nodes {at.last} ran last, side by side; choose one with as_node")
        node = as_node or at.last[0]
        if node != START and node not in plan.nodes:
            raise InvalidUpdateError(f"as_node is {node!r}, which is not a node")
        write = plan.write(node, values, at.values, config, at.step + 1)
        merged = plan.merge(at.values, {node: write})
        return thread.config(
            thread.extend(at, "update", merged, *plan.follow([write], at.arrived), at.last).id
        )

    def get_graph(self) -> Drawing:
        return draw(self._plan)

    def _saved_thread(self, config: Config) -> Thread:
        if self.checkpointer is None:
            raise ValueError("No checkpointer set: pass one to compile()")
        return Thread(self._plan, self.checkpointer, config)

    def _run(self, input: Input, config: Config) -> Generator[Event, None, Values]:
        plan, thread = self._plan, Thread(self._plan, self.checkpointer, config)
        limit = config.get("recursion_limit")
        if limit is None:
            limit = STEP_LIMIT
        if limit < 1:
            raise ValueError("recursion_limit must be at least 1")
        at = thread.load() or thread.blank(-2)
        # As in LangGraph, taking an input counts as two steps, and forking as one.
        last_step = at.step + limit + 1
        resuming = input is None
        if resuming:
            at, done = _resume(thread, at)
            yield "values", at.values
        else:
            given = plan.schema.update_from("the input", input)
            waiting = plan.waiting(at.arrived)
            at, done = thread.extend(at, "input", at.values, [START], waiting, at.ready or at.last, given), {}
        while True:
            if at.step > last_step:
                raise GraphRecursionError(
                    f"Recursion limit of {limit} reached after {', '.join(map(repr, at.last))}; "
                    "if the route is sound, raise recursion_limit in the config"
                )
            if not at.ready:
                return at.values
            if not resuming and not plan.pause_before.isdisjoint(at.ready):
                break
            at = yield from _step(thread, at, config, done)
            if not plan.pause_after.isdisjoint(at.last):
                break
            resuming, done = False, {}
        yield "updates", {"__interrupt__": ()}
        return at.values


def _resume(thread: Thread, at: Checkpoint) -> tuple[Checkpoint, dict[str, Write]]:
    """Where to go on from, and the nodes that need not run again. A named checkpoint is replayed whole."""
    if not at.id:
        raise ValueError("the input is None, and there is no saved run to resume")
    for node in at.ready:
        if node != START and node not in thread.plan.nodes:
            raise ValueError(f"the thread {thread.id!r} waits at {node!r}, which is no longer a node")
    if not thread.named:
        return at, finished(thread.writes(at))
    if at.source in ("update", "fork") and at.id == thread.ids[-1]:
        return at, {}
    return thread.extend(at, "fork", at.values, at.ready, at.arrived, at.last, at.input), {}


def _step(
    thread: Thread, at: Checkpoint, config: Config, done: dict[str, Write]
) -> Generator[Event, None, Checkpoint]:
    plan = thread.plan
    for node, write in done.items():
        if node != START:
            yield "updates", {node: write.update or None, "__metadata__": {"cached": True}}
    due = [node for node in at.ready if node not in done]
    if len(due) == 1:
        done[due[0]] = run_node(thread, at, config, due[0])
    else:
        for write in run_parallel(thread, at, config, due):
            done[write.node] = write
            if len(done) < len(at.ready):
                yield "updates", {write.node: write.update or None}
    if len(done) > 1:
        plan.schema.refuse_clashes({node: done[node].update for node in at.ready})
    ready, arrived = plan.follow(done.values(), plan.waiting(at.arrived))
    after = thread.extend(at, "loop", plan.merge(at.values, done), ready, arrived, at.ready)
    # The last update waits for the checkpoint, so that a caller who stops reading here loses nothing.
    node, write = next(reversed(done.items()))
    if due and node != START:
        yield "updates", {node: write.update or None}
    if any(write.update for write in done.values()):
        yield "values", after.values
    return after
