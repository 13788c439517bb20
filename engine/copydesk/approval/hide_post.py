"""Keeping a withdrawn post out of an external site's build, with nothing of it lost."""

from contextlib import suppress

from copydesk.approval.subject import Subject, find_subject
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import frontmatter
from copydesk.posts.paths import bundle_of, slug_of
from copydesk.repo.commits import CopyOf
from copydesk.repo.plumbing import make_commit
from copydesk.repo.snapshot import Committed, Snapshot
from copydesk.util import yamlfile
from copydesk.util.text import decode


def would_be_built(settings: Settings, subject: Subject | None) -> bool:
    return (
        settings.site.kind == "external"
        and subject is not None
        and not (subject.post and subject.post.hidden)
    )


def hiding_changes(head: Committed, settings: Settings, slug: str) -> dict[str, bytes | CopyOf | None]:
    """The generator's own fields if they are sure to hide the post, or else a move to the desk."""
    subject = find_subject(head, settings, slug)
    if subject is None or not would_be_built(settings, subject):
        return {}
    with suppress(BadInput):
        if data := _with_hiding_fields(head, settings, subject.path):
            trial = Committed(
                head.repo, make_commit(head.repo, [head.commit or ""], {subject.path: data}, "Try")
            )
            if not would_be_built(settings, find_subject(trial, settings, slug)):
                return {subject.path: data}
    changes: dict[str, bytes | CopyOf | None] = {}
    for path in _own_files(head, settings, subject):
        changes |= {_free_place(head, settings, path): CopyOf(path), path: None}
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


def _free_place(head: Snapshot, settings: Settings, path: str) -> str:
    """A post that was copied back and withdrawn again must not overwrite its earlier self."""
    place = settings.on_desk(f"withdrawn/{path}")
    return _free_place(head, settings, f"again/{path}") if head.has(place) else place
