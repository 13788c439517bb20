"""Committing in the user's repository, without touching their other work."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from copydesk.errors import BadInput
from copydesk.repo.git import Repo
from copydesk.repo.locks import locked
from copydesk.repo.porcelain import porcelain
from copydesk.util.files import write_whole
from copydesk.util.text import one_line, printable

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


def require_ready(repo: Repo) -> None:
    """Raise if a commit now would fail, be lost on `--abort`, or be on no branch."""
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
    with locked(repo, "commit"):
        return _commit(repo, list(paths), message, hooks=True)


def commit_files(repo: Repo, files: Mapping[str, bytes | None], message: Message | None) -> bool:
    """Write these files (None removes one) and commit them; with no message, only stage them.

    Hooks are off, because a formatter could slip other bytes in. On any failure the files are put back.
    """
    with locked(repo, "commit"):
        places = {path: on_disk(repo, path) for path in files}
        before = {path: place.read_bytes() if place.is_file() else None for path, place in places.items()}
        head = repo.resolve("HEAD")
        try:
            # Writing comes before removing, so a moved file is always somewhere.
            for path in sorted(files, key=lambda path: files[path] is None):
                _write_or_remove(places[path], files[path])
            return _commit(repo, list(files), message, hooks=False)
        except BaseException:
            if repo.resolve("HEAD") == head:
                for path in sorted(before, key=lambda path: before[path] is None):
                    _write_or_remove(places[path], before[path])
            raise


def on_disk(repo: Repo, path: str) -> Path:
    """Where a path of the repository lies, provided that no link leads it elsewhere."""
    place = repo.root / path
    if place.resolve() != repo.root.resolve() / path:
        raise BadInput(
            "it leads through a symlink or out of the repository", file=path, fix="Use a real folder."
        )
    return place


def _write_or_remove(place: Path, data: bytes | None) -> None:
    if data is None:
        place.unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs(place.parent)
    elif not place.is_file() or place.read_bytes() != data:
        write_whole(place, data)


def _commit(repo: Repo, paths: list[str], message: Message | None, *, hooks: bool) -> bool:
    if not paths:
        return False
    wanted, head = set(paths), repo.resolve("HEAD")
    staged_before = [e for e in repo.paths("ls-files", "--stage", "-z") if e.partition("\t")[2] in wanted]
    try:
        repo.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=_nul_joined(paths))
        changed = wanted.intersection(repo.paths("diff", "--cached", "--name-only", "--no-renames", "-z"))
        if changed and message:
            _commit_only(repo, sorted(changed), message, hooks=hooks)
        return bool(changed)
    except BaseException:
        # Ctrl-C can come once the commit is made, and the old index would then undo it.
        if repo.resolve("HEAD") == head:
            repo.attempt("update-index", "--force-remove", "-z", "--stdin", stdin=_nul_joined(paths))
            repo.attempt("update-index", "-z", "--index-info", stdin=_nul_joined(staged_before))
        raise


def _commit_only(repo: Repo, paths: list[str], message: Message, *, hooks: bool) -> None:
    # Both go by file, since an adoption has more paths than a command line holds.
    paths_file, message_file = repo.state / "commit-paths", repo.state / "commit-message"
    write_whole(paths_file, _nul_joined(f":(literal){path}" for path in paths))
    write_whole(message_file, str(message).encode())
    porcelain(
        repo.root,
        *([] if hooks else ["-c", f"core.hooksPath={os.devnull}"]),
        *["commit", "--quiet", "--only", "--cleanup=whitespace", f"--file={message_file}"],
        *[f"--pathspec-from-file={paths_file}", "--pathspec-file-nul"],
    )


def _nul_joined(lines: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(line) + b"\0" for line in lines)
