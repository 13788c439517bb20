"""Committing in the user's repository, without touching their other work."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from pathlib import Path
from typing import NamedTuple

from copydesk.errors import BadInput, Held
from copydesk.repo.git import Repo
from copydesk.repo.index import (
    IndexEntry,
    Staged,
    index_entries,
    is_sparse,
    set_entries,
    stage,
    staged_changes,
)
from copydesk.repo.locks import locked
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.undo import DiskFile, note_plan, plan_file, read_disk, undo_plan, write_disk
from copydesk.util.files import write_whole
from copydesk.util.progress import counted
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import argument, one_line, printable

_IN_PROGRESS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Message(NamedTuple):
    """A commit's message. Whatever its parts hold, they cannot add a trailer."""

    subject: str
    step: str
    slug: str | None = None
    body: str = ""
    trailers: Mapping[str, str] = {}  # {"Model": name} becomes `Copydesk-Model: name`

    def __str__(self) -> str:
        trailers = {"Step": self.step, **({"Post": self.slug} if self.slug else {}), **self.trailers}
        # Git ends a message at a line of dashes or at its scissors, and would take the trailers from above.
        body = re.sub(r"(?im)^(?=---|#|[\w-]+:)", "  ", printable(self.body.strip()))
        footer = "\n".join(f"Copydesk-{name}: {one_line(value)}" for name, value in trailers.items())
        return "\n\n".join(filter(None, [one_line(self.subject), body, footer])) + "\n"


class CopyOf(NamedTuple):
    """The committed file at another path, with its execute bit. Outside a sparse checkout, so is the copy."""

    path: str


def require_ready(repo: Repo) -> None:
    """Raise if a commit now would fail, be lost on `--abort`, or be on no branch.

    If a command was killed while it committed, its files are put back.
    """
    for marker, operation in _IN_PROGRESS.items():
        if (repo.git_dir / marker).exists():
            raise BadInput(
                f"a {operation} is in progress, so nothing can be committed",
                fix=f"Finish it with `git {operation} --continue`, or end it: `git {operation} --abort`.",
            )
    if repo.branch() is None:
        raise BadInput(
            "HEAD is detached, so a commit would be on no branch",
            fix="Go back with `git switch -`, or start a branch with `git switch -c NAME`.",
        )
    identity(repo)
    if plan_file(repo).exists():
        with locked(repo, "commit"):
            undo_plan(repo)


def identity(repo: Repo) -> str:
    """Who commits here, as `Name <address>`."""
    ident = repo.ask("var", "GIT_AUTHOR_IDENT")
    if ident is None or repo.ask("var", "GIT_COMMITTER_IDENT") is None:
        raise BadInput(
            "Git does not know who you are, and each commit and approval carries a name",
            fix='git config --global user.name "Your Name"\ngit config --global user.email you@example.com',
        )
    return one_line(ident.rsplit(" ", 2)[0])


def commit_edits(repo: Repo, paths: Iterable[str], message: Message | None) -> bool:
    """Commit these paths as the user left them, through the user's own hooks. False if none had changed."""
    if not (wanted := set(paths)):
        return False
    with locked(repo, "commit"):
        before = index_entries(repo, wanted)
        overlooked = {path: entry for path, entry in before.items() if entry.is_overlooked}
        for path, entry in overlooked.items():
            _is_checked_out(repo, path, entry)  # raises for an edit that Git would leave out
        seen = wanted - overlooked.keys()
        _save_staged_versions(repo, seen, message)
        head = repo.resolve("HEAD")
        try:
            stage(repo, seen)
            return _commit_staged(repo, wanted, message, hooks=True)
        except BaseException:
            # Ctrl-C can come once the commit is made, and the old index would then undo it.
            if repo.resolve("HEAD") == head and index_entries(repo, wanted) != before:
                set_entries(repo, {path: before.get(path) for path in seen})
            raise


def commit_files(repo: Repo, files: Mapping[str, bytes | CopyOf | None], message: Message | None) -> bool:
    """Write these files (None removes one) and commit them; with no message, only stage them.

    Hooks are off, because a formatter could slip other bytes in. On any failure the files are put back.
    """
    with locked(repo, "commit"):
        undo_plan(repo)
        sources = [file.path for file in files.values() if isinstance(file, CopyOf)]
        before = index_entries(repo, {*files, *sources})
        overlooked = {path: entry for path, entry in before.items() if entry.is_overlooked}
        checked_out = {path for path, entry in overlooked.items() if _is_checked_out(repo, path, entry)}
        _save_staged_versions(repo, files.keys() - overlooked.keys(), message)
        disk: dict[str, DiskFile | None] = dict.fromkeys(files)
        entries: dict[str, IndexEntry | None] = {}
        for path, file in files.items():
            on_disk(repo, path)
            if file is None:
                entries[path] = None
            elif isinstance(file, CopyOf):
                disk[path], entries[path] = read_disk(on_disk(repo, file.path)), before[file.path]
            elif entry := overlooked.get(path) or _new_sparse_entry(repo, path):
                blob = repo.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=file)
                entries[path] = entry._replace(blob=blob.decode().strip())
                disk[path] = DiskFile(file) if path in checked_out else None
            else:
                disk[path] = DiskFile(file)
        note_plan(repo, disk, before)
        try:
            # Writing comes before removing, so a moved file is always somewhere.
            for path in counted(sorted(disk, key=lambda path: disk[path] is None), "Writing files"):
                write_disk(repo.root / path, disk[path])
            set_entries(repo, entries)
            stage(repo, files.keys() - entries.keys())
            changed = _commit_staged(repo, files, message, hooks=False)
        except BaseException:
            undo_plan(repo)
            raise
        plan_file(repo).unlink()
        return changed


