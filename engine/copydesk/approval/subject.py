"""A post with the hashes of all that it covers: the thing that is checked and approved."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import structs

from copydesk.approval.entry import Approval, Check, Entry
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.ledger.record import Hashes
from copydesk.posts.covered import coverage
from copydesk.posts.paths import is_markdown, locate, precedence
from copydesk.posts.post import Post, read_post
from copydesk.repo.snapshot import Committed, Snapshot
from copydesk.util.text import printable


@dataclass(frozen=True, slots=True)
class Subject:
    slug: str
    path: str
    post: Post | None
    hashes: Hashes  # if there is a problem, a placeholder that matches no approval
    problem: CopydeskError | None = None
    added: frozenset[str] = frozenset()  # those of `hashes` that only the second rule for covered files gives
    unpushed: frozenset[str] = frozenset()  # those of `added` that differ from what is live; see `since`
    uncovered: Hashes = field(default_factory=dict)  # not among `hashes`; covered if an approval lists them
    strays: tuple[str, ...] = ()  # see `posts.covered.Coverage`

    @property
    def covers(self) -> Literal[1, 2]:
        """What a check or an approval of `hashes` says."""
        return 2 if self.added else 1

    def hashes_for(self, given: Check | Approval) -> Hashes:
        """The present hashes of the files that count under the rule of this check or approval."""
        if not self.added and not self.uncovered:
            return self.hashes
        optional = {*self.uncovered, *(self.added - self.unpushed if given.covers == 1 else ())}
        known = sorted((self.hashes | self.uncovered).items())
        return {path: digest for path, digest in known if path in given.files or path not in optional}

    def judged_hashes(self, entry: Entry | None) -> Hashes:
        """What `stage_of` is given: the files of an approval or a check that still holds, or else all."""
        for given in (entry.approval, entry.check) if entry and (self.added or self.uncovered) else ():
            if given and self.hashes_for(given) == given.files:
                return given.files
        return self.hashes

    def since(self, live: Committed, files: Snapshot) -> "Subject":
        """An older approval says nothing of an included file, so it holds only until that changes."""
        if live.commit is None or not self.added:
            return self
        return replace(self, unpushed=frozenset(p for p in self.added if files.blob(p) != live.blob(p)))


def find_subject(snapshot: Snapshot, settings: Settings, slug: str) -> Subject | None:
    paths = locate(snapshot, settings, slug)
    return subject_at(snapshot, settings, slug, paths) if paths else None


def subject_at(snapshot: Snapshot, settings: Settings, slug: str, paths: list[str]) -> Subject:
    """Never raises for a bad post, so that one cannot stop work on the others."""
    path, post = paths[0], None
    try:
        # Markdown comes first. A file of its name in another markup, often made from it, goes with it.
        twins = set(paths[1:])
        if twins and (precedence(paths[1]) == precedence(path) or not is_markdown(path)):
            raise BadInput(f"it has the same slug as {paths[1]}", file=path, fix="Rename one of the two.")
        post = read_post(snapshot, settings, path)
        post = structs.replace(post, hidden=False, hidden_by=None) if twins else post
        covered = coverage(snapshot, settings, post)
        hashes = {file: snapshot.sha256(file) for file in sorted({*covered.files, *twins})}
        if odd := next((file for file in hashes if "\n" in file or printable(file) != file), None):
            raise BadInput("its name holds a control character or is not UTF-8", file=odd, fix="Rename it.")
        added, uncovered = covered.added | twins, _readable(snapshot, set(covered.uncovered) - twins)
        return Subject(
            slug, path, post, hashes, added=added, uncovered=uncovered, strays=tuple(covered.strays)
        )
    except CopydeskError as problem:
        return Subject(slug, path, post, {path: "unreadable"}, problem)


def _readable(snapshot: Snapshot, paths: set[str]) -> Hashes:
    hashes = {}
    for path in paths:
        with suppress(CopydeskError):
            hashes[path] = snapshot.sha256(path)
    return hashes
