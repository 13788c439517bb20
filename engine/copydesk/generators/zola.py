import re
from collections.abc import Callable, Iterable
from typing import ClassVar

from copydesk.generators.addresses import ascii_slug
from copydesk.generators.base import Generator
from copydesk.generators.hiding import Format, FrontMatter
from copydesk.generators.include_syntax import shortcode_files, tag_arguments
from copydesk.generators.site_config import SiteConfig, SiteFolder, lookup, string

_SHORTCODE = re.compile(r"\{[{%]-?\s*+(\w++)\(([^{}]*)\)")


class Zola(Generator):
    markers = ("zola.toml", "config.toml")
    posts = "content/blog"
    fences: ClassVar[dict[Format, str]] = {
        "yaml": r"[ \t\n]*---\n---[ \t]*\n?",
        "toml": r"[ \t\n]*\+\+\+\n\+\+\+[ \t]*\n?",
    }
    skips = r"(.*/)?(\.|_index\.)[^/]*$"  # it does look into a folder whose name starts with a dot
    searched = ("content",)
    hides = (("draft", "true"),)
    hides_page = (("render", "false"),)
    permalink = "/blog/{slug}/"
    path_field = "path"
    drops_date = language_in_name = builds_section_pages = True
    format = "toml"
    cover_field = "extra.image"
    bundle_prefix = ""
    pages = "content"
    page_tag = r"(?:\]\(|\]: *)(?P<page>@/[^\s)]+)"
    id_settings = r"\banchors *="
    reads_heading_attributes = True
    footnote_ids = ("{name}", "fn-{name}", "fn-{number}", "fr-{name}-1")

    def recognises(self, folder: SiteFolder, marker: str) -> bool:
        has_url = lookup(folder.data(marker), "base_url") is not None
        return marker == "zola.toml" or (has_url and folder.has_folder("content"))

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = folder.data(marker)
        return SiteConfig(
            url=string(data, "base_url"),
            language=string(data, "default_language"),
            content="content",
            permalink=lambda section: f"/{section}/{{slug}}/",
        )

    def reads_front_matter(self, text: str, front: FrontMatter) -> bool:
        # It takes a fence at the end of any line for the closing one.
        ends_early = re.search(r"(---|\+\+\+)\s*\n", text[slice(*front.span)])
        return not ends_early and super().reads_front_matter(text, front)

    def name_in_url(self, name: str) -> str:
        return ascii_slug(name.replace("'", "-"))

    def explicit_path(self, given: str, posts: str, fill: Callable[[str], str]) -> str:
        return f"{given}/"

    def heading_id(self, said: str) -> str | None:
        return self.name_in_url(said) if said.isascii() else None

    def includes(self, text: str) -> Iterable[str]:
        called = (file for call in _SHORTCODE.findall(text) for file in shortcode_files(*call))
        return [*called, *tag_arguments(text, "include")]

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        return [site.path(name) for name in (".", "content", "static", "templates")]

    def include_spellings(self, name: str) -> list[str]:
        return [name.removeprefix("@/")]
