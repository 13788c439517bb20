"""Reading `copydesk.yaml`. Every problem is reported at once, each at its line."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any, Literal, get_args, get_origin
from urllib.parse import urlsplit

import msgspec

from copydesk import config
from copydesk.config import ChannelSettings, Settings
from copydesk.errors import BadInput, NewerFormat
from copydesk.util import text, yamlfile

Key = tuple[str, ...]
Problem = tuple[Key, str]


def parse_settings(data: bytes) -> Settings:
    written = text.decode(data, config.FILE)
    given, lines = yamlfile.load(written, config.FILE)
    refuse_newer(given, config.VERSION, config.FILE)
    problems: list[Problem] = []
    settings: Settings = _section(Settings, given or {}, (), problems)
    problems = problems or list(_conflicts(settings))
    if not problems:
        return _with_typed_options(settings, written)
    line_of = {tuple(map(_normalized_key, key)): line for key, line in lines.items()}
    first, *others = (
        BadInput(f"`{'.'.join(key) or config.FILE}` {cause}", file=config.FILE, line=line_of.get(key, 1))
        for key, cause in problems
    )
    cause = "\n".join([first.cause, *(other.summary for other in others)])
    raise BadInput(cause, file=first.file, line=first.line, fix=f"Edit {config.FILE}, then try again.")


def refuse_newer(given: object, known: int, file: str) -> None:
    """Stop at a file whose `version` is of a later release, before its other keys are judged."""
    version = str(given.get("version", known)) if isinstance(given, dict) else ""
    if re.fullmatch(r"[0-9]{1,9}", version) and int(version) > known:
        cause = f"its format is version {version}, and this Copydesk reads up to version {known}"
        raise NewerFormat(cause, file=file, fix="Upgrade Copydesk.")


def _with_typed_options(settings: Settings, written: str) -> Settings:
    """Only a role's server knows the types of its options, so those are read as they look."""
    for name, role in msgspec.structs.asdict(settings.roles).items():
        if role and role.options:
            typed = yamlfile.load_typed(written, config.FILE)
            for key in ("roles", name, "options"):
                typed = next(value for given, value in typed.items() if _normalized_key(given) == key)
            role.options.update(typed)
    return settings


def _normalized_key(name: str) -> str:
    return name.lower().replace("-", "_")


def _section(kind: Any, given: object, parent: Key, problems: list[Problem]) -> Any:
    if not isinstance(given, dict):
        problems.append((parent, "must hold `key: value` lines"))
        return kind()
    fields = kind.__annotations__
    values: dict[str, Any] = {}
    for written, value in given.items():
        name = _normalized_key(written)
        key = (*parent, name)
        if name not in fields:
            problems.append((key, f"is not a setting; {nearest(name, list(fields))}"))
        elif name in values:
            problems.append((key, "is given twice"))
        elif value is None:
            continue
        elif key == ("channels",):
            values[name] = _channels(value, problems)
        elif key == ("sections",):
            values[name] = _post_sections(value, problems)
        elif key == ("check", "rules"):
            values[name] = _weights(value, key, problems)
        elif key == ("check", "linters"):
            values[name] = tuple(
                _linter(one, key, problems) for one in (value if isinstance(value, list) else [value])
            )
        elif inner := _struct_in(fields[name]):
            values[name] = _section(inner, value, key, problems)
        else:
            try:
                values[name] = _value(fields[name], value, key)
            except ValueError as error:
                problems.append((key, str(error)))
    return kind(**values)


def _channels(given: object, problems: list[Problem]) -> dict[str, ChannelSettings]:
    if not isinstance(given, dict):
        problems.append(
            (("channels",), "must hold a line for each channel, such as `bluesky: {account: ada.example}`")
        )
        return {}
    channels: dict[str, ChannelSettings] = {}
    for written, fields in given.items():
        name, key = written.lower(), ("channels", _normalized_key(written))
        fields = {_normalized_key(k): v for k, v in fields.items()} if isinstance(fields, dict) else {}
        common = {
            field: fields.pop(field) for field in ("kind", "account", "mode", "delay") if field in fields
        }
        channel = _section(ChannelSettings, common, key, problems)
        channel = msgspec.structs.replace(channel, kind=channel.kind.lower() or name, options=fields)
        if cause := _channel_problem(name, channel, channels):
            problems.append((key, cause))
        channels[name] = channel
    return channels


def _linter(given: object, key: Key, problems: list[Problem]) -> config.Linter:
    linter: config.Linter = _section(config.Linter, given if isinstance(given, dict) else {}, key, problems)
    if not linter.command and str(given).lower() != "vale":
        problems.append((key, "must hold `vale`, or {command: [...]} for any other program"))
    return linter


def _channel_problem(name: str, channel: ChannelSettings, others: dict[str, ChannelSettings]) -> str | None:
    if name == config.LINKEDIN:
        return "belongs at the top of the file, as `linkedin:`"
    if not config.is_channel_name(name):
        return "must be a short name of letters, digits and dashes, other than forge, deploy and page"
    if _normalized_key(name) in map(_normalized_key, others):
        return "is given twice"
    if channel.account.partition(" ")[0] == config.LOCAL or not channel.account.isprintable():
        return "cannot have this `account`; for a rehearsal, set `mode: local`"
    if not channel.account and channel.mode in ("api", "paste"):
        return "needs an `account`: the handle that posts or, for a webhook or `paste`, any label"
    # What a person pastes can go to two networks under one handle.
    same = (
        other for other, one in others.items() if (one.kind, one.account) == (channel.kind, channel.account)
    )
    if channel.account and channel.kind != "paste" and (twin := next(same, None)):
        return f"has the same kind and `account` as `{twin}`, so only one of them would get a post"
    return None


