"""Which files are posts, and what each is called."""

import re

from copydesk.config import Settings
from copydesk.repo.snapshot import Snapshot

EXTENSIONS = ("md", "markdown", "mdx")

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
    """The slug of the post at a path, or None if the file is not a post."""
    extension = markup_extension(settings, path)
    section = section_of(settings, path) if extension else None
    if section is None or is_desk_file(settings, path):
        return None
    below = path[len(_prefix(settings.post_folders[section])) :]
    stem = below[: -len(extension)]
    folder, _, name = stem.rpartition("/")
    skips = settings.generator.skips
    if "/." in f"/{below}" or not name or name.lower().partition(".")[0] == "_index":
        return None
    if skips and re.match(skips, below, re.IGNORECASE):
        return None
    slug = folder if folder and name == "index" else stem
    return f"{section}/{slug}" if section else slug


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


def is_markdown(path: str) -> bool:
    _, dot, extension = path.rpartition(".")
    return bool(dot) and extension.lower() in EXTENSIONS


def is_desk_file(settings: Settings, path: str) -> bool:
    """Whether a path is one of Copydesk's own working files."""
    desk = _prefix(settings.desk)
    if not path.startswith(desk):
        return False
    posts = _prefix(settings.post_folders[section_of(settings, path) or ""])
    if path.startswith(posts) and len(posts) > len(desk):
        return False
    return path[len(desk) :].startswith(_DESK) or (desk.startswith(posts) and desk != posts)


def find_posts(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    """Every slug with its paths. More than one path is a clash."""
    found: dict[str, list[str]] = {}
    for path in sorted(
        {path for folder in settings.post_folders.values() for path in snapshot.under(folder)}
    ):
        if slug := slug_of(settings, path):
            found.setdefault(slug, []).append(path)
    return {slug: _markdown_first(paths) for slug, paths in found.items()}


def locate(snapshot: Snapshot, settings: Settings, slug: str) -> list[str]:
    """The paths that `find_posts` gives for a slug, found without listing the posts folder."""
    if {"", ".", ".."} & set(slug.split("/")):
        return []
    stems = stems_of(settings, slug)
    near = {path for stem in stems for path in (*snapshot.named_like(stem), *snapshot.under(stem))}
    return _markdown_first(sorted(path for path in near if slug_of(settings, path) == slug))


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


def _markdown_first(paths: list[str]) -> list[str]:
    return sorted(paths, key=lambda path: not is_markdown(path)) if len(paths) > 1 else paths


def _prefix(folder: str) -> str:
    return "" if folder == "." else f"{folder}/"
