import posixpath
import re
from collections.abc import Callable, Iterable
from datetime import datetime, tzinfo

from copydesk import generators
from copydesk.generators.addresses import github_heading_id, hyphenate, rename_fields
from copydesk.generators.base import DOTTED, README, SECTION_PAGE, Generator
from copydesk.generators.hiding import FrontMatter
from copydesk.generators.include_syntax import tag_arguments
from copydesk.generators.site_config import (
    BuildOptions,
    SiteConfig,
    SiteFolder,
    as_list,
    join_url,
    lookup,
    string,
)

# Jekyll 3, which GitHub Pages runs, also takes each file in a dated folder for a post.
_DATED = r"(.*/)?(?=\d{2,4}-\d\d?-\d\d?-)"
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_FIELDS = {
    "title": "{name}",
    "slug": "{lower_name}",
    "slugified_categories": "{category_slugs}",
    "collection": "posts",
    "output_ext": ".html",
}


class Jekyll(Generator):
    markers = ("_config.yml", "_config.yaml", "_config.toml")
    posts = posts_name = marker_folder = "_posts"  # GitHub Pages builds a site that has no settings at all
    other_markup = (
        ".html",
        ".htm",
        ".xhtml",
        ".txt",
        ".textile",
        ".adoc",
        ".asciidoc",
        ".ad",
        ".rst",
        ".org",
    )
    skips = f"{DOTTED}|{SECTION_PAGE}|(?!{_DATED}.*/){README}"
    static = (".",)
    list_separator = r"\s"
    hides = (("published", "false"),)
    hides_in = ("",)
    serves_bundles = _DATED
    runs_liquid = True
    allows_spaced_paths = drops_date = needs_dated_name = True
    permalink = "/{categories}/{year}/{month}/{day}/{name}.html"
    path_field = "permalink"
    new_name = "{date}-{name}.md"
    cover_field = "image"
    images = "assets/images"
    page_tag = r"\{%-?\s*post_url\s+(?P<page>[^\s%]+)\s*-?%\}"
    id_settings = r"input: *[\"']?(?!GFM)\w|auto_id|transliterated|markdown: *[\"']?(?!kramdown)\w"
    reads_heading_attributes = True

    def recognises(self, folder: SiteFolder, marker: str) -> bool:
        return not generators.load("hexo").recognises(folder, marker)

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = folder.data(marker)
        defaults = (
            string(rule, "values", "permalink")
            for rule in reversed(as_list(lookup(data, "defaults")))
            if string(rule, "scope", "type") in ("", "posts")
            and string(rule, "scope", "path") in ("", "_posts")
        )
        given = next(filter(None, defaults), "") or string(data, "collections", "posts", "permalink")
        given = given or string(data, "permalink") or "date"
        source, domain = string(data, "source") or ".", folder.text("CNAME").strip()

        def permalink(section: str) -> str:
            if posixpath.basename(section) != "_posts":
                name = section.removeprefix("_")
                own = string(data, "collections", name, "permalink") or f"/{name}/:path:output_ext"
                fields = _FIELDS | {"collection": name, "path": "{slug}", "name": "{lower_name}"}
                return rename_fields(own, r":([a-z]+(?:_[a-z]+)*)", fields)
            # The folders above `_posts` are categories too.
            return _permalink(given).replace("{categories}", f"{posixpath.dirname(section)}/{{categories}}")

        notes = self.notes_on_drafts(folder)
        if folder.path(source) == "." and "copydesk.yaml" not in as_list(lookup(data, "exclude")):
            notes.append(f"Add copydesk.yaml to `exclude` in {marker}, or Jekyll will copy it to the site.")
        return SiteConfig(
            url=join_url(string(data, "url") or (domain and f"https://{domain}"), string(data, "baseurl")),
            timezone=string(data, "timezone"),
            language=string(data, "lang"),
            content=posixpath.join(source, string(data, "collections_dir")),
            static=(source,),
            permalink=permalink,
            notes=notes,
        )

    def date_is_utc(self, front_matter: str) -> bool:
        # Ruby's YAML reads an unquoted time with seconds as UTC.
        return bool(re.search(r"(?m)^date: +\d{4}-\d\d?-\d\d?[T ]\d\d?:\d\d:\d\d", front_matter))

    def build_options(self, site: SiteFolder) -> BuildOptions:
        marker = next((name for name in self.markers if site.snapshot.has(site.path(name))), self.markers[0])
        text = site.text(marker)

        def is_off(key: str) -> bool:
            # In Ruby, even the string "false" is true.
            lines = re.findall(rf"""(?m)^["']?{key}["']? *[:=](.*)""", text)
            return bool(lines) and all(
                re.fullmatch(r"(?i)\s*(false|no|off)\s*(#.*)?", line) for line in lines
            )

        is_set = lookup(site.data(marker), "unpublished") is not None and not is_off("unpublished")
        cause = f"Jekyll builds every post, because of `unpublished` in {site.path(marker)}"
        # GitHub Pages builds a future post unless it is told not to.
        return BuildOptions(shows_drafts=cause if is_set else "", holds_future=is_off("future"))

    def hidden_by(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        # A collection's files need no date.
        _, is_post, below = f"/{path}".partition("/_posts/")
        if is_post and not re.match(_DATED, below):
            return "a file name that does not start with a date"
        return super().hidden_by(path, text, front, options)

    def date_in_url(self, date: datetime, zone: tzinfo, options: BuildOptions) -> datetime:
        return date.astimezone(zone)

    def folder_and_name(self, slug: str, is_bundle: bool) -> tuple[str, str]:
        dated = re.match(_DATED, slug)
        if dated is None:
            return posixpath.split(slug)
        return dated[0].rstrip("/"), slug[dated.end() :] + "/index" * is_bundle

    def name_in_url(self, name: str) -> str:
        return hyphenate(name.rstrip("."), "._~!$&'()+,;=@")

    def category_in_url(self, category: str) -> str:
        return category.lower()

    def explicit_path(self, given: str, posts: str, fill: Callable[[str], str]) -> str:
        return fill(_permalink(given))

    def heading_id(self, said: str) -> str | None:
        return github_heading_id(said) or None

    def new_date(self, now: datetime) -> str:
        # Jekyll would hold back a bare date that is still ahead in its own time zone.
        return f"{now:%Y-%m-%d %H:%M:%S %z}"

    def new_fields(self, latest: FrontMatter | None) -> dict[str, str]:
        return {} if latest else {"layout": "post"}

    def includes(self, text: str) -> Iterable[str]:
        # A parameter counts too, since an include may take in the file that it names.
        return tag_arguments(
            text, "include", "include_relative", "include_cached", "include_absolute", "render"
        )

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        data = site.first("_config")
        source, name = string(data, "source") or ".", string(data, "includes_dir") or "_includes"
        return [site.path(f"{source}/{name}"), site.path(source)]


def _permalink(pattern: str) -> str:
    return rename_fields(_STYLES.get(pattern, pattern), r":([a-z]+(?:_[a-z]+)*)", _FIELDS)
