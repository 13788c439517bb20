import os
import posixpath
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote, urlsplit

from copydesk.generators.addresses import keep_words, rename_fields
from copydesk.generators.base import Generator
from copydesk.generators.include_syntax import folders_above, shortcode_files
from copydesk.generators.site_config import SiteConfig, SiteFolder, as_list, is_on, lookup, string

_TIMEOUT = 60
_SHORTCODE = re.compile(r"\{\{[<%]\s*+(\w[\w./-]*+)([^{}]*?)/?[>%]\}\}")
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
    opening = r"\s*(--- ?\n|\+\+\+|\{)"
    searched = ("assets", "content")
    hides = (("draft", "true"), ("headless", "true"), ("build.render", "never"))
    ignores_key_case = holds_future = language_in_name = lowercases_paths = can_be_asked = True
    path_field = "url"
    format = "toml"
    cover_field = "images.0"
    bundle_prefix = ""

    def recognises(self, folder: SiteFolder, marker: str) -> bool:
        if posixpath.basename(marker).startswith("hugo."):
            return True
        data = folder.data(marker)
        if folder.root.endswith("config/_default") or lookup(data, "base_url"):
            return False
        signs = (lookup(data, "baseURL"), marker.startswith("config/"), folder.has_folder("archetypes"))
        return any(signs) and any(map(folder.has_folder, ("content", "layouts", "themes", "archetypes")))

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        layers = [folder.first("hugo", "config")]
        for stage in ("_default", "production"):
            layers.append(folder.first(f"config/{stage}/hugo", f"config/{stage}/config"))
            parts = {key: folder.first(f"config/{stage}/{key}") for key in ("permalinks", "languages")}
            layers.append({key: part for key, part in parts.items() if part})
        tables = (layer for layer in layers if isinstance(layer, dict))
        data = {key.lower(): value for table in tables for key, value in table.items()}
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

        note = "Hugo builds drafts here (`buildDrafts`), but the gate lets `draft: true` pass. Turn it off."
        return SiteConfig(
            url=string(own, "baseURL") or string(data, "baseURL"),
            timezone=string(own, "timeZone") or string(data, "timeZone"),
            language=language,
            content=string(own, "contentDir") or string(data, "contentDir") or "content",
            static=tuple(map(str, as_list(lookup(data, "staticDir")))),
            permalink=permalink,
            notes=[note] if is_on(data, "buildDrafts") else [],
        )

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


def _permalink(pattern: str, section: str) -> str:
    """`section` is the posts folder's path below Hugo's content folder."""
    fields = _FIELDS | {"section": section.partition("/")[0], "sections": section}
    return rename_fields(pattern, r":([A-Za-z0-9]+)", fields).removesuffix("/") + "/"


def _urlize(text: str) -> str:
    return re.sub(r" +- *|- +| +", "-", keep_words(text, "./_#+~-@").strip())