def parse_duration(value: object) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
    names = "s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?"
    unit = rf"\s*([0-9]{{1,5}}(?:\.[0-9]+)?)\s*({names})(?![a-z])"
    if not re.fullmatch(f"0|({unit})+", written := str(value).lower()):
        raise ValueError("must be a length of time with its unit, such as 45m, 2h or 1d")
    return sum(
        (timedelta(**{units[name[0]]: float(n)}) for n, name in re.findall(unit, written)), timedelta()
    )


def _post_sections(given: object, problems: list[Problem]) -> dict[str, config.Section]:
    if not isinstance(given, dict):
        problems.append((("sections",), "must hold a line for each, such as `notes: {posts: content/notes}`"))
        return {}
    return {
        name: _section(config.Section, fields, ("sections", _normalized_key(name)), problems)
        for name, fields in given.items()
    }


def _weights(given: object, key: Key, problems: list[Problem]) -> dict[str, config.Weight]:
    if not isinstance(given, dict):
        problems.append((key, "must hold a line for each rule, such as `spelling: error`"))
        return {}
    weights = {}
    for name, weight in given.items():
        try:
            weights[name.lower().replace("_", "-")] = _value(config.Weight, weight, key)
        except ValueError as error:
            problems.append(((*key, _normalized_key(name)), str(error)))
    return weights


def _struct_in(kind: Any) -> Any:
    return next((part for part in (kind, *get_args(kind)) if hasattr(part, "__struct_fields__")), None)


def nearest(name: str, known: list[str], otherwise: str = "") -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f"did you mean `{close[0]}`?" if close else otherwise or f"the choices here are {', '.join(known)}"


def _value(kind: Any, value: Any, key: Key) -> Any:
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


def _conflicts(settings: Settings) -> Iterator[Problem]:
    """Values that are well formed, but wrong for their key or beside another."""
    site, linkedin = settings.site, settings.linkedin
    if settings.version < 1:
        yield ("version",), f"must be 1 or {config.VERSION}"
    if settings.posts == settings.desk:
        yield ("desk",), "must not be the posts folder itself"
    for name, section in settings.sections.items():
        key = ("sections", _normalized_key(name))
        if not re.fullmatch(r"\w[\w-]*", name):
            yield key, "must be a name of letters, digits and dashes, since it starts each of its slugs"
        elif not section.posts:
            yield key, "needs `posts`, the folder that holds them"
        elif [settings.desk, *settings.post_folders.values()].count(section.posts) > 1:
            yield (*key, "posts"), "must not be the desk, the posts folder or another section's"
    if settings.lock_approvers and not settings.approvers:
        yield ("lock_approvers",), "needs `approvers`"
    if forge := settings.forge:
        yield from _forge_conflicts(forge)
    if site.output and site.branch:
        yield ("site", "branch"), "and `site.output` are both set; a site goes to one of them"
    if site.branch == settings.branch:
        yield ("site", "branch"), "must not be the branch that holds the posts"
    if not re.fullmatch(r"20\d\d(0[1-9]|1[0-2])(\.\d\d)?", linkedin.version):
        yield ("linkedin", "version"), "must be a year and a month, such as 202611"
    if linkedin.author and not re.fullmatch(r"urn:li:(person:[\w-]+|organization:\d+)", linkedin.author):
        yield ("linkedin", "author"), "must be urn:li:person:ID or urn:li:organization:NUMBER"
    if linkedin.mode == "api" and not linkedin.author:
        yield ("linkedin", "mode"), "is api, which needs `linkedin.author`; `copydesk login` finds yours"
    for name, role in msgspec.structs.asdict(settings.roles).items():
        if role and bool(role.model) == bool(role.command):
            yield ("roles", name), "needs either `model` or `command`"
        elif role and role.options and role.command:
            yield ("roles", name, "options"), "are for a model; give a command its own arguments"
        elif role and (own := role.options.keys() & {"model", "messages", "tools", "stream"}):
            yield ("roles", name, "options"), f"cannot hold `{min(own)}`, which Copydesk sets itself"


def _forge_conflicts(forge: config.ForgeSettings) -> Iterator[Problem]:
    parts = forge.repo.split("/")
    is_plain = all(re.fullmatch(r"(?!\.+\Z)[\w.-]+", part, re.ASCII) for part in parts)
    if not forge.kind:
        yield ("forge",), "needs `kind`: github, gitlab or gitea"
    if not is_plain or not (len(parts) == 2 or (parts[2:] and forge.kind == "gitlab")):
        key = ("forge", "repo") if forge.repo else ("forge",)
        yield key, "must name the repository as `repo: owner/blog`; its server goes in COPYDESK_FORGE_URL"
    ids = [number for number in forge.reviewers.values() if number]
    if len(set(ids)) < len(ids):
        yield ("forge", "reviewers"), "gives two names the same id"
