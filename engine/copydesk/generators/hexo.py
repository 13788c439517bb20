import posixpath
from collections.abc import Iterable

from copydesk.generators.addresses import hyphenate, rename_fields
from copydesk.generators.base import Generator
from copydesk.generators.include_syntax import tag_arguments
from copydesk.generators.site_config import SiteConfig, SiteFolder, is_on, lookup, string


class Hexo(Generator):
    markers = ("_config.yml",)
    posts = "source/_posts"
    other_markup = (".html", ".htm", ".ejs", ".njk", ".j2", ".swig", ".pug", ".adoc", ".rst", ".org")
    hides_in_sections = False
    skips = r"(.*/)?_"
    opening = r"[^\S\n]*\S"  # no blank line on top
    formats = ("yaml", "headers")
    static = ("source",)
    hides = (("published", "false"),)
    permalink = "/{year}/{month}/{day}/{slug}/"
    path_field = "permalink"
    reads_slug = False
    uses_site_zone = True

    def recognises(self, folder: SiteFolder, marker: str) -> bool:
        data, package = folder.data(marker), folder.text("package.json")
        if lookup(data, "new_post_name") or lookup(data, "source_dir") or '"hexo"' in package:
            return True
        return not lookup(data, "source") and folder.has_folder("source/_posts")

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = folder.data(marker)
        source = string(data, "source_dir") or "source"
        title = "{undated_name}" if ":year" in string(data, "new_post_name") else "{slug}"
        fields = {"title": title, "post_title": "{title}", "category": "{categories}", "lang": "{language}"}
        given = string(data, "permalink") or ":year/:month/:day/:title/"
        pattern = rename_fields(given, r":([a-z]+(?:_[a-z]+)*)", fields)
        notes = ["Hexo builds drafts here (`render_drafts`), but the gate lets them pass. Turn it off."]
        return SiteConfig(
            url=string(data, "url"),
            timezone=string(data, "timezone"),
            language=string(data, "language"),
            posts=f"{source}/_posts",
            static=(source,),
            permalink=lambda section: (
                pattern if "_posts" in section else f"/{section.removeprefix(source)}/{{slug}}.html"
            ),
            notes=notes if is_on(data, "render_drafts") else [],
        )

    def category_in_url(self, category: str) -> str:
        return hyphenate(category)

    def slug_in_url(self, folder: str, filename: str, given: str | None, is_bundle: bool) -> str:
        return posixpath.join(folder, f"{filename}/index" if is_bundle else filename)

    def default_categories(self, folder: str, static: tuple[str, ...]) -> list[str]:
        return ["uncategorized"]

    def includes(self, text: str) -> Iterable[str]:
        return tag_arguments(text, "include_code", "include", "include_markdown")

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        data = site.data("_config.yml")
        source, code = string(data, "source_dir") or "source", string(data, "code_dir") or "downloads/code"
        return [site.path(f"{source}/{code}"), site.path(source), site.root]
