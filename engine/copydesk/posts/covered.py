"""The files that an approval of a post covers."""

import posixpath
import re
from urllib.parse import unquote, urlsplit

from copydesk.config import Settings
from copydesk.posts.paths import bundle_of, is_desk_file, slug_of
from copydesk.posts.post import Post
from copydesk.posts.references import is_local
from copydesk.posts.share_texts import share_slug, text_paths
from copydesk.repo.snapshot import Snapshot

# Path prefixes that stand for a folder of the site. They are tried on every external site, named or not.
_ALIASES = {"@site/": ".", "~/": "src", "@/": "src", "@assets/": "src/assets"}


def covered_files(snapshot: Snapshot, settings: Settings, post: Post) -> list[str]:
    """Symlinks and submodules are included, so that they can be refused."""
    named = (
        resolve(snapshot, settings, post, reference) for reference in (post.cover, *post.shown) if reference
    )
    files = {
        path for path in (*named, *_bundled(snapshot, settings, post)) if path and may_cover(settings, path)
    }
    return sorted({post.path, *files, *text_paths(snapshot, settings, post.slug)})


def may_cover(settings: Settings, path: str) -> bool:
    """Another post has its own approval, and the desk's files are not for readers."""
    return not slug_of(settings, path) and not is_desk_file(settings, path) and not share_slug(settings, path)


def cover_path(snapshot: Snapshot, settings: Settings, post: Post) -> str | None:
    """None when there is no cover, when it is an outside URL, and when its file is missing."""
    path = resolve(snapshot, settings, post, post.cover) if post.cover else None
    return path if path and may_cover(settings, path) else None


def resolve(snapshot: Snapshot, settings: Settings, post: Post, reference: str) -> str | None:
    """The path of the file or link in the repository that a reference leads to, if there is one."""
    found = (path for path in candidates(settings, post, reference) if is_inside(path))
    return next((path for path in found if _exists(snapshot, path)), None)


def candidates(settings: Settings, post: Post, reference: str) -> list[str]:
    """Where a local reference may lead, the likeliest first. A path here can lie outside the repository."""
    if not is_local(reference):
        return []
    spellings = dict.fromkeys([unquote(re.split("[?#]", reference)[0]), reference])
    paths = (posixpath.normpath(path) for spelling in spellings for path in _places(settings, post, spelling))
    return list(dict.fromkeys(paths))


def is_inside(path: str) -> bool:
    parts = path.lower().split("/")
    return parts[0] not in ("", ".", "..") and ".git" not in parts and not re.search("[\0\n\r]", path)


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


def _bundled(snapshot: Snapshot, settings: Settings, post: Post) -> list[str]:
    bundle = bundle_of(settings, post.path)
    if bundle is None:
        return []
    files = snapshot.under(bundle)
    nested = tuple(f"{inner}/" for path in files if (inner := bundle_of(settings, path)) and inner != bundle)
    return [path for path in files if not path.startswith(nested)]


def _exists(snapshot: Snapshot, path: str) -> bool:
    return snapshot.has(path) or snapshot.is_link(path)
