"""Keeping a withdrawn post out of an external site's build, with nothing of it lost."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, filterfalse, takewhile
from urllib.parse import quote

from copydesk.approval.manifest import readable_entries
from copydesk.approval.past import approved_versions
from copydesk.approval.subject import Subject, find_subject
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import frontmatter
from copydesk.posts.covered import candidates, resolve
from copydesk.posts.paths import bundle_of, is_desk_file, is_inside, markup_extension, slug_of
from copydesk.posts.post import Post
from copydesk.repo import history
from copydesk.repo.commits import CopyOf, Message, commit_files
from copydesk.repo.plumbing import make_commit
from copydesk.repo.snapshot import Committed, Snapshot, snapshot_at
from copydesk.util import yamlfile
from copydesk.util.text import decode


def would_be_built(settings: Settings, subject: Subject | None) -> bool:
    return (
        settings.site.kind == "external"
        and subject is not None
        and not (subject.post and subject.post.hidden)
    )


def hidden_on_site_by(settings: Settings, post: Post | None) -> str | None:
    """What keeps the post off an external site. On the builtin one, an approval alone decides."""
    return post.hidden_by if post and settings.site.kind == "external" else None


def hiding_changes(head: Committed, settings: Settings, slug: str) -> dict[str, bytes | CopyOf | None]:
    """The generator's own fields if they are sure to hide the post, or else a move to the desk."""
    subject = find_subject(head, settings, slug)
    pictures = _moves_to_desk(head, settings, outside_pictures(head, settings, slug))
    if subject is None or not would_be_built(settings, subject):
        return pictures
    with suppress(BadInput):
        if data := _with_hiding_fields(head, settings, subject.path):
            trial = Committed(
                head.repo, make_commit(head.repo, [head.commit or ""], {subject.path: data}, "Try")
            )
            if not would_be_built(settings, find_subject(trial, settings, slug)):
                return {subject.path: data, **pictures}
    return pictures | _moves_to_desk(head, settings, _own_files(head, settings, subject))


def restore_pictures(worktree: Snapshot, settings: Settings, slug: str, *, commit: bool = True) -> bool:
    """Once a withdrawn post is unhidden, the pictures that it lacks come back from the desk."""
    changes: dict[str, bytes | CopyOf | None] = {}
    for path, kept in kept_pictures(worktree, settings, slug).items():
        changes |= {path: CopyOf(kept), kept: None}
    message = Message(f"Bring back the pictures of {slug}", "edit", slug)
    return bool(changes) and commit_files(worktree.repo, changes, message if commit else None)


def kept_pictures(worktree: Snapshot, settings: Settings, slug: str) -> dict[str, str]:
    """Each picture that an unhidden post lacks, with the place on the desk where HEAD keeps it."""
    subject = (
        find_subject(worktree, settings, slug) if worktree.under(settings.on_desk("withdrawn")) else None
    )
    if not (subject and (post := subject.post) and would_be_built(settings, subject)):
        return {}
    head = snapshot_at(worktree.repo)
    lost = (
        name for name in (post.cover, *post.shown) if name and not resolve(worktree, settings, post, name)
    )
    paths = (path for name in lost for path in candidates(settings, post, name) if is_inside(path))
    # The last of a picture's places is the latest.
    return {path: kept for path in paths for kept in takewhile(head.has, _places(settings, path))}


def posts_that_include(head: Snapshot, settings: Settings, path: str) -> list[str]:
    """Those whose approval covers this text. Withdrawing its own post leaves it on their pages."""
    entries = readable_entries(head, settings).items()
    return [slug for slug, entry in entries if entry.approval and path in entry.approval.files]


def outside_pictures(head: Committed, settings: Settings, slug: str) -> list[str]:
    """The files outside its bundle that only this post names. Hiding or deleting it would leave them up."""
    if settings.site.kind != "external":
        return []
    files, subject = head, find_subject(head, settings, slug)
    if subject is None:
        files, subject = next(approved_versions(head, settings, slug), (head, None))
    if not (subject and (post := subject.post)):
        return []

    def is_its_own(path: str) -> bool:
        name = posixpath.basename(path)
        users = history.mentioning(head.repo, head.commit or "", {name, quote(name)}, ["."])
        return all(user == post.path or is_desk_file(settings, user) for user in users)

    named = {resolve(files, settings, post, name) for name in (post.cover, *post.shown) if name}
    bundled = head.under(bundle) if (bundle := bundle_of(settings, post.path)) else ()
    outside = (path for path in subject.hashes if path in named and path not in bundled and head.has(path))
    return [path for path in outside if not markup_extension(settings, path) and is_its_own(path)]


def _moves_to_desk(head: Snapshot, settings: Settings, paths: list[str]) -> dict[str, bytes | CopyOf | None]:
    changes: dict[str, bytes | CopyOf | None] = {}
    for path in paths:
        changes |= {next(filterfalse(head.has, _places(settings, path))): CopyOf(path), path: None}
    return changes


def _with_hiding_fields(head: Committed, settings: Settings, path: str) -> bytes | None:
    data, generator = head.read(path), settings.generator
    for key, value in generator.hides:
        # The post's own address would be overwritten.
        if key == generator.path_field and frontmatter.split(decode(data, path), path).get(key):
            return None
        switch = yamlfile.boolean(value)
        data = frontmatter.with_field(data, path, key, value if switch is None else switch)
    return data


def _own_files(head: Snapshot, settings: Settings, subject: Subject) -> list[str]:
    """With its bundle, unless a translation stays there."""
    bundle = bundle_of(settings, subject.path)
    files = head.under(bundle) if bundle else []
    is_shared = any(slug_of(settings, path) and path not in subject.hashes for path in files)
    return files if files and not is_shared else [subject.path]


def _places(settings: Settings, path: str) -> Iterator[str]:
    """A post that was copied back and withdrawn again must not overwrite its earlier self."""
    return (settings.on_desk(f"withdrawn/{'again/' * times}{path}") for times in count())
