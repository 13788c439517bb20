"""A post's metadata: all that can be cached without keeping its body."""

import posixpath
import re
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.generators.hiding import spelt
from copydesk.generators.site_config import BuildOptions
from copydesk.posts import dates, frontmatter, other_markup
from copydesk.posts.build_options import build_options
from copydesk.posts.frontmatter import Document
from copydesk.posts.paths import is_markdown, slug_of, split_language
from copydesk.posts.skim import local_references
from copydesk.posts.visibility import hiding_of, shown_with_bundle
from copydesk.repo.snapshot import Snapshot, once_per_snapshot
from copydesk.util import yamlfile
from copydesk.util.text import decode, one_line

DATE_FIELDS = ("date.created", "date", "pubDate", "publishDate", "pubDatetime", "published")
_FILE_NAME = ":filename"

# Raise this whenever the same bytes would parse differently, here or in a generator, to drop cached posts.
_CACHE_VERSION = 5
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
    url_date: datetime | None = None  # `date` as the address spells it, with no zone
    publish_date: datetime | None = None  # aware; where the site has such a field beside `date`
    is_draft: bool = False  # its writer meant to hide it, whether or not it is `hidden`
    cannot_hide: str | None = None  # why the generator's fields for that would not hide it, in words
    pageless_by: str | None = None  # the field that leaves it without a page of its own, though not hidden
    hide_with: str = ""  # those fields, spelt for this file's front matter
    has_long_fence: bool = False  # the first release took such front matter for text
    options: BuildOptions = BuildOptions()

    @property
    def due(self) -> datetime | None:
        return self.publish_date or self.date

    def __post_init__(self) -> None:
        # The cache keeps only the instant, and the day in an address depends on the offset.
        if self.date and self.utc_offset is not None and (self.utc_offset or self.date.tzinfo is not UTC):
            force_setattr(self, "date", self.date.astimezone(timezone(timedelta(seconds=self.utc_offset))))


@once_per_snapshot
def post_cache_kind(snapshot: Snapshot, settings: Settings) -> str:
    """Names all that a `Post` depends on, but for its own file."""
    site, options = settings.site, build_options(snapshot, settings)
    depends = (settings.post_folders, settings.desk, settings.timezone, site.kind, site.generator)
    return f"post {_CACHE_VERSION} {(*depends, site.cover_field, site.markdown, options)}"


def read_post(snapshot: Snapshot, settings: Settings, path: str) -> Post:
    key, options = post_cache_kind(snapshot, settings), build_options(snapshot, settings)
    if not snapshot.has(path) and snapshot.is_link(path):
        return _broken(
            settings, path, BadInput("the post is a link", fix="Put the file itself in its place.")
        )
    try:
        post = snapshot.remember(key, path, Post, lambda data: parse_post(settings, path, data, options))
    except BadInput as error:
        return _broken(settings, path, error)
    if cause := shown_with_bundle(snapshot, settings, path):
        pageless_by = post.pageless_by or post.hidden_by
        return replace(post, hidden=False, hidden_by=None, cannot_hide=cause, pageless_by=pageless_by)
    return post


def parse_post(
    settings: Settings,
    path: str,
    data: bytes,
    options: BuildOptions | None = None,
    *,
    only_head: bool = False,
) -> Post:
    """Never raises for a bad post: `problem` names the first fault, and the rest is still read.

    With `only_head` the body is not searched, so `shown` is empty.
    """
    try:
        text = decode(data, path)
        document = document_of(settings, path, text)
    except BadInput as error:
        return _broken(settings, path, error)
    options = options or settings.generator.usual_options
    problems: list[Problem] = []
    slug = slug_of(settings, path) or path
    generator, name = settings.generator, posixpath.basename(split_language(slug)[0])
    hidden_by, cannot_hide = hiding_of(settings, path, data, text, document, options)
    pageless = [field for field in generator.hides_page if str(document.get(field[0])).lower() == field[1]]
    title = _title(document, problems)
    date_key = _date_key(options.date_fields or DATE_FIELDS, name, document)
    due_key = _date_key(options.due_fields, name, document)
    date = _date(settings, date_key, slug, text, document, problems)
    due = (
        _date(settings, due_key, slug, text, document, problems) if due_key not in (None, date_key) else None
    )
    # Where the date comes from the file's name, the rest of that name stands in for `slug`.
    undated = dates.DATED_NAME.sub("", name, 1) if _FILE_NAME in (date_key, due_key) else None
    path_field = generator.path_field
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
        shown=() if only_head else _shown(settings, path, document, problems),
        problem=problems[0] if problems else None,
        hidden_by=hidden_by,
        categories=_categories(settings, document, options),
        url_name=_text(document.get("slug")) or undated,
        url=(_text(document.get(path_field)) or None) if path_field and not pageless else None,
        url_date=date and generator.date_in_url(date, settings.zone, options).replace(tzinfo=None),
        publish_date=due,
        is_draft=generator.is_draft(text, document),
        cannot_hide=cannot_hide,
        pageless_by=spelt((pageless[0],), document.format) if pageless else None,
        hide_with=spelt(generator.hides, document.format) if settings.site.kind == "external" else "",
        has_long_fence=text[: document.span[0]].lstrip().startswith("----"),
        options=options,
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


def _date_key(keys: tuple[str, ...], name: str, document: Document) -> str | None:
    """The first of these that gives a date."""
    for key in keys:
        value = dates.DATED_NAME.match(name) if key == _FILE_NAME else document.get(key)
        if value not in (None, "") and (key != "published" or re.search(r"\d{4}", str(value))):
            return key
    return None


def _date(
    settings: Settings, key: str | None, slug: str, text: str, document: Document, problems: list[Problem]
) -> datetime | None:
    if key == _FILE_NAME:
        return dates.date_in(posixpath.basename(split_language(slug)[0]), settings.zone)
    if key is None:
        return dates.date_in(slug, settings.zone) or dates.date_in(_text(document.get("path")), settings.zone)
    value = str(document.get(key))
    if _DATE_FROM_FILE.fullmatch(value):
        return None
    in_utc = settings.generator.date_is_utc(text[: document.span[1]])
    try:
        return dates.parse_date(value, UTC if in_utc else settings.zone)
    except ValueError as error:
        fix = "Write it as year-month-day, such as 2026-05-04 or 2026-05-04 09:00 +02:00."
        problems.append(Problem(f"the date `{one_line(value)[:40]}` {error}", document.line(key), fix))
        return None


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


def _categories(settings: Settings, document: Document, options: BuildOptions) -> tuple[str, ...]:
    if (chosen := settings.generator.categories_in(document, options)) is not None:
        return _words(settings, chosen)
    single = document.get("category")
    listed = _words(settings, single if isinstance(single, list) else [single])
    return tuple(dict.fromkeys(_words(settings, document.get("categories")) + listed))


def _shown(settings: Settings, path: str, document: Document, problems: list[Problem]) -> tuple[str, ...]:
    try:
        found = (
            local_references(document.body, settings.site.markdown, path)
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
