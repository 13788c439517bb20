"""The ledger branch: reading it, and writing to it with compare-and-swap."""

import posixpath
import random
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import Held
from copydesk.ledger.home import require_home
from copydesk.ledger.record import Record, decode, encode, unsettled
from copydesk.repo.git import Repo
from copydesk.repo.plumbing import Changes, make_commit
from copydesk.repo.remote import Remote, named_or_origin
from copydesk.repo.snapshot import Committed

RACE_SECONDS = 120  # how long to retry a write while other publishers keep moving the branch
REFUSED_TRIES = 5  # how often to try a push that fails though the branch has not moved


class LedgerView:
    """The ledger at one commit."""

    def __init__(self, repo: Repo, tip: str | None) -> None:
        self.tip = tip
        self.files = Committed(repo, tip)
        self._read: dict[str, Record] = {}

    def record(self, post_id: str) -> Record | None:
        path = record_path(post_id)
        return self.read(path) if path in self._read or self.files.has(path) else None

    def read(self, path: str) -> Record:
        if path not in self._read:
            self._read[path] = self.files.remember("record", path, Record, partial(decode, path=path))
        return self._read[path]

    @cached_property
    def records(self) -> dict[str, Record]:
        return {record.id: record for record in map(self.read, self.files.under("posts"))}

    @cached_property
    def held(self) -> dict[str, Record]:
        """The records with an unknown outcome, by slug."""
        return {record.slug: record for record in self.records.values() if unsettled(record)}

    @cached_property
    def shared_blobs(self) -> dict[str, list[str]]:
        """By id, each version of a post's own file that was live since its first attempt."""
        found: dict[str, list[str]] = {}
        for path in self.files.under("shared"):
            post_id, _, blob = path.rpartition("/")[2].partition("-")
            found.setdefault(post_id, []).append(blob)
        return found


@dataclass
class _Amendment:
    post_id: str
    change: Callable[[Record], Record]
    subject: str
    error: BaseException | None = None  # to be raised in the thread that asked for it


class Ledger:
    """The ledger at its home, the only one that may be written."""

    def __init__(self, remote: Remote, tip: str | None, *, site_root: str = ".") -> None:
        self.remote, self.site_root = remote, site_root
        self.view = _home_view(remote, tip)
        self._lock = threading.Lock()
        self._waiting: list[_Amendment] = []

    def refresh(self) -> None:
        with self._lock:
            self.accept(*self.remote.fetch(LEDGER_BRANCH))

    def amend(self, post_id: str, change: Callable[[Record], Record], subject: str) -> None:
        """Change a record, from any thread. Changes that wait together go in one commit, with one push."""
        self._waiting.append(own := _Amendment(post_id, change, subject))
        with self._lock:
            self._write([self._waiting.pop(0) for _ in range(len(self._waiting))])
        if own.error:
            raise own.error

    def _write(self, batch: list[_Amendment]) -> None:
        def decide(view: LedgerView) -> list[Record]:
            changed: dict[str, Record] = {}
            for one in batch:
                try:
                    one.error = None
                    if record := changed.get(one.post_id) or view.record(one.post_id):
                        changed[one.post_id] = one.change(record)
                except Exception as error:
                    one.error = error
            return list(changed.values())

        try:
            self.update(decide, "; ".join(dict.fromkeys(one.subject for one in batch)))
        except BaseException as error:
            # The caller's own change may have been written with an earlier batch.
            for one in batch:
                one.error = error
            if not isinstance(error, Exception):
                raise

    def accept(self, tip: str | None) -> None:
        if tip != self.view.tip:
            self.view = _home_view(self.remote, tip)

    def update(self, decide: Callable[[LedgerView], Iterable[Record]], subject: str) -> None:
        """Write the records that `decide` returns. If the push fails, fetch and call `decide` again."""

        def next_commit(view: LedgerView) -> str | None:
            changed = [record for record in decide(view) if record != view.record(record.id)]
            return commit_records(view, changed, subject, self.site_root) if changed else None

        self.write(next_commit)

    def write(self, next_commit: Callable[[LedgerView], str | None]) -> None:
        give_up, refusals, pause = time.monotonic() + RACE_SECONDS, 0, 0.05
        while commit := next_commit(self.view):
            read = self.view.tip
            pushed = self.remote.push(commit, LEDGER_BRANCH, read)
            if pushed.moved:
                # It follows a tip that was checked, and the checks are a good part of a write's cost.
                self.remote.remember("seen", commit)
                self.view = LedgerView(self.remote.repo, commit)
                return
            time.sleep(random.uniform(0, pause))
            pause = min(pause * 2, 2)
            self.accept(*self.remote.fetch(LEDGER_BRANCH))
            refusals = refusals + 1 if self.view.tip == read else 0
            if refusals >= REFUSED_TRIES or time.monotonic() > give_up:
                raise Held(
                    f"the ledger cannot be written. Git said:\n{pushed.output}",
                    fix=f"{pushed.remedy(LEDGER_BRANCH)}, then run the command again.",
                )


