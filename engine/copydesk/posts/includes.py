"""The files whose text a post takes in by a literal path. Each generator knows its own syntax for that."""

import posixpath
import re

from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.generators.site_config import SiteFolder
from copydesk.posts.paths import is_inside, is_markdown
from copydesk.repo.snapshot import Snapshot

# These belong to the markup, so they work under any generator.
_ASCIIDOC = re.compile(r"^include::([^\[\n]++)\[", re.MULTILINE)
_RESTRUCTURED = re.compile(r"^ *+(?:\.\. (?:literal)?include::|:file:) ++(\S.*+)", re.MULTILINE)
_ORG = re.compile(
    r"""^ *+#\+(?:include|setupfile): ++"?([^"\s]+?)(?:::|["\s])""", re.MULTILINE | re.IGNORECASE
)


def included_files(snapshot: Snapshot, settings: Settings, path: str) -> set[str]:
    """What a file includes, and what those include in turn."""
    found, waiting = {path}, [path]
    while waiting:
        file = waiting.pop()
        if names := include_names(snapshot, settings, file):
            new = _existing(snapshot, settings, names, {file, path}) - found
            found |= new
            waiting += new
    return found - {path}


def include_names(snapshot: Snapshot, settings: Settings, path: str) -> list[str]:
    """As the file writes them."""
    if settings.site.kind == "builtin":
        return []

    def read(data: bytes) -> list[str]:
        text = "" if b"\0" in data else data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        names = list(settings.generator.includes(text))
        if not is_markdown(path):
            names += (name for syntax in (_ASCIIDOC, _RESTRUCTURED, _ORG) for name in syntax.findall(text))
        return list(dict.fromkeys(name.strip() for name in names))

    try:
        return snapshot.remember(f"includes {settings.site.generator}", path, list[str], read)
    except CopydeskError:
        return []  # Hashing the file names the cause.


def _existing(snapshot: Snapshot, settings: Settings, names: list[str], askers: set[str]) -> set[str]:
    """Every file that a name could mean, since a template decides which of them it takes."""
    folders = {folder for asker in askers for folder in _include_folders(snapshot, settings, asker)}
    spellings = {spelling for name in names for spelling in settings.generator.include_spellings(name)}
    paths = {posixpath.normpath(f"{folder}/{spelling}") for folder in folders for spelling in spellings}
    # A file that is a symlink is kept, to be refused. What lies in a submodule is the theme's.
    present = (
        path
        for path in paths
        if snapshot.has(path) or (snapshot.is_link(path) and not snapshot.is_link(posixpath.dirname(path)))
    )
    return {
        path for path in present if is_inside(path) and not path.startswith(settings.on_desk("manifest/"))
    }


def _include_folders(snapshot: Snapshot, settings: Settings, path: str) -> list[str]:
    folder = posixpath.dirname(path) or "."
    return [folder, *settings.generator.include_folders(SiteFolder(snapshot, settings.site.root), path)]
