"""One version of a post: the files that it covers, and where their bytes can be read."""

import hashlib
from typing import NamedTuple

from copydesk.approval.subject import Subject
from copydesk.errors import CopydeskError, Held
from copydesk.ledger.record import Hashes
from copydesk.repo.snapshot import Snapshot


class Version(NamedTuple):
    name: str  # what `diff` takes for it; empty for the working tree, and for the time before the post
    label: str
    files: Snapshot
    path: str  # of the post itself
    hashes: Hashes

    def read(self, path: str) -> bytes:
        """Checked against the hash, since a reviewer approves the hash after reading these bytes."""
        data = self.files.read(path)
        if hashlib.sha256(data).hexdigest() != self.hashes[path]:
            raise Held("it changed while it was being read", file=path, fix="Try again.")
        return data


def version_of(name: str, label: str, files: Snapshot, subject: Subject | None) -> Version:
    if subject is None:
        return Version(name, label, files, "", {})
    return Version(name, label, files, subject.path, readable_hashes(files, subject))


def readable_hashes(files: Snapshot, subject: Subject | None) -> Hashes:
    """A post's hashes or, if a covered file is unreadable, the hash of its own file alone."""
    if subject is None or subject.problem is None:
        return subject.hashes if subject else {}
    try:
        return {subject.path: files.sha256(subject.path)}
    except CopydeskError:
        return {}
