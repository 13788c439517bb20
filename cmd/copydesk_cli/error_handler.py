"""The one place where a failure becomes a message and an exit code."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from copydesk.errors import CopydeskError
from copydesk.util import log
from copydesk_cli.render.output import fail, show_long_loops

INTERRUPTED = 130
BUG = 3
# These run no graph and must start quickly, so they load `logging` only when a log is asked for.
_QUICK = ("gate", "status", "pre-push", "pre-receive")


@contextmanager
def handled(
    arguments: list[str], *, verbose: bool = False, passing: tuple[type[Exception], ...] = ()
) -> Iterator[None]:
    """Run a command or a hook, with the log that `--verbose` or COPYDESK_LOG asks for."""
    setting = os.environ.get("COPYDESK_LOG", "").strip()
    setting = "" if setting.lower() in ("0", "false", "no", "off") else setting
    # Any argument of `login` may be a token.
    command = "login" if "login" in arguments[:2] else " ".join(arguments)
    log.write = log.recent.append
    show_long_loops(as_json="--json" in arguments)
    try:
        if verbose or setting or not command.startswith(_QUICK):
            from copydesk_cli import log_output

            log_output.start(verbose, setting)
        log.write(f"command {command}")
        yield
    except passing:
        raise
    except CopydeskError as error:
        fail(error)
        sys.exit(error.exit_code)
    except OSError as error:
        fix = "Free some space or mend the permissions, then run the command again."
        fail(
            CopydeskError(error.strerror or str(error), file=error.filename and str(error.filename), fix=fix)
        )
        sys.exit(1)
    except KeyboardInterrupt:
        fail(CopydeskError("interrupted", fix="What was finished is kept. Run the command again to go on."))
        sys.exit(INTERRUPTED)
    except Exception:
        from copydesk_cli.log_output import report_crash

        fail(CopydeskError("this is a bug in Copydesk; please report it", fix=report_crash(command)))
        sys.exit(BUG)
