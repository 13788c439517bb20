"""Moving a post. No byte of it changes and its id stays, so its approval and its share go with it."""

import os
import posixpath
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from copydesk.approval.entry import Approval, Check, Entry, encode
from copydesk.approval.manifest import entry_to_change, save_edits
from copydesk.approval.signing import approvers_in, signed, trusted_entry
from copydesk.approval.subject import Subject, find_subject, subject_at
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.covered import is_inside, resolve
from copydesk.posts.naming import bundle_of, find_posts, is_markdown, locate, slug_of
from copydesk.repo.commits import Message, commit_edits, commit_files, identity, on_disk, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import at
from copydesk.repo.worktree import Worktree

Hashed = TypeVar("Hashed", Check, Approval)


def rename(repo: Repo, settings: Settings, old: str, new: str) -> dict[str, str]:
    """Returns each file that moved, the post first, with its new path."""
    require_ready(repo)
    worktree, new = Worktree(repo), _new_slug(repo, settings, new)
    subject = find_subject(worktree, settings, old)
    if subject is None:
        raise BadInput(
            f"`{old}` has no draft to rename",
            fix="If you moved the post by hand, move it back first. Move a brief with `git mv`.",
        )
    if subject.problem:
        raise subject.problem
    moves = _covered_moves(worktree, settings, subject, new) | _desk_moves(worktree, settings, old, new)
    taken = [path for path in (*moves.values(), settings.entry_path(new)) if on_disk(repo, path).exists()]
    if taken := locate(worktree, settings, new) + taken:
        raise BadInput(f"`{new}` is taken", file=taken[0], fix="Choose another name.")
    files: dict[str, bytes | None] = {to: on_disk(repo, path).read_bytes() for path, to in moves.items()}
    files |= dict.fromkeys(set(moves) - _used_by_others(worktree, settings, old))
    if worktree.has(settings.entry_path(old)) or at(repo).has(settings.entry_path(old)):
        files[settings.entry_path(new)] = encode(_carried(repo, settings, old, new, moves))
        files[settings.entry_path(old)] = None
    save_edits(repo, settings, old)
    commit_edits(repo, moves, Message(f"Edit the notes on {old}", "edit", old))
    commit_files(
        repo, files, Message(f"Rename {old} to {new}", "rename", new, trailers={"Renamed-From": old})
    )
    return moves


def _new_slug(repo: Repo, settings: Settings, name: str) -> str:
    """A file's name or path, as one would give it to `mv`, stands for its slug."""
    if not is_markdown(name):
        return name.removeprefix(f"{settings.posts}/").rstrip("/")
    paths = (os.path.relpath(Path.cwd() / name, repo.root), name, f"{settings.posts}/{name}")
    slugs = (slug_of(settings, path) for path in paths if is_inside(path))
    return next(filter(None, slugs), name)


def _covered_moves(worktree: Worktree, settings: Settings, subject: Subject, new: str) -> dict[str, str]:
    """The post, and what it finds by a relative path: that must lie at the same path from its new place."""
    post, bundle = subject.post, bundle_of(settings, subject.path)
    assert post is not None
    ending = subject.path.removeprefix(posixpath.normpath(f"{settings.posts}/{subject.slug}"))
    path = posixpath.normpath(f"{settings.posts}/{new}{ending}")
    if not is_inside(path) or slug_of(settings, path) != new or not new.isprintable():
        raise BadInput(f"`{new}` cannot be a post's slug", fix="Give a plain path below the posts folder.")
    relative = [name for name in (post.cover, *post.shown) if name and name[0] not in "/@~"]
    files = {file for name in relative if (file := resolve(worktree, settings, post, name)) in subject.hashes}
    files |= {file for file in subject.hashes if bundle and file.startswith(f"{bundle}/")}
    moves = {subject.path: path}
    for file in filter(None, files - {subject.path}):
        from_post = posixpath.relpath(file, posixpath.dirname(subject.path) or ".")
        to = posixpath.normpath(posixpath.join(posixpath.dirname(path), from_post))
        if not is_inside(to):
            raise BadInput(f"from `{new}`, its path would leave the repository", file=file)
        if to != file:
            moves[file] = to
    return moves


def _desk_moves(worktree: Worktree, settings: Settings, old: str, new: str) -> dict[str, str]:
    places = (settings.share_path, settings.brief_path, settings.report_path)
    moves = {place(old): place(new) for place in places if worktree.has(place(old))}
    sources, to = settings.sources_folder(old), settings.sources_folder(new)
    return moves | {path: to + path.removeprefix(sources) for path in worktree.under(sources)}


def _used_by_others(worktree: Worktree, settings: Settings, slug: str) -> set[str]:
    others = {other: paths for other, paths in find_posts(worktree, settings).items() if other != slug}
    return {
        file
        for other, paths in others.items()
        for file in subject_at(worktree, settings, other, paths).hashes
    }


def _carried(repo: Repo, settings: Settings, old: str, new: str, moves: dict[str, str]) -> Entry:
    def moved(part: Hashed) -> Hashed:
        return replace(part, files=dict(sorted((moves.get(p, p), sha) for p, sha in part.files.items())))

    head = at(repo)
    approvers = approvers_in(head, settings)
    entry = entry_to_change(repo, settings, old)
    # Only a decision that counts is signed again, and it then bears the name of the one who signed.
    trusted, _ = trusted_entry(head, settings, old, approvers)
    signer = {"by": identity(repo)} if approvers else {}
    approval, withdrawal = (trusted.approval, trusted.withdrawal) if trusted else (None, None)
    if approval:
        approval = signed(repo, new, entry, replace(moved(approval), signature=None, **signer), approvers)
    if withdrawal:
        withdrawal = signed(repo, new, entry, replace(withdrawal, signature=None, **signer), approvers)
    check = moved(entry.check) if entry.check else None
    return replace(entry, check=check, approval=approval, withdrawal=withdrawal)
