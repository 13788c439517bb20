"""One thread's line of checkpoints, and how a caller sees them."""

import os
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from copydesk.graph.checkpoints import Checkpoint, Saver, Write
from copydesk.graph.plan import START, Config, Plan
from copydesk.graph.state import Values


class Task(NamedTuple):
    id: str
    name: str
    error: str | None
    result: Values | None
    interrupts: tuple[()] = ()


class StateSnapshot(NamedTuple):
    values: Values
    next: tuple[str, ...]
    config: dict[str, Any]
    metadata: dict[str, Any] | None = None
    created_at: str | None = None
    parent_config: dict[str, Any] | None = None
    tasks: tuple[Task, ...] = ()
    interrupts: tuple[()] = ()


class Thread:
    """The thread that a config names, standing at the checkpoint that it names or else at the latest."""

    def __init__(self, plan: Plan, saver: Saver | None, config: Config) -> None:
        configurable = config.get("configurable") or {}
        if saver and configurable.get("thread_id") is None:
            raise ValueError('a graph with a checkpointer needs {"configurable": {"thread_id": ...}}')
        self.plan = plan
        self.saver = saver
        self.id = str(configurable.get("thread_id"))
        self.named: str | None = configurable.get("checkpoint_id")
        self.ids = saver.ids(self.id) if saver else []
        self._count = int(self.ids[-1].partition("-")[0]) if self.ids else 0
        self._nonce = os.urandom(4).hex()  # Two runs on one thread must not overwrite each other.

    def load(self, checkpoint_id: str | None = None) -> Checkpoint | None:
        wanted = checkpoint_id or self.named
        if wanted and not checkpoint_id and wanted not in self.ids:
            raise ValueError(f"the thread {self.id!r} has no checkpoint {wanted!r}")
        if not self.saver or not self.ids:
            return None
        saved = self.saver.get(self.id, wanted or self.ids[-1])
        return saved._replace(values=self.plan.schema.initial() | saved.values)

    def blank(self, step: int) -> Checkpoint:
        """What a new thread's first checkpoint follows. It is never saved."""
        return Checkpoint("", None, 0, "", step, self.plan.schema.initial(), {}, [], {}, [START])

    def extend(
        self,
        parent: Checkpoint,
        source: str,
        values: Values,
        ready: list[str],
        arrived: dict[str, list[str]],
        last: list[str],
        input: Values | None = None,
    ) -> Checkpoint:
        self._count += 1
        place = f"{self._count:010}-{self._nonce}", parent.id or None, time.time(), source, parent.step + 1
        checkpoint = Checkpoint(*place, values, input or {}, ready, arrived, last)
        if self.saver:
            self.saver.put(self.id, checkpoint)
        return checkpoint

    def record(self, checkpoint: Checkpoint, write: Write) -> None:
        if self.saver:
            self.saver.put_write(self.id, checkpoint.id, write)

    def writes(self, checkpoint: Checkpoint) -> list[Write]:
        return self.saver.get_writes(self.id, checkpoint) if self.saver else []

    def config(self, checkpoint_id: str) -> dict[str, Any]:
        return {"configurable": {"thread_id": self.id, "checkpoint_ns": "", "checkpoint_id": checkpoint_id}}

    def snapshot(self, checkpoint: Checkpoint, *, live: bool) -> StateSnapshot:
        """A live snapshot of a step that broke off takes in the nodes that did finish."""
        writes = {write.node: write for write in self.writes(checkpoint)}
        done = finished(writes.values()) if live else {}
        if len(done) == len(checkpoint.ready):
            done = {}  # The step is still to be merged, and an empty `next` would say that the run is over.
        order = {node: position for position, node in enumerate(self.plan.nodes)}
        ready = sorted(checkpoint.ready, key=lambda node: order.get(node, -1))
        return StateSnapshot(
            values=self.plan.schema.read(self.plan.merge(checkpoint.values, done)),
            next=tuple(node for node in ready if node not in done),
            config=self.config(checkpoint.id),
            metadata={"source": checkpoint.source, "step": checkpoint.step, "parents": {}},
            created_at=datetime.fromtimestamp(checkpoint.created_at, UTC).isoformat(),
            parent_config=self.config(checkpoint.parent) if checkpoint.parent else None,
            tasks=tuple(_task(checkpoint, node, writes.get(node)) for node in ready),
        )


def finished(writes: Iterable[Write]) -> dict[str, Write]:
    return {write.node: write for write in writes if write.error is None}


def _task(checkpoint: Checkpoint, node: str, write: Write | None) -> Task:
    error = write.error if write else None
    return Task(f"{checkpoint.id}:{node}", node, error, write.update if write and not error else None)
