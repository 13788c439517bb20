"""Work in daemon threads, for which Ctrl-C does not wait."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def within(seconds: float, work: Callable[[], R]) -> R:
    """The result, or TimeoutError. An HTTP library's timeout restarts with each byte and skips DNS."""
    return in_background(work).result(max(seconds, 0))


def in_background(work: Callable[[], R]) -> Future[R]:
    result: Future[R] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:  # It is raised in whoever asks for the result.
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


def parallel_map(work: Callable[[T], R], inputs: Sequence[T], threads: int = 32) -> Iterator[R]:
    """Results in the order of their inputs."""
    if len(inputs) < 2:
        yield from map(work, inputs)
        return
    from multiprocessing.pool import ThreadPool

    with ThreadPool(min(threads, len(inputs))) as pool:
        yield from pool.imap(work, inputs)
