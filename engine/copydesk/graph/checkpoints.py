"""What is saved of a run, and the saver that keeps it in memory."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NamedTuple, Protocol

from copydesk.graph.state import Values


class Checkpoint(NamedTuple):
    """A thread between two steps."""

    id: str  # sorts in the order of making
    parent: str | None
    created_at: float
    source: str  # input, loop, update or fork
    step: int
    values: Values
    input: Values  # what START is about to write
    ready: list[str]  # the nodes of the next step
    arrived: dict[str, list[str]]  # by join, the sources that have finished
    last: list[str]  # the nodes of the latest step


class Write(NamedTuple):
    """How one node's turn ended. It is saved at once, so that it outlives the failure of its step."""

    node: str
    update: Values
    targets: list[str]
    error: str | None = None


class Saver(Protocol):
    def ids(self, thread_id: str) -> list[str]:
        """The thread's checkpoints, oldest first."""

    def get(self, thread_id: str, checkpoint_id: str) -> Checkpoint: ...

    def put(self, thread_id: str, checkpoint: Checkpoint) -> None: ...

    def get_writes(self, thread_id: str, checkpoint: Checkpoint) -> list[Write]: ...

    def put_write(self, thread_id: str, checkpoint_id: str, write: Write) -> None:
        """Does nothing if the checkpoint is gone: a node may outlive Ctrl-C and `delete_thread`."""

    def delete_thread(self, thread_id: object) -> None: ...


class MemorySaver:
    """Keeps checkpoints for the life of the process, as copies that no later mutation reaches."""

    def __init__(self) -> None:
        self._threads: dict[str, dict[str, tuple[Checkpoint, dict[str, Write]]]] = {}

    def ids(self, thread_id: str) -> list[str]:
        return sorted(self._threads.get(thread_id, ()))

    def get(self, thread_id: str, checkpoint_id: str) -> Checkpoint:
        return _copy_checkpoint(self._threads[thread_id][checkpoint_id][0])

    def put(self, thread_id: str, checkpoint: Checkpoint) -> None:
        self._threads.setdefault(thread_id, {})[checkpoint.id] = _copy_checkpoint(checkpoint), {}

    def get_writes(self, thread_id: str, checkpoint: Checkpoint) -> list[Write]:
        writes = self._threads[thread_id][checkpoint.id][1]
        return [_copy_write(writes[node]) for node in checkpoint.ready if node in writes]

    def put_write(self, thread_id: str, checkpoint_id: str, write: Write) -> None:
        if saved := self._threads.get(thread_id, {}).get(checkpoint_id):
            saved[1][write.node] = _copy_write(write)

    def delete_thread(self, thread_id: object) -> None:
        self._threads.pop(str(thread_id), None)


IMMUTABLE = frozenset({type(None), bool, int, float, str, bytes})


def _copy_checkpoint(checkpoint: Checkpoint) -> Checkpoint:
    return checkpoint._replace(values=_copy_values(checkpoint.values), input=_copy_values(checkpoint.input))


def _copy_write(write: Write) -> Write:
    return Write(write.node, _copy_values(write.update), write.targets, write.error)


def _copy_values(values: Values) -> Values:
    copied = {}
    for key, value in values.items():
        try:
            copied[key] = _copy(value)
        except (TypeError, RecursionError) as error:
            raise TypeError(f"cannot save the key {key!r}: {error}") from error
    return copied


def _copy(value: Any) -> Any:
    """`deepcopy`, with short cuts for plain data: it alone would cost more than the rest of a step."""
    kind = type(value)
    if kind in IMMUTABLE:
        return value
    if kind is list:
        return value.copy() if _flat(value) else [_copy(item) for item in value]
    if kind is dict:
        return value.copy() if _flat(value.values()) else {key: _copy(item) for key, item in value.items()}
    return deepcopy(value)


def _flat(items: Iterable[object]) -> bool:
    return IMMUTABLE.issuperset(map(type, items))
