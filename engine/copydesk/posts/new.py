"""Where a new post and a new cover go, following what the site already does."""

import posixpath
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import count
from urllib.parse import quote

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.generators.base import Format
from copydesk.posts import frontmatter
from copydesk.posts.covered import cover_path
from copydesk.posts.dates import DATED_NAME
from copydesk.posts.frontmatter import Document
from copydesk.posts.frontmatter_edit import quoted, yaml_scalar
from copydesk.posts.paths import bundle_of, find_posts, locate, slug_of, split_language
from copydesk.posts.post import DATE_FIELDS, Post, read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.slugify import slugify
from copydesk.util.text import decode, one_line

# A site's layout may fail without these, and they seldom differ from post to post.
_INHERITED = ("layout", "template", "type", "author")


def new_post(snapshot: Snapshot, settings: Settings, title: str, now: datetime) -> tuple[str, bytes]:
    """The path and bytes of a post with no body. Raises BadInput if its slug is taken."""
    title, now = one_line(title), now.astimezone(settings.zone)
    if not title:
        raise BadInput("a post needs a title", fix='Give one, as in: copydesk new "Keeping a log"')
    latest = next(iter(_newest(snapshot, settings)), None)
    model = None
    if latest:
        model = frontmatter.split(decode(snapshot.read(latest.path), latest.path), latest.path)
    name = slugify(title)
    name = f"{name}-post" if name in ("index", "readme") else name
    pattern = _path_pattern(settings, latest) if latest else settings.generator.new_name
    path = posixpath.normpath(
        f"{settings.posts}/{pattern.format(name=name, date=f'{now:%Y-%m-%d}', now=now)}"
    )
    if taken := locate(snapshot, settings, slug_of(settings, path) or name):
        raise BadInput("a post of that name exists", file=taken[0], fix="Edit it, or choose another title.")
    format = model.format if model and model.format != "none" else settings.generator.format
    return path, _front_matter(format, _fields(settings, model, title, now)).encode()


def cover_home(snapshot: Snapshot, settings: Settings, post: Post) -> tuple[str, str]:
    """A free path for a PNG that the site will serve, and what the cover field must say to reach it."""
    folder, prefix = _cover_folder(snapshot, settings, post)
    stem = "cover" if folder == bundle_of(settings, post.path) else f"{slugify(post.slug)}-cover"
    names = (f"{stem}.png" if number == 1 else f"{stem}-{number}.png" for number in count(1))
    for name in names:
        path = _joined(folder, name)
        if snapshot.has(path):
            continue
        if snapshot.is_link(folder):
            cause = "a cover cannot go into a symlink or a submodule"
            raise BadInput(cause, file=folder, fix="Add one yourself.")
        if not snapshot.is_link(path):
            break
    return path, prefix + name


def _joined(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def _newest(snapshot: Snapshot, settings: Settings) -> list[Post]:
    """An external site's posts, without translations, the newest first."""
    if settings.site.kind == "builtin":
        return []
    posts = (read_post(snapshot, settings, paths[0]) for paths in find_posts(snapshot, settings).values())
    valid = [post for post in posts if post.title and not post.problem and not split_language(post.slug)[1]]
    return sorted(
        valid, key=lambda post: (post.date.timestamp() if post.date else 0, post.slug), reverse=True
    )


def _path_pattern(settings: Settings, latest: Post) -> str:
    """Name a new post as the latest is named. Date folders such as `2026/05` are kept, and others are not."""
    folder, _, name = latest.slug.rpartition("/")
    folders = re.match(r"(\d{4})(/\d\d)?(/\d\d)?(?=/|$)", folder)
    parts = ["{now:%Y}", "{now:%m}", "{now:%d}"][: folders[0].count("/") + 1] if folders else []
    dated = DATED_NAME.match(name) or settings.generator.needs_dated_name
    parts.append("{date}-{name}" if dated else "{name}")
    if bundle_of(settings, latest.path):
        parts.append("index")
    return "/".join(parts) + posixpath.splitext(latest.path)[1].lower()


def _fields(settings: Settings, model: Document | None, title: str, now: datetime) -> dict[str, str]:
    generator = settings.generator
    date_field = next((key for key in DATE_FIELDS[1:-1] if model and model.get(key)), generator.date_field)
    fields = {"title": title, date_field: generator.new_date(now)}
    if model:
        fields |= {key: value for key in _INHERITED if isinstance(value := model.get(key), str) and value}
    return fields | generator.new_fields(model)


def _front_matter(format: Format, fields: dict[str, str]) -> str:
    def lines(separator: str, spell: Callable[[str], str]) -> Iterator[str]:
        for key, value in fields.items():
            yield f"{key}{separator}{value if key in DATE_FIELDS else spell(value)}\n"

    if format == "toml":
        return "".join(["+++\n", *lines(" = ", quoted), "+++\n\n"])
    if format == "json":
        pairs = ",\n".join(f"  {quoted(key)}: {quoted(value)}" for key, value in fields.items())
        return f"{{\n{pairs}\n}}\n\n"
    if format == "headers":
        return "".join(f"{key.capitalize()}: {value}\n" for key, value in fields.items()) + "\n"
    return "".join(["---\n", *lines(": ", yaml_scalar), "---\n\n"])


def _cover_folder(snapshot: Snapshot, settings: Settings, post: Post) -> tuple[str, str]:
    """A folder, and what a reference to a file in it starts with."""
    generator, here = settings.generator, posixpath.dirname(post.path) or "."
    # A new file in another post's bundle would end that post's approval.
    shared = _lies_in_another_bundle(snapshot, settings, post)
    if settings.site.kind == "builtin":
        apart = _joined(settings.posts, "_covers")
        return (apart, quote(posixpath.relpath(apart, here)) + "/") if shared else (here, "")
    if bundle_of(settings, post.path) and not shared and generator.bundle_prefix is not None:
        return here, generator.bundle_prefix
    for other in _newest(snapshot, settings)[:20]:
        if (path := cover_path(snapshot, settings, other)) and other.cover:
            if generator.covers_beside_posts and not other.cover.startswith("/") and not shared:
                return here, "./"
            if other.cover.startswith("/") and not path.startswith(f"{settings.posts}/"):
                return posixpath.dirname(path) or ".", other.cover.rpartition("/")[0] + "/"
    folders = [_joined(static, generator.images) for static in settings.static_folders]
    prefix = f"{generator.cover_prefix(settings.site.url)}{generator.images}/"
    return next(filter(snapshot.under, folders), folders[0]), prefix


def _lies_in_another_bundle(snapshot: Snapshot, settings: Settings, post: Post) -> bool:
    folder = posixpath.dirname(post.path)
    while folder and folder != settings.posts:
        owners = [path for path in snapshot.under(folder) if bundle_of(settings, path) == folder]
        if owners:
            return owners != [post.path]
        folder = posixpath.dirname(folder)
    return False
