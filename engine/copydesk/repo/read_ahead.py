"""Going through every post with all the machine's cores, when the cache is empty as in a fresh clone.

Copies of this process work ahead, and hand back nothing but answers for the cache. Every result is still
worked out here, so a copy that fails costs only time.
"""

import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TypeVar

from copydesk.repo.cache import Cache
from copydesk.util import progress
from copydesk.util.cores import usable_cores

T = TypeVar("T")
R = TypeVar("R")

FEWEST_EACH = 100  # items that are worth another process
_MOST_PROCESSES = 4
_SAMPLE = 10  # as many misses in so many items say that the cache is empty


def map_reading_ahead(cache: Cache, work: Callable[[T], R], items: Sequence[T], doing: str) -> list[R]:
    """As `map`, with progress. `work` must change nothing but the cache."""
    results, misses = [], cache.misses
    helpers: dict[int, IO[bytes]] = {}  # by the number of its first item
    with ExitStack() as stack:
        for number, item in enumerate(progress.counted(items, doing)):
            if number in helpers:
                cache.take(helpers[number].read())
            elif not helpers and number % _SAMPLE == 0:
                for part in _later_parts(number, len(items)) if cache.misses - misses >= _SAMPLE else ():
                    with suppress(OSError):
                        helpers[part.start] = _start(stack, cache, work, items[part])
                misses = cache.misses
            results.append(work(item))
    return results


def _later_parts(start: int, end: int) -> list[slice]:
    # A lock that another thread holds would stay locked in a copy.
    if threading.active_count() > 1 or not hasattr(os, "fork"):
        return []
    # A program that collects its own children may do so first, and a copy's id could then be another's.
    if signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
        return []
    processes = max(1, min(usable_cores(), _MOST_PROCESSES, (end - start) // FEWEST_EACH))
    size = (end - start) // processes
    return [slice(end - size * place, end - size * (place - 1)) for place in range(1, processes)]


def _start(stack: ExitStack, cache: Cache, work: Callable[[T], object], items: Sequence[T]) -> IO[bytes]:
    reading, writing = os.pipe()
    answers = stack.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as pipe:
        if child := os.fork():
            stack.callback(os.waitpid, child, 0)
            stack.callback(os.kill, child, signal.SIGKILL)
            return answers
        try:
            answers.close()  # or it would wait for ever to write to a parent that was killed
            progress.show = None
            cache.note_new_answers()
            for item in items:
                work(item)
            pipe.write(cache.new_answers())
            pipe.flush()
        finally:
            os._exit(0)
