import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, ClassVar

from copydesk.generators.addresses import ascii_slug, keep_words, rename_fields
from copydesk.generators.base import DASHES, Generator
from copydesk.generators.hiding import Format, FrontMatter
from copydesk.generators.include_syntax import snippet_files, tag_arguments
from copydesk.generators.site_config import BuildOptions, SiteConfig, SiteFolder, as_list, string

_DATES = {"Y": "year", "y": "short_year", "m": "month", "d": "day", "b": "short_month", "B": "long_month"}
_DRAFT_PAGES = ("DRAFT_SAVE_AS", "DRAFT_LANG_SAVE_AS")
# Python-Markdown reads no YAML: it stops at the first line that is neither `key: value` nor indented by four.
_HEADERS = re.compile(r"(?:---[ \t]*\n)?((?: {0,3}\w[\w-]*:.*\n?(?: {4,}\S.*\n?)*)*)", re.ASCII)


class Pelican(Generator):
    markers = ("pelicanconf.py",)
    posts = "content"
    other_markup = (".rst", ".html", ".htm", ".adoc", ".asciidoc", ".asc", ".org", ".textile")
    other_markup_has_front_matter = False
    skips = "pages/"  # it does build a file whose name starts with a dot
    fences: ClassVar[dict[Format, str]] = {"yaml": rf"({DASHES})?({DASHES}|\.\.\.\s*)", "headers": ""}
    static = ("content",)
    hides = (("Status", "skip"),)
    hides_page = (*hides, ("Status", "draft"))
    hides_in = (".md", ".markdown", ".mkd", ".mdown")
    serves_bundles = ".*"
    uses_python_markdown = romanises = True
    permalink = "/{slug_or_title}.html"
    translation_permalink = "/{slug_or_title}-{language}.html"
    path_field = "url"
    format = "headers"

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        data = _settings(folder)
        content, below = string(data, "PATH") or "content", as_list(data.get("ARTICLE_PATHS"))
        slug = "{name}" if string(data, "SLUGIFY_SOURCE") == "basename" else "{slug_or_title}"
        parts = {letter: f"{{{field}}}" for letter, field in _DATES.items()}
        given = string(data, "ARTICLE_URL") or "{slug}.html"
        pattern = re.sub(r"\{date:([^}]*)\}", lambda date: rename_fields(date[1], r"%(\w)", parts), given)
        pages = string(data, "PAGE_URL") or "pages/{slug}.html"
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
        )

    def build_options(self, site: SiteFolder) -> BuildOptions:
        data = _settings(site)
        return BuildOptions(
            languages=((string(data, "DEFAULT_LANG") or "en").lower(),),
            unwritten_drafts=tuple(name for name in _DRAFT_PAGES if data.get(name) in ("", False)),
        )

    def hidden_by(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        if self.is_set(text, front, "Status", "draft") and not self.cannot_hide(path, text, front, options):
            return "`Status: draft`"
        return super().hidden_by(path, text, front, options)

    def is_draft(self, text: str, front: FrontMatter) -> bool:
        return any(self.is_set(text, front, *field) for field in self.hides_page)

    def cannot_hide(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        if self.is_set(text, front, "Status", "draft"):
            is_translation = str(front.get("lang") or "").lower() not in ("", *options.languages)
            setting = _DRAFT_PAGES[is_translation]
            if setting not in options.unwritten_drafts or front.get("save_as") or "/pages/" in f"/{path}":
                return f"Pelican may serve a draft (`{setting}`, `save_as`); write `Status: skip` instead"
        elif str(front.get("status")).lower() in ("skip", "draft") and not self.is_set(
            text, front, *self.hides[0]
        ):
            return "Pelican is sure to understand only `Status: skip`, above any list or blank line"
        return super().cannot_hide(path, text, front, options)

    def is_set(self, text: str, front: FrontMatter, key: str, value: str) -> bool:
        headers = _HEADERS.match(text)
        given = re.findall(rf"(?im)^ {{0,3}}{key}:[ \t]*(.*?)[ \t]*$", headers[1] if headers else "")
        # Only `skip` must be in lower case: in any other, it stops the build.
        return len(given) == 1 and (given[0] if value == "skip" else given[0].lower()) == value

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


def _settings(site: SiteFolder) -> dict[str, Any]:
    return _assigned(site.text("pelicanconf.py")) | _assigned(site.text("publishconf.py"))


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
