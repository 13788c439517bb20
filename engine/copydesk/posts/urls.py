"""The address of a post's page."""

import calendar
import posixpath
import re
from collections.abc import Callable
from datetime import datetime
from urllib.parse import quote

from copydesk import config
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import spelling
from copydesk.posts.dates import DATED_NAME
from copydesk.posts.generators import facts_of, generator_of, static_folders
from copydesk.posts.paths import bundle_of, split_language
from copydesk.posts.permalinks import from_hugo, from_jekyll
from copydesk.posts.post import Post

FIELDS = {
    "slug": "the post's path below the posts folder; the front matter's `slug` replaces its last part",
    "name": "the last part of {slug}",
    "lower_name": "{name} in lower case, with a hyphen for each run of other signs",
    "undated_name": "the name of the post's file or bundle, without a date at its start",
    "language": "the post's language, or else the site's",
    "category_slugs": "{categories}, each spelt as {lower_name} is",
    "folder": "the other parts of {slug}",
    "filename": "the name of the post's file or bundle, whatever the front matter says",
    "title": "the title, as the generator spells it in an address",
    "slug_or_title": "the front matter's `slug`, or else {title}",
    "dated_slug": "the front matter's `slug`, or else {slug} with a date in it spelt as folders",
    "categories": "every category, as folders",
    "category": "the first category",
}
DATE_FIELDS: dict[str, Callable[[datetime], object]] = {
    "year": lambda date: date.year,
    "short_year": lambda date: f"{date:%y}",
    "month": lambda date: f"{date:%m}",
    "i_month": lambda date: date.month,
    "short_month": lambda date: calendar.month_abbr[date.month],
    "long_month": lambda date: calendar.month_name[date.month],
    "day": lambda date: f"{date:%d}",
    "i_day": lambda date: date.day,
    "y_day": lambda date: f"{date:%j}",
    "hour": lambda date: f"{date:%H}",
    "minute": lambda date: f"{date:%M}",
    "second": lambda date: f"{date:%S}",
}

_DATE_IN_SLUG = re.compile(r"^(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?")
_FIELD = re.compile(r"\{([^{}]*)\}")


def url_path(settings: Settings, post: Post) -> str:
    """From the site's root, with a leading slash, and not percent-encoded."""
    generator = generator_of(settings)
    if post.url and generator:
        path = _given_path(settings, post, post.url)
    elif generator == "pelican" and (post.language or settings.site.language) != settings.site.language:
        path = _filled(settings, post, "/{slug_or_title}-{language}.html")
    else:
        path = _filled(settings, post, settings.site.permalink)
        language = split_language(post.slug)[1] if generator in ("hugo", "zola") else None
        if language not in (None, settings.site.language) and "{language}" not in settings.site.permalink:
            path = f"/{language}{path}"
        path = path.lower() if generator == "hugo" else path
    path = re.sub("/+", "/", f"/{path}")
    if {".", ".."} & set(path.split("/")) or re.search(r"[\x00-\x1f\\]|:/", path):
        fix = "Change the post's name, or the `slug` or path in its front matter."
        raise BadInput(f"its address, {path!r}, is no plain path on the site", file=post.path, fix=fix)
    return path.removesuffix("index.html") if path.endswith("/index.html") else path


def page_url(base: str, path: str) -> str:
    return f"{base.rstrip('/')}/{quote(path.lstrip('/'), safe='/@+,=~', errors='surrogateescape')}"


def unknown_fields(pattern: str) -> list[str]:
    return [field[0] for field in _FIELD.finditer(pattern) if field[1] not in FIELDS | DATE_FIELDS]


