"""A disk cache of values computed from files. If it is lost or damaged, they are computed again."""

import hashlib
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec import DecodeError, ValidationError, msgpack

from copydesk.util.files import write_whole

T = TypeVar("T")
Shard = dict[bytes, tuple[str, bytes]]  # path -> the version of the file, and the answer for it
ShardId = tuple[str, int]  # a kind of question, and one of its shards
Answer = tuple[ShardId, bytes, tuple[str, bytes]]  # a shard, and an item of it

_SHARDS = 8

# Any new installation may answer differently, whether or not its version number moved. Nix and reproducible
# images give every file one modification time, but cannot choose the time of change.
_INSTALLED = str(Path(__file__).stat().st_ctime_ns).encode()


class Cache:
    """For each kind of question, the latest answer for each path, and apart from those the one before.

    A kind's answers are spread over several files, so that a hook which asks about one post reads few.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shards: dict[ShardId, Shard] = {}
        self._changed: set[ShardId] = set()
        self._lock = threading.Lock()
        self._new: list[Answer] | None = None
        self.misses = 0

    def get(
        self,
        kind: str,
        path: str,
        version: str,
        answer_type: type[T],
        compute: Callable[[], T],
        lasts: Callable[[T], object] | None = None,
    ) -> T:
        """`lasts` is false for an answer that rests on a failure or on the clock, which is not kept."""
        key = path.encode("utf-8", "surrogatepass")
        shard_id = kind, zlib.crc32(key) % _SHARDS
        cached = (self._shards.get(shard_id) or self._shard(shard_id)).get(key)
        found = cached
        if cached and cached[0] != version:
            # The gate asks about a file both as it is and as the remote has it.
            found = self._shard(_earlier(shard_id)).get(key)
        if found and found[0] == version:
            try:
                return cast(T, _decoder(cast(Any, answer_type))(found[1]))
            except ValidationError:
                pass  # An editable install's code can change with no new installation.
        self.misses += 1
        answer = compute()
        if lasts and not lasts(answer):
            return answer
        # An answer that holds an undecodable file name is simply not kept.
        with suppress(UnicodeEncodeError):
            self._keep((shard_id, key, (version, msgpack.encode(answer))))
            if cached and cached[0] != version:
                self._keep((_earlier(shard_id), key, cached))
        return answer

    def note_new_answers(self) -> None:
        self._new = []

    def new_answers(self) -> bytes:
        """Those since `note_new_answers`, for another process to `take`."""
        return msgpack.encode(self._new)

    def take(self, answers: bytes) -> None:
        with suppress(DecodeError):  # The other process was cut short.
            for answer in msgpack.decode(answers, type=list[Answer]):
                self._keep(answer)

    @contextmanager
    def saving(self) -> Iterator[None]:
        try:
            yield
        finally:
            self.save()

    def save(self) -> None:
        with self._lock, suppress(OSError):
            while self._changed:
                shard_id = self._changed.pop()
                data = msgpack.encode(self._shards[shard_id])
                write_whole(self._folder / _file_name(shard_id), _checksum(shard_id, data) + data)

    def _keep(self, answer: Answer) -> None:
        shard_id, key, cached = answer
        with self._lock:
            self._shard(shard_id)[key] = cached
            self._changed.add(shard_id)
            if self._new is not None:
                self._new.append(answer)

    def _shard(self, shard_id: ShardId) -> Shard:
        if shard_id not in self._shards:
            self._shards[shard_id] = self._load(shard_id)
        return self._shards[shard_id]

    def _load(self, shard_id: ShardId) -> Shard:
        try:
            stored = (self._folder / _file_name(shard_id)).read_bytes()
        except OSError:
            return {}
        checksum, data = stored[:4], stored[4:]
        return msgpack.decode(data, type=Shard) if checksum == _checksum(shard_id, data) else {}


def _earlier(shard_id: ShardId) -> ShardId:
    return shard_id[0], shard_id[1] + _SHARDS


@cache
def _decoder(answer_type: Any) -> Callable[[bytes], Any]:
    return msgpack.Decoder(answer_type).decode


def _file_name(shard_id: ShardId) -> str:
    return hashlib.sha256(ascii(shard_id).encode()).hexdigest()[:16]


def _checksum(shard_id: ShardId, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(_INSTALLED + ascii(shard_id).encode())).to_bytes(4)
