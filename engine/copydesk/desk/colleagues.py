"""The posts that wait on the remote's branches, asked for so that a slow remote never holds up the board."""

import threading
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from copydesk.approval.branches import open_branches
from copydesk.errors import CopydeskError
from copydesk.flows.queue import WaitingPost, waiting_posts
from copydesk.repo.remote import named_or_origin
from copydesk.util import clock
from copydesk.workspace import Workspace

PATIENCE = 2.0  # seconds that the board waits for a remote that may be quick
SLOW = 1.0  # seconds; after such an answer the board shows the last one, and does not wait


class QueueAnswer(NamedTuple):
    posts: list[WaitingPost]
    at: datetime | None = None
    error: CopydeskError | None = None
    is_asking: bool = False


class Colleagues:
    def __init__(self, root: Path) -> None:
        self._root, self._answer, self._is_slow = root, QueueAnswer([]), False
        self._asking = threading.Thread()

    def ask(self) -> None:
        if not self._asking.is_alive():
            self._asking = threading.Thread(target=self._fetch, daemon=True)
            self._asking.start()

    def answer(self) -> QueueAnswer:
        self._asking.join(0 if self._is_slow else PATIENCE)
        if is_asking := self._asking.is_alive():
            self._is_slow = True
        return self._answer._replace(is_asking=is_asking)

    def _fetch(self) -> None:
        started = time.monotonic()
        try:
            blog = Workspace(self._root)
            has_remote = named_or_origin(blog.repo, blog.settings.remote)
            branches = open_branches(blog.repo, blog.settings) if has_remote else {}
            self._answer = QueueAnswer(waiting_posts(branches.values()), clock.now())
        except CopydeskError as error:
            self._answer = self._answer._replace(error=error)
        self._is_slow = time.monotonic() - started > SLOW
