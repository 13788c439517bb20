"""The posts that a push touches, found without reading the others."""

import posixpath
from urllib.parse import quote

from copydesk.approval.entry import entry_slug, entry_slugs
from copydesk.approval.signing import trusted_entry
from copydesk.approval.subject import find_subject
from copydesk.config import Settings
from copydesk.posts.covered import may_cover
from copydesk.posts.paths import bundle_of, find_posts, slug_of
from copydesk.posts.share_texts import share_slug
from copydesk.repo import history
from copydesk.repo.snapshot import Committed


def touched_slugs(base: Committed, head: Committed, settings: Settings) -> list[str]:
    if base.commit is None or head.commit is None:
        both = (base, head)
        return sorted({slug for s in both for slug in (*find_posts(s, settings), *entry_slugs(s, settings))})
    slugs, others = set(), set()
    for path in history.changed_paths(head.repo, base.commit, head.commit):
        if slug := slug_of(settings, path) or entry_slug(settings, path) or share_slug(settings, path):
            slugs.add(slug)
        elif may_cover(settings, path):
            others.add(path)
    if others:
        suspects = _mentioning(head, settings, others) | _bundling(head, settings, others)
        slugs |= {slug for slug in suspects - slugs if _covers_any(base, head, settings, slug, others)}
    return sorted(slugs)


def _mentioning(head: Committed, settings: Settings, paths: set[str]) -> set[str]:
    """Posts and entries that hold the name of one of these files, however they lead to it."""
    names = {posixpath.basename(path).partition("\n")[0] for path in paths}
    # YAML doubles a quote, so a name is also looked for up to its first.
    words = {
        spelt for name in names for spelt in (name.partition("'")[0] or name, quote(name, errors="replace"))
    }
    found = history.mentioning(
        head.repo, head.commit or "", words, [settings.posts, settings.on_desk("manifest")]
    )
    return {slug for path in found if (slug := slug_of(settings, path) or entry_slug(settings, path))}


def _bundling(head: Committed, settings: Settings, paths: set[str]) -> set[str]:
    folders = {path[:end] for path in paths for end, sign in enumerate(path) if sign == "/"}
    files = (file for folder in folders if _is_below_posts(settings, folder) for file in head.inside(folder))
    return {slug for file in files if bundle_of(settings, file) and (slug := slug_of(settings, file))}


def _is_below_posts(settings: Settings, folder: str) -> bool:
    return settings.posts == "." or folder.startswith(f"{settings.posts}/")


def _covers_any(base: Committed, head: Committed, settings: Settings, slug: str, paths: set[str]) -> bool:
    subjects = [find_subject(snapshot, settings, slug) for snapshot in (head, base)]
    entry, _ = trusted_entry(head, settings, slug, None)
    if entry and entry.approval and not paths.isdisjoint(entry.approval.files):
        return True
    return any(subject.problem or not paths.isdisjoint(subject.hashes) for subject in subjects if subject)
