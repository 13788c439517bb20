"""A disk cache of values computed from files. If it is lost or damaged, they are computed again."""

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
Shard = dict[bytes, tuple[str, bytes]]  # path -> the version of the file, and the answer for it
ShardId = tuple[str, int]  # a kind of question, and one of its shards

_SHARDS = 8

# Any new installation may answer differently, whether or not its version number moved.
_INSTALLED = str(Path(__file__).stat().st_mtime_ns).encode()


class Cache:
    """For each kind of question, the latest answer for each path.

    A kind's answers are spread over several files, so that a hook which asks about one post reads few.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shards: dict[ShardId, Shard] = {}
        self._changed: set[ShardId] = set()
        self._lock = threading.Lock()

    def get(self, kind: str, path: str, version: str, answer_type: type[T], compute: Callable[[], T]) -> T:
        key = path.encode("utf-8", "surrogatepass")
        shard_id = kind, zlib.crc32(key) % _SHARDS
        shard = self._shards.get(shard_id)
        if shard is None:
            shard = self._shards[shard_id] = self._load(shard_id)
        cached = shard.get(key)
        if cached and cached[0] == version:
            try:
                return msgpack.decode(cached[1], type=answer_type)
            except ValidationError:
                pass  # An editable install's code can change with no new installation.
        answer = compute()
        # An answer that holds an undecodable file name is simply not kept.
        with self._lock, suppress(UnicodeEncodeError):
            shard[key] = version, msgpack.encode(answer)
            self._changed.add(shard_id)
        return answer

    def save(self) -> None:
        with self._lock, suppress(OSError):
            while self._changed:
                shard_id = self._changed.pop()
                data = msgpack.encode(self._shards[shard_id])
                write_whole(self._folder / _file_name(shard_id), _checksum(shard_id, data) + data)

    def _load(self, shard_id: ShardId) -> Shard:
        try:
            stored = (self._folder / _file_name(shard_id)).read_bytes()
        except OSError:
            return {}
        checksum, data = stored[:4], stored[4:]
        return msgpack.decode(data, type=Shard) if checksum == _checksum(shard_id, data) else {}


def _file_name(shard_id: ShardId) -> str:
    return hashlib.sha256(ascii(shard_id).encode()).hexdigest()[:16]


def _checksum(shard_id: ShardId, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(_INSTALLED + ascii(shard_id).encode())).to_bytes(4)
