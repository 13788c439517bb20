"""Locks between the threads and processes of one machine. The system frees one when its holder dies."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from copydesk.repo.git import Repo


@contextmanager
def folder_locked(folder: Path) -> Iterator[None]:
    """Lock the folder itself: a lock file inside it would be served, and its parent may be read-only."""
    import fcntl

    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def locked(repo: Repo, name: str, waiting: Callable[[], None] | None = None) -> Iterator[None]:
    """Hold one of a clone's locks. `waiting` is called once if another has had it for a while."""
    from filelock import FileLock, Timeout

    repo.state.mkdir(parents=True, exist_ok=True)
    lock = FileLock(repo.state / f"{name}.lock")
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
