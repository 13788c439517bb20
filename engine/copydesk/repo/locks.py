"""Locks between the threads and processes of one machine. The system frees one when its holder dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from copydesk.repo.git import Repo


@contextmanager
def locked(repo: Repo, name: str, waiting: Callable[[], None] | None = None) -> Iterator[None]:
    with lock_file(repo.state / f"{name}.lock", waiting):
        yield


@contextmanager
def lock_file(path: Path, waiting: Callable[[], None] | None = None) -> Iterator[None]:
    """Hold a lock. `waiting` is called once if another has had it for a while."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        if waiting:
            waiting()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
