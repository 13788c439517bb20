"""Reading `copydesk.yaml`. Every problem is reported at once, each at its line."""

import re
from typing import Any, get_args

import msgspec

from copydesk import config
from copydesk.config import ChannelSettings, Settings
from copydesk.config.conflicts import conflicts
from copydesk.config.values import Key, Problem, normalized_key, parse_value
from copydesk.errors import BadInput, NewerFormat
from copydesk.util import text, yamlfile


def parse_settings(data: bytes) -> Settings:
    written = text.decode(data, config.FILE)
    given, lines = yamlfile.load(written, config.FILE)
    refuse_newer(given, config.VERSION, config.FILE)
    problems: list[Problem] = []
    settings: Settings = _section(Settings, given or {}, (), problems)
    problems = problems or list(conflicts(settings))
    if not problems:
        return _with_typed_options(settings, written)
    line_of = {tuple(map(normalized_key, key)): line for key, line in lines.items()}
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
                typed = next(value for given, value in typed.items() if normalized_key(given) == key)
            role.options.update(typed)
    return settings


def _section(kind: Any, given: object, parent: Key, problems: list[Problem]) -> Any:
    if not isinstance(given, dict):
        problems.append((parent, "must hold `key: value` lines"))
        return kind()
    fields = kind.__annotations__
    values: dict[str, Any] = {}
    for written, value in given.items():
        name = normalized_key(written)
        key = (*parent, name)
        if name not in fields:
            problems.append((key, f"is not a setting; {spelling_hint(name, list(fields))}"))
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
            listed = value if isinstance(value, list) else [value]
            values[name] = tuple(_linter(one, key, problems) for one in listed)
        elif inner := _struct_in(fields[name]):
            values[name] = _section(inner, value, key, problems)
        else:
            try:
                values[name] = parse_value(fields[name], value, key)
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
        name, key = written.lower(), ("channels", normalized_key(written))
        fields = {normalized_key(k): v for k, v in fields.items()} if isinstance(fields, dict) else {}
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
    if normalized_key(name) in map(normalized_key, others):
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


def _post_sections(given: object, problems: list[Problem]) -> dict[str, config.Section]:
    if not isinstance(given, dict):
        problems.append((("sections",), "must hold a line for each, such as `notes: {posts: content/notes}`"))
        return {}
    return {
        name: _section(config.Section, fields, ("sections", normalized_key(name)), problems)
        for name, fields in given.items()
    }


def _weights(given: object, key: Key, problems: list[Problem]) -> dict[str, config.Weight]:
    if not isinstance(given, dict):
        problems.append((key, "must hold a line for each rule, such as `spelling: error`"))
        return {}
    weights = {}
    for name, weight in given.items():
        try:
            weights[name.lower().replace("_", "-")] = parse_value(config.Weight, weight, key)
        except ValueError as error:
            problems.append(((*key, normalized_key(name)), str(error)))
    return weights


def _struct_in(kind: Any) -> Any:
    return next((part for part in (kind, *get_args(kind)) if hasattr(part, "__struct_fields__")), None)


def spelling_hint(name: str, known: list[str], otherwise: str = "") -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    if close:
        return f"did you mean `{close[0]}`?"
    return otherwise or f"the choices here are {', '.join(known)}"
