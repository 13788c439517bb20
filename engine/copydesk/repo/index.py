"""Git's index: reading and setting the entries of chosen paths."""

import os
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from copydesk.repo.git import Repo

_MOST_NAMED = 20  # Git lists the whole index sooner than it matches many paths


class IndexEntry(NamedTuple):
    mode: str
    blob: str
    skipped: bool = False  # skip-worktree, as outside a sparse checkout
    assumed: bool = False  # assume-unchanged

    @property
    def is_overlooked(self) -> bool:
        """Git takes the index's word for this file, whatever the disk holds."""
        return self.skipped or self.assumed


class Staged(NamedTuple):
    """A path in which the index differs from HEAD. None: that side has no such file."""

    committed: IndexEntry | None
    staged: IndexEntry | None


def is_sparse(repo: Repo) -> bool:
    """Whether this is, or once was, a sparse checkout. It costs no process."""
    return (repo.git_dir / "info/sparse-checkout").exists()


def index_entries(repo: Repo, paths: Collection[str]) -> dict[str, IndexEntry]:
    entries = {}
    named = ["--", *paths] if len(paths) <= _MOST_NAMED else []
    for line in repo.paths("ls-files", "-z", "-v", "--stage", *named):
        facts, _, path = line.partition("\t")
        if path in paths:
            tag, mode, blob, _ = facts.split()
            entries[path] = IndexEntry(mode, blob, tag in "Ss", tag.islower())
    return entries


def staged_changes(repo: Repo) -> dict[str, Staged]:
    flags = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"]
    found, changes = repo.paths("diff", "--cached", *flags), {}
    for facts, path in zip(found[::2], found[1::2], strict=True):
        old_mode, new_mode, old, new, _ = facts[1:].split()
        sides = ((old_mode, old), (new_mode, new))
        changes[path] = Staged(*(IndexEntry(mode, blob) if int(mode) else None for mode, blob in sides))
    return changes


def stage(repo: Repo, paths: Iterable[str]) -> None:
    """Make the index agree with the disk."""
    _update(repo, paths, "--add", "--remove")


def set_entries(repo: Repo, entries: Mapping[str, IndexEntry | None]) -> None:
    """Set or remove entries, with their flags, and without looking at the disk."""
    kept = {path: entry for path, entry in entries.items() if entry}
    _update(repo, entries.keys() - kept.keys(), "--force-remove")
    if lines := _nul_joined(f"{entry.mode} {entry.blob}\t{path}" for path, entry in kept.items()):
        repo.run("update-index", "-z", "--index-info", stdin=lines)
    _update(repo, (path for path in kept if kept[path].skipped), "--skip-worktree")
    _update(repo, (path for path in kept if kept[path].assumed), "--assume-unchanged")


def _update(repo: Repo, paths: Iterable[str], *flags: str) -> None:
    if listed := _nul_joined(paths):
        repo.run("update-index", *flags, "-z", "--stdin", stdin=listed)


def _nul_joined(lines: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(line) + b"\0" for line in lines)
