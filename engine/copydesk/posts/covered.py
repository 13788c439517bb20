"""The files that an approval of a post covers."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.includes import include_names, included_files
from copydesk.posts.paths import bundle_of, is_desk_file, is_inside, locate, markup_extension, slug_of
from copydesk.posts.post import Post, parse_post, read_post
from copydesk.posts.references import is_local
from copydesk.posts.served import served_file
from copydesk.posts.share_texts import share_slug, text_paths
from copydesk.repo.snapshot import Snapshot

# Path prefixes that stand for a folder of the site. They are tried on every external site, named or not.
_ALIASES = {"@site/": ".", "~/": "src", "@/": "src", "@assets/": "src/assets"}


# What editors, Git and file managers leave beside a file. Such a file is covered only if the post names it.
_LEFTOVER = re.compile(
    r"(~|\.(bak|orig|rej|tmp|swp|swo|crswap|kate-swp|autosave|save)|___jb_\w+___)$"
    r"|/(#[^/]*#|\.[^/]*\.sw[a-p]|(\.#|\._|\.~lock\.|~\$)[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$"
    r"|/(\.(idea|vscode|obsidian|history|ipynb_checkpoints)|__MACOSX)/",
    re.IGNORECASE,
)

REVIEWS = "reviews"  # the desk's folder of notes. A blog may keep other files under that name too
_NOTE = re.compile(r"/\.?[0-9a-f]{8}(\.resolved-[0-9a-f]{8})?\.yaml$")


class Coverage(NamedTuple):
    files: list[str]  # with any symlinks and submodules, so that they can be refused
    added: frozenset[str]  # those of them that only the second rule covers
    strays: list[str]  # in its bundle, and not its own: leftovers, drafts, and what only another text shows
    uncovered: list[str]  # all else that it names or that lies in its bundle


def covered_files(snapshot: Snapshot, settings: Settings, post: Post) -> list[str]:
    return coverage(snapshot, settings, post).files


def coverage(snapshot: Snapshot, settings: Settings, post: Post) -> Coverage:
    """The first rule covers what a post names, its bundle and its share texts.

    The second adds the text that it takes in, what that text shows, and files named by their served path.
    """
    bundle = bundle_of(settings, post.path)
    if not (bundle or post.cover or post.shown or include_names(snapshot, settings, post.path)):
        # Most posts are such, and `status` asks about every one.
        return Coverage(sorted([post.path, *text_paths(snapshot, settings, post.slug)]), frozenset(), [], [])
    references = list(filter(None, (None if post.has_long_fence else post.cover, *post.shown)))
    named = {path for name in references if (path := _resolve_in_tree(snapshot, settings, post, name))}
    bundled = snapshot.under(bundle) if bundle else []
    pages = {path: slug for path in bundled if path != post.path and (slug := slug_of(settings, path))}
    # Hugo builds no page from a second text in a bundle, so the bundle's page is the one to show it.
    parts = {path for path, slug in pages.items() if path not in locate(snapshot, settings, slug)}
    drafts = {path for path in parts if _says_draft(snapshot, settings, path)}
    own = _shown_and_included(snapshot, settings, post, parts - drafts)
    own |= _in_bundles_of(settings, parts - drafts, bundled, bundle) - {*filter(_LEFTOVER.search, bundled)}
    nested = _in_bundles_of(settings, pages, bundled, bundle)
    loose = {path for path in bundled if may_cover(settings, path)} - nested - own
    strays = {path for path in loose if _LEFTOVER.search(path.removeprefix(bundle or ""))}
    strays |= (drafts | _in_bundles_of(settings, drafts, bundled, bundle)) - own
    for page in pages.keys() - (parts - drafts) if loose else ():
        strays |= loose & _shown_and_included(snapshot, settings, read_post(snapshot, settings, page), set())
    first = {post.path, *(loose - strays), *text_paths(snapshot, settings, post.slug)}
    first |= {path for path in own & (named | (set(bundled) - nested)) if may_cover(settings, path)}
    files = first | own
    return Coverage(
        sorted(files), frozenset(files - first), sorted(strays), sorted({*named, *bundled} - files)
    )


def _says_draft(snapshot: Snapshot, settings: Settings, part: str) -> bool:
    with suppress(BadInput):
        kind = f"draft part {settings.site.generator}"
        return snapshot.remember(kind, part, bool, lambda data: parse_post(settings, part, data).hidden)
    return False


def _in_bundles_of(settings: Settings, texts: Iterable[str], files: list[str], outer: str | None) -> set[str]:
    """The files, other than texts, of any bundles that these texts have inside the outer one."""
    inner = tuple(f"{folder}/" for text in texts if (folder := bundle_of(settings, text)) and folder != outer)
    return {path for path in files if path.startswith(inner) and may_cover(settings, path)}


def _shown_and_included(snapshot: Snapshot, settings: Settings, post: Post, parts: set[str]) -> set[str]:
    texts = parts.union(*(included_files(snapshot, settings, path) for path in (post.path, *parts)))
    shown = {resolve(snapshot, settings, post, name) for name in (post.cover, *post.shown) if name}
    for text in (read_post(snapshot, settings, path) for path in texts if markup_extension(settings, path)):
        # A path in an included text starts at that text on some sites, and at the post on others.
        shown |= {resolve(snapshot, settings, start, name) for name in text.shown for start in (post, text)}
    return (texts - {post.path}) | {path for path in shown if path and may_cover(settings, path)}


def may_cover(settings: Settings, path: str) -> bool:
    """Another post has its own approval, and the desk's files are not for readers."""
    if path.startswith(settings.on_desk(f"{REVIEWS}/")) and _NOTE.search(path):
        return False
    return not slug_of(settings, path) and not is_desk_file(settings, path) and not share_slug(settings, path)


