"""What each generator's own settings say. They are read as text: nothing in the repository is run."""

import ast
import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from copydesk import yamlfile
from copydesk.config import Generator
from copydesk.errors import BadInput
from copydesk.posts.permalinks import from_hugo, from_jekyll, translated
from copydesk.repo.snapshot import Snapshot
from copydesk.text import decode


@dataclass(frozen=True)
class Folder:
    """A generator's own folder. A file that is missing or unreadable says nothing."""

    snapshot: Snapshot
    root: str

    def path(self, name: str) -> str:
        return posixpath.normpath(f"{self.root}/{name}")

    def text(self, name: str) -> str:
        try:
            return decode(self.snapshot.read(self.path(name)), name)
        except BadInput:
            return ""

    def data(self, name: str) -> Any:
        text = self.text(name)
        try:
            if name.endswith((".toml", ".json")):
                return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
            return yamlfile.load(text, name)[0]
        except (BadInput, ValueError, RecursionError):
            # Generators forgive more, a repeated key above all, and the plain lines still count.
            return dict(re.findall(r"""^(\w+) *[:=] *["']?([^\s"'#]+)""", text, re.MULTILINE))

    def first(self, *stems: str) -> Any:
        names = (f"{stem}.{extension}" for stem in stems for extension in ("toml", "yaml", "yml", "json"))
        return next((data for name in names if (data := self.data(name))), {})


@dataclass
class Said:
    """An empty value was not said. Paths start at the generator's folder."""

    url: str = ""
    timezone: str = ""
    language: str = ""
    content: str = "."  # the posts folder lies somewhere below this one
    posts: str = ""
    static: tuple[str, ...] = ()
    # From the posts folder's path below `content`, the permalink, or nothing if it can only be guessed.
    permalink: Callable[[str], str] = lambda section: ""
    notes: list[str] = field(default_factory=list)


def pick(data: Any, *keys: str) -> Any:
    """The value at a path of keys in any letter case, or None."""
    for key in keys:
        items = data.items() if isinstance(data, dict) else ()
        data = next((value for name, value in items if name.lower() == key.lower()), None)
    return data


def word(data: Any, *keys: str) -> str:
    value = pick(data, *keys)
    return value.strip() if isinstance(value, str) else ""


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _is_on(data: Any, *keys: str) -> bool:
    return bool(yamlfile.boolean(pick(data, *keys)))


def _literal(source: str, key: str) -> str:
    """A string that JavaScript gives to a key."""
    code = re.sub(r"^\s*//.*", "", source, flags=re.MULTILINE)
    found = re.search(rf"""\b{key}["']?\s*:\s*["'`]([^"'`$\n]+)["'`]""", code)
    return found[1] if found else ""


def _below(address: str, folder: str) -> str:
    return f"{address.rstrip('/')}/{folder.strip('/')}" if address else ""


def _hugo(folder: Folder, marker: str) -> Said:
    layers = [folder.first("hugo", "config")]
    for stage in ("_default", "production"):
        layers.append(folder.first(f"config/{stage}/hugo", f"config/{stage}/config"))
        layers += [
            {key: part}
            for key in ("permalinks", "languages")
            if (part := folder.first(f"config/{stage}/{key}"))
        ]
    data = {key.lower(): value for layer in layers if isinstance(layer, dict) for key, value in layer.items()}
    language = word(data, "defaultContentLanguage") or "en"
    own = pick(data, "languages", language) or folder.first(f"config/_default/languages.{language}")

    def permalink(section: str) -> str:
        table, top = pick(own, "permalinks") or pick(data, "permalinks"), section.partition("/")[0]
        given = word(table, "page", top) or word(table, top)
        if isinstance(table, list):
            return ""
        pattern = from_hugo(given, section) if given else f"/{section}/{{slug}}/"
        if _is_on(data, "uglyURLs") or _is_on(data, "uglyURLs", top):
            pattern = f"{pattern.rstrip('/')}.html"
        return f"/{{language}}/{pattern}" if _is_on(data, "defaultContentLanguageInSubdir") else pattern

    notes = ["Hugo builds drafts here (`buildDrafts`), but the gate lets `draft: true` pass. Turn it off."]
    return Said(
        url=word(own, "baseURL") or word(data, "baseURL"),
        timezone=word(own, "timeZone") or word(data, "timeZone"),
        language=language,
        content=word(own, "contentDir") or word(data, "contentDir") or "content",
        static=tuple(map(str, _items(pick(data, "staticDir")))),
        permalink=permalink,
        notes=notes if _is_on(data, "buildDrafts") else [],
    )


