"""The real `copydesk publish` in a process of its own, which a test can watch, time and kill."""

import multiprocessing
import os
import signal
import sys
from datetime import UTC
from pathlib import Path

from copydesk.ledger import store
from copydesk.util import clock
from copydesk_cli.main import main

# Importing takes longer than publishing, so each process is forked from one that has done only that.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        *("pytest", "httpx2", "httpcore2", "PIL.PngImagePlugin", "filelock", "jinja2.sandbox", "markdown_it"),
        *(
            "copydesk.workspace",
            "copydesk.channels.cover",
            "copydesk.channels.article",
            "copydesk.channels.article_markdown",
            "copydesk.flows.publish.publisher",
            "copydesk_cli.main",
            "copydesk_cli.render.publish_report",
        ),
        "sweep.warm",  # found only by the whole sweep, which has the tests on its PYTHONPATH
    ]
)


class Publisher:
    """`watcher.watch(trace)` is called in the new process. What it writes to that file becomes `effects`."""

    def __init__(self, blog, *, frozen=None, barrier=None, watcher=None):
        # Not in the clone, whose disk may fill.
        self.log, self.trace = (Path.home() / f"{blog.root.name}-{name}" for name in ("output", "effects"))
        self.trace.write_text("")
        where = (blog.root, dict(os.environ), self.log, self.trace)
        self.process = PROCESSES.Process(target=_publish, args=(*where, frozen, barrier, watcher))
        self.process.start()

    def wait(self):
        self.process.join(600)
        self.process.kill()
        self.exit_code, self.output = self.process.exitcode, self.log.read_text()
        self.effects = self.trace.read_text().splitlines()
        self.killed = self.exit_code == -signal.SIGKILL
        assert self.exit_code in (0, 1, -signal.SIGKILL) and "Traceback" not in self.output, self.output
        return self


def _publish(root, environment, log, trace, frozen, barrier, watcher):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(root)
    sys.stdout = sys.stderr = log.open("w", buffering=1)
    if watcher:
        watcher.watch(trace)
    if frozen:
        clock.now = lambda: frozen.astimezone(UTC)
    if barrier:
        barrier.wait(120)
    main(["publish"], prog_name="copydesk")


class CountClaims:
    """A watcher that writes a line for each commit that claims a part, whether or not its push wins."""

    def watch(self, trace):
        commit = store.commit_records

        def committing(view, records, subject, *rest):
            with trace.open("a") as file:
                file.write("claim\n" * subject.startswith("Attempt"))
            return commit(view, records, subject, *rest)

        store.commit_records = committing
