"""Where the log goes: standard error, a file, or a crash report. All that leaves here is free of secrets."""

import logging
import os
import sys
import traceback
import warnings
from contextlib import suppress

from copydesk.util import log, redact
from copydesk.util.text import one_line
from copydesk_cli.render.output import warn

_LEVELS = ("1", "true", "yes", "on", "debug", "info", "trace", "warning", "error", "-")


class LogHandler(logging.Handler):
    def __init__(self, to_stderr: bool, file: str) -> None:
        super().__init__()
        self.to_stderr, self.file = to_stderr, file
        self.setFormatter(logging.Formatter("%(asctime)s copydesk[%(process)d] %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        log.recent.append(line := self.format(record))
        if self.to_stderr:
            with suppress(OSError):  # A closed pipe must not stop a share half-way.
                print(_log_line(line), file=sys.stderr, flush=True)
        if self.file:
            try:
                with open(self.file, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.write(f"{_log_line(line)}\n".encode())
            except OSError as error:
                warn(f"COPYDESK_LOG names {self.file}, which cannot be written: {error.strerror}")
                self.file = ""


def start(verbose: bool, setting: str) -> None:
    """Only our own logger is turned on: httpx2, openai and GitPython would log whole addresses."""
    is_level = setting.lower() in _LEVELS
    logger = logging.getLogger("copydesk")
    logger.handlers = [LogHandler(verbose or is_level, "" if is_level else setting)]
    logger.propagate = False
    logger.setLevel(logging.DEBUG)
    log.write = logger.debug
    # A library's warnings are for its programmers, so they go to the log and not to the terminal.
    warnings.showwarning = lambda message, category, *_, **__: log.write(f"{category.__name__}: {message}")
    logging.lastResort = logging.NullHandler()


def report_crash(command: str) -> str:
    """Save a report of the exception that is being handled. Returns its traceback, and the file's name."""
    import tempfile
    from importlib.metadata import version

    said = redact.scrubbed(traceback.format_exc())
    about = f"Copydesk {version('copydesk')}, Python {sys.version.split()[0]} on {sys.platform}"
    report = [about, _log_line(f"Command: {command}"), "", *map(_log_line, list(log.recent)), "", said]
    try:
        with tempfile.NamedTemporaryFile(prefix="copydesk-crash-", suffix=".log", delete=False) as file:
            file.write("\n".join(report).encode())
    except OSError as error:
        return f"{said}No log could be saved: {error.strerror}"
    return f"{said}Send this log with your report: {file.name}"


def _log_line(line: str) -> str:
    return one_line(redact.scrubbed(line))[:1000]
