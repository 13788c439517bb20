"""A post with the hashes of all that it covers: the thing that is checked and approved."""

from dataclasses import dataclass

from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.ledger.record import Hashes
from copydesk.posts.covered import covered_files
from copydesk.posts.paths import locate
from copydesk.posts.post import Post, read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import printable


@dataclass(frozen=True, slots=True)
class Subject:
    slug: str
    path: str
    post: Post | None
    hashes: Hashes  # if there is a problem, a placeholder that matches no approval
    problem: CopydeskError | None = None


def find_subject(snapshot: Snapshot, settings: Settings, slug: str) -> Subject | None:
    paths = locate(snapshot, settings, slug)
    return subject_at(snapshot, settings, slug, paths) if paths else None


def subject_at(snapshot: Snapshot, settings: Settings, slug: str, paths: list[str]) -> Subject:
    """Never raises for a bad post, so that one cannot stop work on the others."""
    path, post = paths[0], None
    try:
        if len(paths) > 1:
            raise BadInput(f"it has the same slug as {paths[1]}", file=path, fix="Rename one of the two.")
        post = read_post(snapshot, settings, path)
        hashes = {file: snapshot.sha256(file) for file in covered_files(snapshot, settings, post)}
        if odd := next((file for file in hashes if "\n" in file or printable(file) != file), None):
            raise BadInput("its name holds a control character or is not UTF-8", file=odd, fix="Rename it.")
        return Subject(slug, path, post, hashes)
    except CopydeskError as problem:
        return Subject(slug, path, post, {path: "unreadable"}, problem)
