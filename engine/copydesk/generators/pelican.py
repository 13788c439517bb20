import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from copydesk.generators.addresses import ascii_slug, keep_words, rename_fields
from copydesk.generators.base import Generator
from copydesk.generators.include_syntax import snippet_files, tag_arguments
from copydesk.generators.site_config import SiteConfig, SiteFolder, as_list, string

_DATES = {"Y": "year", "y": "short_year", "m": "month", "d": "day", "b": "short_month", "B": "long_month"}


class Pelican(Generator):
    markers = ("pelicanconf.py",)
    posts = "content"
    other_markup = (".rst", ".html", ".htm", ".adoc", ".asciidoc", ".asc", ".org", ".textile")
    other_markup_has_front_matter = False
    skips = "pages/"
    opening = r"[^\S\n]*\S"  # no blank line on top
    formats = ("yaml", "headers")
    static = ("content",)
    hides = (("status", "draft"), ("status", "skip"))
    uses_python_markdown = ignores_key_case = romanises = True
    permalink = "/{slug_or_title}.html"
    translation_permalink = "/{slug_or_title}-{language}.html"
    path_field = "url"
    format = "headers"

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = _assigned(folder.text(marker)) | _assigned(folder.text("publishconf.py"))
        content, below = string(data, "PATH") or "content", as_list(data.get("ARTICLE_PATHS"))
        slug = "{name}" if string(data, "SLUGIFY_SOURCE") == "basename" else "{slug_or_title}"
        parts = {letter: f"{{{field}}}" for letter, field in _DATES.items()}
        given = string(data, "ARTICLE_URL") or "{slug}.html"
        pattern = re.sub(r"\{date:([^}]*)\}", lambda date: rename_fields(date[1], r"%(\w)", parts), given)
        pages = string(data, "PAGE_URL") or "pages/{slug}.html"
        notes = ["Pelican serves `Status: draft` posts from /drafts/. Set DRAFT_SAVE_AS = '' to stop that."]
        return SiteConfig(
            url=string(data, "SITEURL"),
            timezone=string(data, "TIMEZONE"),
            language=string(data, "DEFAULT_LANG"),
            posts=f"{content}/{below[0]}" if len(below) == 1 else content,
            static=(content,),
            permalink=lambda section: (
                (pages if section.endswith("pages") else pattern)
                .replace("{slug}", slug)
                .replace("{lang}", "{language}")
            ),
            notes=[] if data.get("DRAFT_SAVE_AS") in ("", False) else notes,
        )

    def title_in_url(self, title: str) -> str:
        words = re.sub("[- ]+", "-", keep_words(title, "_-").strip())
        return re.sub(r"[^\W_]+", lambda word: ascii_slug(word[0]), words)

    def category_in_url(self, category: str) -> str:
        return self.title_in_url(category)

    def default_categories(self, folder: str, static: tuple[str, ...]) -> list[str]:
        return ["misc" if folder in static else posixpath.basename(folder)]

    def explicit_path(self, given: str, posts: str, fill: Callable[[str], str]) -> str:
        return given

    def cover_prefix(self, site_url: str | None) -> str:
        return ""

    def includes(self, text: str) -> Iterable[str]:
        # The tags are those of the plug-in Liquid Tags.
        return [
            *tag_arguments(text, "include", "include_code", "include_md", "notebook"),
            *snippet_files(text),
        ]

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        data = _assigned(site.text("pelicanconf.py"))
        content = string(data, "PATH") or "content"
        below = (".", "code", "notebooks", string(data, "CODE_DIR"), string(data, "NOTEBOOK_DIR"))
        return [site.root, *(site.path(f"{content}/{folder}") for folder in below)]


def _assigned(source: str) -> dict[str, Any]:
    """The literal values that a Python file assigns at its top level."""
    import ast

    values: dict[str, Any] = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.Assign):
                with suppress(ValueError, TypeError):
                    value = ast.literal_eval(statement.value)
                    values |= dict.fromkeys(map(ast.unparse, statement.targets), value)
    return values
