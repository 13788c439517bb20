"""What each generator's settings say about its posts."""

import posixpath
import re
from collections.abc import Callable

from copydesk import config
from copydesk.config import Generator
from copydesk.posts.configs import Folder, Said, assigned, is_on, items, literal, pick, word
from copydesk.posts.permalinks import from_hugo, from_jekyll, translated
from copydesk.util import yamlfile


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
        if is_on(data, "uglyURLs") or is_on(data, "uglyURLs", top):
            pattern = f"{pattern.rstrip('/')}.html"
        return f"/{{language}}/{pattern}" if is_on(data, "defaultContentLanguageInSubdir") else pattern

    notes = ["Hugo builds drafts here (`buildDrafts`), but the gate lets `draft: true` pass. Turn it off."]
    return Said(
        url=word(own, "baseURL") or word(data, "baseURL"),
        timezone=word(own, "timeZone") or word(data, "timeZone"),
        language=language,
        content=word(own, "contentDir") or word(data, "contentDir") or "content",
        static=tuple(map(str, items(pick(data, "staticDir")))),
        permalink=permalink,
        notes=notes if is_on(data, "buildDrafts") else [],
    )


def _jekyll(folder: Folder, marker: str) -> Said:
    data = folder.data(marker)
    defaults = (
        word(rule, "values", "permalink")
        for rule in reversed(items(pick(data, "defaults")))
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

    notes = []
    if is_on(data, "unpublished"):
        notes.append(
            "Jekyll builds unpublished posts (`unpublished`), but the gate lets them pass. Turn it off."
        )
    if folder.path(source) == "." and config.FILE not in items(pick(data, "exclude")):
        notes.append(f"Add {config.FILE} to `exclude` in {marker}, or Jekyll will copy it to the site.")
    return Said(
        url=_below(word(data, "url") or (domain and f"https://{domain}"), word(data, "baseurl")),
        timezone=word(data, "timezone"),
        language=word(data, "lang"),
        content=posixpath.join(source, word(data, "collections_dir")),
        static=(source,),
        permalink=permalink,
        notes=notes,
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
        url=_below(literal(source, "site"), literal(source, "base")), content="src", permalink=permalink
    )


def _eleventy(folder: Folder, marker: str) -> Said:
    content = literal(folder.text(marker), "input") or "."
    about = [f"{above}/_data/{name}" for above in (".", content) for name in ("metadata", "site")]
    urls = (
        literal(folder.text(f"{stem}.{extension}"), "url") for stem in about for extension in ("js", "json")
    )

    def permalink(section: str) -> str:
        stem = f"{content}/{section}/{posixpath.basename(section)}"
        shared = "".join(
            folder.text(f"{stem}.{ending}") for ending in ("json", "11tydata.json", "11tydata.js")
        )
        if "permalink" not in shared:
            return f"/{section}/{{slug}}/"
        fields = {"page.fileSlug": "{undated_name}", "title|slug": "{title}", "title|slugify": "{title}"}
        return translated(literal(shared, "permalink").replace(" ", ""), r"\{\{(.*?)\}\}", fields)

    notes = ["Add `_desk/` to .eleventyignore before you push, or Eleventy will publish the files in it."]
    # Where there is no such file, `init` writes one.
    has_ignores = folder.snapshot.has(".eleventyignore") and "_desk" not in folder.text(".eleventyignore")
    # Eleventy serves only what it is told to copy: a folder moved to the root, or else one where it lies.
    moved = re.findall(r"""["']([\w./-]+)["']\s*:\s*["']\.?/["']""", folder.text(marker))
    return Said(
        url=next(filter(None, urls), ""),
        content=content,
        static=tuple(dict.fromkeys(map(posixpath.normpath, (*moved, content, ".", "public")))),
        permalink=permalink,
        notes=notes if has_ignores and folder.path(content) == "." else [],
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
        notes=notes if is_on(data, "render_drafts") else [],
    )


def _docusaurus(folder: Folder, marker: str) -> Said:
    source = folder.text(marker)
    options = re.search(r"\bblog\s*:\s*\{((?:[^{}]|\{[^{}]*+\})*+)", source)
    blog = options[1] if options else ""
    return Said(
        url=_below(literal(source, "url"), literal(source, "baseUrl")),
        language=literal(source, "defaultLocale"),
        posts=literal(blog, "path") or "blog",
        permalink=lambda section: f"/{literal(blog, 'routeBasePath') or 'blog'}/{{dated_slug}}",
    )


def _mkdocs(folder: Folder, marker: str) -> Said:
    data = folder.data(marker)
    docs, plugins = word(data, "docs_dir") or "docs", items(pick(data, "plugins"))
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
    data = assigned(folder.text(marker)) | assigned(folder.text("publishconf.py"))
    content, below = word(data, "PATH") or "content", items(data.get("ARTICLE_PATHS"))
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
