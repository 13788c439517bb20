"""Checkpoints as JSON files: a folder for each thread, and each file written whole."""

import json
import math
import os
import re
import shutil
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

from copydesk.errors import BadInput
from copydesk.graph.checkpoints import Checkpoint, Write
from copydesk.graph.state import Values
from copydesk.util.files import PARTIAL, write_whole

VERSION = 1
CHECKPOINT_FILE = re.compile(r"(\d{10}-[0-9a-f]{8})\.json")
STATE_FIELDS = ("values", "input", "update")

Record = TypeVar("Record", Checkpoint, Write)


class FileSaver:
    """Keeps checkpoints in a folder, so that another process can resume a run that was paused or killed."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder).absolute()

    def ids(self, thread_id: str) -> list[str]:
        files = self._thread(thread_id).glob("*.json")
        return sorted(match[1] for file in files if (match := CHECKPOINT_FILE.fullmatch(file.name)))

    def get(self, thread_id: str, checkpoint_id: str) -> Checkpoint:
        return _read(self._checkpoint(thread_id, checkpoint_id), Checkpoint)

    def put(self, thread_id: str, checkpoint: Checkpoint) -> None:
        _write(self._checkpoint(thread_id, checkpoint.id), checkpoint)

    def get_writes(self, thread_id: str, checkpoint: Checkpoint) -> list[Write]:
        files = [self._node(thread_id, checkpoint.id, node) for node in checkpoint.ready]
        return [_read(file, Write) for file in files if file.exists()]

    def put_write(self, thread_id: str, checkpoint_id: str, write: Write) -> None:
        if self._checkpoint(thread_id, checkpoint_id).exists():
            _write(self._node(thread_id, checkpoint_id, write.node), write)

    def delete_thread(self, thread_id: object) -> None:
        # Moved aside first: a kill half-way must not leave an old checkpoint as the latest.
        with suppress(FileNotFoundError):
            aside = self._folder / f".{os.urandom(6).hex()}{PARTIAL}"
            shutil.rmtree(self._thread(str(thread_id)).rename(aside))

    def _thread(self, thread_id: str) -> Path:
        return self._folder / _file_name(thread_id)

    def _checkpoint(self, thread_id: str, checkpoint_id: str) -> Path:
        return self._thread(thread_id) / f"{checkpoint_id}.json"

    def _node(self, thread_id: str, checkpoint_id: str, node: str) -> Path:
        return self._thread(thread_id) / f"{checkpoint_id}.{_file_name(node)}.json"


def _file_name(name: str) -> str:
    """Recognisable by its start, and distinct by its hash even where the file system folds case."""
    start = re.sub(r"[^A-Za-z0-9]+", "_", name)[:32]
    return f"{start}-{sha256(name.encode(errors='surrogatepass')).hexdigest()[:20]}"


def _write(file: Path, record: Checkpoint | Write) -> None:
    fields = {
        name: _pack_values(value) if name in STATE_FIELDS else value
        for name, value in record._asdict().items()
    }
    write_whole(file, json.dumps({"version": VERSION, **fields}).encode())


def _pack_values(values: Values) -> dict[str, Any]:
    packed = {}
    for key, value in values.items():
        try:
            packed[key] = pack(value)
        except (TypeError, RecursionError) as error:
            raise TypeError(f"cannot save the key {key!r}: {error}") from error
    return packed


def _read(file: Path, kind: type[Record]) -> Record:
    try:
        fields = json.loads(file.read_bytes())
        if fields["version"] > VERSION:
            raise BadInput(
                f"the checkpoint has format version {fields['version']}, and this Copydesk reads {VERSION}",
                file=str(file),
                fix="Upgrade Copydesk.",
            )
        for name in fields.keys() & STATE_FIELDS:
            fields[name] = {key: unpack(value) for key, value in fields[name].items()}
        return kind._make(fields[name] for name in kind._fields)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise BadInput(
            f"the checkpoint is damaged ({type(error).__name__}: {error})",
            file=str(file),
            fix="Delete the folder that holds it, and the run will start afresh.",
        ) from error


def pack(value: Any) -> Any:
    """A Python value as JSON data. What JSON lacks is written as {"$type": data}."""
    # Types are matched exactly, since a subclass, such as an enum, would come back as its base.
    kind = type(value)
    if value is None or kind in (bool, str):
        return value
    if (kind is float and math.isfinite(value)) or (kind is int and value.bit_length() < 64):
        return value
    if kind is list:
        return _pack_each(value)
    if kind is dict and all(type(key) is str and not key.startswith("$") for key in value):
        return {key: pack(item) for key, item in value.items()}
    if kind not in TAGS:
        raise TypeError(f"a value of type {kind.__qualname__} would not come back the same")
    return {TAGS[kind]: FORMS[TAGS[kind]][1](value)}


def unpack(data: Any) -> Any:
    if isinstance(data, list):
        return [unpack(item) for item in data]
    if not isinstance(data, dict):
        return data
    tag = next(iter(data), "")
    if tag.startswith("$"):
        return FORMS[tag][2](unpack(data[tag]))
    return {key: unpack(item) for key, item in data.items()}


def _pack_each(items: Iterable[Any]) -> list[Any]:
    return [pack(item) for item in items]


def _pack_clock(value: datetime | time) -> list[Any]:
    return [value.replace(tzinfo=None).isoformat(), pack(value.tzinfo), value.fold]


def _unpack_clock(kind: type[datetime] | type[time]) -> Callable[[Any], Any]:
    return lambda data: kind.fromisoformat(data[0]).replace(tzinfo=data[1], fold=data[2])


def _zone_key(zone: ZoneInfo) -> str:
    if not zone.key:
        raise TypeError("a time zone that was read from a file has no name to find it by")
    return zone.key


# By tag: the type, its way into JSON data, and the way back.
FORMS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "$int": (int, hex, lambda digits: int(digits, 16)),
    "$float": (float, repr, float),
    "$bytes": (bytes, lambda value: b64encode(value).decode(), b64decode),
    "$tuple": (tuple, _pack_each, tuple),
    "$set": (set, _pack_each, set),
    "$frozenset": (frozenset, _pack_each, frozenset),
    "$dict": (dict, lambda value: [_pack_each(pair) for pair in value.items()], dict),
    "$date": (date, date.isoformat, date.fromisoformat),
    "$time": (time, _pack_clock, _unpack_clock(time)),
    "$datetime": (datetime, _pack_clock, _unpack_clock(datetime)),
    "$timedelta": (timedelta, lambda t: [t.days, t.seconds, t.microseconds], lambda data: timedelta(*data)),
    "$timezone": (timezone, lambda zone: _pack_each(zone.__getinitargs__()), lambda data: timezone(*data)),
    "$zoneinfo": (ZoneInfo, _zone_key, ZoneInfo),
    "$decimal": (Decimal, str, Decimal),
    "$uuid": (UUID, str, UUID),
    "$path": (type(Path()), str, Path),
}
TAGS = {kind: tag for tag, (kind, _, _) in FORMS.items()}
