"""Work in daemon threads, for which Ctrl-C does not wait."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def within(seconds: float, work: Callable[[], R]) -> R:
    """The result, or TimeoutError. An HTTP library's timeout restarts with each byte and skips DNS."""
    result: Future[R] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result.result(max(seconds, 0))


def parallel_map(work: Callable[[T], R], inputs: Sequence[T], threads: int = 32) -> Iterator[R]:
    """Results in the order of their inputs."""
    if len(inputs) < 2:
        yield from map(work, inputs)
        return
    from multiprocessing.pool import ThreadPool

    with ThreadPool(min(threads, len(inputs))) as pool:
        yield from pool.imap(work, inputs)
