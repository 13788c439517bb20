"""How two versions of a post differ, file by file."""

import posixpath
import re
from codecs import BOM_UTF8
from typing import Literal, NamedTuple

from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.history.versions import Version
from copydesk.history.word_diff import Passage, compare_words, differs_only_in_normalization
from copydesk.posts.share_texts import parse_text_path, share_slug
from copydesk.repo.git import Repo
from copydesk.site.build import pictures
from copydesk.util.limits import MB
from copydesk.util.text import decode

Role = Literal["post", "share text", "image", "file"]

_ORDER: list[Role] = ["post", "share text", "image", "file"]
_LINE_ENDS = {b"\r\n": "CRLF", b"\n": "LF", b"\r": "CR"}
_NAMED_LINES = 8


class Side(NamedTuple):
    path: str
    sha256: str
    size: int
    pixels: pictures.Size | None

    def __str__(self) -> str:
        size = f"{self.size / MB:.1f} MB" if self.size >= MB else f"{self.size:,} bytes"
        pixels = [f"{self.pixels[0]} × {self.pixels[1]}"] if self.pixels else []
        return ", ".join([self.sha256[:12], size, *pixels])


class Change(NamedTuple):
    role: Role
    path: str
    old: Side | None
    new: Side | None
    passages: list[Passage]
    notes: list[str]  # what the passages cannot show
    is_text: bool

    @property
    def how(self) -> str:
        return "changed" if self.old and self.new else "added" if self.new else "removed"


def changes_between(repo: Repo, settings: Settings, old: Version, new: Version) -> list[Change]:
    """A file that only moved with its post is no change."""
    found = [
        _change(repo, _role(settings, new if now else old, now or was), old, was, new, now)
        for was, now in _paired(settings, old, new)
        if old.hashes.get(was) != new.hashes.get(now)
    ]
    return sorted(found, key=lambda change: (_ORDER.index(change.role), change.path))


def _paired(settings: Settings, old: Version, new: Version) -> list[tuple[str, str]]:
    """Each file's path before and after, or '' where there is none."""

    def place(version: Version, path: str) -> tuple[str, str]:
        role = _role(settings, version, path)
        if text := parse_text_path(settings, path):
            return role, f"{text[1]} {text[2]}"
        beside = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{version.path}"))
        return role, "" if role == "post" else beside

    left = {place(old, path): path for path in old.hashes if path not in new.hashes}
    pairs = [(path if path in old.hashes else left.pop(place(new, path), ""), path) for path in new.hashes]
    return [*pairs, *((path, "") for path in left.values())]


def _role(settings: Settings, version: Version, path: str) -> Role:
    if path == version.path:
        return "post"
    if share_slug(settings, path):
        return "share text"
    return "image" if path.lower().endswith(pictures.SUFFIXES) else "file"


def _change(repo: Repo, role: Role, old: Version, was: str, new: Version, now: str) -> Change:
    before, after = old.read(was) if was else b"", new.read(now) if now else b""
    sides = _side(old, was, role), _side(new, now, role)
    by_hash = Change(role, now or was, *sides, [], [], is_text=False)
    if role == "image" or (role == "file" and b"\0" in before + after):
        return by_hash
    try:
        texts = decode(before, was), decode(after, now)
    except BadInput as error:
        return by_hash._replace(notes=[] if role == "file" else [f"Not compared by word: {error.cause}."])
    wording = compare_words(repo, *texts)
    notes = _notes(before, after, *texts, wording.respaced) if was and now else []
    return by_hash._replace(passages=wording.passages, notes=notes, is_text=True)


def _side(version: Version, path: str, role: Role) -> Side | None:
    if not path:
        return None
    try:
        data = version.files.content(path)
    except CopydeskError:  # Git LFS lacks the file, and its pointer is all that there is to describe
        data = version.read(path)
    return Side(path, version.hashes[path], len(data), pictures.size_of(data) if role == "image" else None)


def _notes(before: bytes, after: bytes, old: str, new: str, respaced: list[int]) -> list[str]:
    notes = []
    only_spacing = old != new and "".join(old.split()) == "".join(new.split())
    if only_spacing or respaced:
        lead = "Only whitespace changed" if only_spacing else "Whitespace also changed"
        notes.append(f"{lead} (spaces, indents or line breaks){_at_lines(respaced)}.")
    ends = _line_ends(before), _line_ends(after)
    if all(ends) and ends[0] != ends[1]:
        notes.append(f"The line ends changed from {ends[0]} to {ends[1]}.")
    if before.startswith(BOM_UTF8) != after.startswith(BOM_UTF8):
        notes.append(f"A byte-order mark was {'added' if after.startswith(BOM_UTF8) else 'removed'}.")
    if differs_only_in_normalization(old, new):
        notes.append("The letters are the same, but their accents are encoded otherwise.")
    return notes or (["Only some line ends changed."] if old == new else [])


def _at_lines(lines: list[int]) -> str:
    more = f" and {len(lines) - _NAMED_LINES:,} more" if lines[_NAMED_LINES:] else ""
    listed = ", ".join(map(str, lines[:_NAMED_LINES]))
    return f", at line{'s' if lines[1:] else ''} {listed}{more}" if lines else ""


def _line_ends(data: bytes) -> str:
    return " and ".join(sorted(_LINE_ENDS[end] for end in set(re.findall(rb"\r\n|\r|\n", data))))