def _given_path(settings: Settings, post: Post, given: str) -> str:
    generator = generator_of(settings)
    if "{" in given:
        fix = "Write the path out in the front matter."
        raise BadInput("its address is a template, which Copydesk does not run", file=post.path, fix=fix)
    if generator == "jekyll":
        return _filled(settings, post, from_jekyll(given))
    if generator == "hugo" and ":" in given:
        section = settings.posts.rpartition("content/")[2]
        given = _filled(settings, post, from_hugo(given, section)).lower()
    is_file = generator != "zola" and posixpath.splitext(given)[1]
    return given if is_file or generator == "pelican" else f"{given}/"


def _filled(settings: Settings, post: Post, pattern: str) -> str:
    names = _names(settings, post)

    def value(field: re.Match[str]) -> str:
        if field[1] == "title" or (field[1] == "slug_or_title" and not post.url_name):
            _require_known_spelling(settings, post, names["title"])
        if field[1] in names:
            return names[field[1]]
        if field[1] not in DATE_FIELDS:
            fix = f"Set `site.permalink` with these: {', '.join([*FIELDS, *DATE_FIELDS])}."
            raise BadInput(f"the permalink has no field {field[0]}", file=config.FILE, fix=fix)
        if post.date is None:
            cause = f"its address needs {field[0]}, and it has no date"
            raise BadInput(cause, file=post.path, fix="Add `date` to the front matter.")
        # Only these two move a date to the site's zone before they spell it.
        moved = generator_of(settings) in ("jekyll", "hexo")
        return str(DATE_FIELDS[field[1]](post.date.astimezone(settings.zone) if moved else post.date))

    return _FIELD.sub(value, pattern)


def _require_known_spelling(settings: Settings, post: Post, title: str) -> None:
    spell = spelling.of(generator_of(settings))
    if spell.romanises and not title.isascii():
        key = "slug" if spell.reads_slug else facts_of(settings).moved_by
        cause = "its address spells the title in Latin letters, and only the generator knows how"
        raise BadInput(cause, file=post.path, fix=f"Add `{key}` to the front matter.")


def _unfiled(settings: Settings, post: Post) -> list[str]:
    """The categories of a post that names none."""
    if generator_of(settings) == "pelican":
        folder = posixpath.dirname(post.path) or "."
        return ["misc" if folder in static_folders(settings) else posixpath.basename(folder)]
    return ["uncategorized"] if generator_of(settings) == "hexo" else []


def _names(settings: Settings, post: Post) -> dict[str, str]:
    generator = generator_of(settings)
    spell = spelling.of(generator)
    original, language = split_language(post.slug)
    folder, _, filename = (original if generator in ("hugo", "zola") else post.slug).rpartition("/")
    undated = filename[prefix.end() :] if (prefix := DATED_NAME.match(filename)) else filename
    filename = undated if facts_of(settings).drops_date else filename
    given = post.url_name if settings.site.kind == "external" and spell.reads_slug else None
    name, title, folder = spell.name(given or filename), spell.title(post.title), spell.folder(folder)
    slug = posixpath.join(folder, name)
    if generator == "hugo":
        slug = posixpath.join(folder, spelling.hugo_path(given) if given else spell.folder(filename))
    elif generator == "astro":
        slug = given or slug
    elif generator == "hexo" and bundle_of(settings, post.path):
        slug = f"{slug}/index"
    elif (
        generator == "eleventy" and posixpath.basename(folder) == name and not bundle_of(settings, post.path)
    ):
        slug = folder
    categories = [spell.category(category) for category in post.categories or _unfiled(settings, post)]
    return {
        "slug": slug,
        "name": name,
        "lower_name": spelling.hyphenated(name),
        "undated_name": undated,
        "filename": spell.name(filename),
        "folder": folder,
        "title": title,
        "slug_or_title": name if given else title,
        "dated_slug": given or _DATE_IN_SLUG.sub(r"\2/\3/\4/\1", post.slug),
        "language": language or post.language or settings.site.language,
        "categories": "/".join(dict.fromkeys(categories)),
        "category_slugs": "/".join(dict.fromkeys(map(spelling.hyphenated, categories))),
        "category": "".join(categories[:1]),
    }
