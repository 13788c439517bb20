"""Telling a person how far a long loop has come. The command line supplies `show`, on a terminal."""

import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 1.0  # a command that ends sooner shows nothing
_EVERY = 0.1

show: Callable[[str], None] | None = None  # takes a line that replaces the last one; an empty one clears it
_started = time.monotonic()


def counted(items: Collection[T], doing: str) -> Iterator[T]:
    """The items, for a loop that prints nothing itself."""
    due, shown = max(_started + QUIET_SECONDS, time.monotonic() + _EVERY), False
    try:
        for number, item in enumerate(items):
            if show and time.monotonic() >= due:
                show(f"{doing}: {number:,} of {len(items):,}")
                due, shown = time.monotonic() + _EVERY, True
            yield item
    finally:
        if show and shown:
            show("")
