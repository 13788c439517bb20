import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, tzinfo
from typing import Any, ClassVar

from copydesk.generators.addresses import rename_fields
from copydesk.generators.base import DASHES, Generator
from copydesk.generators.hiding import Format, FrontMatter
from copydesk.generators.include_syntax import tag_arguments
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


class Hexo(Generator):
    markers = ("_config.yml",)
    posts = "source/_posts"
    other_markup = (".html", ".htm", ".ejs", ".njk", ".j2", ".swig", ".pug", ".adoc", ".rst", ".org")
    hides_in_sections = False
    skips = r"(.*/)?[_.]"
    # The opening fence may be left out. If it is there, nothing follows it and the closing one is as long.
    fences: ClassVar[dict[Format, str]] = {"yaml": rf"(-{{3,}})\n\1[ \t]*\n?|{DASHES}"}
    static = ("source",)
    hides = (("published", "false"),)
    hides_in = ("",)
    permalink = "/{year}/{month}/{day}/{slug}/"
    path_field = "permalink"
    reads_slug = False
    page_tag = r"""\{%\s*post_(?:link|path)\s+["']?(?P<page>(?<=["'])[^"']+|[^\s"'%]+)"""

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
        return SiteConfig(
            url=string(data, "url"),
            timezone=string(data, "timezone"),
            language=string(data, "language"),
            posts=f"{source}/_posts",
            static=(source,),
            notes=self.notes_on_drafts(folder),
            permalink=lambda section: (
                pattern if "_posts" in section else f"/{section.removeprefix(source)}/{{slug}}.html"
            ),
        )

    def build_options(self, site: SiteFolder) -> BuildOptions:
        data, file = site.data("_config.yml"), site.path("_config.yml")
        renamed = lookup(data, "category_map")
        names = {key: str(name) for key, name in renamed.items()} if isinstance(renamed, dict) else {}
        cause = f"Hexo builds drafts, because of `render_drafts` in {file}"
        return BuildOptions(
            shows_drafts=cause if may_be_on(data, "render_drafts") else "",
            holds_future=string(data, "future").lower() == "false",
            asset_folders=is_on(data, "post_asset_folder"),
            timezone=string(data, "timezone"),
            category_names=names | {"": string(data, "default_category") or "uncategorized"},
            lowercases_categories=string(data, "filename_case") == "1",
        )

    def cannot_hide(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        if options.asset_folders and not path.endswith(".md"):
            return "with `post_asset_folder`, Hexo may serve any file that does not end in .md"
        return super().cannot_hide(path, text, front, options)

    def categories_in(self, front: FrontMatter, options: BuildOptions) -> list[Any]:
        listed = as_list(front.get("categories") or front.get("category"))
        # A flat list is one branch. With lists inside, each item is a branch, and the last counts.
        branch = as_list(listed[-1]) if any(isinstance(item, list) for item in listed) else listed
        names = [
            options.category_names.get(str(name or ""), str(name or "uncategorized"))
            for name in branch or [""]
        ]
        return [name.lower() for name in names] if options.lowercases_categories else names

    def date_in_url(self, date: datetime, zone: tzinfo, options: BuildOptions) -> datetime:
        """Hexo spells a date in the zone of the machine that builds, and hosts build in UTC."""
        from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

        # It takes the time on the clock for one in its `timezone`, even after it has applied an offset.
        clock = date if date.tzinfo is zone else date.astimezone(UTC)
        try:
            return clock.replace(tzinfo=ZoneInfo(options.timezone or "UTC")).astimezone(UTC)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            return clock

    def folder_and_name(self, slug: str, is_bundle: bool) -> tuple[str, str]:
        return (slug, "index") if is_bundle else posixpath.split(slug)

    def title_in_url(self, title: str) -> str:
        return self.category_in_url(title).lower()

    def category_in_url(self, category: str) -> str:
        plain = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", category))
        return re.sub(r"[\s!-/:-@\[-`{-~]+", "-", unicodedata.normalize("NFC", plain)).strip("-")

    def explicit_path(self, given: str, posts: str, fill: Callable[[str], str]) -> str:
        return given

    def heading_id(self, said: str) -> str | None:
        # Its quotation marks are made curly first, and it has a table of its own for Latin letters.
        return None if re.search(r"""['"\xc0-\u024f]|\.{3}""", said) else self.category_in_url(said)

    def link_rules(self, site: SiteFolder) -> LinkRules:
        is_marked = "hexo-renderer-marked" in site.text("package.json")
        is_usual = is_marked and "modifyAnchors" not in site.text("_config.yml")
        return super().link_rules(site)._replace(usual_ids=is_usual)

    def includes(self, text: str) -> Iterable[str]:
        return tag_arguments(text, "include_code", "include", "include_markdown")

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        data = site.data("_config.yml")
        source, code = string(data, "source_dir") or "source", string(data, "code_dir") or "downloads/code"
        return [site.path(f"{source}/{code}"), site.path(source), site.root]
