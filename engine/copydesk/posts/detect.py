"""Recognising a site that a repository already has."""

import posixpath
import re
import zoneinfo
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from copydesk.config import Dialect, Generator, Settings, Site
from copydesk.errors import BadInput
from copydesk.posts import frontmatter, urls
from copydesk.posts.configs import Folder, Said, pick
from copydesk.posts.covered import is_inside
from copydesk.posts.generators import GENERATORS
from copydesk.posts.paths import is_markdown
from copydesk.posts.readers import READERS
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

DESK = "_desk"

_DEEPEST_ROOT = 2
_OF_OTHERS = re.compile(
    r"(^|/)(\.[^/]+|themes|node_modules|vendor|examples?|exampleSite|tests?|fixtures|_site|_desk)/"
)
_POSTS_NAMES = ("_posts", "posts", "post", "blog", "blogs", "articles", "writing", "news", "journal", "notes")
_COVER_FIELDS = (
    "cover",
    "cover.image",
    "image",
    "image.path",
    "image.src",
    "images.0",
    "heroImage",
    "featured_image",
    "featuredImage",
    "feature_image",
    "featureimage",
    "coverImage",
    "cover_image",
    "cover-img",
    "ogImage",
    "og_image",
    "thumbnail",
    "banner",
    "header.image",
    "header.teaser",
    "extra.image",
    "extra.cover",
    "extra.social_media_card",
)
_OTHER_FORMATS = (".html", ".rst", ".adoc", ".org", ".textile", ".ipynb")
_SAMPLE = 50


class Detected(Struct, frozen=True):
    """Paths are from the repository's root."""

    generator: Generator
    root: str
    posts: str
    url: str | None
    timezone: str
    language: str
    permalink: str
    cover_field: str
    static: tuple[str, ...]  # empty: the generator's usual folders
    dialect: Dialect
    guessed: frozenset[str]  # names of the fields above that the site does not settle; the rest were found
    notes: tuple[str, ...]  # what its owner should know or do

    @property
    def settings(self) -> Settings:
        site = Site(
            kind="external",
            url=self.url,
            permalink=self.permalink,
            markdown=self.dialect,
            language=self.language,
            generator=self.generator,
            root=self.root,
            static=self.static,
            cover_field=self.cover_field,
        )
        return Settings(posts=self.posts, desk=DESK, timezone=self.timezone, site=site)


def detect_site(snapshot: Snapshot, near: str = ".") -> Detected | None:
    """Of several sites, the one that holds the folder `near`, or else the topmost that has posts."""
    files = [path for path in snapshot.under(".") if not _OF_OTHERS.search(path)]
    texts = [path for path in snapshot.under(".") if is_markdown(path) and "/_index." not in path]
    marked = _marked(snapshot, files, near)
    sites = [_described(generator, folder, marker, texts) for generator, folder, marker in marked]
    asked = [site for site in sites if f"{near}/".startswith(f"{site.root}/") and site.root != "."]
    return min(
        asked or sites,
        key=lambda site: ("posts" in site.guessed, site.root != ".", site.root.count("/")),
        default=None,
    )


def _marked(snapshot: Snapshot, files: list[str], near: str) -> Iterator[tuple[Generator, Folder, str]]:
    for generator, facts in GENERATORS.items():
        for marker in facts.markers:
            for path in (path for path in files if path == marker or path.endswith(f"/{marker}")):
                folder = Folder(snapshot, path.removesuffix(marker).rstrip("/") or ".")
                is_in_reach = folder.root.count("/") < _DEEPEST_ROOT or folder.root == near
                if is_in_reach and _is_its_own(generator, folder, marker):
                    yield generator, folder, marker
    # GitHub Pages builds a Jekyll site that has no settings at all.
    if snapshot.under("_posts"):
        yield "jekyll", Folder(snapshot, "."), "_config.yml"


def _is_its_own(generator: Generator, folder: Folder, marker: str) -> bool:
    """Tell apart the generators, and the other programs, that share a file name."""
    if marker.startswith("_config."):
        data = folder.data(marker)
        hexos = (
            pick(data, "new_post_name"),
            pick(data, "source_dir"),
            '"hexo"' in folder.text("package.json"),
        )
        is_hexo = any(hexos) or (
            not pick(data, "source") and bool(folder.snapshot.under(folder.path("source/_posts")))
        )
        return is_hexo == (generator == "hexo")
    if not posixpath.basename(marker).startswith("config."):
        return True
    if generator == "zola":
        return pick(folder.data(marker), "base_url") is not None and bool(
            folder.snapshot.under(folder.path("content"))
        )
    if folder.root.endswith("config/_default") or pick(folder.data(marker), "base_url"):
        return False
    signs = (
        pick(folder.data(marker), "baseURL"),
        marker.startswith("config/"),
        folder.snapshot.under(folder.path("archetypes")),
    )
    return any(signs) and any(
        folder.snapshot.under(folder.path(name)) for name in ("content", "layouts", "themes", "archetypes")
    )