def _jekyll(folder: Folder, marker: str) -> Said:
    data = folder.data(marker)
    defaults = (
        word(rule, "values", "permalink")
        for rule in reversed(_items(pick(data, "defaults")))
        if word(rule, "scope", "type") in ("", "posts") and word(rule, "scope", "path") in ("", "_posts")
    )
    given = (
        next(filter(None, defaults), "")
        or word(data, "collections", "posts", "permalink")
        or word(data, "permalink")
    )
    source, domain = word(data, "source") or ".", folder.text("CNAME").strip()

    def permalink(section: str) -> str:
        # The folders above `_posts` are categories too.
        return from_jekyll(given or "date").replace(
            "{categories}", f"{posixpath.dirname(section)}/{{categories}}"
        )

    notes = [
        "Jekyll builds unpublished posts here (`unpublished`), but the gate lets them pass. Turn it off."
    ]
    return Said(
        url=_below(word(data, "url") or (domain and f"https://{domain}"), word(data, "baseurl")),
        timezone=word(data, "timezone"),
        language=word(data, "lang"),
        content=posixpath.join(source, word(data, "collections_dir")),
        static=(source,),
        permalink=permalink,
        notes=notes if _is_on(data, "unpublished") else [],
    )


def _zola(folder: Folder, marker: str) -> Said:
    data = folder.data(marker)
    return Said(
        url=word(data, "base_url"),
        language=word(data, "default_language"),
        content="content",
        permalink=lambda section: f"/{section}/{{slug}}/",
    )


def _astro(folder: Folder, marker: str) -> Said:
    source = folder.text(marker)
    pages = folder.path("src/pages")

    def permalink(section: str) -> str:
        if section.startswith("pages/"):
            return f"{section.removeprefix('pages')}/{{slug}}/"
        asks = rf"""getCollection\(\s*["']{re.escape(posixpath.basename(section))}["']"""
        for path in sorted(folder.snapshot.under(pages), key=len):
            route = re.fullmatch(
                r"([^\[]*)/\[(?:\.\.\.)?(?:slug|id|post)\](?:/index)?\.astro", path[len(pages) :]
            )
            if route and re.search(asks, folder.text(f"src/pages{route[0]}")):
                return f"{route[1]}/{{slug}}/"
        return ""

    return Said(
        url=_below(_literal(source, "site"), _literal(source, "base")), content="src", permalink=permalink
    )


def _eleventy(folder: Folder, marker: str) -> Said:
    content = _literal(folder.text(marker), "input") or "."
    about = [f"{above}/_data/{name}" for above in (".", content) for name in ("metadata", "site")]
    urls = (
        _literal(folder.text(f"{stem}.{extension}"), "url") for stem in about for extension in ("js", "json")
    )

    def permalink(section: str) -> str:
        stem = f"{content}/{section}/{posixpath.basename(section)}"
        shared = "".join(
            folder.text(f"{stem}.{ending}") for ending in ("json", "11tydata.json", "11tydata.js")
        )
        if "permalink" not in shared:
            return f"/{section}/{{slug}}/"
        fields = {"page.fileSlug": "{undated_name}", "title|slug": "{title}", "title|slugify": "{title}"}
        return translated(_literal(shared, "permalink").replace(" ", ""), r"\{\{(.*?)\}\}", fields)

    notes = ["Add `_desk` to .eleventyignore, or Eleventy will publish the briefs in it."]
    return Said(
        url=next(filter(None, urls), ""),
        content=content,
        permalink=permalink,
        notes=notes if posixpath.normpath(content) == "." else [],
    )


def _hexo(folder: Folder, marker: str) -> Said:
    data = folder.data(marker)
    source = word(data, "source_dir") or "source"
    title = "{undated_name}" if ":year" in word(data, "new_post_name") else "{slug}"
    fields = {"title": title, "post_title": "{title}", "category": "{categories}", "lang": "{language}"}
    pattern = translated(
        word(data, "permalink") or ":year/:month/:day/:title/", r":([a-z]+(?:_[a-z]+)*)", fields
    )
    notes = ["Hexo builds drafts here (`render_drafts`), but the gate lets them pass. Turn it off."]
    return Said(
        url=word(data, "url"),
        timezone=word(data, "timezone"),
        language=word(data, "language"),
        posts=f"{source}/_posts",
        static=(source,),
        permalink=lambda section: pattern,
        notes=notes if _is_on(data, "render_drafts") else [],
    )