def is_taken(repo: Repo, path: str) -> bool:
    """Whether a new file here would replace one, even an ignored one or one outside a sparse checkout."""
    if on_disk(repo, path).exists():
        return True
    return is_sparse(repo) and repo.paths("ls-files", "-z", "-t", "--", path) == [f"S {path}"]


def on_disk(repo: Repo, path: str) -> Path:
    """Where a path of the repository lies, provided that no link leads it elsewhere."""
    place = repo.root / path
    if place.resolve() != repo.root.resolve() / path:
        raise BadInput(
            "it leads through a symlink or out of the repository", file=path, fix="Use a real folder."
        )
    return place


def _is_checked_out(repo: Repo, path: str, entry: IndexEntry) -> bool:
    """For a file that Git overlooks, and that is about to be committed, replaced or moved."""
    if not on_disk(repo, path).is_file():
        return False
    if repo.ask("hash-object", "--", path) != entry.blob:
        flags = ("--no-skip-worktree", "--no-assume-unchanged")
        raise Held(
            "it has changes that Git was told to overlook, so they cannot be committed",
            file=path,
            fix=" && ".join(f"git update-index {flag} -- {argument(path)}" for flag in flags),
        )
    return True


def _new_sparse_entry(repo: Repo, path: str) -> IndexEntry | None:
    """A new file in a folder that a sparse checkout leaves out stays out too."""
    folder = (repo.root / path).parent
    if folder.exists() or not is_sparse(repo):
        return None
    tags = {line[0] for line in repo.paths("ls-files", "-z", "-t", "--", str(folder))}
    return IndexEntry("100644", "", skipped=True) if tags == {"S"} else None


def _save_staged_versions(repo: Repo, paths: Collection[str], message: Message | None) -> None:
    """A version that is neither in HEAD nor on the disk gets a commit, before the index forgets it."""
    staged = {path: one.staged for path, one in staged_changes(repo).items() if path in paths and one.staged}
    only = [path for path in staged if repo.ask("hash-object", "--", path) != staged[path].blob]
    # An empty version holds no work, and a failed commit leaves one in the place of `git add -N`.
    only = [path for path in only if repo.objects.read(staged[path].blob, path)]
    for path in only:
        drop = f"git restore --staged -- {argument(path)}"
        if secrets := secrets_in(repo.objects.read(staged[path].blob, path).decode(errors="replace")):
            cause = f"a version that is only staged holds what looks like {secrets[0][1]}"
            raise Held(cause, file=path, fix=f"Drop that version, and keep the one on the disk: {drop}")
        if message is None:
            fix = f"Keep it with `git commit`, or drop it: {drop}"
            raise Held("a version of it is only staged, and would be lost", file=path, fix=fix)
    if only and message:
        subject = f"Keep the staged version of {message.slug or only[0]}"
        _commit_staged(repo, only, Message(subject, "edit", message.slug), hooks=False)


def _commit_staged(repo: Repo, paths: Collection[str], message: Message | None, *, hooks: bool) -> bool:
    changes = staged_changes(repo)
    others = {path: change for path, change in changes.items() if path not in paths}
    if message and changes != others:
        _commit_without(repo, others, message, hooks=hooks)
        if hooks:
            _follow_hooks(repo, {path: changes[path].staged for path in changes.keys() - others.keys()})
    return changes != others


def _follow_hooks(repo: Repo, meant: Mapping[str, IndexEntry | None]) -> None:
    """A formatter stages its work in the index's copy. The real one would hold the old text, as if staged."""
    head = snapshot_at(repo)
    if changed := [path for path, entry in meant.items() if head.blob(path) != (entry and entry.blob)]:
        now = staged_changes(repo)
        set_entries(repo, {path: now[path].committed for path in changed if path in now})


def _commit_without(repo: Repo, others: Mapping[str, Staged], message: Message, *, hooks: bool) -> None:
    """Commit from a copy of the index. `git commit --only` reads the disk, and skips what Git overlooks."""
    index, message_file = repo.git_dir / "copydesk-index", repo.state / "commit-message"
    index.with_suffix(".lock").unlink(missing_ok=True)  # a killed run's
    import shutil  # slow to load, and the gate imports this module

    shutil.copy2(repo.git_dir / "index", index)
    scratch = copy(repo)
    scratch.env = repo.env | {"GIT_INDEX_FILE": str(index)}
    # Writing the copy of a split index must not clear away the part that the real one rests on.
    keep = ["-c", "splitIndex.sharedIndexExpire=never"]
    scratch.git = [*repo.git, *keep]
    set_entries(scratch, {path: change.committed for path, change in others.items()})
    write_whole(message_file, str(message).encode())
    # Not through GitPython, which takes longer to load than the commit takes.
    scratch.run_as_user(
        *keep,
        *([] if hooks else ["-c", f"core.hooksPath={os.devnull}"]),
        *["commit", "--quiet", "--cleanup=whitespace", f"--file={message_file}"],
    )
    index.unlink()
