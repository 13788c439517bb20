"""Which files are posts, and what each is called."""

import posixpath
import re
from collections.abc import Callable
from functools import cache

from copydesk.config import Settings
from copydesk.posts.build_options import build_options
from copydesk.repo.snapshot import Snapshot, once_per_snapshot

USUAL_EXTENSIONS = ("md", "markdown", "mdx")
EXTENSIONS = (*USUAL_EXTENSIONS, "mdown", "mkd", "mkdn", "mkdown", "mdwn", "mdtxt", "mdtext")

_DESK = (
    "briefs/",
    "ideas/",
    "linkedin/",
    "manifest/",
    "notes/",
    "prompts/",
    "reports/",
    "sources/",
    "style.md",
)
_INDEX = re.compile(r"index(\.[a-z]{2,3}([-_][A-Za-z]{2,4})?)?")
# Only common language codes, since `deploy.sh.md` and `vue.ts.md` are not translations.
_LANGUAGE = re.compile(
    r"\.((?:ar|bg|bn|ca|cs|da|de|el|en|eo|es|et|eu|fa|fi|fr|gl|he|hi|hr|hu|id|it|ja|ko|lt|lv|nb|nl|nn|no|pl|pt"
    r"|ro|ru|sk|sl|sr|sv|sw|ta|th|tr|uk|ur|vi|zh)(?:[-_][A-Za-z]{2,4})?)$"
)


def slug_of(settings: Settings, path: str) -> str | None:
    """The slug of the post at a path, or None if its name is no post's. `locate` has the last word."""
    extension = markup_extension(settings, path)
    section = section_of(settings, path) if extension else None
    if section is None or is_desk_file(settings, path):
        return None
    below = path[len(_prefix(settings.post_folders[section])) :]
    stem = below[: -len(extension)]
    folder, _, name = stem.rpartition("/")
    if not name or _skipped(settings.generator.skips)(below):
        return None
    slug = folder if folder and name == "index" else stem
    return f"{section}/{slug}" if section else slug


@cache
def _skipped(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.IGNORECASE).match


def section_of(settings: Settings, path: str) -> str | None:
    """The name of the innermost guarded folder that holds a path; None if there is none."""
    if not settings.sections:
        return "" if path.startswith(_prefix(settings.posts)) else None
    prefixes = {_prefix(folder): name for name, folder in settings.post_folders.items()}
    return prefixes.get(max(filter(path.startswith, prefixes), key=len, default=""))


def stems_of(settings: Settings, slug: str) -> list[str]:
    """The paths, without an extension, that could have this slug. A new post takes the first."""
    name, _, below = slug.partition("/")
    in_section = (
        [_prefix(settings.sections[name].posts) + below] if below and name in settings.sections else []
    )
    return [*in_section, _prefix(settings.posts) + slug]


def markup_extension(settings: Settings, path: str) -> str:
    """With its dot, if the site builds a page from such a file; or else nothing."""
    if is_markdown(path):
        return path[path.rindex(".") :]
    others, lower = settings.generator.other_markup, path.lower()
    return next(filter(lower.endswith, others)) if lower.endswith(others) else ""


def is_inside(path: str) -> bool:
    parts = path.lower().split("/")
    return parts[0] not in ("", ".", "..") and ".git" not in parts and not re.search("[\0\n\r]", path)


def is_markdown(path: str, extensions: tuple[str, ...] = EXTENSIONS) -> bool:
    _, dot, extension = path.rpartition(".")
    return bool(dot) and extension.lower() in extensions


def is_desk_file(settings: Settings, path: str) -> bool:
    """Whether a path is one of Copydesk's own working files."""
    desk = _prefix(settings.desk)
    if not path.startswith(desk):
        return False
    posts = _prefix(settings.post_folders[section_of(settings, path) or ""])
    if path.startswith(posts) and len(posts) > len(desk):
        return False
    return path[len(desk) :].startswith(_DESK) or (desk.startswith(posts) and desk != posts)


@once_per_snapshot
def find_posts(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    """Every slug with its paths. More than one path is a clash."""
    found: dict[str, list[str]] = {}
    listed = dict.fromkeys(
        path for folder in settings.post_folders.values() for path in snapshot.under(folder)
    )
    for path in sorted(listed):
        if (slug := slug_of(settings, path)) and _is_post(snapshot, settings, slug, path):
            found.setdefault(slug, []).append(path)
    return {slug: _markdown_first(paths) for slug, paths in found.items()}


def locate(snapshot: Snapshot, settings: Settings, slug: str) -> list[str]:
    """The paths that `find_posts` gives for a slug, found without listing the posts folder."""
    if {"", ".", ".."} & set(slug.split("/")):
        return []
    stems = stems_of(settings, slug)
    near = {path for stem in stems for path in (*snapshot.named_like(stem), *snapshot.under(stem))}
    named = (path for path in sorted(near) if slug_of(settings, path) == slug)
    return _markdown_first([path for path in named if _is_post(snapshot, settings, slug, path)])


def _is_post(snapshot: Snapshot, settings: Settings, slug: str, path: str) -> bool:
    below = path.removeprefix(_prefix(settings.post_folders[section_of(settings, path) or ""]))
    if settings.generator.is_section_page(path, below, build_options(snapshot, settings)):
        return False
    # The first release took a part for a post, and what was decided on it stands.
    return not enclosing_bundle(snapshot, settings, path) or snapshot.has(settings.entry_path(slug))


def enclosing_bundle(snapshot: Snapshot, settings: Settings, path: str) -> str | None:
    """The bundle of which this text is only a part, on a site that builds no page from such a text."""
    folder, _, name = path.rpartition("/")
    # Most posts lie straight in their folder.
    if not settings.generator.bundles_texts or (folder == settings.posts and name[:6].lower() != "index."):
        return None
    languages = build_options(snapshot, settings).languages

    def is_index(file: str) -> bool:
        name, _, language = posixpath.basename(file).lower().rpartition(".")[0].partition(".")
        return name == "index" and language in ("", *languages) and bool(slug_of(settings, file))

    folder = posixpath.dirname(posixpath.dirname(path) if is_index(path) else path)
    while (
        section_of(settings, f"{folder}/") is not None
        and (folder or ".") not in settings.post_folders.values()
    ):
        if any(map(is_index, snapshot.named_like(f"{folder}/index"))):
            return folder
        folder = posixpath.dirname(folder)
    return None


def bundle_of(settings: Settings, path: str) -> str | None:
    """The folder, with no slash at its end, that a post shares with its images and its translations."""
    folder, _, name = path.rpartition("/")
    if _INDEX.fullmatch(name.rpartition(".")[0]) and (folder or ".") not in settings.post_folders.values():
        return folder if slug_of(settings, path) else None
    return None


def split_language(slug: str) -> tuple[str, str | None]:
    """A translation's slug as the original's slug and a language: `a/index.ar` gives `a` and `ar`."""
    folder, _, name = slug.rpartition("/")
    if folder and name != "index" and _INDEX.fullmatch(name):
        return folder, name.removeprefix("index.")
    found = _LANGUAGE.search(slug)
    return (slug[: found.start()], found[1]) if found else (slug, None)


def precedence(path: str) -> int:
    """Of files with one slug, the one with the lowest is the post."""
    return (not is_markdown(path, USUAL_EXTENSIONS)) + (not is_markdown(path))


def _markdown_first(paths: list[str]) -> list[str]:
    return sorted(paths, key=precedence) if len(paths) > 1 else paths


def _prefix(folder: str) -> str:
    return "" if folder == "." else f"{folder}/"
