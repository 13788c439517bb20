"""Running a program that the settings name: a role's command, a linter, or the site's build."""

import atexit
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from copydesk.config import is_secret_variable
from copydesk.errors import Held
from copydesk.repo.git import environment
from copydesk.util import limits, log


class Ran(NamedTuple):
    status: int
    out: bytes  # each is read to one byte past the limit on replies
    err: bytes

    @property
    def output(self) -> str:
        """All that it printed, without colours."""
        return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", b"\n".join([self.out, self.err]).decode(errors="replace"))


def run(
    what: str, command: Sequence[str], folder: Path, stdin: bytes, timeout: float, **variables: str
) -> Ran:
    """Files stand in for pipes, which a child left running in the background would keep open."""
    env = {name: value for name, value in environment().items() if not is_secret_variable(name)}
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**env, **variables, "PWD": str(folder)},
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            cause = f"{what} `{command[0]}` cannot be started: {error.strerror}"
            raise Held(cause, fix="Install it, or give its full path in copydesk.yaml.") from None
        try:
            with log.timed(what, command[0]):
                status = _wait(process, timeout)
        except subprocess.TimeoutExpired:
            raise Held(f"{what} `{command[0]}` did not finish within {timeout:g} s") from None
        out.seek(0)
        err.seek(0)
        return Ran(status, out.read(limits.REPLY_BYTES + 1), err.read(limits.REPLY_BYTES + 1))


def _wait(process: subprocess.Popen[bytes], timeout: float) -> int:
    def stop() -> None:
        if process.poll() is None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
            process.wait()

    # Ctrl-C reaches neither a session of its own nor the thread that waits for it.
    atexit.register(stop)
    try:
        return process.wait(timeout)
    finally:
        stop()
        atexit.unregister(stop)
