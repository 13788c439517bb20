"""The `copydesk` command: parse, call the engine, print."""

import atexit
import gc
import sys
from types import TracebackType


def _show_failure(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Ctrl-C can come while modules load, before `failures.handled` is there to meet it."""
    if kind is not KeyboardInterrupt:
        sys.__excepthook__(kind, error, trace)


sys.excepthook = _show_failure

# A command makes many small objects and few cycles, and at its end nothing is worth collecting.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
