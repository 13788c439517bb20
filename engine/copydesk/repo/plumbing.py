"""Commits on a branch that is not checked out, made with no index, working tree, hook or signature."""

from collections.abc import Mapping, Sequence

from copydesk.repo.git import Repo, quoted
from copydesk.util import clock

# New bytes, the id of a blob that exists, or None to remove a file or a whole folder.
Changes = Mapping[str, bytes | str | None]

_SCRATCH = b"refs/copydesk/scratch"
COPYDESK = "Copydesk <copydesk@localhost>"


def make_commit(
    repo: Repo, parents: Sequence[str], changes: Changes, message: str, by: str = COPYDESK
) -> str:
    """Commit changes, in their order, to the first parent's tree. No ref moves."""
    stream = [
        b"commit %s\nmark :1\n" % _SCRATCH,
        b"committer %s %d +0000\n" % (by.encode(), clock.now().timestamp()),
        _data(message.encode()),
        *(b"%s %s\n" % (b"merge" if n else b"from", parent.encode()) for n, parent in enumerate(parents)),
    ]
    for path, change in changes.items():
        if change is None:
            stream.append(b"D %s\n" % quoted(path))
        elif isinstance(change, str):
            stream.append(b"M 100644 %s %s\n" % (change.encode(), quoted(path)))
        else:
            stream += [b"M 100644 inline %s\n" % quoted(path), _data(change)]
    stream.append(b"\nget-mark :1\nreset %s\n\ndone\n" % _SCRATCH)
    return repo.run("fast-import", "--quiet", "--done", stdin=b"".join(stream)).decode().strip()


def _data(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)
