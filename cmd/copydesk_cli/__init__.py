"""The `copydesk` command: parse, call the engine, print."""

import sys

# Ctrl-C can come while modules load, before `failures.handled` is there to meet it.
sys.excepthook = lambda *failure: failure[0] is KeyboardInterrupt or sys.__excepthook__(*failure)
