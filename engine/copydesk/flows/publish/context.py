"""One run of the publisher: what it read from the remote, and the posts that it works on."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime

from copydesk import config
from copydesk.approval.entry import Approval
from copydesk.approval.status import PostState
from copydesk.approval.withdrawals import post_id
from copydesk.channels.connection import Connection, connect, rehearse
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.ledger.progress import Progress, Share, progress_of
from copydesk.ledger.record import Page, Record
from copydesk.ledger.store import Ledger
from copydesk.posts.post import Post
from copydesk.repo.git import Repo
from copydesk.repo.history import is_shallow
from copydesk.repo.remote import Remote, push_command
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import BlobSnapshot, Committed
from copydesk.util import clock


@dataclass
class Job:
    """An approved post that this run is publishing."""

    id: str
    state: PostState
    post: Post
    approval: Approval
    error: CopydeskError | None = None  # what stopped it in this run
    hint: str = ""  # what may explain it, if its page does not verify
    holds: dict[Share, CopydeskError] = field(default_factory=dict)  # what stopped one of its shares


@dataclass
class PublishRun:
    remote: Remote
    branch: str
    named: list[str]
    tell: Callable[[str], None]
    servers: ExitStack = field(default_factory=ExitStack)
    source: Committed = field(init=False)
    settings: Settings = field(init=False)
    ledger: Ledger = field(init=False)
    read_at: datetime = field(init=False)  # one time for the ledger and the feed, which must agree

    def __post_init__(self) -> None:
        self._connections: dict[str, Connection | CopydeskError] = {}
        self.sending: dict[str, Future[None]] = {}  # each channel's latest thread, by its name
        self._fetching = threading.Lock()
        self._latest: tuple[float, str | None] = (-1, None)

    @property
    def repo(self) -> Repo:
        return self.remote.repo

    def read(self) -> None:
        tip, ledger_tip = self.remote.fetch(self.branch, LEDGER_BRANCH)
        self.source, self.read_at = Committed(self.repo, tip), clock.now()
        settings = settings_in(self.source)
        if settings is None:
            raise Held(
                f"`{self.branch}` on the remote `{self.remote.name}` has no {config.FILE} yet, and only"
                " what is pushed is published",
                fix=push_command(self.repo, self.remote.name, self.branch),
            )
        require_destination(settings, self.branch)
        if settings.site.kind == "external":
            self.require_history()
        self.settings = settings
        self.ledger = Ledger(self.remote, ledger_tip, site_root=settings.site.root)

    def require_history(self) -> None:
        if is_shallow(self.repo):
            self.remote.fetch_history(self.branch)

    def source_moved(self) -> bool:
        """Fetch again and update the ledger. True if the branch has moved since `read`."""
        tip, ledger_tip = self.remote.fetch(self.branch, LEDGER_BRANCH)
        self.ledger.accept(ledger_tip)
        return tip != self.source.commit

    def latest_tip(self) -> str | None:
        """The remote's branch, by a fetch that began after this call. Threads that ask together share one."""
        asked = time.monotonic()
        with self._fetching:
            if self._latest[0] <= asked:
                self._latest = (time.monotonic(), self.remote.fetch(self.branch)[0])
            return self._latest[1]

    def connection(self, name: str) -> Connection:
        """A channel signs in once a run, and one that is down is not waited for again with each post."""
        if name not in self._connections:
            channel = self.settings.active_channels[name]
            try:
                self._connections[name] = (
                    rehearse(name, channel, self.repo.state, self.servers)
                    if channel.mode == "local"
                    else connect(name, channel)
                )
            except CopydeskError as error:
                self._connections[name] = error
        if isinstance(found := self._connections[name], CopydeskError):
            raise found
        return found

    def progress(self, job: Job, share: Share) -> Progress:
        return progress_of(self.record(job), share)

    def record(self, job: Job) -> Record:
        return self.ledger.view.record(job.id) or Record(id=job.id, slug=job.state.slug)

    def page(self, job: Job) -> Page:
        """The page that this run wrote, unless another publisher has since replaced it."""
        page = self.record(job).page
        if page is None or page.files != job.state.hashes:
            raise Held("another publisher has changed its page meanwhile", fix="copydesk publish")
        return page

    def files(self, page: Page) -> BlobSnapshot:
        return BlobSnapshot(self.repo, page.blobs)

    def reread(self, state: PostState) -> PostState:
        return replace(state, record=self.ledger.view.record(post_id(state)))

    def state(self, job: Job) -> PostState:
        return replace(job.state, record=self.record(job))


def require_destination(settings: Settings, branch: str) -> None:
    site, cause = settings.site, None
    if settings.branch != branch:
        cause = f"on the remote's `{branch}`, it says that `{settings.branch}` is the branch that publishes"
    elif not site.url and (site.kind == "external" or site.branch):
        cause = "`site.url` is not set, so no page can be verified"
    elif site.url and site.kind == "builtin" and not (site.output or site.branch):
        cause = "`site.url` is set, but neither `site.output` nor `site.branch` says where the site goes"
    if cause:
        raise BadInput(cause, file=config.FILE, fix="Mend the setting, then commit and push.")
