"""The settings for a site that a repository already has."""

import posixpath
import re
import zoneinfo
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

from msgspec import Struct

from copydesk import generators
from copydesk.config import Settings, Site
from copydesk.errors import BadInput
from copydesk.generators import GeneratorName, load
from copydesk.generators.site_config import FileTree, SiteFolder
from copydesk.posts import frontmatter, urls
from copydesk.posts.paths import is_inside, is_markdown
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

DESK = "_desk"

POSTS_NAMES = ("_posts", "posts", "post", "blog", "blogs", "articles", "writing", "news", "journal", "notes")
_COVER_FIELDS = (
    *("cover", "cover.image", "image", "image.path", "image.src", "images.0", "heroImage"),
    *("featured_image", "featuredImage", "feature_image", "featureimage"),
    *("coverImage", "cover_image", "cover-img", "ogImage", "og_image", "thumbnail", "banner"),
    *("header.image", "header.teaser", "extra.image", "extra.cover", "extra.social_media_card"),
)
_SAMPLE = 50
# Folders whose sites and posts are not the blog's own.
FOREIGN = re.compile(
    r"(^|/)(\.[^/]+|themes|node_modules|vendor|examples?|exampleSite|tests?|fixtures|_site|_desk)/"
)
_DEEPEST_ROOT = 2


class Detected(Struct, frozen=True):
    settings: Settings
    guessed: frozenset[str]  # the names of the settings that the site's own files do not give
    notes: tuple[str, ...]  # what its owner should know or do


def detect_site(snapshot: Snapshot, near: str = ".") -> Detected | None:
    """Of several sites, the one that holds the folder `near`, or else the topmost that has posts."""
    texts = [path for path in snapshot.under(".") if _is_text(path) and "/_index." not in path]
    sites = [_describe(name, folder, marker, texts) for name, folder, marker in find_sites(snapshot, near)]

    def rank(found: Detected) -> tuple[bool, bool, bool, int]:
        root = found.settings.site.root
        holds_near = f"{near}/".startswith(f"{root}/") and root != "."
        return not holds_near, "posts" in found.guessed, root != ".", root.count("/")

    return min(sites, key=rank, default=None)


def _is_text(path: str) -> bool:
    # HTML does not count here, since most of a site's is templates.
    return is_markdown(path) or path.endswith((".adoc", ".rst", ".org"))


def _describe(name: GeneratorName, folder: SiteFolder, marker: str, texts: list[str]) -> Detected:
    generator = generators.load(name)
    config = generator.read_config(folder, marker)
    content = _inside(folder.path(config.content)) or folder.root
    named = _inside(folder.path(config.posts)) if config.posts else None
    likeliest, is_sure = _posts_folder(content, texts, config.language, generator.posts_name)
    posts = named or likeliest or folder.path(generator.posts)
    permalink = config.permalink(posixpath.relpath(posts, content))
    unknown = urls.unknown_fields(permalink)
    found = {
        "url": _address(config.url),
        "timezone": _zone(config.timezone),
        "language": config.language,
        "permalink": usable_permalink(permalink),
        "cover_field": _cover_field(folder.snapshot, [one for one in texts if one.startswith(f"{posts}/")]),
    }
    notes = [
        f"The site's permalink has the field {field}, which Copydesk cannot fill. Check `site.permalink`."
        for field in unknown
    ]
    static = tuple(filter(None, (_inside(folder.path(path)) for path in config.static)))
    site = Site(
        kind="external",
        generator=name,
        root=folder.root,
        url=found["url"] or None,
        language=found["language"] or "en",
        permalink=found["permalink"] or generator.permalink,
        cover_field=found["cover_field"] or generator.cover_field,
        static=() if static == tuple(map(folder.path, generator.static)) else static,
        markdown="python-markdown" if generator.uses_python_markdown else "commonmark",
    )
    settings = Settings(posts=posts, desk=DESK, timezone=found["timezone"] or "UTC", site=site)
    guessed = frozenset(key for key, value in (found | {"posts": named or is_sure}).items() if not value)
    return Detected(settings, guessed, (*config.notes, *notes))


def _posts_folder(content: str, texts: list[str], language: str, only_name: str) -> tuple[str | None, bool]:
    """The folder with a blog's name and the most texts; failing that, as a guess, any with the most."""
    prefix = "" if content == "." else f"{content}/"
    names = (only_name,) if only_name else POSTS_NAMES
    named: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for path in texts:
        below = path.removeprefix(prefix)
        if path.startswith(prefix) and not FOREIGN.search(below):
            folders = re.sub(r"/index\.[^/]+$", "", below).split("/")[:-1]
            depth = next((at for at, name in enumerate(folders, 1) if name.lower() in names), 0)
            (named if depth else others)[prefix + "/".join(folders[: depth or 1])] += 1
    if named:
        return max(named, key=lambda name: (f"/{language or 'en'}/" in f"/{name}", named[name])), True
    others.pop("", None)
    return (others.most_common(1)[0][0].rstrip("/") if others and not only_name else None), False


def _cover_field(snapshot: FileTree, posts: list[str]) -> str:
    used: Counter[str] = Counter()
    for path in posts[:: -(len(posts) // _SAMPLE + 1)]:
        with suppress(BadInput):
            document = frontmatter.split(decode(snapshot.read(path), path), path)
            used.update(
                key
                for key in _COVER_FIELDS
                if isinstance(value := document.get(key), str) and re.search(r"[./]", value)
            )
    return used.most_common(1)[0][0] if used else ""


def usable_permalink(pattern: str) -> str:
    """Tidied; or empty, if Copydesk could not fill it."""
    permalink = re.sub(r"/(\.?/)+", "/", f"/{pattern}")
    return (
        permalink if "{" in permalink and ".." not in permalink and not urls.unknown_fields(permalink) else ""
    )


def _inside(path: str) -> str | None:
    return path if path == "." or is_inside(path) else None


def _address(url: str) -> str:
    """Empty for a bare path, an address with a password, or a starter site's placeholder."""
    plain = re.fullmatch(r"https?://([\w.-]+)(:\d{1,5})?(/[^\s?#]*)?", url)
    if not plain or re.fullmatch(r"(www\.|your-.*\.)?example\.(com|org)|yoursite\.com|localhost", plain[1]):
        return ""
    return url.rstrip("/") + "/"


def _zone(name: str) -> str:
    try:
        return zoneinfo.ZoneInfo(name).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return ""


def find_sites(snapshot: FileTree, near: str) -> Iterator[tuple[GeneratorName, SiteFolder, str]]:
    """Each site's generator, folder and settings file. A deep folder counts only if it is `near`."""
    files = [path for path in snapshot.under(".") if not FOREIGN.search(path)]
    generators = {name: load(name) for name in get_args(GeneratorName)}
    for name, generator in generators.items():
        for marker in generator.markers:
            for path in (path for path in files if path == marker or path.endswith(f"/{marker}")):
                folder = SiteFolder(snapshot, path.removesuffix(marker).rstrip("/") or ".")
                is_in_reach = folder.root.count("/") < _DEEPEST_ROOT or folder.root == near
                if is_in_reach and generator.recognises(folder, marker):
                    yield name, folder, marker
    for name, generator in generators.items():
        if generator.marker_folder and snapshot.under(generator.marker_folder):
            yield name, SiteFolder(snapshot, "."), generator.markers[0]
