"""The one place where a failure becomes a message and an exit code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from copydesk.errors import CopydeskError
from copydesk_cli.render.output import fail

INTERRUPTED = 130
BUG = 3


@contextmanager
def handled(passing: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    try:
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
        import traceback

        fail(CopydeskError("this is a bug in Copydesk; please report it", fix=traceback.format_exc()))
        sys.exit(BUG)
