"""Moving a post. No byte of it changes and its id stays, so its approval and its share go with it."""

import os
import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from copydesk.approval.entry import Approval, Check, Entry, encode
from copydesk.approval.manifest import entry_to_change, save_edits
from copydesk.approval.notes import NoteFiles, notes_folder
from copydesk.approval.signing import approvers_in, signed, trusted_entry
from copydesk.approval.subject import Subject, find_subject, subject_at
from copydesk.approval.whom_to_ask import needs_review
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.covered import may_cover, resolve
from copydesk.posts.includes import include_names
from copydesk.posts.paths import bundle_of, find_posts, is_inside, locate, markup_extension, slug_of, stems_of
from copydesk.posts.share_texts import share_slug, text_paths
from copydesk.repo import history
from copydesk.repo.commits import (
    CopyOf,
    Message,
    commit_edits,
    commit_files,
    identity,
    is_taken,
    require_ready,
)
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree

Hashed = TypeVar("Hashed", Check, Approval)


def rename(repo: Repo, settings: Settings, old: str, new: str) -> dict[str, str]:
    """Returns each file that moved, the post first, with its new path."""
    require_ready(repo)
    worktree, new = Worktree(repo), _new_slug(repo, settings, new)
    subject = find_subject(worktree, settings, old)
    if subject is None:
        return _finish_manual_move(worktree, settings, old, new)
    if subject.problem:
        raise subject.problem
    moves = _covered_moves(worktree, settings, subject, new) | _desk_moves(worktree, settings, old, new)
    taken = [path for path in (*moves.values(), settings.entry_path(new)) if is_taken(repo, path)]
    if taken := locate(worktree, settings, new) + taken:
        raise BadInput(f"`{new}` is taken", file=taken[0], fix="Choose another name.")
    files: dict[str, bytes | CopyOf | None] = {to: CopyOf(path) for path, to in moves.items()}
    files |= dict.fromkeys(set(moves) - _used_by_others(worktree, settings, old))
    if worktree.has(settings.entry_path(old)) or snapshot_at(repo).has(settings.entry_path(old)):
        files[settings.entry_path(new)] = encode(_renamed_entry(repo, settings, old, new, moves))
        files[settings.entry_path(old)] = None
    save_edits(repo, settings, old)
    commit_edits(repo, moves, Message(f"Edit the notes on {old}", "edit", old))
    commit_files(repo, files | _kept_folder(settings, old, moves), _message(old, new))
    return moves


def finished_rename(repo: Repo, settings: Settings, old: str, new: str) -> dict[str, str]:
    """The post's move, if it is committed already, as by a run that was killed before it could say so."""
    require_ready(repo)
    worktree, slug = Worktree(repo), _new_slug(repo, settings, old)
    # A merge can bring an entry for the old name, which has yet to follow.
    if locate(worktree, settings, slug) or worktree.has(settings.entry_path(slug)):
        return {}
    paths = locate(worktree, settings, _new_slug(repo, settings, new))
    commits = history.log(repo, paths) if paths and repo.resolve("HEAD") else []
    return {old: paths[0]} if commits and commits[0].trailers.get("Renamed-From") == slug else {}


def _finish_manual_move(worktree: Worktree, settings: Settings, old: str, new: str) -> dict[str, str]:
    """Finish a move made by hand: move the post's entry and its other files on the desk too."""
    repo, moved = worktree.repo, find_subject(worktree, settings, new)
    approval = entry_to_change(repo, settings, old).approval
    approved = approval.files if approval else {}
    old_path = next((path for path in approved if slug_of(settings, path) == old), None)
    if not (moved and old_path):
        raise BadInput(f"`{old}` has no draft to rename", fix="Move a brief with `git mv`.")
    target = entry_to_change(repo, settings, new)
    # A share text that was written under the new name stands, and the old one is left where it is.
    desk = _desk_moves(worktree, settings, old, new)
    desk = {path: to for path, to in desk.items() if to not in moved.hashes}
    taken = [settings.entry_path(new)] if target.approval or target.withdrawal else []
    taken += (path for path in desk.values() if is_taken(repo, path))
    if taken:
        raise BadInput(f"`{new}` is taken", file=taken[0], fix="Remove that file, or choose another name.")
    gone = {path: _moved_with_post(path, old_path, moved.path) for path in approved if not worktree.has(path)}
    gone |= {old_path: moved.path} | _text_moves(settings, approved, old, new)
    behind = desk | _left_behind(worktree, settings, moved, old_path)
    moves = {old_path: moved.path} | {path: to for path, to in gone.items() if to in moved.hashes} | behind
    files: dict[str, bytes | CopyOf | None] = {to: CopyOf(path) for path, to in behind.items()}
    files |= dict.fromkeys(
        [*set(behind) - _used_by_others(worktree, settings, new), settings.entry_path(old)]
    )
    files[settings.entry_path(new)] = encode(_renamed_entry(repo, settings, old, new, moves))
    commit_edits(repo, [*moves, *moved.hashes], Message(f"Move {old} to {new}", "edit", new))
    commit_files(repo, files | _kept_folder(settings, old, moves), _message(old, new))
    return moves


def _left_behind(worktree: Worktree, settings: Settings, moved: Subject, old_path: str) -> dict[str, str]:
    """The files that the post could reach from its old folder and cannot from its new one."""
    if (post := moved.post) is None:
        return {}
    lost = (
        name for name in (post.cover, *post.shown) if name and not resolve(worktree, settings, post, name)
    )
    found = (resolve(worktree, settings, replace(post, path=old_path), name) for name in lost)
    moves = {
        file: _moved_with_post(file, old_path, moved.path)
        for file in found
        if file and may_cover(settings, file)
    }
    return {file: to for file, to in moves.items() if is_inside(to) and not is_taken(worktree.repo, to)}


