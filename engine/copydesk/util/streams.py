"""Bytes for standard output."""

import sys


def write_out(data: bytes) -> None:
    """Under PYTHONUNBUFFERED a write to a pipe stops short at a signal, even Ctrl-Z, and drops the rest."""
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()
