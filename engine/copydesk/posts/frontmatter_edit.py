"""Setting one field in the source of front matter. ValueError means that it cannot be done cleanly."""

import json
import re
from typing import Any

import yaml

from copydesk.generators.base import Format

Key = tuple[str, ...]
Value = str | bool


def edited(format: Format, source: str, key: Key, value: Value) -> str:
    if format == "toml":
        return _toml(source, key, value)
    if format == "headers":
        return _headers(source, ".".join(key), as_text(value))
    if format == "none":
        return f"---\n{_block(key, value, 0)}---\n"
    try:
        # JSON is YAML too, once its tabs are spaces.
        root = yaml.compose(source.replace("\t", " "), Loader=yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from None
    if root is None:
        return source + _block(key, value, 0)
    if not isinstance(root, yaml.MappingNode):
        raise ValueError("it holds no fields")
    if root.flow_style or any(name.value == key[0] for name, _ in root.value):
        return _node(source, root, key, value)
    return source + _block(key, value, root.start_mark.column)


def same_but_for(key: Key, before: Any, after: Any) -> bool:
    """Whether an edit changed nothing but the single value at a key."""
    if not key or not before:
        return not (before and isinstance(before, dict | list))
    if type(before) is not type(after) or not isinstance(before, dict | list):
        return False
    old, new = (
        {str(at): item for at, item in enumerate(side)} if isinstance(side, list) else dict(side)
        for side in (before, after)
    )
    return same_but_for(key[1:], old.pop(key[0], None), new.pop(key[0], None)) and repr(old) == repr(new)


def as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else value


def quoted(value: Any) -> str:
    """A spelling that YAML, TOML and JSON all read back unchanged."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def yaml_scalar(value: Value) -> str:
    """Bare where no YAML reader would take it for anything but this text."""
    if isinstance(value, bool):
        return as_text(value)
    plain = re.fullmatch(r"(?!\d)(\w|\.*/)([\w ./,'-]*[\w.])?", value)
    retyped = re.fullmatch(r"y|n|yes|no|on|off|true|false|null|_[\d_.]*", value, re.IGNORECASE)
    return value if plain and not retyped else quoted(value)


def _nested(key: Key, value: Value) -> Any:
    if not key:
        return value
    return [_nested(key[1:], value)] if key[0].isdecimal() else {key[0]: _nested(key[1:], value)}


def _block(key: Key, value: Value, indent: int) -> str:
    lead = " " * indent + ("-" if key[0].isdecimal() else f"{key[0]}:")
    return f"{lead}\n{_block(key[1:], value, indent + 2)}" if key[1:] else f"{lead} {yaml_scalar(value)}\n"


def _node(source: str, node: Any, key: Key, value: Value, flow: bool = False) -> str:
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(node, yaml.ScalarNode) or not node.value or not key:
        written = quoted(_nested(key, value)) if key or flow else yaml_scalar(value)
        end = start + len(source[start:end].rstrip())
        return source[:start] + (" " if start == end else "") + written + source[end:]
    if isinstance(node, yaml.SequenceNode):
        children = {str(at): item for at, item in enumerate(node.value)}
    else:
        children = {name.value: item for name, item in node.value}
    if key[0] in children:
        return _node(source, children[key[0]], key[1:], value, bool(node.flow_style))
    if isinstance(node, yaml.SequenceNode):
        raise ValueError("the field is a list")
    first = node.value[0][0].start_mark
    margin = source[first.index - first.column : first.index]
    if not node.flow_style:
        added = _block(key, value, first.column).lstrip() + margin
    else:
        added = quoted(_nested(key, value))[1:-1] + (", " if margin.strip() else f",\n{margin}")
    return source[: first.index] + added + source[first.index :]


def _toml(source: str, key: Key, value: Value) -> str:
    import tomlkit

    document = tomlkit.parse(source)
    table: Any = document
    while key[1:] and isinstance(table.get(key[0]), dict):
        table, key = table[key[0]], key[1:]
    if key[1:] == ("0",) and isinstance(table.get(key[0]), list) and table[key[0]]:
        table[key[0]][0] = value
    else:
        table[key[0]] = _nested(key[1:], value)
    return tomlkit.dumps(document)


def _headers(source: str, key: str, value: str) -> str:
    if found := re.search(rf"^({re.escape(key)}):.*", source, re.IGNORECASE | re.MULTILINE):
        return f"{source[: found.start()]}{found[1]}: {value}{source[found.end() :]}"
    name = key.capitalize() if source[0].isupper() else key
    return f"{source}{name}: {value}\n" if source.endswith("\n") else f"{source}\n{name}: {value}"
