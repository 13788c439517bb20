"""Printing. Everything goes through `printable`, and colour appears only on a terminal.

Hooks print through this module too, so it loads click only to colour.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, TextIO

import msgspec

from copydesk.errors import CopydeskError
from copydesk.util import progress as loops
from copydesk.util.text import one_line, printable

if TYPE_CHECKING:
    from rich.status import Status


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def say(text: str = "", *, colour: str | None = None, bold: bool = False, label: str = "") -> None:
    """With a `label`, that comes first and alone takes the colour."""
    if label:
        _print(sys.stdout, label, colour, bold, end="")
        colour, bold = None, False
    _print(sys.stdout, text, colour, bold)


def aside(text: str) -> None:
    """On standard error, which leaves a report in JSON whole."""
    _print(sys.stderr, text, None, False)


def warn(text: str) -> None:
    _print(sys.stderr, f"warning: {text}", "yellow", False)


def fail(error: CopydeskError) -> None:
    _print(sys.stderr, f"error: {error.summary}", "red", False)
    if error.fix:
        _print(sys.stderr, indented(error.fix), None, False)


def next_step(text: str) -> None:
    say(f"\nNext: {text}", bold=True)


def say_json(report: object) -> None:
    # Escaped to ASCII, so that no control character and no undecodable file name reaches the terminal.
    import json

    print(json.dumps(msgspec.to_builtins(report)), flush=True)


def indented(text: str, by: int = 2) -> str:
    return "\n".join(" " * by + line if line else line for line in text.splitlines())


@contextmanager
def progress(*, at_once: bool = True) -> Iterator[Callable[[str], None]]:
    """Yields a function that tells what is going on: a spinner on a terminal, plain lines elsewhere.

    Without `at_once` the spinner starts only when there is something to tell: it is a thread, and posts
    are not read ahead on other cores while a thread runs.
    """
    if not is_terminal(sys.stderr):
        yield aside
        return
    with ExitStack() as stack:

        @cache
        def spinner() -> "Status":
            from rich.console import Console

            # A loop's count would garble the spinner's line, so the spinner shows it while it runs.
            if loops.show:
                stack.callback(setattr, loops, "show", loops.show)
                loops.show = tell
            return stack.enter_context(Console(stderr=True).status(""))

        def tell(text: str) -> None:
            from rich.text import Text

            with lock:
                spinner().update(Text(one_line(text)))

        lock = threading.Lock()
        if at_once:
            spinner()
        yield tell


def show_long_loops(*, as_json: bool) -> None:
    """A count on one line, which is wiped when the loop ends. Programs and pipes get nothing."""
    is_watched = not as_json and is_terminal(sys.stdout) and is_terminal(sys.stderr)
    loops.show = _replace_line if is_watched else None


def _replace_line(text: str) -> None:
    print(f"\r\x1b[K{text}", file=sys.stderr, end="", flush=True)


def _print(stream: TextIO, text: str, colour: str | None, bold: bool, end: str = "\n") -> None:
    encoding = stream.encoding or "utf-8"
    text = printable(text).encode(encoding, "replace").decode(encoding)
    if (colour or bold) and is_terminal(stream) and not os.environ.get("NO_COLOR"):
        import click

        text = click.style(text, fg=colour, bold=bold or None)
    print(text + end, file=stream, end="", flush=bool(end))
