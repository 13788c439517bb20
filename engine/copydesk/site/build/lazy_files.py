"""Site files that are rendered only when needed, in worker processes if there are many."""

import gc
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import cast

from copydesk.util.cores import usable_cores
from copydesk.util.progress import counted
from copydesk.util.streams import write_out

Task = Callable[[], bytes]

_PAGES_PER_WORKER = 60  # pages; fewer are done before a worker has started
_MOST_WORKERS = 4
_BATCH = 12


@dataclass(frozen=True)
class Output:
    key: str  # a digest of every input
    owner: str | None  # the post's id
    make: Task


@dataclass(frozen=True)
class Portable:
    """A `make` in two steps: `prepare` reads Git here, and the task that it gives can be pickled."""

    prepare: Callable[[], Task]

    def __call__(self) -> bytes:
        return self.prepare()()


def render(outputs: Mapping[str, Output]) -> Iterator[tuple[str, bytes]]:
    """Every file's bytes, in the given order. Only a few are held at a time."""
    portable = [output.make for output in outputs.values() if isinstance(output.make, Portable)]
    workers = min(usable_cores(), _MOST_WORKERS, len(portable) // _PAGES_PER_WORKER)
    with ExitStack() as stack:
        ahead = _in_workers(portable, workers, stack) if workers > 1 else iter(())
        for path, output in counted(outputs.items(), "Writing the site"):
            made = next(ahead, None) if isinstance(output.make, Portable) else None
            # If a worker failed, render here, so that the error reaches the user.
            yield path, output.make() if made is None else made


def _in_workers(jobs: list[Portable], workers: int, stack: ExitStack) -> Iterator[bytes | None]:
    """Workers are new programs: a fork would inherit the caller's locks and pipes, and outlive a kill."""
    own = threading.local()
    processes = stack.enter_context(ExitStack())
    pool = ThreadPoolExecutor(workers)
    stack.callback(pool.shutdown, cancel_futures=True)

    def ask(tasks: list[Task]) -> list[bytes | None]:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            own.process = getattr(own, "process", None) or _start(processes)
            pickle.dump(tasks, own.process.stdin)
            own.process.stdin.flush()
            return cast(list[bytes | None], pickle.load(own.process.stdout))
        return [None] * len(tasks)

    waiting: deque[Future[list[bytes | None]]] = deque()
    for start in range(0, len(jobs), _BATCH):
        waiting.append(pool.submit(ask, [job.prepare() for job in jobs[start : start + _BATCH]]))
        if len(waiting) > 4 * workers:
            yield from waiting.popleft().result()
    while waiting:
        yield from waiting.popleft().result()


def _start(processes: ExitStack) -> "subprocess.Popen[bytes]":
    # -P keeps the current folder, which holds a user's files, off the import path.
    command = [sys.executable, "-P", "-c", f"import {__name__} as output; output.work()"]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    processes.enter_context(suppress(BrokenPipeError))
    processes.enter_context(process)
    processes.callback(process.kill)
    return process


def work() -> None:
    """A worker's main loop. It ends with the first failure, or when its parent closes the pipe."""
    gc.set_threshold(50_000)  # a page is many small objects, and few cycles
    while True:
        write_out(pickle.dumps([task() for task in pickle.load(sys.stdin.buffer)]))
