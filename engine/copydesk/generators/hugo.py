import os
import posixpath
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

from copydesk.generators.addresses import keep_words, rename_fields
from copydesk.generators.base import DOTTED, Generator
from copydesk.generators.hiding import Format
from copydesk.generators.include_syntax import folders_above, shortcode_files
from copydesk.generators.site_config import (
    BuildOptions,
    LinkRules,
    SiteConfig,
    SiteFolder,
    as_list,
    is_on,
    lookup,
    may_be_on,
    string,
)

_TIMEOUT = 60
_SHORTCODE = re.compile(r"\{\{[<%]\s*+(\w[\w./-]*+)([^{}]*?)/?[>%]\}\}")
_STAGES = ("_default", "production")
_PUBLISH_DATE = ("publishdate", "pubdate", "published")
_DATES = {"date": ("date", *_PUBLISH_DATE, "lastmod", "modified"), "publishdate": (*_PUBLISH_DATE, "date")}
_FIELDS = {
    "slug": "{slug_or_title}",
    "monthname": "{long_month}",
    **dict.fromkeys(("filename", "contentbasename"), "{filename}"),
    **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), "{name}"),
    # Go spells a date's layout with the parts of 2 January 2006.
    **{"2006": "{year}", "06": "{short_year}", "01": "{month}", "1": "{i_month}"},
    **{"Jan": "{short_month}", "January": "{long_month}", "02": "{day}", "2": "{i_day}"},
}


