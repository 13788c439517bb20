"""Reading review notes. A note and each resolution of it is a file of its own, so merges never conflict."""

import re
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from copydesk.config import Settings
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput
from copydesk.posts.covered import REVIEWS
from copydesk.posts.fingerprints import fingerprint_at
from copydesk.posts.paths import locate
from copydesk.repo.snapshot import Snapshot
from copydesk.search.fingerprint import EDITED, Fingerprint, overlap
from copydesk.search.quote_places import QuotePlace, follow_quote
from copydesk.util import text, yamlfile

_NAME = re.compile(r"\.?(?P<id>[\w-]+)(?P<resolution>\.resolved-\w+)?\.yaml")


class Resolution(Struct, frozen=True, forbid_unknown_fields=True):
    version: Literal[1]
    by: str
    at: Annotated[datetime, Meta(tz=True)]


class StoredNote(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    version: Literal[1]
    by: str
    at: Annotated[datetime, Meta(tz=True)]
    text: str
    changes: bool = False
    quote: str = ""
    lead: str = ""  # the words before the quote
    sha256: str = ""  # of the post's file when the note was written
    sample: str = ""  # of the post's text, by which it is known after a move by hand


_Stored = TypeVar("_Stored", StoredNote, Resolution)


class Note(NamedTuple):
    """Its `by`, `text` and `quote` are anybody's words: escape them wherever they are shown."""

    id: str
    path: str
    by: str
    at: datetime
    text: str
    changes: bool  # it asks for changes
    quote: str  # empty for a note on the whole post
    lead: str
    sha256: str
    resolved: Resolution | None

    @property
    def is_open_request(self) -> bool:
        return self.changes and self.resolved is None

    def place_in(self, post_text: str) -> QuotePlace | None:
        """Where its quote stands in the whole file's text. None if it has no quote, or the quote is gone."""
        return follow_quote(post_text, self.quote, self.lead)


def read_notes(snapshot: Snapshot, settings: Settings, slug: str) -> list[Note]:
    """A post's notes, open and resolved, oldest first. A corrupt one raises BadInput."""
    return NoteFiles(snapshot, settings).notes(slug)


def notes_folder(settings: Settings, slug: str) -> str:
    return settings.on_desk(f"{REVIEWS}/{slug}")


class NoteFiles:
    """The notes of a snapshot, listed once, for asking about many posts."""

    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self._snapshot, self._settings = snapshot, settings
        self._notes: dict[str, dict[str, str]] = {}  # by slug and id, the path
        # A resolution counts in any post's folder: one branch may resolve while another renames.
        self._resolutions: dict[str, list[str]] = {}
        top = settings.on_desk(REVIEWS)
        for path in snapshot.under(top):
            slug, _, name = path[len(top) + 1 :].rpartition("/")
            if slug and (named := _NAME.fullmatch(name)):
                if named["resolution"]:
                    self._resolutions.setdefault(named["id"], []).append(path)
                else:
                    self._notes.setdefault(slug, {})[named["id"]] = path

    def notes(self, slug: str) -> list[Note]:
        paths = self._paths(slug)
        return sorted((self._note(*one) for one in paths.items()), key=lambda note: (note.at, note.id))

    def files(self, slug: str) -> list[str]:
        """Those of a post's notes and of their resolutions."""
        notes = self._paths(slug)
        return [*notes.values(), *(path for one in notes for path in self._resolutions.get(one, ()))]

    def _paths(self, slug: str) -> dict[str, str]:
        own = self._notes.get(slug, {})
        if not self._left_behind or not (paths := locate(self._snapshot, self._settings, slug)):
            return own
        post = fingerprint_at(self._snapshot, paths[0])
        return {one: path for one, path, then in self._left_behind if overlap(then, post) >= EDITED} | own

    @cached_property
    def _left_behind(self) -> list[tuple[str, str, Fingerprint]]:
        """The open notes whose post is no longer under that slug."""
        found = []
        for slug, notes in self._notes.items():
            unresolved = notes.keys() - self._resolutions.keys()
            if not unresolved or locate(self._snapshot, self._settings, slug):
                continue
            for one in unresolved:
                with suppress(BadInput, ValueError):
                    found.append((one, notes[one], _unpacked(self._read(notes[one], StoredNote).sample)))
        return found

    def _note(self, note_id: str, path: str) -> Note:
        one = self._read(path, StoredNote)
        resolutions = (self._read(file, Resolution) for file in self._resolutions.get(note_id, ()))
        first = min(resolutions, key=lambda resolution: resolution.at, default=None)
        return Note(
            note_id, path, one.by, one.at, one.text, one.changes, one.quote, one.lead, one.sha256, first
        )

    def _read(self, path: str, kind: type[_Stored]) -> _Stored:
        return self._snapshot.remember("note", path, kind, lambda data: _decode(data, path, kind))


def encode_note(stored: StoredNote | Resolution) -> bytes:
    return yamlfile.dump(msgspec.to_builtins(stored)).encode()


def packed_sample(post: Fingerprint) -> str:
    return b64encode(b"".join(checksum.to_bytes(4) for checksum in sorted(post.sample))).decode()


def _unpacked(sample: str) -> Fingerprint:
    data = b64decode(sample)
    return Fingerprint("", frozenset(int.from_bytes(data[at : at + 4]) for at in range(0, len(data), 4)))


def _decode(data: bytes, path: str, kind: type[_Stored]) -> _Stored:
    file = text.argument(f":/{path}")
    fix = f"Restore it from Git, or remove it: git rm -f -- {file} && git commit -m 'Remove a note' -- {file}"
    try:
        given, _ = yamlfile.load(text.decode(data, path), path)
    except BadInput as error:
        raise BadInput(f"the note is corrupt: {error.cause}", file=path, line=error.line, fix=fix) from None
    refuse_newer(given, 1, path)
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"the note is corrupt: {error}", file=path, fix=fix) from None