def record_path(post_id: str) -> str:
    return f"posts/{post_id[0]}/{post_id}.json"


def commit_records(
    view: LedgerView,
    records: list[Record],
    subject: str,
    site_root: str = ".",
    *,
    merged: Iterable[str] = (),
    also: Changes | None = None,
) -> str:
    changes = dict(also or {})
    for record in records:
        changes[record_path(record.id)] = encode(record)
        # A shallow clone has no other way to the bytes of a page whose post has since been edited.
        folder, page = f"pages/{record.id[0]}/{record.id}", record.page or record.removing
        changes[folder] = None
        if page:
            changes |= {f"{folder}/{blob}": blob for blob in (*page.blobs.values(), *page.previous.values())}
        # Unlike the page, this outlives a withdrawal, so that the text is known if it comes back.
        if page and record.attempts and (blob := page.blobs.get(page.path)):
            changes[f"shared/{record.id[0]}/{record.id}-{blob}"] = blob
    # Netlify and the forges skip a commit that says so, Cloudflare only if it starts so, and Vercel reads
    # this file from the branch itself, in the folder that it builds.
    for folder in {".", site_root}:
        if not view.files.has(path := posixpath.normpath(f"{folder}/vercel.json")):
            changes[path] = b'{"git": {"deploymentEnabled": false}}\n'
    parents = [*filter(None, [view.tip]), *merged]
    return make_commit(view.files.repo, parents, changes, f"[skip ci] {subject}\n")


def tips_seen(remote: Remote) -> list[str]:
    """The ledger as this clone last saw it, by publishing and by `git fetch`."""
    refs = (remote.private_ref("seen"), remote.tracking_ref(LEDGER_BRANCH))
    return list(dict.fromkeys(filter(None, map(remote.repo.resolve, refs))))


def last_known(remote: Remote | None, repo: Repo) -> LedgerView:
    """The newest ledger that can be had with no network."""
    if remote is None:
        return LedgerView(repo, None)
    if there := remote.on_this_machine():
        # Answers are keyed by blob id, so this clone's cache serves, and the remote is only read.
        there.cache = repo.cache
        return LedgerView(there, there.resolve(f"refs/heads/{LEDGER_BRANCH}"))
    tips = tips_seen(remote)
    newest = tips[-1] if len(tips) > 1 and repo.is_ancestor(*tips) else next(iter(tips), None)
    return LedgerView(repo, newest)


def known_ledger(repo: Repo, settings: Settings) -> LedgerView:
    return last_known(named_or_origin(repo, settings.remote), repo)


def _home_view(remote: Remote, tip: str | None) -> LedgerView:
    view = checked_view(remote, tip)
    require_home(remote, view.files)
    return view


def checked_view(remote: Remote, tip: str | None) -> LedgerView:
    if tip is None:
        raise Held(
            f"the remote `{remote.name}` has no ledger (the branch `{LEDGER_BRANCH}`), so nothing is"
            " published: without it, a post could be shared twice",
            fix="copydesk ledger init",
        )
    seen = tips_seen(remote)
    if not all(remote.repo.is_ancestor(earlier, tip) for earlier in seen):
        raise Held(
            f"the ledger on `{remote.name}` has gone backwards since this clone last saw it, so nothing is"
            " published: it may have forgotten a share",
            fix="copydesk ledger init",
        )
    remote.remember("seen", tip)
    return LedgerView(remote.repo, tip)