class Hugo(Generator):
    markers = tuple(
        f"{folder}{name}.{extension}"
        for folder in ("", "config/_default/")
        for name in ("hugo", "config")
        for extension in ("toml", "yaml", "yml", "json")
    )
    posts = "content/posts"
    other_markup = (".html", ".htm", ".adoc", ".asciidoc", ".ad", ".rst", ".org", ".pandoc", ".pdc")
    fences: ClassVar[dict[Format, str]] = {
        "yaml": r"[ \t\n]*(---|------)[ \t]*\n-{3,}[ \t]*\n?",
        "toml": r"[ \t\n]*\+\+\+[ \t]*\n\+\+\+[ \t]*\n?",
        "json": r"[ \t\n]*",
    }
    skips = rf"{DOTTED}|(.*/)?_index\.\w+$"
    searched = ("assets", "content")
    hides = (("draft", "true"),)
    hides_page = (("headless", "true"), ("build.render", "never"), ("build.render", "link"))
    hides_in = (".md", ".markdown", ".mdown", *other_markup)
    ignores_key_case = bundles_texts = language_in_name = lowercases_paths = can_be_asked = True
    builds_section_pages = True
    builds_future_with: ClassVar[dict[str, str]] = {"HUGO_BUILDFUTURE": "true"}
    path_field = "url"
    format = "toml"
    cover_field = "images.0"
    bundle_prefix = ""
    page_tag = (
        r"""\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?["`]?(?P<page>(?<=["`])[^"`]+|[^\s"`=>%]+)["`]?\s*[>%]\}\}"""
    )
    reads_heading_attributes = True
    footnote_ids = ("fn:{number}", "fnref:{number}")

    def recognises(self, folder: SiteFolder, marker: str) -> bool:
        if posixpath.basename(marker).startswith("hugo."):
            return True
        data = folder.data(marker)
        if folder.root.endswith("config/_default") or lookup(data, "base_url"):
            return False
        signs = (lookup(data, "baseURL"), marker.startswith("config/"), folder.has_folder("archetypes"))
        return any(signs) and any(map(folder.has_folder, ("content", "layouts", "themes", "archetypes")))

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = _settings(folder)
        language = string(data, "defaultContentLanguage") or "en"
        own = lookup(data, "languages", language) or folder.first(f"config/_default/languages.{language}")

        def permalink(section: str) -> str:
            table, top = lookup(own, "permalinks") or lookup(data, "permalinks"), section.partition("/")[0]
            given = string(table, "page", top) or string(table, top)
            if isinstance(table, list):
                return ""
            pattern = _permalink(given, section) if given else f"/{section}/{{slug}}/"
            if is_on(data, "uglyURLs") or is_on(data, "uglyURLs", top):
                pattern = f"{pattern.rstrip('/')}.html"
            return f"/{{language}}/{pattern}" if is_on(data, "defaultContentLanguageInSubdir") else pattern

        return SiteConfig(
            url=string(own, "baseURL") or string(data, "baseURL"),
            timezone=string(own, "timeZone") or string(data, "timeZone"),
            language=language,
            content=string(own, "contentDir") or string(data, "contentDir") or "content",
            static=tuple(map(str, as_list(lookup(data, "staticDir")))),
            permalink=permalink,
            notes=self.notes_on_drafts(folder),
        )

    def build_options(self, site: SiteFolder) -> BuildOptions:
        data, tables = _settings(site), _tables(site)
        named = re.findall(
            r"/languages\.([\w-]+)\.\w+$", "\n".join(site.snapshot.under(site.path("config"))), re.M
        )
        listed = [code for table in tables.values() for code in _keys(lookup(table, "languages"))]
        languages = {string(data, "defaultContentLanguage") or "en", *named, *listed}
        showing = [file for file, table in tables.items() if may_be_on(table, "buildDrafts")]
        return BuildOptions(
            shows_drafts=f"Hugo builds drafts, because of `buildDrafts` in {showing[0]}" if showing else "",
            holds_future=not any(may_be_on(table, "buildFuture") for table in tables.values()),
            date_fields=_date_fields(data, "date"),
            due_fields=_date_fields(data, "publishdate"),
            languages=tuple(sorted(code.lower() for code in languages)),
        )

    def is_section_page(self, path: str, below: str, options: BuildOptions) -> bool:
        if "_" not in below:
            return False
        name, _, language = posixpath.basename(path).lower().rpartition(".")[0].partition(".")
        return name == "_index" and language in options.languages

    def name_in_url(self, name: str) -> str:
        return _urlize(name.replace("+", " "))

    def folder_in_url(self, folder: str) -> str:
        return _urlize(folder.replace(" ", "-"))

    def title_in_url(self, title: str) -> str:
        return self.name_in_url(title.replace("/", "-"))

    def slug_in_url(self, folder: str, filename: str, given: str | None, is_bundle: bool) -> str:
        return posixpath.join(folder, _urlize(given) if given else self.folder_in_url(filename))

    def explicit_path(self, given: str, posts: str, fill: Callable[[str], str]) -> str:
        if ":" in given:
            given = fill(_permalink(given, posts.rpartition("content/")[2])).lower()
        return super().explicit_path(given, posts, fill)

    def term_in_url(self, term: str) -> str:
        return self.folder_in_url(term).lower()

    def heading_id(self, said: str) -> str:
        return re.sub(r"[^\w-]", "", said.strip().lower().replace(" ", "-")) or "heading"

    def link_rules(self, site: SiteFolder) -> LinkRules:
        data = _settings(site)
        files = [*_tables(site), *site.snapshot.under(site.path("config"))]
        said = "".join(f"{path}\n{site.text(posixpath.relpath(path, site.root))}" for path in files).lower()
        roots = [".", *(f"themes/{name}" for name in as_list(lookup(data, "theme")))]
        layouts = [path for root in roots for path in site.snapshot.under(site.path(f"{root}/layouts"))]
        contents = [self.read_config(site, "").content, *(f"{root}/content" for root in roots[1:])]
        pages = tuple(map(site.path, contents))
        has_other_pages = bool(re.search(r"\b(mounts|imports)\b", said)) or any(
            path.endswith("/_content.gotmpl") and site.snapshot.has(path)
            for path in site.snapshot.listed(pages[0])
        )
        # A theme that is a submodule is out of sight, and each further language has addresses of its own.
        is_plain = not has_other_pages and len(self.build_options(site).languages) == 1
        is_seen = is_plain and bool(layouts) and all(map(site.has_folder, roots[1:]))
        named = lookup(data, "taxonomies")
        lists = tuple(map(str, named.values())) if isinstance(named, dict) else ("tags", "categories")
        moves = re.search(
            "uglyurls|disablepathtolower|removepathaccents|insubdir|pag[ei]\\w*path|pagination", said
        )
        is_usual = not moves and not any(
            name in str(lookup(data, "permalinks")) for name in (*lists, "section'")
        )
        has_hooks = re.search("render-link|renderhooks|canonifyurls|relativeurls", " ".join([said, *layouts]))
        return LinkRules(
            pages,
            static=tuple(site.path(f"{root}/static") for root in roots[1:]),
            lists=lists if is_plain and is_usual else (),
            is_complete=is_seen and is_usual,
            has_other_pages=has_other_pages,
            as_written=is_seen and not has_hooks,
            drops_html=not re.search("unsafe|_merge", said),
            usual_ids=not re.search("auto(heading)?idtype|autodefinitiontermid", said),
        )

    def ask_address(self, checkout: Path, root: str, site_url: str | None, path: str) -> str | None:
        import csv
        import tempfile

        program = shutil.which("hugo")
        if program is None or site_url is None:
            return None
        with tempfile.TemporaryDirectory() as scratch:
            # Hugo gets none of the publisher's secrets, fetches no module, and writes only to `scratch`.
            env = {name: os.environ[name] for name in ("PATH", "HOME", "SYSTEMROOT") if name in os.environ}
            env |= {"HUGO_NOBUILDLOCK": "true", "HUGO_MODULE_PROXY": "off", "GOPROXY": "off"}
            env |= {f"HUGO_{name}DIR": f"{scratch}/{name}" for name in ("RESOURCE", "CACHE", "PUBLISH")}
            env |= {"HUGO_BASEURL": site_url}
            try:
                listing = subprocess.run(
                    [program, "list", "all"],
                    cwd=checkout / root,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_TIMEOUT,
                    check=True,
                ).stdout.decode(errors="replace")
            except (OSError, subprocess.SubprocessError):
                return None
        # A launcher or a warning may print before the table.
        _, header, rows = listing.partition("path,slug,")
        for row in csv.DictReader((header + rows).splitlines(keepends=True)):
            address = unquote(row.get("permalink") or "")
            is_the_post = posixpath.normpath(f"{root}/{row['path']}") == path
            if is_the_post and address.startswith(unquote(site_url)):
                return "/" + address.removeprefix(unquote(site_url))
        return None

    def new_date(self, now: datetime) -> str:
        # Hugo would hold back a bare date that is still ahead in its own time zone.
        return now.isoformat(timespec="seconds")

    def cover_prefix(self, site_url: str | None) -> str:
        # Hugo drops the site's own folder from an address that starts with a slash.
        return "/" if urlsplit(site_url or "/").path == "/" else ""

    def includes(self, text: str) -> Iterable[str]:
        return (file for call in _SHORTCODE.findall(text) for file in shortcode_files(*call))

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        # `readFile` starts at the site or its content, `resources.Get` at the assets, `GetPage` anywhere.
        above = folders_above(path, site.root)
        named = map(site.path, ("content", "assets", "static", "layouts/partials", "layouts/_partials"))
        return [
            *above,
            *named,
            *(f"{folder}/{name}" for folder in above for name in ("_includes", "includes")),
        ]

    def include_spellings(self, name: str) -> list[str]:
        return (
            [name]
            if posixpath.splitext(name)[1]
            else [name, f"{name}.md", f"{name}/index.md", f"{name}.html"]
        )

    def served_folders(self, site: SiteFolder, path: str) -> dict[str, str]:
        # Each language may have a content folder of its own, and a translation shows the original's pictures.
        content = site.path(self.read_config(site, "").content)
        above = [
            folder for folder in folders_above(path, site.root) if folder.count("/") == content.count("/")
        ]
        return dict.fromkeys([content, *above], "/")


