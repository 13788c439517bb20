"""Making a post's photos fit for the web. Nothing is committed, and each original is kept."""

import hashlib
import posixpath
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.covered import covered_files
from copydesk.posts.paths import find_posts, locate
from copydesk.posts.photos import HEIC_SUFFIXES, Fault, for_the_web, photo_faults
from copydesk.posts.post import read_post
from copydesk.repo import history
from copydesk.repo.commits import is_taken, on_disk
from copydesk.repo.git import Repo
from copydesk.repo.worktree import Worktree
from copydesk.util.files import write_whole
from copydesk.util.text import command


class MendedPhoto(NamedTuple):
    path: str
    now: str | None  # None for a sidecar file, which holds no picture
    faults: list[Fault]
    original: Path
    is_in_history: bool


def mend_photos(repo: Repo, settings: Settings, slug: str) -> Iterator[MendedPhoto]:
    worktree = Worktree(repo)
    if not (paths := locate(worktree, settings, slug)):
        raise BadInput(f"`{slug}` has no draft", fix=command("status", slug))
    post = read_post(worktree, settings, paths[0])
    for path in filter(worktree.has, covered_files(worktree, settings, post)):
        if faults := photo_faults(worktree, path):
            yield _mend(worktree, settings, path, faults)


def _mend(worktree: Worktree, settings: Settings, path: str, faults: list[Fault]) -> MendedPhoto:
    repo, data = worktree.repo, worktree.content(path)
    original = repo.state / "originals" / hashlib.sha256(data).hexdigest()[:8] / posixpath.basename(path)
    write_whole(original, data)
    now = None
    if not path.lower().endswith(".xmp"):
        now = _free_jpeg_name(repo, path) if path.lower().endswith(HEIC_SUFFIXES) else path
        write_whole(on_disk(repo, now), for_the_web(data, path))
    if now != path:
        if now:
            _rename_in_posts(worktree, settings, path, now)
        on_disk(repo, path).unlink(missing_ok=True)
        # Left in the index, it would be committed with its position, or stay in the site.
        repo.run("update-index", "--remove", "--", path)
    elif path in repo.paths("diff", "--cached", "--name-only", "-z", "--", path):
        repo.run("update-index", "--", path)
    head = repo.resolve("HEAD")
    return MendedPhoto(path, now, faults, original, bool(head and history.versions(repo, path, [head])))


def _free_jpeg_name(repo: Repo, path: str) -> str:
    stem = posixpath.splitext(path)[0]
    names = (f"{stem}.jpg" if number == 1 else f"{stem}-{number}.jpg" for number in count(1))
    return next(name for name in names if not is_taken(repo, name))


def _rename_in_posts(worktree: Worktree, settings: Settings, path: str, now: str) -> None:
    stem, suffix = posixpath.splitext(posixpath.basename(path))
    spellings = "|".join(map(re.escape, (stem, quote(stem))))
    pattern = rf"(?<![\w.-])({spellings}){re.escape(suffix)}".encode()
    ending = posixpath.basename(now).removeprefix(stem).encode()
    for file, *_ in find_posts(worktree, settings).values():
        if path in covered_files(worktree, settings, read_post(worktree, settings, file)):
            place = on_disk(worktree.repo, file)
            write_whole(place, re.sub(pattern, rb"\g<1>" + ending, place.read_bytes()))
