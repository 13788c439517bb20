import posixpath
import re
from collections.abc import Iterable
from typing import Any, ClassVar

from copydesk.generators.addresses import github_slug, rename_fields
from copydesk.generators.base import Generator
from copydesk.generators.hiding import Format, FrontMatter
from copydesk.generators.include_syntax import snippet_files, tag_arguments
from copydesk.generators.site_config import (
    BuildOptions,
    SiteConfig,
    SiteFolder,
    as_list,
    is_on,
    lookup,
    may_be_on,
    string,
)
from copydesk.util import yamlfile


class MkDocs(Generator):
    markers = ("mkdocs.yml", "mkdocs.yaml")
    posts = "docs/blog/posts"
    uses_python_markdown = True
    serves_bundles = ".*"
    fences: ClassVar[dict[Format, str]] = {"yaml": r"---[ \t]*\n(---|\.\.\.)[ \t]*\n"}
    other_markup = copied = (".html", ".htm", ".adoc", ".asciidoc", ".rst", ".org")
    static = ("docs",)
    hides = (("draft", "true"),)
    hides_in = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
    permalink = "/blog/{year}/{month}/{day}/{slug_or_title}/"
    cover_field = "image"
    id_settings = "slugify|separator|INHERIT"
    repeated_id = "{}_{}"

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = _settings(folder, marker)
        docs, blogs = string(data, "docs_dir") or "docs", _blogs(data)
        ending = ".html" if yamlfile.boolean(lookup(data, "use_directory_urls")) is False else "/"
        found = SiteConfig(url=string(data, "site_url"), content=docs, static=(docs,))
        found.notes = self.notes_on_drafts(folder)
        found.language = string(data, "theme", "language")
        if not blogs:
            found.permalink = lambda section: f"/{section}/{{slug}}{ending}"
            return found
        home = string(blogs[0], "blog_dir") or "blog"
        parts = {"yyyy": "{year}", "MM": "{month}", "dd": "{day}", "M": "{i_month}", "d": "{i_day}"}
        date = rename_fields(string(blogs[0], "post_url_date_format") or "yyyy/MM/dd", "([A-Za-z]+)", parts)
        fields = {"date": date, "slug": "{slug_or_title}", "file": "{filename}", "categories": "{category}"}
        pattern = rename_fields(string(blogs[0], "post_url_format") or "{date}/{slug}", r"\{(\w+)\}", fields)
        found.posts = _posts_folder(data, blogs[0])
        found.permalink = lambda section: (
            f"/{home}/{pattern}{ending}"
            if f"{docs}/{section}" == found.posts
            else f"/{section}/{{slug}}{ending}"
        )
        return found

    def build_options(self, site: SiteFolder) -> BuildOptions:
        marker = next((name for name in self.markers if site.snapshot.has(site.path(name))), self.markers[0])
        data = _settings(site, marker)
        # `enabled` is often left to a variable, and then the blog may be off.
        blogs = [blog for blog in _blogs(data) if lookup(blog, "enabled") is None or is_on(blog, "enabled")]
        shows = any(may_be_on(blog, "draft") for blog in blogs)
        cause = f"Material builds drafts, because of the blog's `draft` in {site.path(marker)}"
        return BuildOptions(
            shows_drafts=cause if shows else "",
            blog_folders=tuple(site.path(_posts_folder(data, blog)) + "/" for blog in blogs),
            blog_homes=tuple(string(blog, "blog_dir") or "blog" for blog in blogs),
        )

    def copied_path(self, path: str, static: str, options: BuildOptions) -> str:
        for folder, home in zip(options.blog_folders, options.blog_homes, strict=False):
            if path.startswith(folder) and not path.endswith((".html", ".htm")):
                return posixpath.normpath(f"{home}/{path.removeprefix(folder)}")
        return super().copied_path(path, static, options)

    def is_section_page(self, path: str, below: str, options: BuildOptions) -> bool:
        return below.rpartition(".")[0] == "index" and not path.startswith(options.blog_folders)

    def cannot_hide(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        if not path.startswith(options.blog_folders):
            return "MkDocs hides only the posts of Material's blog plugin, and is not sure to take it for one"
        return super().cannot_hide(path, text, front, options)

    def title_in_url(self, title: str) -> str:
        return github_slug(title.replace("/", ""))

    def heading_id(self, said: str) -> str | None:
        from markdown.extensions.toc import slugify

        return slugify(said, "-")

    def includes(self, text: str) -> Iterable[str]:
        # The tags are those of the plug-ins macros and include-markdown.
        return [*snippet_files(text), *tag_arguments(text, "include", "include-markdown")]

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        source = "".join(map(site.text, self.markers))
        given = re.findall(
            r"\b(?:base_path|include_dir|docs_dir):(.*(?:\n +- [^\s:]+ *$)*)", source, re.MULTILINE
        )
        return [site.path(name) for name in (".", "docs", *re.findall(r"[\w.][\w./-]*", " ".join(given)))]


def _settings(site: SiteFolder, marker: str) -> dict[str, Any]:
    data = site.data(marker)
    layers = (site.data(string(data, "INHERIT") or marker), data)
    return {key: value for layer in layers if isinstance(layer, dict) for key, value in layer.items()}


def _blogs(data: Any) -> list[Any]:
    """The settings of each blog. Plugins are a list of names and tables, or one table."""
    plugins = (one if isinstance(one, dict) else {str(one): None} for one in as_list(lookup(data, "plugins")))
    return [given for one in plugins for name, given in one.items() if name in ("blog", "material/blog")]


def _posts_folder(data: Any, blog: Any) -> str:
    below = (string(blog, "post_dir") or "{blog}/posts").replace("{blog}", string(blog, "blog_dir") or "blog")
    return posixpath.normpath(f"{string(data, 'docs_dir') or 'docs'}/{below}")