def _tables(site: SiteFolder) -> dict[str, dict[str, Any]]:
    """What each file that a production build may read sets, by its path. A later one overrules an earlier."""
    present = [name for name in Hugo.markers if "/" not in name and site.snapshot.has(site.path(name))]
    tables = {site.path(name): site.data(name) for name in reversed(present)}
    for stage in _STAGES:
        for path in site.snapshot.under(site.path(f"config/{stage}")):
            stem = posixpath.basename(path).rpartition(".")[0].lower()
            if stem in ("hugo", "config", "permalinks", "languages", "frontmatter"):
                data = site.data(posixpath.relpath(path, site.root))
                is_whole = stem in ("hugo", "config") or _keys(data) == [stem]
                tables[path] = data if is_whole else {stem: data}
    return {path: table for path, table in tables.items() if isinstance(table, dict)}


def _settings(site: SiteFolder) -> dict[str, Any]:
    return {
        key.lower(): value for table in _tables(site).values() for key, value in table.items() if value != {}
    }


def _keys(table: Any) -> list[str]:
    return list(table) if isinstance(table, dict) else []


def _date_fields(data: Any, kind: str) -> tuple[str, ...]:
    """Dates from Git and from the disk are left out: those are not known until the build."""
    given = [str(name).lower() for name in as_list(lookup(data, "frontmatter", kind))] or [":default"]
    aliases = {":default": _DATES[kind], "publishdate": _PUBLISH_DATE, "lastmod": ("lastmod", "modified")}
    return tuple(field for name in given for field in aliases.get(name, [name]))


def _permalink(pattern: str, section: str) -> str:
    """`section` is the posts folder's path below Hugo's content folder."""
    fields = _FIELDS | {"section": section.partition("/")[0], "sections": section}
    return rename_fields(pattern, r":([A-Za-z0-9]+)", fields).removesuffix("/") + "/"


def _urlize(text: str) -> str:
    return re.sub(r" +- *|- +| +", "-", keep_words(text, "./_#+~-@").strip())
