"""Python values as JSON data and back. What JSON lacks is written as {"$type": data}."""

import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo


def pack(value: Any) -> Any:
    """Types are matched exactly, since a subclass, such as an enum, would come back as its base."""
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
