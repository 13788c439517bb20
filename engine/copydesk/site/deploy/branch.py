"""Keeping the site on a branch, such as `gh-pages`."""

import re
from collections.abc import Collection, Mapping

from copydesk.errors import Held
from copydesk.repo.git import Repo
from copydesk.repo.objects import blob_id
from copydesk.repo.plumbing import make_commit
from copydesk.repo.snapshot import Committed
from copydesk.site.build.layout import STAMP, parents
from copydesk.site.build.lazy_files import Output, render
from copydesk.site.deploy.stamp import FileChanges, Stamp, StampedFile, in_the_way, plan, read_stamp
from copydesk.util import limits

_PLACE = "the site's branch"
_FIX = "Set `site.branch` to a new branch, or empty this one yourself."
# What a host or a person puts on a new branch before there is any site.
_HARMLESS = re.compile(r"CNAME|(README|LICEN[CS]E)(\.\w+)?|\.nojekyll|\.git(keep|ignore)", re.IGNORECASE)
_BUFFER_BYTES = 32 * limits.MB


def plan_branch(
    repo: Repo, tip: str | None, outputs: Mapping[str, Output], known: Collection[str]
) -> FileChanges:
    tree = Committed(repo, tip)
    return _plan(tree, _own_stamp(tree, known), outputs, known)


def site_commit(
    repo: Repo, tip: str | None, outputs: Mapping[str, Output], known: Collection[str], source_commit: str
) -> str | None:
    """The commit that follows `tip`, or None if that is up to date. No ref moves."""
    tree = Committed(repo, tip)
    stamp = _own_stamp(tree, known)
    todo = _plan(tree, stamp, outputs, known)
    if not todo.write and not todo.remove and stamp.source == source_commit:
        return None
    changes: dict[str, bytes | str | None] = {path: None for path in todo.remove if tree.has(path)}
    files = dict(stamp.files)
    for path in todo.remove:
        del files[path]
    buffered: dict[str, bytes] = {}
    size = 0
    for path, data in render({path: outputs[path] for path in todo.write}):
        blob = blob_id(data, "sha1" if len(source_commit) == 40 else "sha256")
        files[path] = StampedFile(outputs[path].key, outputs[path].owner, len(data), blob)
        changes[path], buffered[path] = blob, data
        size += len(data)
        if size > _BUFFER_BYTES:
            # Store these blobs through a throwaway commit, so that a large site is never all in memory.
            make_commit(repo, [], buffered, "Store files")
            buffered, size = {}, 0
    buffered[STAMP] = Stamp(source=source_commit, files=files).encoded()
    message = f"Render the site from {source_commit[:12]}\n\nCopydesk-Source: {source_commit}\n"
    return make_commit(repo, [tip] if tip else [], {**changes, **buffered}, message)


def _own_stamp(tree: Committed, known: Collection[str]) -> Stamp:
    if tree.has(STAMP):
        return read_stamp(tree.read(STAMP), _PLACE, known, _FIX)
    if others := [path for path in tree.under(".") if not _HARMLESS.fullmatch(path)]:
        raise Held(f"{_PLACE} holds files that Copydesk did not write, such as {others[0]}", fix=_FIX)
    return Stamp()


def _plan(
    tree: Committed, stamp: Stamp, outputs: Mapping[str, Output], known: Collection[str]
) -> FileChanges:
    present = set(tree.under("."))
    todo = plan(stamp, outputs, known, lambda path, written: tree.blob(path) == written.blob)
    staying = present - set(todo.remove)
    folders = {parent for path in staying for parent in parents(path)}
    for path in todo.write:
        is_theirs = path in present and path not in stamp.files and path != ".nojekyll"
        if is_theirs or path in folders:
            raise in_the_way(path, _PLACE)
        for above in staying.intersection(parents(path)):
            raise in_the_way(above, _PLACE)
    return todo
