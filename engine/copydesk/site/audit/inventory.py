"""What the repository says about a site: which texts and files are withheld, and which posts are due."""

import hashlib
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from copydesk.approval.advice import waits_for
from copydesk.approval.past import approved_versions
from copydesk.approval.status import PostState, working_states
from copydesk.approval.subject import Subject, subject_at
from copydesk.approval.superseded import without_superseded
from copydesk.approval.withdrawals import is_withdrawn, with_withdrawals
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.ledger.store import LedgerView
from copydesk.posts.paths import find_posts, is_desk_file, slug_of
from copydesk.posts.post import read_post
from copydesk.posts.urls import url_path
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import BlobSnapshot, Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.site.verify.phrases import Phrase, passages_in, phrases_of, title_phrases

_PROSE = re.compile(r"\.(md|mdx|markdown|mdown|mkd|txt|html?|adoc|asciidoc|rst)$", re.IGNORECASE)
_SMALLEST_FILE = 16  # bytes; smaller files are alike by chance


class PostVersion(NamedTuple):
    files: Snapshot
    subject: Subject

    def passages(self, settings: Settings) -> Iterator[list[str]]:
        """Of the post, and of each text that it covers."""
        for path in self.subject.hashes:
            if path == self.subject.path or _PROSE.search(path):
                yield passages_in(settings, self.files, path)

    def digests(self) -> dict[bytes, str]:
        """Each file's path, by the hash of what a reader would download."""
        found = {}
        for path in self.subject.hashes:
            with suppress(CopydeskError):
                if len(data := self.files.content(path)) >= _SMALLEST_FILE:
                    found[hashlib.sha256(data).digest()] = path
        return found


@dataclass
class Withheld:
    """What one post must not show."""

    slug: str
    title: set[Phrase] = field(default_factory=set)
    phrases: set[Phrase] = field(default_factory=set)  # with the title's
    files: dict[bytes, str] = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)  # its files that lie elsewhere, which a theme may use too
    addresses: set[str] = field(default_factory=set)


class DuePost(NamedTuple):
    version: PostVersion
    address: str | None  # None if it cannot be worked out


@dataclass
class Inventory:
    settings: Settings
    worktree: Worktree
    withheld: list[Withheld] = field(default_factory=list)
    allowed: list[PostVersion] = field(default_factory=list)
    due: list[DuePost] = field(default_factory=list)

    def other_files(self) -> list[str]:
        """Templates, settings and pages that are not posts: what they say is the site's own."""
        covered = {path for post in self.withheld for path in post.files.values()}
        paths = (path for path in self.worktree.under(".") if path not in covered)
        return [p for p in paths if not slug_of(self.settings, p) and not is_desk_file(self.settings, p)]


def take_inventory(repo: Repo, settings: Settings, ledger: LedgerView) -> Inventory:
    """The working tree's posts, since those are what a build reads, under the approvals of HEAD."""
    worktree, head = Worktree(repo), snapshot_at(repo)
    inventory = Inventory(settings, worktree)
    states = without_superseded(working_states(worktree, settings, ledger), head, head, settings)
    for state in with_withdrawals(states, head, settings, ledger, from_history=True):
        present = [PostVersion(worktree, state.subject)] if state.subject else []
        approved = (PostVersion(*version) for version in approved_versions(head, settings, state.slug))
        if is_withdrawn(state):
            _withhold(inventory, state, [*present, *approved, *_published(ledger, settings, state)])
        elif state.approval and not _is_embargoed(present[0], settings, state):
            inventory.allowed += present
            page = state.record.page if state.record else None
            address = page.address if page and page.verified else _address(settings, present[0])
            if not (present[0].subject.post and present[0].subject.post.pageless_by):
                inventory.due.append(DuePost(present[0], address))
        else:
            _withhold(inventory, state, present)
            # While an edit waits, the version before it may stay up.
            earlier = islice(approved, 1 if state.entry and state.entry.approval else 0)
            inventory.allowed += (one for one in earlier if not _is_embargoed(one, settings, state))
            inventory.allowed += _published(ledger, settings, state)
    # The posts that have no state are those that were live before their kind was guarded.
    listed = {state.slug for state in states}
    for slug, paths in find_posts(worktree, settings).items():
        if slug not in listed:
            inventory.allowed.append(PostVersion(worktree, subject_at(worktree, settings, slug, paths)))
    return inventory


def _is_embargoed(version: PostVersion, settings: Settings, state: PostState) -> bool:
    """An approved post that has no page of its own may still be shown in lists."""
    post, approval = version.subject.post, state.entry.approval if state.entry else None
    return waits_for(post and replace(post, pageless_by=None), settings, approval) is not None


def _published(ledger: LedgerView, settings: Settings, state: PostState) -> list[PostVersion]:
    """The ledger's copy of its page, which even a shallow clone can have."""
    page = state.record and (state.record.page or (state.record.removing if is_withdrawn(state) else None))
    if not page:
        return []
    files = BlobSnapshot(ledger.files.repo, page.blobs)
    return [
        PostVersion(files, Subject(state.slug, page.path, read_post(files, settings, page.path), page.files))
    ]


def _withhold(inventory: Inventory, state: PostState, versions: list[PostVersion]) -> None:
    settings, withheld = inventory.settings, Withheld(state.slug)
    for version in versions:
        withheld.phrases.update(*map(phrases_of, version.passages(settings)))
        withheld.files |= version.digests()
        folder = posixpath.dirname(version.subject.path)
        withheld.shared.update(path for path in version.subject.hashes if not path.startswith(f"{folder}/"))
        if post := version.subject.post:
            withheld.title |= title_phrases(post)
            withheld.phrases |= withheld.title | phrases_of([post.description])
        withheld.addresses.update(_likely_addresses(settings, version))
    inventory.withheld.append(withheld)


def _address(settings: Settings, version: PostVersion) -> str | None:
    try:
        return url_path(settings, version.subject.post) if version.subject.post else None
    except CopydeskError:
        return None


def _likely_addresses(settings: Settings, version: PostVersion) -> Iterator[str]:
    """Nothing may link to a page or a file that leaked. A file lies beside the page, or at its path's end."""
    page = _address(settings, version) or "/"
    yield page
    for path in version.subject.hashes.keys() - {version.subject.path}:
        if not is_desk_file(settings, path):
            parts = path.split("/")
            yield posixpath.join(page.removesuffix(".html"), parts[-1])
            yield from ("/" + "/".join(parts[start:]) for start in range(len(parts)))
