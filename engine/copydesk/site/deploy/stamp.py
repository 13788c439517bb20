"""The record that a site keeps of the files Copydesk wrote, and what must change to bring it up to date."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import msgspec

from copydesk.config.parse import refuse_newer
from copydesk.errors import Held
from copydesk.site.build.layout import STAMP, is_plain
from copydesk.site.build.lazy_files import Output

VERSION = 1


class StampedFile(msgspec.Struct, frozen=True, array_like=True):
    key: str  # empty while the file is being replaced
    owner: str | None
    size: int = 0
    blob: str = ""


class Stamp(msgspec.Struct, frozen=True):
    version: int = VERSION
    source: str | None = None  # the commit that a branch was rendered from
    files: dict[str, StampedFile] = {}

    def encoded(self) -> bytes:
        return msgspec.json.encode(self, order="deterministic") + b"\n"


@dataclass(frozen=True)
class FileChanges:
    write: list[str]
    remove: list[str]


def read_stamp(data: bytes, place: str, known: Collection[str], fix: str) -> Stamp:
    """Refuses a stamp that is damaged, newer, or another blog's. `place` names the site in a message."""
    try:
        given = msgspec.json.decode(data)
        refuse_newer(given, VERSION, f"{STAMP} in {place}")
        stamp = msgspec.convert(given, Stamp)
        valid = {"version", "files"} <= given.keys() and all(map(is_plain, stamp.files))
    except (ValueError, msgspec.MsgspecError, RecursionError):
        valid = False
    if not valid:
        raise Held(f"{STAMP} in {place} is damaged, so Copydesk cannot tell its own files", fix=fix)
    owners = {written.owner for written in stamp.files.values()} - {None}
    if owners and owners.isdisjoint(known):
        raise Held(f"{place} holds the site of another Copydesk blog", fix=fix)
    return stamp


def plan(
    stamp: Stamp,
    outputs: Mapping[str, Output],
    known: Collection[str],
    intact: Callable[[str, StampedFile], bool],
) -> FileChanges:
    def is_current(path: str, output: Output) -> bool:
        written = stamp.files.get(path)
        if written is None or (written.key, written.owner) != (output.key, output.owner):
            return False
        return intact(path, written)

    removable = {None, *known}
    return FileChanges(
        write=[path for path, output in outputs.items() if not is_current(path, output)],
        remove=[path for path, old in stamp.files.items() if path not in outputs and old.owner in removable],
    )


def in_the_way(path: str, place: str) -> Held:
    return Held(
        f"{path} in {place} is in the way of the site, and Copydesk did not write it",
        fix="Move it away, then run: copydesk publish",
    )
