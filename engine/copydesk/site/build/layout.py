"""Where things lie in the builtin site."""

import hashlib
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from copydesk.repo.snapshot import Snapshot
from copydesk.util.slugify import slugify

STAMP = ".copydesk-site.json"
FINGERPRINT = "copydesk-fingerprint"  # the name of a page's `meta` element
# A redirect by `meta` alone drops the `#section` of the address that a reader followed.
KEEP_FRAGMENT = "location.replace(document.links[0].href + location.search + location.hash)"

_RESERVED = re.compile(
    r"(index\.html|404\.html|feed\.xml|sitemap\.xml|style\.css|cname|tags|_media|page/\d+|\.[^/]*)(/|$)",
    re.IGNORECASE,
)
_UNSAFE = re.compile(r"/(?:\.{0,2}|\.git|git~1)/", re.IGNORECASE)
_BAD_CHARACTER = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")
_NEEDS_QUOTING = re.compile(r"[^A-Za-z0-9/._-]")
_NAME_BYTES = 255


def digest(*inputs: object) -> str:
    return hashlib.blake2b(ascii(inputs).encode(), digest_size=12).hexdigest()


def fingerprint(files: Snapshot, shown: list[str]) -> str:
    """Names one version of a page, by the hashes of the post and of the files that readers get."""
    return digest([(path, files.blob(path)) for path in shown])


def page_file(address: str) -> str:
    """The file that a host serves for an address."""
    path = address.strip("/")
    return path if address.endswith((".html", ".htm")) else f"{path}/index.html".lstrip("/")


def folder_of(address: str) -> str:
    """Where a post's own files go, with a slash at its end."""
    return re.sub(r"(/index)?\.html?$", "", f"/{page_file(address)}").lstrip("/") + "/"


def is_plain(path: str) -> bool:
    """Whether a path stays inside the site, and can be a file's name."""
    if _UNSAFE.search(f"/{path}/") or _BAD_CHARACTER.search(path):
        return False
    return len(path) * 4 <= _NAME_BYTES or all(len(name.encode()) <= _NAME_BYTES for name in path.split("/"))


def reserved(address: str) -> bool:
    """Whether an address belongs to the site's own pages."""
    return _RESERVED.match(page_file(address)) is not None


def parents(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def to_root(file: str) -> str:
    return "../" * file.count("/") or "./"


def href(path: str) -> str:
    """A path or an address, as it follows the site's root in a link."""
    path = path.lstrip("/")
    return quote(path, safe="/@+,=~") if _NEEDS_QUOTING.search(path) else path


def from_page(file: str, path: str) -> str:
    """A relative link from one file of the site to a path."""
    folder = posixpath.dirname(file)
    if folder and path.startswith(f"{folder}/"):
        return href(path.removeprefix(f"{folder}/")) or "./"
    return to_root(file) + href(path)


@cache
def tag_folder(tag: str) -> str:
    """Tags that differ only in case, accents or punctuation share a page, but C, C++ and C# do not."""
    spelt = tag.replace("+", " plus ").replace("#", " sharp ") if tag[-1] in "+#" else tag
    return f"tags/{slugify(spelt) if any(map(str.isalnum, spelt)) else digest(tag)[:8]}/"


class UsedPaths:
    """The files placed so far. Letter case is ignored, as some disks ignore it."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()

    def take(self, path: str) -> bool:
        """False, and nothing is taken, if a file or folder is in the way."""
        path = path.casefold()
        above = list(parents(path))
        if path in self._files or path in self._folders or not self._files.isdisjoint(above):
            return False
        self._files.add(path)
        self._folders.update(above)
        return True
