"""What Copydesk knows of each site generator. Paths start at the generator's own folder."""

import posixpath
from typing import Literal

from msgspec import Struct

from copydesk.config import Dialect, Generator, Settings

Format = Literal["yaml", "toml", "json", "pelican", "none"]


class Facts(Struct, frozen=True):
    markers: tuple[str, ...] = ()  # its settings files, in the order in which it looks for them
    posts: tuple[str, ...] = ()  # the usual posts folders
    static: tuple[str, ...] = ("static",)  # served from the site's root
    searched: tuple[str, ...] = ()  # where else a path from the site's root may lead
    permalink: str = "/posts/{slug}/"
    moved_by: str | None = None  # the field that gives a page's whole path
    cover_field: str = "cover"
    dialect: Dialect = "commonmark"
    # Only what the generator itself hides. A theme may honour more, but the gate cannot count on that.
    hides: tuple[tuple[str, str], ...] = ()
    skips: str | None = None  # matches the paths, below the posts folder, of files that are no posts
    drops_date: bool = False  # a date at the start of a file's name is no part of its address
    holds_future: bool = False  # a build leaves out a post whose date is ahead
    format: Format = "yaml"
    new_name: str = "{name}.md"


_ROOT_INDEX = r"index\.\w+$"
_README = r"(.*/)?readme\.\w+$"
_UNDERSCORED = r"(.*/)?_"
_DATA = ("toml", "yaml", "yml", "json")
_SCRIPTS = ("js", "mjs", "cjs", "ts", "mts")

BUILTIN = Facts(hides=(("draft", "true"),), skips=_README)
UNKNOWN = Facts(static=("static", "public", "."))

GENERATORS: dict[Generator, Facts] = {
    "hugo": Facts(
        markers=tuple(
            f"{folder}{name}.{extension}"
            for folder in ("", "config/_default/")
            for name in ("hugo", "config")
            for extension in _DATA
        ),
        posts=("content/posts", "content/post", "content/blog"),
        searched=("assets", "content"),
        moved_by="url",
        cover_field="images.0",
        hides=(("draft", "true"), ("headless", "true"), ("build.render", "never")),
        holds_future=True,
        format="toml",
    ),
    "jekyll": Facts(
        markers=("_config.yml", "_config.yaml", "_config.toml"),
        posts=("_posts",),
        static=(".",),
        permalink="/{categories}/{year}/{month}/{day}/{name}.html",
        moved_by="permalink",
        cover_field="image",
        hides=(("published", "false"),),
        skips=_README,
        drops_date=True,
        holds_future=True,
        new_name="{date}-{name}.md",
    ),
    "zola": Facts(
        markers=("zola.toml", "config.toml"),
        posts=("content/blog", "content/posts", "content"),
        searched=("content",),
        permalink="/blog/{slug}/",
        moved_by="path",
        cover_field="extra.image",
        hides=(("draft", "true"), ("render", "false")),
        drops_date=True,
        format="toml",
    ),
    "astro": Facts(
        markers=tuple(f"astro.config.{extension}" for extension in _SCRIPTS),
        posts=("src/content/blog", "src/content/posts", "src/data/blog", "src/pages/posts", "src/pages/blog"),
        static=("public",),
        searched=(".",),
        permalink="/blog/{slug}/",
        cover_field="heroImage",
        skips=_ROOT_INDEX,
    ),
    "eleventy": Facts(
        markers=(".eleventy.js", *(f"eleventy.config.{extension}" for extension in _SCRIPTS)),
        posts=("posts", "content/blog", "content/posts", "src/posts", "src/blog", "blog"),
        static=("public", "src", "."),
        searched=("content",),
        moved_by="permalink",
        cover_field="image",
        hides=(("permalink", "false"),),
        skips=_ROOT_INDEX,
    ),
    "hexo": Facts(
        markers=("_config.yml",),
        posts=("source/_posts",),
        static=("source",),
        permalink="/{year}/{month}/{day}/{slug}/",
        moved_by="permalink",
        hides=(("published", "false"),),
        skips=_UNDERSCORED,
    ),
    "docusaurus": Facts(
        markers=tuple(f"docusaurus.config.{extension}" for extension in _SCRIPTS),
        posts=("blog",),
        permalink="/blog/{dated_slug}",
        cover_field="image",
        hides=(("draft", "true"),),
        skips=_UNDERSCORED,
        drops_date=True,
        new_name="{date}-{name}.md",
    ),
    "mkdocs": Facts(
        markers=("mkdocs.yml", "mkdocs.yaml"),
        posts=("docs/blog/posts", "docs/posts"),
        static=("docs",),
        permalink="/blog/{year}/{month}/{day}/{slug_or_title}/",
        cover_field="image",
        dialect="python-markdown",
        hides=(("draft", "true"),),
        skips=_ROOT_INDEX,
    ),
    "pelican": Facts(
        markers=("pelicanconf.py",),
        posts=("content",),
        static=("content",),
        permalink="/{slug_or_title}.html",
        moved_by="url",
        dialect="python-markdown",
        hides=(("status", "draft"), ("status", "skip")),
        skips="pages/",
        format="pelican",
    ),
}


def generator_of(settings: Settings) -> Generator | None:
    """The generator that builds the site, if it is an outside one and is named."""
    return settings.site.generator if settings.site.kind == "external" else None


def facts_of(settings: Settings) -> Facts:
    if settings.site.kind == "builtin":
        return BUILTIN
    return GENERATORS[settings.site.generator] if settings.site.generator else UNKNOWN


def static_folders(settings: Settings) -> tuple[str, ...]:
    """The folders of the repository that are served from the site's root."""
    return settings.site.static or tuple(in_site(settings, name) for name in facts_of(settings).static)


def in_site(settings: Settings, path: str) -> str:
    return posixpath.normpath(f"{settings.site.root}/{path}")
