import posixpath
import re
from collections.abc import Iterable
from typing import ClassVar

from copydesk.generators.addresses import github_heading_id, github_slug
from copydesk.generators.base import SCRIPTS, Generator
from copydesk.generators.hiding import Format, FrontMatter
from copydesk.generators.include_syntax import imported_texts, tag_arguments
from copydesk.generators.site_config import BuildOptions, SiteConfig, SiteFolder, join_url, js_string


class Astro(Generator):
    markers = tuple(f"astro.config.{extension}" for extension in SCRIPTS)
    posts = "src/content/blog"
    other_markup = (".mdoc", ".html")
    fences: ClassVar[dict[Format, str]] = {"yaml": r"\s*---\s*---\s*", "toml": r"\s*\+\+\+\s*\+\+\+\s*"}
    static = ("public",)
    searched = (".",)
    permalink = "/blog/{slug}/"
    date_field = "pubDate"
    cover_field = "heroImage"
    covers_beside_posts = True
    pages = "src/pages"
    id_settings = "(?i)(rehype|remark)-?(slug|heading)"
    footnote_ids = ("user-content-fn-{name}", "user-content-fnref-{name}", "footnote-label")

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        source = folder.text(marker)
        pages = folder.path("src/pages")

        def permalink(section: str) -> str:
            if section.startswith("pages/"):
                return f"{section.removeprefix('pages')}/{{slug}}/"
            asks = rf"""getCollection\(\s*["']{re.escape(posixpath.basename(section))}["']"""
            for path in sorted(folder.snapshot.under(pages), key=len):
                below = path[len(pages) :]
                route = re.fullmatch(r"([^\[]*)/\[(?:\.\.\.)?(?:slug|id|post)\](?:/index)?\.astro", below)
                if route and re.search(asks, folder.text(f"src/pages{route[0]}")):
                    return f"{route[1]}/{{slug}}/"
            return ""

        url = join_url(js_string(source, "site"), js_string(source, "base"))
        return SiteConfig(url=url, content="src", permalink=permalink)

    def is_section_page(self, path: str, below: str, options: BuildOptions) -> bool:
        # In a collection, a file of this name is an entry like any other.
        return below.rpartition(".")[0] == "index" and "/src/pages/" in f"/{path}"

    def name_in_url(self, name: str) -> str:
        return github_slug(name)

    def folder_in_url(self, folder: str) -> str:
        return github_slug(folder)

    def slug_in_url(self, folder: str, filename: str, given: str | None, is_bundle: bool) -> str:
        return given or super().slug_in_url(folder, filename, given, is_bundle)

    def heading_id(self, said: str) -> str | None:
        return github_heading_id(said)

    def new_fields(self, latest: FrontMatter | None) -> dict[str, str]:
        # Astro refuses to build a post that lacks a field of the site's schema.
        return {"description": ""} if latest and latest.get("description") else {}

    def includes(self, text: str) -> Iterable[str]:
        return [*imported_texts(text), *tag_arguments(text, "partial")]

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        return [site.root, site.path("src")]

    def include_spellings(self, name: str) -> list[str]:
        return [re.sub("^[~@]/?", "", name)]
