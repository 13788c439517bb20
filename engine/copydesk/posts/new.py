"""Where a new post and a new cover go, following what the site already does."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import count
from urllib.parse import quote

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.generators.base import Format
from copydesk.generators.site_config import SiteFolder
from copydesk.posts import frontmatter
from copydesk.posts.covered import cover_path
from copydesk.posts.dates import DATED_NAME
from copydesk.posts.frontmatter import Document
from copydesk.posts.frontmatter_edit import quoted, yaml_scalar
from copydesk.posts.paths import (
    bundle_of,
    find_posts,
    is_markdown,
    locate,
    section_of,
    slug_of,
    split_language,
)
from copydesk.posts.post import DATE_FIELDS, Post, read_post
from copydesk.repo.commits import identity
from copydesk.repo.snapshot import Snapshot
from copydesk.util.slugify import file_name, slugify
from copydesk.util.text import decode, one_line

# A site's layout may fail without these, and they seldom differ from post to post.
_INHERITED = ("layout", "template", "type", "lang", "language", "locale")
_RECENT = 20  # posts that show what is usual


def new_post(
    snapshot: Snapshot, settings: Settings, title: str, now: datetime, section: str = ""
) -> tuple[str, bytes]:
    """The path and bytes of a post with no body. Raises BadInput if its slug is taken."""
    title, now = one_line(title), now.astimezone(settings.zone)
    if not title:
        raise BadInput("a post needs a title", fix='Give one, as in: copydesk new "Keeping a log"')
    if section not in settings.post_folders:
        fix = f"Choose one of: {', '.join(settings.sections)}" if settings.sections else "Leave it out."
        raise BadInput(f"there is no section `{section}`", fix=fix)
    posts = [post for post in _newest(snapshot, settings) if section_of(settings, post.path) == section]
    folder = _usual_folder(settings, section, posts)
    recent = [post for post in posts if is_markdown(post.path) and _lies_in(folder, post)][:_RECENT]
    models = [frontmatter.split(decode(snapshot.read(post.path), post.path), post.path) for post in recent]
    model = models[0] if models else None
    name = file_name(title)
    name = f"{name}-post" if name in ("index", "readme") else name
    pattern = _path_pattern(settings, folder, recent[0]) if recent else settings.generator.new_name
    path = _joined(folder, pattern.format(name=name, date=f"{now:%Y-%m-%d}", now=now))
    if taken := locate(snapshot, settings, slug_of(settings, path) or name):
        raise BadInput("a post of that name exists", file=taken[0], fix="Edit it, or choose another title.")
    format = model.format if model and model.format != "none" else settings.generator.format
    fields = _fields(settings, model, title, now) | _byline(snapshot, models)
    return path, _front_matter(format, fields).encode()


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


def _lies_in(folder: str, post: Post) -> bool:
    return folder == "." or post.path.startswith(f"{folder}/")


def _usual_folder(settings: Settings, section: str, posts: list[Post]) -> str:
    """The folder of the site's own language, or one that holds every post; never one topic of several."""
    top = settings.post_folders[section]
    stems = (posixpath.relpath(bundle_of(settings, post.path) or post.path, top) for post in posts)
    inner = [stem.partition("/")[0] if "/" in stem else "" for stem in stems]
    names = [name for name, _ in Counter(inner).most_common()]
    if not all(names) or any(name.isdigit() for name in names):
        return top
    own = settings.site.language.lower().partition("-")[0]
    languages = [
        name for name in names if split_language(f"a.{name}")[1] or name in {post.language for post in posts}
    ]
    if names and languages == names:
        return _joined(top, min(names, key=lambda name: name.lower().partition("-")[0] != own))
    return _joined(top, names[0]) if len(names) == 1 and len(posts) > 1 else top


def _byline(snapshot: Snapshot, models: list[Document]) -> dict[str, str]:
    """Where posts name an author, the writer's own name: as the site spells it, if it does."""
    authors = [author for model in models if isinstance(author := model.get("author"), str) and author]
    if not authors or not isinstance(models[0].get("author"), str):
        return {}
    try:
        name, _, address = identity(snapshot.repo).rpartition(" <")
    except BadInput:
        return {}
    own = {slugify(name), slugify(address.partition("@")[0])}
    return {"author": next((author for author in authors if slugify(author) in own), name)}


def _path_pattern(settings: Settings, top: str, latest: Post) -> str:
    """Name a new post as the latest is named. Date folders such as `2026/05` are kept, and others are not."""
    folder, _, name = posixpath.relpath(bundle_of(settings, latest.path) or latest.path, top).rpartition("/")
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
        apart = _joined(settings.post_folders[section_of(settings, post.path) or ""], "_covers")
        return (apart, quote(posixpath.relpath(apart, here)) + "/") if shared else (here, "")
    if bundle_of(settings, post.path) and not shared and generator.bundle_prefix is not None:
        return here, generator.bundle_prefix
    for other in _newest(snapshot, settings)[:_RECENT]:
        if (path := cover_path(snapshot, settings, other)) and other.cover:
            if generator.covers_beside_posts and not other.cover.startswith("/") and not shared:
                return here, "./"
            if other.cover.startswith("/") and section_of(settings, path) is None:
                return posixpath.dirname(path) or ".", other.cover.rpartition("/")[0] + "/"
    if (copied := generator.cover_folders(SiteFolder(snapshot, settings.site.root))) is not None:
        return _copied_folder(settings, copied)
    folders = [_joined(static, generator.images) for static in settings.static_folders]
    prefix = f"{generator.cover_prefix(settings.site.url)}{generator.images}/"
    return next(filter(snapshot.under, folders), folders[0]), prefix


def _copied_folder(settings: Settings, copied: dict[str, str]) -> tuple[str, str]:
    """Of the only folders that the generator serves, the one that is likeliest to be for pictures."""
    if not copied:
        fix = "Have it copy a folder for pictures, then run the command again."
        raise BadInput("the generator's settings name no folder that it would serve a cover from", fix=fix)
    for folder, address in copied.items():
        if re.search("ima?g|pic|photo|media|upload", posixpath.basename(folder), re.IGNORECASE):
            return folder, address
    folder = min(copied, key=lambda name: not re.search("asset|static|public", name))
    return _joined(folder, settings.generator.images), f"{copied[folder]}{settings.generator.images}/"


def _lies_in_another_bundle(snapshot: Snapshot, settings: Settings, post: Post) -> bool:
    folder = posixpath.dirname(post.path)
    while folder and folder not in settings.post_folders.values():
        owners = [path for path in snapshot.under(folder) if bundle_of(settings, path) == folder]
        if owners:
            return owners != [post.path]
        folder = posixpath.dirname(folder)
    return False