def _message(old: str, new: str) -> Message:
    return Message(f"Rename {old} to {new}", "rename", new, trailers={"Renamed-From": old})


def _moved_with_post(file: str, old_post: str, new_post: str) -> str:
    """A file's new path, given that its path relative to the post stays the same."""
    from_post = posixpath.relpath(file, posixpath.dirname(old_post) or ".")
    return posixpath.normpath(posixpath.join(posixpath.dirname(new_post), from_post))


def _new_slug(repo: Repo, settings: Settings, name: str) -> str:
    """The new name may be a slug, or a file name or path as one would give it to `mv`."""
    if not markup_extension(settings, name):
        stem, folders = name.rstrip("/"), tuple(f"{folder}/" for folder in settings.post_folders.values())
        return (stem.startswith(folders) and slug_of(settings, f"{stem}/index.md")) or stem
    paths = (os.path.relpath(Path.cwd() / name, repo.root), name, stems_of(settings, name)[0])
    slugs = (slug_of(settings, path) for path in paths if is_inside(path))
    return next(filter(None, slugs), name)


def _covered_moves(worktree: Worktree, settings: Settings, subject: Subject, new: str) -> dict[str, str]:
    """New paths for the post and for the files that it refers to by a relative path."""
    post, bundle = subject.post, bundle_of(settings, subject.path)
    assert post is not None
    stem = next(stem for stem in stems_of(settings, subject.slug) if subject.path.startswith(stem))
    path = stems_of(settings, new)[0] + subject.path.removeprefix(stem)
    if not is_inside(path) or slug_of(settings, path) != new or not new.isprintable():
        raise BadInput(f"`{new}` cannot be a post's slug", fix="Give a plain path below the posts folder.")
    relative = [name for name in (post.cover, *post.shown) if name and name[0] not in "/@~"]
    files = {file for name in relative if (file := resolve(worktree, settings, post, name)) in subject.hashes}
    # An older approval may list more of a bundle than a new one would.
    held = {*subject.hashes, *subject.judged_hashes(trusted_entry(worktree, settings, subject.slug, None)[0])}
    files |= {file for file in held if bundle and file.startswith(f"{bundle}/")}
    beside = (
        f"{posixpath.dirname(post.path)}/{name}" for name in include_names(worktree, settings, post.path)
    )
    files |= {file for file in map(posixpath.normpath, beside) if file in held and may_cover(settings, file)}
    moves = {subject.path: path}
    for file in filter(None, files - {subject.path}):
        to = _moved_with_post(file, subject.path, path)
        if not is_inside(to):
            raise BadInput(f"from `{new}`, its path would leave the repository", file=file)
        if to != file:
            moves[file] = to
    return moves


def _desk_moves(worktree: Worktree, settings: Settings, old: str, new: str) -> dict[str, str]:
    places = (settings.brief_path, settings.report_path)
    moves = {place(old): place(new) for place in places if worktree.has(place(old))}
    moves |= _text_moves(settings, filter(worktree.has, text_paths(worktree, settings, old)), old, new)
    notes = NoteFiles(worktree, settings).files(old)
    moves |= {path: f"{notes_folder(settings, new)}/{posixpath.basename(path)}" for path in notes}
    sources, to = settings.sources_folder(old), settings.sources_folder(new)
    return moves | {path: to + path.removeprefix(sources) for path in worktree.under(sources)}


def _kept_folder(settings: Settings, old: str, moves: dict[str, str]) -> dict[str, bytes]:
    """If all of a folder moves, Git calls it a conflict when another branch adds a note there."""
    folder = notes_folder(settings, old)
    if all(posixpath.dirname(path) != folder for path in moves):
        return {}
    return {f"{folder}/.renamed": b"This keeps the folder, so that a note from another branch merges.\n"}


def _text_moves(settings: Settings, paths: Iterable[str], old: str, new: str) -> dict[str, str]:
    texts = (path for path in paths if share_slug(settings, path) == old)
    return {path: f"/{new}.".join(path.rsplit(f"/{old}.", 1)) for path in texts}


def _used_by_others(worktree: Worktree, settings: Settings, slug: str) -> set[str]:
    posts = find_posts(worktree, settings)
    others = (subject_at(worktree, settings, other, posts[other]) for other in posts if other != slug)
    return {file for subject in others for file in subject.hashes}


def _renamed_entry(repo: Repo, settings: Settings, old: str, new: str, moves: dict[str, str]) -> Entry:
    def moved(part: Hashed) -> Hashed:
        return replace(part, files=dict(sorted((moves.get(p, p), sha) for p, sha in part.files.items())))

    head = snapshot_at(repo)
    approvers = approvers_in(head, settings)
    entry = entry_to_change(repo, settings, old)
    # Only a valid decision is signed again, and it then bears the name of the one who signed.
    trusted, _ = trusted_entry(head, settings, old, approvers)
    approval, withdrawal = (trusted.approval, trusted.withdrawal) if trusted else (None, None)
    # A review of the move approves it again, and knows the post by its id.
    approval = None if approval and needs_review(repo, settings) else approval
    check, approval = entry.check and moved(entry.check), approval and moved(approval)
    entry = replace(entry, check=check, approval=approval, withdrawal=withdrawal)
    return signed(repo, new, entry, approvers, identity(repo))
