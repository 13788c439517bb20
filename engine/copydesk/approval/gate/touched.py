"""The posts that a push touches, found without reading the others."""

import os
import posixpath
import re
from contextlib import suppress
from functools import cache
from urllib.parse import quote

from copydesk.approval.entry import entry_slug, entry_slugs
from copydesk.approval.signing import trusted_entry
from copydesk.approval.subject import find_subject
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts import frontmatter
from copydesk.posts.build_options import build_options
from copydesk.posts.covered import may_cover
from copydesk.posts.includes import include_names, included_files
from copydesk.posts.paths import bundle_of, find_posts, locate, markup_extension, section_of, slug_of
from copydesk.posts.post import read_post
from copydesk.posts.share_texts import share_slug
from copydesk.repo import history
from copydesk.repo.snapshot import Committed, Snapshot, once_per_snapshot
from copydesk.util.text import decode

_BACKUP = re.compile(r"(~|\.(bak|orig))$")


def touched_slugs(base: Committed, head: Committed, settings: Settings) -> list[str]:
    if base.commit is None or head.commit is None:
        both = (base, head)
        return sorted({slug for s in both for slug in (*find_posts(s, settings), *entry_slugs(s, settings))})
    slugs, others = set(), set()
    changed = set(_changed(head, base.commit))
    for path in changed:
        if slug := slug_of(settings, path) or entry_slug(settings, path) or share_slug(settings, path):
            slugs.add(slug)
        elif may_cover(settings, path):
            others.add(path)
    suspects = _bundling(head, settings, changed) | _including(head, settings, changed)
    suspects |= _mentioning(head, settings, others) if others else set()
    slugs |= {slug for slug in suspects - slugs if _covers_any(base, head, settings, slug, changed)}
    return sorted(slugs | _exposed(base, head, settings, changed))


@once_per_snapshot
def _changed(head: Snapshot, base: str) -> list[str]:
    assert isinstance(head, Committed) and head.commit
    return history.changed_paths(head.repo, base, head.commit)


def _exposed(base: Committed, head: Committed, settings: Settings, changed: set[str]) -> set[str]:
    """Unchanged texts that the site begins to show, since its settings changed or their bundle went."""
    if build_options(base, settings) != build_options(head, settings):
        folders = set(settings.post_folders.values())
    else:
        folders = {bundle for path in changed if not head.has(path) and (bundle := bundle_of(settings, path))}

    def is_shown(files: Committed, slug: str) -> bool:
        return any(not read_post(files, settings, path).hidden for path in locate(files, settings, slug))

    slugs = {slug for folder in folders for path in head.under(folder) if (slug := slug_of(settings, path))}
    return {slug for slug in slugs if is_shown(head, slug) and not is_shown(base, slug)}


def new_backups(live: Committed, head: Committed, settings: Settings) -> list[str]:
    """Editors' copies of posts. Some generators serve one whole, even if the post itself is hidden."""
    if settings.site.kind == "builtin" or live.commit is None or head.commit is None:
        return []
    changed = _changed(head, live.commit)
    originals = {path: _BACKUP.sub("", path) for path in changed if _BACKUP.search(path) and head.has(path)}
    # A bundle's leftovers are judged with its post.
    return [path for path, of in originals.items() if slug_of(settings, of) and not bundle_of(settings, of)]


def misnamed_bundles(live: Committed, head: Committed, settings: Settings) -> list[str]:
    """New section pages that have text and no post to list: most likely, `_index.md` for `index.md`."""
    if not (settings.generator.builds_section_pages and settings.site.kind == "external" and live.commit):
        return []

    def is_shown(files: Committed, path: str) -> bool:
        return files.has(path) and not read_post(files, settings, path).hidden

    def is_alone(path: str) -> bool:
        folder = bundle_of(settings, path.replace("/_index.", "/index."))
        return folder is not None and not any(slug_of(settings, file) for file in head.under(folder))

    def has_text(path: str) -> bool:
        with suppress(CopydeskError):
            return bool(frontmatter.split(decode(head.read(path), path), path).body.strip())
        return True

    changed = _changed(head, live.commit) if head.commit else []
    pages = (path for path in changed if posixpath.basename(path).startswith("_index.") and is_alone(path))
    return [path for path in pages if is_shown(head, path) and not is_shown(live, path) and has_text(path)]


def relocated_slugs(head: Committed, old: Settings, new: Settings) -> list[str]:
    """Posts with an entry that a change of sections alone takes from their files."""
    if old.sections == new.sections:
        return []
    before, after = find_posts(head, old), find_posts(head, new)
    return [slug for slug in entry_slugs(head, new) if before.get(slug) != after.get(slug)]


def _including(head: Committed, settings: Settings, paths: set[str]) -> set[str]:
    """Posts that include one of these files, or a text that names one. No post is parsed for this."""
    if settings.site.kind == "builtin":
        return set()
    names = {os.fsencode(spelt) for path in paths for spelt in _spellings(posixpath.basename(path))}

    @cache
    def is_concerned(text: str) -> bool:
        with suppress(CopydeskError):
            return text in paths or any(map(head.read(text).__contains__, names))
        return True

    files = (file for folder in settings.post_folders.values() for file in head.under(folder))
    including = (
        file for file in files if markup_extension(settings, file) and include_names(head, settings, file)
    )
    texts = {file: slug for file in including if (slug := slug_of(settings, file))}
    found = {text for text in texts if any(map(is_concerned, included_files(head, settings, text)))}
    # A text may be only a part of its bundle's post.
    return {texts[text] for text in found} | _bundling(head, settings, found)


def _spellings(name: str) -> tuple[str, str]:
    # YAML doubles a quote, so a name is also looked for up to its first.
    return name.partition("'")[0] or name, quote(name, errors="replace")


def _mentioning(head: Committed, settings: Settings, paths: set[str]) -> set[str]:
    """Posts and entries that hold the name of one of these files, however they lead to it."""
    names = {posixpath.basename(path).partition("\n")[0] for path in paths}
    words = {spelt for name in names for spelt in _spellings(name)}
    folders = [*settings.post_folders.values(), settings.on_desk("manifest")]
    found = history.mentioning(head.repo, head.commit or "", words, folders)
    return {slug for path in found if (slug := slug_of(settings, path) or entry_slug(settings, path))}


def _bundling(head: Committed, settings: Settings, paths: set[str]) -> set[str]:
    folders = {path[:end] for path in paths for end, sign in enumerate(path) if sign == "/"}
    files = (
        file for folder in folders if section_of(settings, folder) is not None for file in head.inside(folder)
    )
    return {slug for file in files if bundle_of(settings, file) and (slug := slug_of(settings, file))}


def _covers_any(base: Committed, head: Committed, settings: Settings, slug: str, paths: set[str]) -> bool:
    subjects = [find_subject(snapshot, settings, slug) for snapshot in (head, base)]
    entry, _ = trusted_entry(head, settings, slug, None)
    if entry and entry.approval and not paths.isdisjoint(entry.approval.files):
        return True
    now, before = (subject.hashes if subject else {} for subject in subjects)
    return now != before or any(
        subject.problem or not paths.isdisjoint((*subject.hashes, *subject.strays))
        for subject in subjects
        if subject
    )