def cover_path(snapshot: Snapshot, settings: Settings, post: Post) -> str | None:
    """None when there is no cover, when it is an outside URL, and when its file is missing."""
    path = resolve(snapshot, settings, post, post.cover) if post.cover else None
    return path if path and may_cover(settings, path) else None


def resolve(snapshot: Snapshot, settings: Settings, post: Post, reference: str) -> str | None:
    """The path of the file or link in the repository that a reference leads to, if there is one."""
    found = _resolve_in_tree(snapshot, settings, post, reference)
    return found or served_file(snapshot, settings, post, reference)


def _resolve_in_tree(snapshot: Snapshot, settings: Settings, post: Post, reference: str) -> str | None:
    found = (path for path in candidates(settings, post, reference) if is_inside(path))
    return next((path for path in found if _exists(snapshot, path)), None)


def candidates(settings: Settings, post: Post, reference: str) -> list[str]:
    """Where a local reference may lead, the likeliest first. A path here can lie outside the repository."""
    if not is_local(reference):
        return []
    spellings = dict.fromkeys([unquote(re.split("[?#]", reference)[0]), reference])
    paths = (posixpath.normpath(path) for spelling in spellings for path in _places(settings, post, spelling))
    return list(dict.fromkeys(paths))


def _places(settings: Settings, post: Post, path: str) -> list[str]:
    roots = [*settings.static_folders, *map(settings.in_site, settings.generator.searched)]
    if path.startswith("/"):
        base = unquote(urlsplit(settings.site.url or "/").path)
        return [f"{root}/{below}" for below in (path, path.removeprefix(base)) for root in roots]
    beside = posixpath.join(posixpath.dirname(post.path), path)
    if settings.site.kind == "builtin":
        return [beside]
    for alias, folder in _ALIASES.items():
        if path.startswith(alias):
            return [settings.in_site(f"{folder}/{path.removeprefix(alias)}")]
    # A browser starts from the page's address, which is a folder named after the post; themes start from the
    # site's root.
    from_page = posixpath.join(posixpath.splitext(post.path)[0], path)
    from_root = posixpath.normpath(f"/{path}")
    return [beside, from_page, *(root + from_root for root in roots)]


def _exists(snapshot: Snapshot, path: str) -> bool:
    return snapshot.has(path) or snapshot.is_link(path)
