import re
from collections.abc import Iterable

from copydesk.generators.addresses import github_slug, rename_fields
from copydesk.generators.base import ROOT_INDEX, Generator
from copydesk.generators.include_syntax import snippet_files, tag_arguments
from copydesk.generators.site_config import SiteConfig, SiteFolder, as_list, lookup, string
from copydesk.util import yamlfile


class MkDocs(Generator):
    markers = ("mkdocs.yml", "mkdocs.yaml")
    posts = "docs/blog/posts"
    hides_in_sections = False
    uses_python_markdown = True
    skips = ROOT_INDEX
    static = ("docs",)
    hides = (("draft", "true"),)
    permalink = "/blog/{year}/{month}/{day}/{slug_or_title}/"
    cover_field = "image"

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = folder.data(marker)
        docs, plugins = string(data, "docs_dir") or "docs", as_list(lookup(data, "plugins"))
        ending = ".html" if yamlfile.boolean(lookup(data, "use_directory_urls")) is False else "/"
        listed = (one for one in plugins if one == "blog" or (isinstance(one, dict) and "blog" in one))
        blogs = [lookup(plugin, "blog") for plugin in listed]
        found = SiteConfig(url=string(data, "site_url"), content=docs, static=(docs,))
        found.language = string(data, "theme", "language")
        if not blogs:
            note = "MkDocs hides `draft: true` only with Material's blog plugin, but the gate lets it pass."
            found.permalink, found.notes = lambda section: f"/{section}/{{slug}}{ending}", [note]
            return found
        home = string(blogs[0], "blog_dir") or "blog"
        parts = {"yyyy": "{year}", "MM": "{month}", "dd": "{day}", "M": "{i_month}", "d": "{i_day}"}
        date = rename_fields(string(blogs[0], "post_url_date_format") or "yyyy/MM/dd", "([A-Za-z]+)", parts)
        fields = {"date": date, "slug": "{slug_or_title}", "file": "{filename}", "categories": "{category}"}
        pattern = rename_fields(string(blogs[0], "post_url_format") or "{date}/{slug}", r"\{(\w+)\}", fields)
        found.posts = f"{docs}/{(string(blogs[0], 'post_dir') or '{blog}/posts').replace('{blog}', home)}"
        found.permalink = lambda section: (
            f"/{home}/{pattern}{ending}"
            if f"{docs}/{section}" == found.posts
            else f"/{section}/{{slug}}{ending}"
        )
        return found

    def title_in_url(self, title: str) -> str:
        return github_slug(title.replace("/", ""))

    def includes(self, text: str) -> Iterable[str]:
        # The tags are those of the plug-ins macros and include-markdown.
        return [*snippet_files(text), *tag_arguments(text, "include", "include-markdown")]

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        source = "".join(map(site.text, self.markers))
        given = re.findall(
            r"\b(?:base_path|include_dir|docs_dir):(.*(?:\n +- [^\s:]+ *$)*)", source, re.MULTILINE
        )
        return [site.path(name) for name in (".", "docs", *re.findall(r"[\w.][\w./-]*", " ".join(given)))]
