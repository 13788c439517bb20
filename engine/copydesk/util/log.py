"""What the engine tells the log. Importing `logging` would slow the gate, so the command line supplies it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

recent: deque[str] = deque(maxlen=200)  # for a crash report; secrets are taken out only on the way out
secrets: set[str] = set()
write: Callable[[str], None] = recent.append


def hide(*values: str) -> None:
    """Keep these out of the log and of crash reports: a token, or a webhook's whole address."""
    secrets.update(filter(None, values))


@contextmanager
def timed(*words: str) -> Iterator[list[str]]:
    """Log one line when the block ends, with its duration and whatever it appended to the list."""
    started = time.monotonic()
    outcome: list[str] = []
    try:
        yield outcome
    except BaseException as error:
        outcome.append(type(error).__name__)
        raise
    finally:
        outcome.append(f"{(time.monotonic() - started) * 1000:.0f} ms")
        write(f"{' '.join(words)} ({', '.join(outcome)})")
