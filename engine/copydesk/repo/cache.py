"""Answers worked out from files, kept between runs. Losing or damaging them costs only time."""

import hashlib
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import ValidationError, msgpack

from copydesk.files import write_whole

T = TypeVar("T")
Shelf = dict[bytes, tuple[str, bytes]]  # path -> the version of the file, and the answer for it

# Any new installation may answer differently, whether or not its version number moved.
_INSTALLED = str(Path(__file__).stat().st_mtime_ns).encode()


class Cache:
    """One file for each kind of question, and in it the latest answer for each path."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shelves: dict[str, Shelf] = {}
        self._changed: set[str] = set()
        self._lock = threading.Lock()

    def get(self, kind: str, path: str, version: str, answer_type: type[T], compute: Callable[[], T]) -> T:
        if kind not in self._shelves:
            self._shelves[kind] = self._load(kind)
        shelf, key = self._shelves[kind], path.encode("utf-8", "surrogatepass")
        kept = shelf.get(key)
        if kept and kept[0] == version:
            try:
                return msgpack.decode(kept[1], type=answer_type)
            except ValidationError:
                pass  # An editable install's code can change with no new installation.
        answer = compute()
        # An answer that holds an undecodable file name is simply not kept.
        with self._lock, suppress(UnicodeEncodeError):
            shelf[key] = version, msgpack.encode(answer)
            self._changed.add(kind)
        return answer

    def save(self) -> None:
        with self._lock, suppress(OSError):
            while self._changed:
                kind = self._changed.pop()
                data = msgpack.encode(self._shelves[kind])
                write_whole(self._file(kind), _seal(kind, data) + data)

    def _load(self, kind: str) -> Shelf:
        try:
            stored = self._file(kind).read_bytes()
        except OSError:
            return {}
        seal, data = stored[:4], stored[4:]
        return msgpack.decode(data, type=Shelf) if seal == _seal(kind, data) else {}

    def _file(self, kind: str) -> Path:
        return self._folder / hashlib.sha256(kind.encode()).hexdigest()[:16]


def _seal(kind: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(_INSTALLED + kind.encode())).to_bytes(4)
