"""Questions about commits."""

import os
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from copydesk.repo.git import GitError, Repo


class Commit(NamedTuple):
    id: str
    author: str
    date: datetime
    subject: str
    body: str  # without the trailers
    trailers: dict[str, str]  # Copydesk's own, without their prefix: {"Step": "revise"}
    parents: tuple[str, ...]


def log(repo: Repo, paths: Iterable[str], tip: str = "HEAD") -> list[Commit]:
    """The commits that changed any of these paths, newest first."""
    fields = "%H%x00%an <%ae>%x00%aI%x00%s%x00%b%x00%(trailers)%x00%P"
    found = repo.paths("log", "-z", "--no-show-signature", f"--format={fields}", tip, "--", *paths)
    return [_commit(*found[start : start + 7]) for start in range(0, len(found), 7)]


def _commit(
    commit: str, author: str, date: str, subject: str, body: str, footer: str, parents: str
) -> Commit:
    pairs = (line.partition(": ") for line in footer.splitlines() if line.startswith("Copydesk-"))
    trailers = {name.removeprefix("Copydesk-"): value for name, _, value in pairs}
    body = body.rstrip().removesuffix(footer.rstrip()).rstrip()
    return Commit(
        commit, author, datetime.fromisoformat(date), subject, body, trailers, tuple(parents.split())
    )


def changed_paths(repo: Repo, base: str, head: str) -> list[str]:
    """What differs between two commits. They need no common history, and a rename lists both names."""
    return repo.paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", base, head)


def mentioning(repo: Repo, commit: str, words: Iterable[str], folders: Iterable[str]) -> list[str]:
    """The text files below these folders that hold any of these words."""
    patterns = b"".join(os.fsencode(word) + b"\n" for word in words)
    done = repo.attempt("grep", "-lzIF", "--no-color", "-f", "-", commit, "--", *folders, stdin=patterns)
    if done.returncode > 1:
        raise GitError("grep", os.fsdecode(done.stderr))
    return [name.removeprefix(f"{commit}:") for name in os.fsdecode(done.stdout).split("\0")[:-1]]


def versions(repo: Repo, path: str, tips: Iterable[str]) -> list[tuple[str, str]]:
    """Path and blob id of every version that history holds of a file or a folder's files, newest first."""
    flags = ["--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-show-signature"]
    found = repo.paths("log", *flags, "--full-history", "--diff-merges=separate", "--root", *tips, "--", path)
    pairs = ((name, facts.split()[3]) for facts, name in zip(found[::2], found[1::2], strict=True))
    return list(dict.fromkeys((name, blob) for name, blob in pairs if blob.strip("0")))


class FileChange(NamedTuple):
    commit: str
    path: str
    old: str  # blob ids, all zeros where there is no file
    new: str


def file_changes(
    repo: Repo, paths: Iterable[str], tips: Iterable[str], since: datetime | None = None
) -> list[FileChange]:
    """Each change to these files or folders, a commit's before its parents'. A merge counts once a parent."""
    flags = ["--format=%H", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-show-signature"]
    flags += ["--no-follow", "--full-history", "--diff-merges=separate", "--root", "--topo-order"]
    flags += [f"--max-age={max(0, int(since.timestamp()))}"] if since else []
    fields, commit, changes = iter(repo.paths("log", *flags, *tips, "--", *paths)), "", []
    for field in fields:
        if field.lstrip().startswith(":"):
            changes.append(FileChange(commit, next(fields), *field.split()[2:4]))
        else:
            commit = field.strip()
    return changes


def renames(repo: Repo, folders: Iterable[str], tip: str) -> dict[str, str]:
    """For each path in these folders that a file has left, where that file went last."""
    flags = ["--format=", "--name-status", "-z", "--find-renames=90%", "--diff-filter=R", "--topo-order"]
    found = repo.paths("log", *flags, "--no-follow", "--no-show-signature", tip, "--", *folders)
    moved: dict[str, str] = {}
    for old, new in zip(found[1::3], found[2::3], strict=True):  # newest first
        moved.setdefault(old, moved.get(new, new))
    return moved


def former_tips(repo: Repo, ref: str) -> list[str]:
    """A ref's commit and those in its reflog, leaving out any that is an ancestor of another."""
    tips = set((repo.ask("rev-list", "--walk-reflogs", "--max-count=500", ref, "--") or "").split())
    tips.update(filter(None, [repo.resolve(ref)]))
    return (repo.ask("merge-base", "--independent", *tips) or "").split() if tips else []


def is_shallow(repo: Repo) -> bool:
    return (repo.common_dir / "shallow").exists()


def cut_at(repo: Repo) -> str:
    """Where a shallow clone's history ends. A fetch can move that, so cached history names it."""
    return (repo.common_dir / "shallow").read_text(encoding="ascii") if is_shallow(repo) else ""


def differing(repo: Repo, old: Iterable[str], new: Iterable[str]) -> list[tuple[range, range]]:
    """The runs in which two lists of lines differ. Git takes a moment where difflib would take minutes."""
    from tempfile import TemporaryDirectory

    flags = ["--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--indent-heuristic"]
    flags += ["--diff-algorithm=myers", "--unified=0", "--inter-hunk-context=0"]
    with TemporaryDirectory() as folder:
        files = Path(folder, "old"), Path(folder, "new")
        for file, lines in zip(files, (old, new), strict=True):
            file.write_bytes("\n".join([*lines, ""]).encode())
        done = repo.attempt("diff", *flags, "--", *map(str, files))
    if done.returncode and not done.stdout:
        raise GitError("diff", os.fsdecode(done.stderr))
    hunks = re.findall(rb"(?m)^@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@", done.stdout)
    return [(_hunk_range(*hunk[:2]), _hunk_range(*hunk[2:])) for hunk in hunks]


def _hunk_range(first: bytes, length: bytes) -> range:
    """Git counts from 1, and gives an empty run by the line before it."""
    start = int(first) - (length != b"0")
    return range(start, start + int(length or 1))
