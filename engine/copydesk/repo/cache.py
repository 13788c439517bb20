"""Answers worked out from files, kept between runs. Losing or damaging them costs only time."""

import hashlib
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import ValidationError, msgpack

from copydesk.util.files import write_whole

T = TypeVar("T")
Shelf = dict[bytes, tuple[str, bytes]]  # path -> the version of the file, and the answer for it
Place = tuple[str, int]  # a kind of question, and one of its shelves

_SHELVES = 8

# Any new installation may answer differently, whether or not its version number moved.
_INSTALLED = str(Path(__file__).stat().st_mtime_ns).encode()


class Cache:
    """For each kind of question, the latest answer for each path.

    A kind's answers are spread over several files, so that a hook which asks about one post reads few.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shelves: dict[Place, Shelf] = {}
        self._changed: set[Place] = set()
        self._lock = threading.Lock()

    def get(self, kind: str, path: str, version: str, answer_type: type[T], compute: Callable[[], T]) -> T:
        key = path.encode("utf-8", "surrogatepass")
        place = kind, zlib.crc32(key) % _SHELVES
        shelf = self._shelves.get(place)
        if shelf is None:
            shelf = self._shelves[place] = self._load(place)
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
            self._changed.add(place)
        return answer

    def save(self) -> None:
        with self._lock, suppress(OSError):
            while self._changed:
                place = self._changed.pop()
                data = msgpack.encode(self._shelves[place])
                write_whole(self._folder / _name(place), _seal(place, data) + data)

    def _load(self, place: Place) -> Shelf:
        try:
            stored = (self._folder / _name(place)).read_bytes()
        except OSError:
            return {}
        seal, data = stored[:4], stored[4:]
        return msgpack.decode(data, type=Shelf) if seal == _seal(place, data) else {}


def _name(place: Place) -> str:
    return hashlib.sha256(ascii(place).encode()).hexdigest()[:16]


def _seal(place: Place, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(_INSTALLED + ascii(place).encode())).to_bytes(4)
