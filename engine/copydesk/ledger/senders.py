"""Whether the process that made an attempt may still be sending it."""

import fcntl
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from copydesk.ledger.record import Attempt, Record, outcome_of
from copydesk.util import clock
from copydesk.util.text import one_line


def this_machine() -> str:
    return one_line(socket.gethostname())


@contextmanager
def sending(nonce: str) -> Iterator[None]:
    """Lock a file that stays behind, unlocked, if this process dies or fails to record its outcome."""
    with ExitStack() as stack:
        # Without the file, other publishers only wait longer.
        with suppress(OSError):
            fcntl.flock(stack.enter_context(_marker(nonce).open("xb")), fcntl.LOCK_EX)
        yield
        with suppress(OSError):
            _marker(nonce).unlink()


def is_in_flight(record: Record, attempt: Attempt) -> bool:
    if outcome_of(record, attempt) or clock.now() > attempt.deadline:
        return False
    if attempt.machine != this_machine() or not attempt.nonce.isalnum():
        return True
    try:
        with _marker(attempt.nonce).open("rb") as marker:
            fcntl.flock(marker, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return True
    return False


def _marker(nonce: str) -> Path:
    return Path(tempfile.gettempdir(), f"copydesk-sending-{nonce}")
