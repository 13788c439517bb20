"""A post's metadata: all that can be cached without keeping its body."""

import re
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import force_setattr

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import dates, frontmatter, other_markup, references
from copydesk.posts.frontmatter import Document
from copydesk.posts.paths import is_markdown, section_of, slug_of, split_language
from copydesk.repo.snapshot import Snapshot
from copydesk.util import yamlfile
from copydesk.util.text import decode, one_line

DATE_FIELDS = ("date.created", "date", "pubDate", "publishDate", "pubDatetime", "published")

# Raise this whenever the same bytes would parse differently, here or in a generator, to drop cached posts.
_CACHE_VERSION = 3
_H1 = re.compile(
    r"(?:\s++|<!--.*?-->|import [^\n]*+\n)*+"
    r"(?P<whole>#[ \t]++(?P<hashed>[^\n]++)|(?P<underlined>[^\n]++)\n=++[ \t]*+$)",
    re.DOTALL | re.MULTILINE,
)
_PART_OF_SITE = re.compile(
    r"(\.(html?|xml|css|m?[jt]sx?|astro|vue|svelte)|(^|/)(_index|[^_/][^/]*)\.(mdx?|markdown))([?#]|$)"
)
# Eleventy's words for a date that it takes from the file or from Git. On any site they count as no date.
_DATE_FROM_FILE = re.compile(r"(git )?(last modified|created)", re.IGNORECASE)


class Problem(NamedTuple):
    cause: str
    line: int
    fix: str


class Post(Struct, frozen=True, omit_defaults=True):
    path: str
    slug: str
    title: str = ""
    date: datetime | None = None  # aware
    description: str = ""
    tags: tuple[str, ...] = ()
    language: str | None = None
    cover: str | None = None  # as written
    share: bool = True
    hidden: bool = False
    shown: tuple[str, ...] = ()  # references, as written, that may lead to local files
    problem: Problem | None = None
    hidden_by: str | None = None  # in words, for a message
    categories: tuple[str, ...] = ()
    url_name: str | None = None  # the front matter's `slug`
    url: str | None = None  # a whole path that the front matter gives
    utc_offset: float | None = None  # of `date`, in seconds

    def __post_init__(self) -> None:
        # The cache keeps only the instant, and the day in an address depends on the offset.
        if self.date and self.utc_offset is not None:
            force_setattr(self, "date", self.date.astimezone(timezone(timedelta(seconds=self.utc_offset))))


def read_post(snapshot: Snapshot, settings: Settings, path: str) -> Post:
    site = settings.site
    depends = (settings.post_folders, settings.desk, settings.timezone, site.kind, site.generator)
    key = f"post {_CACHE_VERSION} {(*depends, site.cover_field, site.markdown)}"
    if not snapshot.has(path) and snapshot.is_link(path):
        return _broken(
            settings, path, BadInput("the post is a link", fix="Put the file itself in its place.")
        )
    try:
        return snapshot.remember(key, path, Post, lambda data: parse_post(settings, path, data))
    except BadInput as error:
        return _broken(settings, path, error)


def parse_post(settings: Settings, path: str, data: bytes) -> Post:
    """Never raises for a bad post: `problem` names the first fault, and the rest is still read."""
    try:
        text = decode(data, path)
        document = document_of(settings, path, text)
    except BadInput as error:
        return _broken(settings, path, error)
    problems: list[Problem] = []
    slug = slug_of(settings, path) or path
    can_hide = settings.generator.hides_in_sections or not section_of(settings, path)
    hidden_by = settings.generator.hidden_by(path, text, document) if can_hide else None
    title, date = _title(document, problems), _date(settings, slug, text, document, problems)
    path_field = settings.generator.path_field
    return Post(
        path=path,
        slug=slug,
        title=title,
        date=date,
        utc_offset=(date.utcoffset() or timedelta()).total_seconds() if date else None,
        description=_text(document.get("description") or document.get("summary")),
        tags=_words(settings, document.get("tags") or document.get("taxonomies.tags")),
        language=_text(document.get("lang") or document.get("language")) or split_language(slug)[1],
        cover=_cover(settings, document),
        share=_share(document, problems),
        hidden=hidden_by is not None,
        shown=_shown(settings, path, document, problems),
        problem=problems[0] if problems else None,
        hidden_by=hidden_by,
        categories=_categories(settings, document),
        url_name=_text(document.get("slug")) or None,
        url=(_text(document.get(path_field)) or None) if path_field else None,
    )


