"""Running the nodes of one step."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue

from copydesk.graph.checkpoints import Checkpoint, Write
from copydesk.graph.plan import START, Config
from copydesk.graph.thread import Thread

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
