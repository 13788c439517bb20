import posixpath
import re
from collections.abc import Iterable
from typing import ClassVar

from copydesk.generators.addresses import github_heading_id
from copydesk.generators.base import GRAY_MATTER, SCRIPTS, Generator
from copydesk.generators.hiding import Format
from copydesk.generators.include_syntax import imported_texts
from copydesk.generators.site_config import SiteConfig, SiteFolder, join_url, js_string


class Docusaurus(Generator):
    markers = tuple(f"docusaurus.config.{extension}" for extension in SCRIPTS)
    posts = "blog"
    skips = r"(.*/)?[_.]"
    fences: ClassVar[dict[Format, str]] = GRAY_MATTER
    hides = (("draft", "true"),)
    hides_in = (".md", ".mdx")
    permalink = "/blog/{dated_slug}"
    drops_date = True
    new_name = "{date}-{name}.md"
    cover_field = "image"
    bundle_prefix = "./"
    pages = "src/pages"
    id_settings = "maintainCase"
    reads_heading_attributes = True

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        source = folder.text(marker)
        options = re.search(r"\bblog\s*:\s*\{((?:[^{}]|\{[^{}]*+\})*+)", source)
        blog = options[1] if options else ""
        return SiteConfig(
            url=join_url(js_string(source, "url"), js_string(source, "baseUrl")),
            language=js_string(source, "defaultLocale"),
            posts=js_string(blog, "path") or "blog",
            permalink=lambda section: (
                f"/{js_string(blog, 'routeBasePath') or 'blog'}/{{dated_slug}}"
                if section == posixpath.normpath(js_string(blog, "path") or "blog")
                else f"/{section.removeprefix('src/pages')}/{{slug}}"
            ),
        )

    def heading_id(self, said: str) -> str | None:
        return github_heading_id(said)

    def includes(self, text: str) -> Iterable[str]:
        return imported_texts(text)

    def include_spellings(self, name: str) -> list[str]:
        return [name.removeprefix("@site/")]
