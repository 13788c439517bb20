"""The address of a post's page."""

import posixpath
import re
from collections.abc import Callable
from datetime import datetime
from urllib.parse import quote

from msgspec.structs import replace

from copydesk import config
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.generators.addresses import hyphenate
from copydesk.posts.dates import DATED_NAME
from copydesk.posts.paths import bundle_of, section_of, split_language
from copydesk.posts.post import Post

FIELDS = {
    "slug": "the post's path below its folder of posts; the front matter's `slug` replaces its last part",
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
    "short_month": lambda date: f"{date:%b}",
    "long_month": lambda date: f"{date:%B}",
    "day": lambda date: f"{date:%d}",
    "i_day": lambda date: date.day,
    "y_day": lambda date: f"{date:%j}",
    "hour": lambda date: f"{date:%H}",
    "minute": lambda date: f"{date:%M}",
    "second": lambda date: f"{date:%S}",
}

_DATE_IN_SLUG = re.compile(r"^(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?")
_SLASHES, _NOT_PLAIN = re.compile("//+"), re.compile(r"/\.\.?(?:/|\Z)|[\x00-\x1f\\]|:/")
_FIELD = re.compile(r"\{([^{}]*)\}")


def url_path(settings: Settings, post: Post) -> str:
    """From the site's root, with a leading slash, and not percent-encoded."""
    generator, site, section = settings.generator, settings.site, section_of(settings, post.path) or ""
    posts, permalink = settings.post_folders[section], settings.permalink_of(section)
    # The section's name is Copydesk's own, and no part of an address.
    post = replace(post, slug=post.slug.partition("/")[2]) if section else post
    if post.path.endswith(generator.copied):
        path = generator.copied_path(post.path, settings.static_folders[0], post.options)
    elif post.url:
        if "{" in post.url:
            fix = "Write the path out in the front matter."
            raise BadInput("its address is a template, which Copydesk does not run", file=post.path, fix=fix)
        path = generator.explicit_path(post.url, posts, lambda given: _fill(settings, post, given))
    elif generator.translation_permalink and (post.language or site.language) != site.language:
        path = _fill(settings, post, generator.translation_permalink)
    else:
        path = _fill(settings, post, permalink)
        language = split_language(post.slug)[1] if generator.language_in_name else None
        if language not in (None, site.language) and "{language}" not in permalink:
            path = f"/{language}{path}"
        path = path.lower() if generator.lowercases_paths else path
    path += "/" if post.options.asset_folders and not path.endswith(".html") else ""
    path = _SLASHES.sub("/", f"/{path}")
    if _NOT_PLAIN.search(path):
        fix = "Change the post's name, or the `slug` or path in its front matter."
        raise BadInput(f"its address, {path!r}, is no plain path on the site", file=post.path, fix=fix)
    return path.removesuffix("index.html") if path.endswith("/index.html") else path


def page_url(base: str, path: str) -> str:
    return f"{base.rstrip('/')}/{quote(path.lstrip('/'), safe='/@+,=~', errors='surrogateescape')}"


def unknown_fields(pattern: str) -> list[str]:
    return [field[0] for field in _FIELD.finditer(pattern) if field[1] not in FIELDS | DATE_FIELDS]


def _fill(settings: Settings, post: Post, pattern: str) -> str:
    generator, names = settings.generator, _field_values(settings, post)

    def value(field: re.Match[str]) -> str:
        is_title = field[1] == "title" or (field[1] == "slug_or_title" and not post.url_name)
        if is_title and generator.romanises and not names["title"]().isascii():
            key = "slug" if generator.reads_slug else generator.path_field
            cause = "its address spells the title in Latin letters, and only the generator knows how"
            raise BadInput(cause, file=post.path, fix=f"Add `{key}` to the front matter.")
        if field[1] in names:
            return names[field[1]]()
        if field[1] not in DATE_FIELDS:
            fix = f"Set `site.permalink` with these: {', '.join([*FIELDS, *DATE_FIELDS])}."
            raise BadInput(f"the permalink has no field {field[0]}", file=config.FILE, fix=fix)
        if post.url_date is None:
            cause = f"its address needs {field[0]}, and it has no date"
            raise BadInput(cause, file=post.path, fix="Add `date` to the front matter.")
        return str(DATE_FIELDS[field[1]](post.url_date))

    return _FIELD.sub(value, pattern)


def _field_values(settings: Settings, post: Post) -> dict[str, Callable[[], str]]:
    """Each is worked out only if the permalink has it, since `status` asks for every post's address."""
    generator = settings.generator
    original, language = split_language(post.slug)
    is_bundle = bool(bundle_of(settings, post.path))
    is_index = is_bundle and (generator.language_in_name or not language)
    folder, filename = generator.folder_and_name(
        original if generator.language_in_name else post.slug, is_index
    )
    undated = filename[prefix.end() :] if (prefix := DATED_NAME.match(filename)) else filename
    filename = undated if generator.drops_date else filename
    given = post.url_name if generator.reads_slug else None
    folder = generator.folder_in_url(folder)
    # A bundle whose name is only a date keeps its file's name.
    dated = f"{post.slug}/index" if is_index and _DATE_IN_SLUG.fullmatch(post.slug) else post.slug

    def name() -> str:
        return generator.name_in_url(given or filename)

    def categories() -> list[str]:
        defaults = generator.default_categories(posixpath.dirname(post.path) or ".", settings.static_folders)
        return [generator.category_in_url(category) for category in post.categories or defaults]

    return {
        "slug": lambda: generator.slug_in_url(folder, filename, given, is_bundle),
        "name": name,
        "lower_name": lambda: hyphenate(name().lower()),
        "undated_name": lambda: undated,
        "filename": lambda: generator.name_in_url(filename),
        "folder": lambda: folder,
        "title": lambda: generator.title_in_url(post.title),
        "slug_or_title": lambda: name() if given else generator.title_in_url(post.title),
        "dated_slug": lambda: given or _DATE_IN_SLUG.sub(r"\2/\3/\4/\1", dated),
        "language": lambda: language or post.language or settings.site.language,
        "categories": lambda: "/".join(dict.fromkeys(categories())),
        "category_slugs": lambda: "/".join(dict.fromkeys(hyphenate(one.lower()) for one in categories())),
        "category": lambda: "".join(categories()[:1]),
    }
