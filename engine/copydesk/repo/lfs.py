"""Git LFS: an approval covers a pointer, and the pointer's own hash covers the file."""

import hashlib
import re

from copydesk.errors import Held
from copydesk.repo.git import Repo
from copydesk.util import limits

_POINTER = re.compile(rb"version https://git-lfs\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\nsize (\d{1,15})\n")


def resolve(repo: Repo, path: str, stored: bytes) -> bytes:
    pointer = _POINTER.match(stored[:1024])
    if pointer is None:
        return stored
    wanted = pointer[1].decode()
    limits.refuse_above(limits.FILE_BYTES, int(pointer[2]), path)
    kept = repo.common_dir / "lfs" / "objects" / wanted[:2] / wanted[2:4] / wanted
    data = kept.read_bytes() if kept.is_file() else repo.attempt("lfs", "smudge", stdin=stored).stdout
    if hashlib.sha256(data).hexdigest() != wanted:
        raise Held(
            "it is kept in Git LFS, and its content is missing or damaged here",
            file=path,
            fix="Install Git LFS, then run `git lfs push --all REMOTE` where the file is.",
        )
    return data
