"""Reading Git's objects through one long-lived process."""

import hashlib
import os
import re
import subprocess
import threading
import weakref
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from copydesk.errors import Held
from copydesk.util import limits, log

Tree = dict[str, tuple[bytes, bytes]]  # name -> mode, raw id

_MOST_TREE_ENTRIES = 100_000  # about 25 MB
MOST_READERS = 8  # idle `git cat-file` processes that one program keeps
_STARTED: deque["weakref.ref[Objects]"] = deque()


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


class Coprocess:
    """A Git command that answers each line it is sent. It starts on first use and ends with its owner."""

    def __init__(self, command: list[str], folder: Path, env: dict[str, str]) -> None:
        self._command, self._folder, self._env = command, folder, env | {"GIT_FLUSH": "1"}
        self._process: subprocess.Popen[bytes] | None = None
        self._owner = 0

    def ask(self, line: bytes) -> IO[bytes]:
        # A forked copy of this process needs a Git of its own.
        if self._process is None or self._owner != os.getpid():
            self._owner = os.getpid()
            self._process = subprocess.Popen(
                self._command,
                cwd=self._folder,
                env=self._env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            log.write(f"{' '.join(self._command)} (left running)")
            self._end = weakref.finalize(self, _end, self._process, self._owner)
            with suppress(BrokenPipeError):  # If Git failed at once, its answer is empty.
                os.write(cast(IO[bytes], self._process.stdin).fileno(), line + b"\n")
            return cast(IO[bytes], self._process.stdout)
        try:
            os.write(cast(IO[bytes], self._process.stdin).fileno(), line + b"\n")
        except BrokenPipeError:  # Ctrl-C at a program's prompt ends an idle Git too.
            self.stop()
            return self.ask(line)
        return cast(IO[bytes], self._process.stdout)

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def stop(self) -> None:
        if self._process is not None:
            self._end()
            self._process = None


def _end(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if owner == os.getpid():
        with process:
            process.kill()


class Objects:
    def __init__(self, command: list[str], folder: Path, env: dict[str, str]) -> None:
        self._git = Coprocess(command, folder, env)
        self._lock = threading.Lock()
        self._trees: dict[str, Tree] = {}
        self._kept_entries = 0

    def read(self, name: str, path: str = "") -> bytes:
        """An object's bytes. `path` names it in a refusal."""
        return self._fetch(name, path or name)[1]

    def tree(self, name: str) -> Tree:
        """The entries of a tree, named by its id or by `COMMIT-ID^{tree}`."""
        tree = self._trees.get(name)
        if tree is None:
            object_id, data = self._fetch(name, name)
            entries = re.findall(rb"(\d+) ([^\0]+)\0(.{%d})" % (len(object_id) // 2), data, re.DOTALL)
            names = os.fsdecode(b"\0".join(entry[1] for entry in entries)).split("\0")  # all in one call
            tree = {one: (mode, raw) for one, (mode, _, raw) in zip(names, entries, strict=False)}
            # Each commit of a long history has its own version of a large folder.
            if self._kept_entries > _MOST_TREE_ENTRIES:
                self._trees, self._kept_entries = {}, 0
            self._trees[name] = tree
            self._kept_entries += len(tree)
        return tree

    def commit_id(self, name: str) -> str | None:
        """Git reads a ref anew each time that it is asked."""
        try:
            return self._fetch(f"{name}^{{commit}}", name)[0].decode()
        except Held:
            return None

    def _make_room(self) -> None:
        """A program that opens many repositories may keep them long after use. A reader starts again."""
        _STARTED.append(weakref.ref(self))
        oldest = _STARTED.popleft()() if len(_STARTED) > MOST_READERS else None
        if oldest and oldest._lock.acquire(blocking=False):
            oldest._git.stop()
            oldest._lock.release()

    def _fetch(self, name: str, path: str) -> tuple[bytes, bytes]:
        with self._lock:
            if not self._git.is_running:
                self._make_room()
            try:
                answer = self._git.ask(name.encode())
                header = answer.readline().split()
                if len(header) == 3:
                    size = int(header[2])
                    limits.refuse_above(limits.FILE_BYTES, size, path)
                    data = answer.read(size)
                    answer.read(1)
                    return header[0], data
                if header[1:] != [b"missing"]:
                    self._git.stop()
            except BaseException:
                # What is left of this answer would be taken for the next one.
                self._git.stop()
                raise
        raise Held(f"Git cannot read {path} ({name[:12]})", fix="Run `git fetch`, or `git fsck`.")
