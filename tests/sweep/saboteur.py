"""Inside the publisher's process: naming each side effect, and bringing the mishap about at the chosen one.

The trace gets a line for each side effect, and `struck KIND` for each channel that the mishap truly met.
"""

import os
import re
import select
import signal
import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from copydesk.flows.publish import sender, share
from copydesk.ledger import store
from copydesk.net import client
from copydesk.repo.git import Repo
from copydesk.site.deploy import folder as site_folder
from copydesk.site.verify.fetch import Fetcher
from sweep.broken_pushes import BrokenPush
from sweep.cases import BROKEN_PUSHES, COMMON, FULL_DISKS, PUSHES
from sweep.disks import fill
from sweep.lockstep import Lockstep
from sweep.planted_bugs import BUGS

COMMITS = {
    rb"Render the site": "push the site",
    rb"\[skip ci] Record \d+ page": "record the page",
    rb"\[skip ci] Verify": "record verified",
}
REQUESTS = {
    r"POST .*(/rest/images|createSession)": "open a session or an upload",
    r"PUT /dms-uploads/.*|POST .*(uploadBlob|/v2/media)": "upload the cover",
}


class Saboteur:
    """`spared` are the kinds that have yet to meet the mishap. It strikes at most once in a run."""

    def __init__(self, trial, spared, folder, ports, bug=None):
        self.trial, self.spared, self.folder, self.ports, self.bug = trial, set(spared), folder, ports, bug
        self.aimed_at = set()  # the kinds that the next commit and its push serve
        self.broken_push, self.is_full, self.written = None, False, set()

    def watch(self, trace):
        self.trace, self.lockstep = trace.open("a", buffering=1), Lockstep(self.strike_channels)
        self.lockstep.install()
        self.watch_site()
        self.watch_requests()
        self.watch_amendments()
        self.watch_git()
        self.skip_waits()
        if self.bug:
            BUGS[self.bug]()

    def is_due(self, effect, kind=None):
        return effect == self.trial.effect and (kind in self.spared if kind else bool(self.spared))

    def note_struck(self, kinds):
        self.trace.write("".join(f"struck {kind}\n" for kind in kinds))
        self.spared, self.aimed_at = set(), set()

    def die(self, kinds):
        self.note_struck(kinds)
        os.kill(os.getpid(), signal.SIGKILL)

    def fill_disk(self):
        fill(self.folder / FULL_DISKS[self.trial.mishap])
        self.is_full = True

    def strike_channels(self, kinds):
        """A write to the ledger is met later, in Git."""
        if self.trial.effect not in (*PUSHES, "record a note"):
            self.die(kinds)

    @contextmanager
    def effect(self, name, kind=None):
        def reach(moment):
            if self.is_due(name, kind) and self.trial.mishap == moment:
                self.lockstep.pause(kind, at_the_point=True) if kind else self.die(self.spared)

        reach("killed before")
        try:
            yield
        finally:
            self.trace.write(f"{name}{f' on {kind}' if kind else ''}\n")
            reach("killed after")

    def watch_site(self):
        write, replace, get = site_folder.write_whole, Path.replace, Fetcher.get
        site = self.folder / "www"

        def name_of(path):
            return f"write {path.relative_to(site)}" + " again" * (path in self.written)

        def writing(path, data):
            if self.is_due(name_of(path)) and self.trial.mishap == "site full":
                self.fill_disk()
            try:
                write(path, data)
            except OSError:
                self.note_struck(self.spared if self.is_full else ())
                raise
            self.written.add(path)

        def renaming(partial, path):
            if not path.is_relative_to(site):
                return replace(partial, path)
            with self.effect(name_of(path)):
                return replace(partial, path)

        def fetching(fetcher, url, what, *limits):
            with self.effect(f"fetch {what}"):
                return get(fetcher, url, what, *limits)

        site_folder.write_whole, Path.replace, Fetcher.get = writing, renaming, fetching

    def watch_requests(self):
        send, send_once = client.send, sender._send_once

        def requesting(method, url, *rest, **options):
            address = urlsplit(url)
            for pattern, name in REQUESTS.items():
                if re.fullmatch(pattern, f"{method} {address.path}"):
                    with self.effect(name, self.ports[address.port]):
                        return send(method, url, *rest, **options)
            return send(method, url, *rest, **options)

        def sending(channel, delivery, attempt):
            with self.effect(f"send part {attempt.index + 1}", attempt.channel):
                return send_once(channel, delivery, attempt)

        client.send, sender._send_once = requesting, sending

    def watch_amendments(self):
        deliver, amend, own = share._deliver, store.Ledger.amend, threading.local()

        def delivering(run, job, one, **options):
            own.kind, own.progress = one.channel, lambda: run.progress(job, one)
            deliver(run, job, one, **options)

        def amending(ledger, post_id, change, subject):
            kind, progress = own.kind, own.progress()
            if subject.startswith("Note"):
                name = "record a note" if change(progress.record) != progress.record else None
            else:
                verb = "record" if subject.startswith("Record") else "claim"
                name = f"{verb} part {len(progress.confirmed) + 1}"
            is_due = self.is_due(name, kind)

            def changing(record):
                if (changed := change(record)) != record:
                    self.trace.write(f"{name} on {kind}\n")
                    self.aimed_at |= {kind} & self.spared if is_due else set()
                return changed

            self.lockstep.pause(kind, at_the_point=is_due)
            amend(ledger, post_id, changing, subject)

        share._deliver, store.Ledger.amend = delivering, amending

    def watch_git(self):
        attempt, mishap = Repo.attempt, self.trial.mishap

        def committing(stream):
            name = next((name for words, name in COMMITS.items() if re.search(words, stream)), None)
            if name in COMMON:
                self.trace.write(f"{name}\n")
                self.aimed_at = set(self.spared) if self.is_due(name) else set()
            if self.aimed_at and mishap == "clone full before":
                self.fill_disk()

        def pushing(repo, arguments):
            if mishap == "killed before":
                self.die(self.aimed_at)
            if mishap in BROKEN_PUSHES:
                hooks = self.folder / f"scratch/hooks-{os.getpid()}"
                self.broken_push = BrokenPush(mishap, self.folder / "remote.git", hooks)
                done = self.broken_push.run(repo, arguments)
                self.note_struck(self.aimed_at)
                return done
            if mishap == "remote full":
                self.fill_disk()
            done = attempt(repo, *arguments)
            if mishap == "killed after" and not done.returncode:
                self.die(self.aimed_at)
            if mishap == "clone full after" and not done.returncode:
                self.fill_disk()
            return done

        def running(repo, *arguments, stdin=b""):
            if arguments[0] == "fast-import":
                committing(stdin)
            if arguments[0] == "push" and self.broken_push:
                self.broken_push.land()  # by now the publisher has read the remote again, and not found it
            if arguments[0] == "push" and self.aimed_at:
                done = pushing(repo, arguments)
            else:
                done = attempt(repo, *arguments, stdin=stdin)
            if self.is_full and done.returncode and arguments[0] in ("fast-import", "push", "update-ref"):
                self.note_struck(self.aimed_at)
            return done

        Repo.attempt = running

    def skip_waits(self):
        receive = socket.socket.recv

        def receiving(connection, size):
            hanging = self.folder / f"scratch/hanging-{connection.getpeername()[1]}"
            while not select.select([connection], [], [], 0.02)[0]:
                if hanging.exists():
                    hanging.unlink()
                    raise TimeoutError("timed out")
            return receive(connection, size)

        if self.trial.behaviour.startswith("hang"):
            socket.socket.recv = receiving
        store.time = SimpleNamespace(monotonic=time.monotonic, sleep=lambda seconds: None)
