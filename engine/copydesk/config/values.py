"""One value of the settings. A wrong one raises ValueError, whose words follow its key in the message."""

import posixpath
import re
import shlex
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Literal, get_args, get_origin
from urllib.parse import urlsplit

import msgspec

from copydesk import config
from copydesk.util import yamlfile

Key = tuple[str, ...]
Problem = tuple[Key, str]


def normalized_key(name: str) -> str:
    return name.lower().replace("-", "_")


def parse_duration(value: object) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
    names = "s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?"
    unit = rf"\s*([0-9]{{1,5}}(?:\.[0-9]+)?)\s*({names})(?![a-z])"
    if not re.fullmatch(f"0|({unit})+", written := str(value).lower()):
        raise ValueError("must be a length of time with its unit, such as 45m, 2h or 1d")
    return sum(
        (timedelta(**{units[name[0]]: float(n)}) for n, name in re.findall(unit, written)), timedelta()
    )


def parse_value(kind: Any, value: Any, key: Key) -> Any:
    if kind is bool:
        if (flag := yamlfile.boolean(value)) is None:
            raise ValueError("must be true or false")
        return flag
    if kind is timedelta:
        return parse_duration(value)
    if choices := _choices(kind):
        choice = "off" if yamlfile.boolean(value) is False else str(value).lower()
        if choice not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}")
        return choice
    if get_origin(kind) is tuple and isinstance(value, str):
        value = shlex.split(value) if key[-1] in ("command", "build") else [value]
    try:
        value = msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"has the wrong kind of value: {_in_plain_words(str(error))}") from None
    validate = _VALIDATORS.get(key[-1])
    if validate is None:
        return value
    return tuple(map(validate, value)) if isinstance(value, tuple) else validate(value)


def _choices(kind: Any) -> tuple[str, ...]:
    return next((get_args(part) for part in (kind, *get_args(kind)) if get_origin(part) is Literal), ())


def _in_plain_words(complaint: str) -> str:
    words = {"int": "a whole number", "float": "a number", "str": "text", "array": "a list", "object": "keys"}
    return re.sub(r"`(\w+)( \| null)?`", lambda found: words.get(found[1], found[1]), complaint).lower()


def _inside_repository(value: str) -> str:
    path = posixpath.normpath(value.replace("\\", "/"))
    if path.split("/")[0].lower() in ("", "..", ".git", "~") or re.match(r"[A-Za-z]:", path):
        raise ValueError(f"must be a path inside the repository, and `{value}` leaves it")
    return path


def _ref_name(value: str) -> str:
    if not re.fullmatch(r"\w[\w./+-]*(?<![./])", value) or re.search(r"\.\.|//|/\.|\.lock\b", value):
        raise ValueError("must be a plain name that Git accepts, such as `main` or `origin`")
    if value == config.LEDGER_BRANCH:
        raise ValueError("cannot be the ledger's own branch")
    return value


def _address(value: str) -> str:
    parts = urlsplit(value)
    if parts.username or parts.password:
        raise ValueError("must not hold a user name or password, since this file is committed")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in value:
        raise ValueError("must be an address that starts with https:// or http://")
    return value


def _site_address(value: str) -> str:
    if re.search("[?#]", value):
        raise ValueError("must not hold `?` or `#`")
    return _address(value).rstrip("/") + "/"


def _permalink(value: str) -> str:
    if "{" not in value or ".." in value.split("/") or "://" in value:
        raise ValueError("must be a path on the site with a field in it, such as /posts/{slug}/")
    return "/" + value.lstrip("/")


def _timezone(value: str) -> str:
    if value.upper() == "UTC":
        return "UTC"
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(value).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        if name := next((z for z in zoneinfo.available_timezones() if z.lower() == value.lower()), None):
            return name
        raise ValueError(f"must be a zone such as Europe/Berlin, and `{value}` is none") from None


def _variable(value: str) -> str:
    # The value is not repeated: whoever gets this wrong has probably pasted the key itself.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", value):
        raise ValueError("must be the name of an environment variable, never the key itself")
    return value


_VALIDATORS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("posts", "desk", "approvers", "root", "static", "words"), _inside_repository),
    **dict.fromkeys(("remote", "branch"), _ref_name),
    **dict.fromkeys(("base_url", "searxng"), _address),
    "url": _site_address,
    "permalink": _permalink,
    "timezone": _timezone,
    "api_key_env": _variable,
}
