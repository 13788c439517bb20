"""The real `copydesk publish` in a process of its own, which a test can watch, time and kill."""

import multiprocessing
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, nullcontext
from datetime import UTC
from pathlib import Path
from urllib.parse import urlsplit

from copydesk.net import client
from copydesk.site.verify.fetch import Fetcher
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
    ]
)

REQUESTS = {
    "POST /rest/images": "send upload",
    "PUT /dms-uploads/": "send image",
    "GET /rest/images/": "send image_status",
    "POST /rest/posts": "send share",
    "POST /v2/socialActions/": "send comment",
}


class Publisher:
    """`kill` is "before EFFECT" or "after EFFECT". `patience` caps the seconds that it waits for LinkedIn.

    For other channels, a `watcher` takes the place of both, and False watches nothing.
    """

    def __init__(self, blog, *, kill=None, patience=None, frozen=None, barrier=None, watcher=None):
        self.log, self.trace = blog.root / ".git/output.txt", blog.root / ".git/effects.txt"
        self.trace.write_text("")
        where = (blog.root, dict(os.environ), self.log, self.trace)
        self.process = PROCESSES.Process(
            target=_publish, args=(*where, kill, patience, frozen, barrier, watcher)
        )
        self.process.start()

    def wait(self):
        self.process.join(600)
        self.process.kill()
        self.exit_code, self.output = self.process.exitcode, self.log.read_text()
        self.effects = self.trace.read_text().splitlines()
        self.killed = self.exit_code == -signal.SIGKILL
        assert self.exit_code in (0, 1, -signal.SIGKILL) and "Traceback" not in self.output, self.output
        return self


def _publish(root, environment, log, trace, kill, patience, frozen, barrier, watcher):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(root)
    sys.stdout = sys.stderr = log.open("w", buffering=1)
    if watcher is None:
        _Effects(trace, kill, patience).watch()
    elif watcher:
        watcher.watch(trace)
    if frozen:
        clock.now = lambda: frozen.astimezone(UTC)
    if barrier:
        barrier.wait(120)
    main(["publish"], prog_name="copydesk")


class _Effects:
    """Names each side effect, and dies at the chosen one."""

    def __init__(self, trace, kill, patience):
        self.trace, self.kill, self.patience, self.done = trace, kill, patience, []

    @contextmanager
    def effect(self, name):
        name = f"{name} again" if name in self.done else name
        self.die_if(f"before {name}")
        try:
            yield
        finally:
            self.done.append(name)
            with self.trace.open("a") as trace:
                print(name, file=trace)
            self.die_if(f"after {name}")

    def die_if(self, moment):
        if moment == self.kill:
            os.kill(os.getpid(), signal.SIGKILL)

    def watch(self):
        run, replace, exchange, get = subprocess.run, Path.replace, client.send, Fetcher.get

        def git(command, **options):
            with self.effect(self.pushing(command[-1])) if "push" in command else nullcontext():
                return run(command, **options)

        def write(partial, target):
            _, in_site, path = str(target).rpartition("/www/")
            with self.effect(f"write {path}") if in_site else nullcontext():
                return replace(partial, target)

        def send(method, url, headers, *, seconds=30, **body):
            line = f"{method} {urlsplit(url).path}"
            with self.effect(next(name for start, name in REQUESTS.items() if line.startswith(start))):
                return exchange(method, url, headers, seconds=min(seconds, self.patience or seconds), **body)

        def fetch(fetcher, url, what, *limits):
            with self.effect(f"fetch {what}"):
                return get(fetcher, url, what, *limits)

        subprocess.run, Path.replace, client.send, Fetcher.get = git, write, send, fetch

    def pushing(self, refspec):
        commit, _, branch = refspec.partition(":refs/heads/")
        if branch != "copydesk-ledger":
            return f"push {branch}"
        subject = subprocess.check_output(["git", "show", "--no-patch", "--format=%s", commit], text=True)
        subject = subject.removeprefix("[skip ci] ")
        if attempt := re.match(r"Attempt a (\w+)", subject):
            return f"record {attempt[1]} attempt"
        if ":" in subject:
            return f"record {self.done[-1].split()[1]} outcome"
        return {"Record": "record page", "Verify": "record verified", "Note": "record note"}[
            subject.split()[0]
        ]