def _described(generator: Generator, folder: Folder, marker: str, texts: list[str]) -> Detected:
    facts, said = GENERATORS[generator], READERS[generator](folder, marker)
    content = _inside(folder.path(said.content)) or folder.root
    named = _inside(folder.path(said.posts)) if said.posts else None
    posts, sure = (named, True) if named else _posts_folder(content, texts, said, generator)
    posts = posts or folder.path(facts.posts[0])
    permalink = re.sub(r"/(\.?/)+", "/", f"/{said.permalink(posixpath.relpath(posts, content))}")
    unknown = urls.unknown_fields(permalink)
    found = {
        "url": _address(said.url),
        "timezone": _zone(said.timezone),
        "language": said.language,
        "permalink": permalink if "{" in permalink and ".." not in permalink and not unknown else "",
        "cover_field": _cover_field(
            folder.snapshot, [path for path in texts if path.startswith(f"{posts}/")]
        ),
    }
    notes = [
        f"The site's permalink has the field {name}, which Copydesk cannot fill. Check `site.permalink`."
        for name in unknown
    ]
    static = tuple(path for name in said.static if (path := _inside(folder.path(name))))
    return Detected(
        generator=generator,
        root=folder.root,
        posts=posts,
        url=found["url"] or None,
        timezone=found["timezone"] or "UTC",
        language=found["language"] or "en",
        permalink=found["permalink"] or facts.permalink,
        cover_field=found["cover_field"] or facts.cover_field,
        static=() if static == tuple(map(folder.path, facts.static)) else static,
        dialect=facts.dialect,
        guessed=frozenset(name for name, value in (found | {"posts": sure}).items() if not value),
        notes=(*said.notes, *notes, *_unguarded(folder, posts, texts)),
    )


def _posts_folder(
    content: str, texts: list[str], said: Said, generator: Generator
) -> tuple[str | None, bool]:
    """The folder with a blog's name and the most texts; failing that, as a guess, any with the most."""
    prefix = "" if content == "." else f"{content}/"
    names = ("_posts",) if generator == "jekyll" else _POSTS_NAMES
    named: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for path in texts:
        below = path.removeprefix(prefix)
        if path.startswith(prefix) and not _OF_OTHERS.search(below):
            folders = re.sub(r"/index\.[^/]+$", "", below).split("/")[:-1]
            depth = next((at for at, name in enumerate(folders, 1) if name.lower() in names), 0)
            (named if depth else others)[prefix + "/".join(folders[: depth or 1])] += 1
    if named:
        return max(named, key=lambda name: (f"/{said.language or 'en'}/" in f"/{name}", named[name])), True
    others.pop("", None)
    return (others.most_common(1)[0][0].rstrip("/") if others and generator != "jekyll" else None), False


def _cover_field(snapshot: Snapshot, posts: list[str]) -> str:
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


def _unguarded(folder: Folder, posts: str, texts: list[str]) -> Iterator[str]:
    if others := [path for path in folder.snapshot.under(posts) if path.endswith(_OTHER_FORMATS)]:
        yield f"Review a file such as {others[0]} yourself: the gate checks only Markdown."
    name, own = f"/{posixpath.basename(posts)}/", set(folder.snapshot.under(folder.root))
    for path in sorted(own.intersection(texts)):
        if name in f"/{path}" and not path.startswith(f"{posts}/") and not _OF_OTHERS.search(path):
            yield f"Review a file such as {path} yourself: the gate checks only {posts}/."
            return


def _inside(path: str) -> str | None:
    return path if path == "." or is_inside(path) else None


def _address(url: str) -> str:
    """Nothing for a path alone, for an address with a password, and for what a new site comes with."""
    plain = re.fullmatch(r"https?://([\w.-]+)(:\d{1,5})?(/[^\s?#]*)?", url)
    if not plain or re.fullmatch(r"(www\.|your-.*\.)?example\.(com|org)|yoursite\.com|localhost", plain[1]):
        return ""
    return url.rstrip("/") + "/"


def _zone(name: str) -> str:
    try:
        return zoneinfo.ZoneInfo(name).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return ""