def _docusaurus(folder: Folder, marker: str) -> Said:
    source = folder.text(marker)
    options = re.search(r"\bblog\s*:\s*\{((?:[^{}]|\{[^{}]*+\})*+)", source)
    blog = options[1] if options else ""
    return Said(
        url=_below(_literal(source, "url"), _literal(source, "baseUrl")),
        language=_literal(source, "defaultLocale"),
        posts=_literal(blog, "path") or "blog",
        permalink=lambda section: f"/{_literal(blog, 'routeBasePath') or 'blog'}/{{dated_slug}}",
    )


def _mkdocs(folder: Folder, marker: str) -> Said:
    data = folder.data(marker)
    docs, plugins = word(data, "docs_dir") or "docs", _items(pick(data, "plugins"))
    ending = ".html" if yamlfile.boolean(pick(data, "use_directory_urls")) is False else "/"
    blogs = [
        pick(plugin, "blog")
        for plugin in plugins
        if plugin == "blog" or (isinstance(plugin, dict) and "blog" in plugin)
    ]
    said = Said(
        url=word(data, "site_url"), language=word(data, "theme", "language"), content=docs, static=(docs,)
    )
    if not blogs:
        said.permalink = lambda section: f"/{section}/{{slug}}{ending}"
        said.notes.append(
            "MkDocs hides `draft: true` only with Material's blog plugin, but the gate lets it pass."
        )
        return said
    home = word(blogs[0], "blog_dir") or "blog"
    parts = {"yyyy": "{year}", "MM": "{month}", "dd": "{day}", "M": "{i_month}", "d": "{i_day}"}
    date = translated(word(blogs[0], "post_url_date_format") or "yyyy/MM/dd", "([A-Za-z]+)", parts)
    fields = {"date": date, "slug": "{slug_or_title}", "file": "{filename}", "categories": "{category}"}
    pattern = translated(word(blogs[0], "post_url_format") or "{date}/{slug}", r"\{(\w+)\}", fields)
    said.posts = f"{docs}/{(word(blogs[0], 'post_dir') or '{blog}/posts').replace('{blog}', home)}"
    said.permalink = lambda section: f"/{home}/{pattern}{ending}"
    return said


def _pelican(folder: Folder, marker: str) -> Said:
    data = _assigned(folder.text(marker)) | _assigned(folder.text("publishconf.py"))
    content, below = word(data, "PATH") or "content", _items(data.get("ARTICLE_PATHS"))
    slug = "{name}" if word(data, "SLUGIFY_SOURCE") == "basename" else "{slug_or_title}"
    parts = {
        "Y": "{year}",
        "y": "{short_year}",
        "m": "{month}",
        "d": "{day}",
        "b": "{short_month}",
        "B": "{long_month}",
    }
    pattern = re.sub(
        r"\{date:([^}]*)\}",
        lambda date: translated(date[1], r"%(\w)", parts),
        word(data, "ARTICLE_URL") or "{slug}.html",
    )
    notes = ["Pelican serves `Status: draft` posts from /drafts/. Set DRAFT_SAVE_AS = '' to stop that."]
    return Said(
        url=word(data, "SITEURL"),
        timezone=word(data, "TIMEZONE"),
        language=word(data, "DEFAULT_LANG"),
        posts=f"{content}/{below[0]}" if len(below) == 1 else content,
        static=(content,),
        permalink=lambda section: pattern.replace("{slug}", slug).replace("{lang}", "{language}"),
        notes=[] if data.get("DRAFT_SAVE_AS") in ("", False) else notes,
    )


def _assigned(source: str) -> dict[str, Any]:
    """The literal values that a Python file assigns at its top level."""
    values: dict[str, Any] = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.Assign):
                with suppress(ValueError, TypeError):
                    values |= dict.fromkeys(
                        map(ast.unparse, statement.targets), ast.literal_eval(statement.value)
                    )
    return values


READERS: dict[Generator, Callable[[Folder, str], Said]] = {
    "hugo": _hugo,
    "jekyll": _jekyll,
    "zola": _zola,
    "astro": _astro,
    "eleventy": _eleventy,
    "hexo": _hexo,
    "docusaurus": _docusaurus,
    "mkdocs": _mkdocs,
    "pelican": _pelican,
}
