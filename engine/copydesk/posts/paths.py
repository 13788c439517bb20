"""Which files are posts, and what each is called."""

import posixpath
import re
from itertools import product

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
    prefix = _prefix(settings.posts)
    if not path.startswith(prefix) or not is_markdown(path) or is_desk_file(settings, path):
        return None
    below = path[len(prefix) :]
    stem = below.rpartition(".")[0]
    folder, _, name = stem.rpartition("/")
    skips = settings.generator.skips
    if "/." in f"/{below}" or name.lower().partition(".")[0] == "_index":
        return None
    if skips and re.match(skips, below, re.IGNORECASE):
        return None
    return folder if folder and name == "index" else stem


def is_markdown(path: str) -> bool:
    _, dot, extension = path.rpartition(".")
    return bool(dot) and extension.lower() in EXTENSIONS


def is_desk_file(settings: Settings, path: str) -> bool:
    """Whether a path is one of Copydesk's own working files."""
    desk, posts = _prefix(settings.desk), _prefix(settings.posts)
    if not path.startswith(desk):
        return False
    if path.startswith(posts) and len(posts) > len(desk):
        return False
    return path[len(desk) :].startswith(_DESK) or (desk.startswith(posts) and desk != posts)


def find_posts(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    """Every slug with its paths. More than one path is a clash."""
    found: dict[str, list[str]] = {}
    for path in sorted(snapshot.under(settings.posts)):
        if slug := slug_of(settings, path):
            found.setdefault(slug, []).append(path)
    return found


def locate(snapshot: Snapshot, settings: Settings, slug: str) -> list[str]:
    """The paths that `find_posts` gives for a slug, found without listing the posts folder."""
    if {"", ".", ".."} & set(slug.split("/")):
        return []
    stem = _prefix(settings.posts) + slug
    spellings = (
        "".join(letters) for name in EXTENSIONS for letters in product(*zip(name, name.upper(), strict=True))
    )
    beside = [f"{stem}.{extension}" for extension in spellings]
    present = [path for path in beside if snapshot.has(path) or snapshot.is_link(path)]
    if present and snapshot.is_link(posixpath.dirname(stem) or "."):
        return []
    return sorted(path for path in (*present, *snapshot.under(stem)) if slug_of(settings, path) == slug)


def bundle_of(settings: Settings, path: str) -> str | None:
    """The folder, with no slash at its end, that a post shares with its images and its translations."""
    folder, _, name = path.rpartition("/")
    if _INDEX.fullmatch(name.rpartition(".")[0]) and _prefix(folder or ".") != _prefix(settings.posts):
        return folder if slug_of(settings, path) else None
    return None


def split_language(slug: str) -> tuple[str, str | None]:
    """A translation's slug as the original's slug and a language: `a/index.ar` gives `a` and `ar`."""
    folder, _, name = slug.rpartition("/")
    if folder and name != "index" and _INDEX.fullmatch(name):
        return folder, name.removeprefix("index.")
    found = _LANGUAGE.search(slug)
    return (slug[: found.start()], found[1]) if found else (slug, None)


def _prefix(folder: str) -> str:
    return "" if folder == "." else f"{folder}/"