def document_of(settings: Settings, path: str, text: str) -> Document:
    """A post in another markup that has no front matter gets the fields of its own header."""
    if is_markdown(path):
        return frontmatter.split(text, path)
    if settings.generator.other_markup_has_front_matter:
        document = frontmatter.split(text, path)
        if document.format != "none":
            return document
    return Document("none", other_markup.fields_in(text), {}, text, 1)


def body_of(post: Post, data: bytes) -> str:
    """The Markdown body, without a leading H1 that only supplies or repeats the title."""
    body = frontmatter.split(decode(data, post.path), post.path).body
    found = _H1.match(body) if is_markdown(post.path) else None
    if found and _heading(found).casefold() == post.title.casefold():
        body = body[: found.start("whole")] + body[found.end() :]
    return body.lstrip("\n")


def _broken(settings: Settings, path: str, error: BadInput) -> Post:
    problem = Problem(error.cause, error.line or 1, error.fix or "")
    return Post(path, slug_of(settings, path) or path, share=False, problem=problem)


def _text(value: Any) -> str:
    return "" if value is None or isinstance(value, dict | list) else one_line(str(value))


def _title(document: Document, problems: list[Problem]) -> str:
    given = document.get("title")
    if isinstance(given, list) and document.format == "headers":
        given = given[0]
    if isinstance(given, dict | list):
        problems.append(Problem("`title` is not text", document.line("title"), "Put quotes around it."))
    if title := _text(given):
        return title
    found = _H1.match(document.body)
    return _heading(found) if found else ""


def _heading(found: re.Match[str]) -> str:
    heading = re.sub(r" (#+|\{[#:/ ][^{}]*\})$", "", one_line(found["hashed"] or found["underlined"]))
    if not re.search(r"[*_`\[<&\\~]", heading):
        return heading
    from copydesk.posts.markdown import plain

    return one_line(plain(heading))


def _date(
    settings: Settings, slug: str, text: str, document: Document, problems: list[Problem]
) -> datetime | None:
    for key in DATE_FIELDS:
        value = document.get(key)
        if value in (None, "") or (key == "published" and not re.search(r"\d{4}", str(value))):
            continue
        if _DATE_FROM_FILE.fullmatch(str(value)):
            return None
        in_utc = settings.generator.date_is_utc(text[: document.span[1]])
        try:
            return dates.parse_date(str(value), UTC if in_utc else settings.zone)
        except ValueError as error:
            fix = "Write it as year-month-day, such as 2026-05-04 or 2026-05-04 09:00 +02:00."
            cause = f"the date `{one_line(str(value))[:40]}` {error}"
            problems.append(Problem(cause, document.line(key), fix))
            return None
    return dates.date_in(slug, settings.zone) or dates.date_in(_text(document.get("path")), settings.zone)


def _cover(settings: Settings, document: Document) -> str | None:
    field = settings.site.cover_field
    value = document.get(field) or document.get(field.removesuffix(".0"))
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = next((value[key] for key in ("image", "path", "src", "url") if value.get(key)), None)
    # `image: false` tells a theme to show none.
    return None if yamlfile.boolean(value) is not None or not _text(value) else str(value).strip()


def _share(document: Document, problems: list[Problem]) -> bool:
    value = document.get("share")
    share = True if value in (None, "") else yamlfile.boolean(value)
    if share is None:
        cause = "`share` is neither true nor false"
        problems.append(Problem(cause, document.line("share"), "Write one of the two."))
    return bool(share)


def _words(settings: Settings, value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = re.split(settings.generator.list_separator, value)
    return tuple(dict.fromkeys(filter(None, map(_text, value)))) if isinstance(value, list) else ()


def _categories(settings: Settings, document: Document) -> tuple[str, ...]:
    single = document.get("category")
    listed = _words(settings, single if isinstance(single, list) else [single])
    return tuple(dict.fromkeys(_words(settings, document.get("categories")) + listed))


def _shown(settings: Settings, path: str, document: Document, problems: list[Problem]) -> tuple[str, ...]:
    if is_markdown(path) and not references.may_show_files(document.body):
        return ()
    try:
        found = (
            references.references(document.body, settings.site.markdown, path)
            if is_markdown(path)
            else other_markup.references(document.body)
        )
    except BadInput as error:
        problems.append(Problem(error.cause, document.body_line + (error.line or 1) - 1, error.fix or ""))
        return ()
    files = (reference for reference in found if reference.may_be_file)
    # Editing a page that the post links to, or a component that it uses, must not end its approval.
    if settings.site.kind == "external":
        files = (reference for reference in files if not _PART_OF_SITE.search(reference.target))
    return tuple(dict.fromkeys(reference.target for reference in files))
