"""A post's text as its fields and its body, and edits to either that leave every other byte alone."""

import json
import re
from typing import Any

from msgspec import Struct

from copydesk.errors import BadInput
from copydesk.generators.hiding import Format
from copydesk.util import limits, yamlfile
from copydesk.util.text import decode

_OPENING = re.compile(r"(?:--- ?(yaml|toml|json)?|(\+\+\+))[ \t]*(?:\n|\Z)")
_LONG_FENCE = re.compile(r"^-{4,}[ \t]*\n", re.MULTILINE)
_ANY_DASHES = re.compile(r"^-{3,}[ \t]*(?:\n|\Z)", re.MULTILINE)
_JSON = re.compile(r'\{\s*["}]')
_HEADERS = re.compile(r"(?:[A-Za-z][\w-]*:.*(?:\n|\Z)(?:(?: +|\t|- )\S.*(?:\n|\Z))*)+")
_KNOWN_HEADER = re.compile(r"^(title|date|slug):", re.IGNORECASE | re.MULTILINE)
_DASHES = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)
_PLUSES = re.compile(r"^\+\+\+[ \t]*(?:\n|\Z)", re.MULTILINE)
_YAML_END = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOML_KEY = re.compile(r"""[ \t]*(?:\[\[?([\w. "'-]+)\]|([\w"'][\w. \t"'-]*)=)""")
_BOM = b"\xef\xbb\xbf"


class Document(Struct, frozen=True):
    format: Format
    fields: dict[str, Any]  # YAML and header values stay text; TOML and JSON values have their types
    lines: yamlfile.Lines  # of each path of keys, counted from the top of the file
    body: str
    body_line: int
    span: tuple[int, int] = (0, 0)  # where the fields stand in the text, without their fences

    def written_key(self, key: str) -> tuple[str, ...]:
        """A dotted key as this file spells it, in whatever letter case."""
        value: Any = self.fields
        parts = []
        for part in key.split("."):
            if isinstance(value, dict) and part not in value:
                part = next((name for name in value if name.lower() == part.lower()), part)
            value = _child(value, part)
            parts.append(part)
        return tuple(parts)

    def get(self, key: str) -> Any:
        """The value at a dotted key, or None. A number picks an item of a list, as in `images.0`."""
        if "." not in key and (key in self.fields or key.lower() not in map(str.lower, self.fields)):
            return self.fields.get(key)  # the usual case, which every post is asked twenty times
        value: Any = self.fields
        for part in self.written_key(key):
            value = _child(value, part)
        return value

    def line(self, key: str) -> int:
        """The line of a dotted key, or else of the nearest key above it."""
        parts = self.written_key(key)
        above = (parts[:length] for length in range(len(parts), 0, -1))
        return next((self.lines[path] for path in above if path in self.lines), 1)


def split(text: str, file: str) -> Document:
    """Read text that `text.decode` gave."""
    format, start, end, body_start = _bounds(text, file)
    source, first_line = text[start:end], text.count("\n", 0, start) + 1
    fields, lines = _READERS[format](source, file, first_line)
    if not isinstance(fields, dict | None):
        fix = "Write it as `key: value` lines, with a space after each colon."
        raise BadInput("the front matter holds no fields", file=file, line=first_line, fix=fix)
    body_line = text.count("\n", 0, body_start) + 1
    return Document(format, fields or {}, lines, text[body_start:], body_line, (start, end))


def with_field(data: bytes, file: str, key: str, value: str | bool) -> bytes:
    """The file with one field added or set."""
    from copydesk.posts.frontmatter_edit import as_text, edited, same_but_for

    text = decode(data, file)
    before = split(text, file)
    start, end = before.span
    try:
        source = edited(before.format, text[start:end], before.written_key(key), value)
        result = _spliced(data, text, text[:start] + source + text[end:])
        after = split(decode(result, file), file)
        is_set = after.get(key) in (value, as_text(value))
        if is_set and same_but_for(before.written_key(key), before.fields, after.fields):
            return result
    except (ValueError, BadInput):
        pass
    cause = f"`{key}` cannot be set without disturbing the rest of the front matter"
    raise BadInput(cause, file=file, line=before.line(key), fix=f"Set `{key}` to {value} yourself.")


def with_body(data: bytes, file: str, body: str) -> bytes:
    """The file with another body, in the file's own line ends."""
    text = decode(data, file)
    document = split(text, file)
    head = text[: len(text) - len(document.body)]
    if head and not head.endswith("\n"):
        head += "\n"
    if document.format == "headers" and body and not body.startswith("\n"):
        head += "\n"
    return _spliced(data, text, head + body.replace("\r\n", "\n"))


def _spliced(data: bytes, old: str, new: str) -> bytes:
    """Turn `data`, which decodes to `old`, into `new`. Lines around the change keep their bytes."""
    raw = data.removeprefix(_BOM).splitlines(keepends=True)
    before, after = old.encode().splitlines(keepends=True), new.encode().splitlines(keepends=True)
    shorter = min(len(before), len(after))
    top = next((at for at in range(shorter) if before[at] != after[at]), shorter)
    bottom = next((at for at in range(shorter - top) if before[~at] != after[~at]), shorter - top)
    ending = re.search(rb"\r\n?|\n", data)
    changed = b"".join(after[top : len(after) - bottom]).replace(b"\n", ending[0] if ending else b"\n")
    return b"".join([_BOM if data.startswith(_BOM) else b"", *raw[:top], changed, *raw[len(raw) - bottom :]])


def _child(value: Any, part: str) -> Any:
    if isinstance(value, list):
        return value[int(part)] if part.isdecimal() and int(part) < len(value) else None
    return value.get(part) if isinstance(value, dict) else None


def _bounds(text: str, file: str) -> tuple[Format, int, int, int]:
    """The format, where the fields start and end, and where the body starts."""
    start = len(text) - len(text.lstrip())
    if opening := _OPENING.match(text, start):
        named: dict[str | None, Format] = {"toml": "toml", "json": "json"}
        format = "toml" if opening[2] else named.get(opening[1], "yaml")
        fence = _PLUSES if opening[2] else _YAML_END if format == "yaml" else _DASHES
        if closing := fence.search(text, opening.end()):
            return format, opening.end(), closing.start(), closing.end()
        line, fix = text.count("\n", 0, start) + 1, f"End it with a line of `{opening[0][:3]}`."
        raise BadInput("the front matter never ends", file=file, line=line, fix=fix)
    # Hugo and Hexo accept a longer fence. With no fields right below it, it is a rule across the page.
    if (opening := _LONG_FENCE.match(text, start)) and (headers := _HEADERS.match(text, opening.end())):
        closing = _ANY_DASHES.search(text, headers.end())
        if closing and _KNOWN_HEADER.search(headers[0]):
            return "yaml", opening.end(), closing.start(), closing.end()
    if _JSON.match(text, start):
        end = start + _json(text[start:], file, text.count("\n", 0, start) + 1)[1]
        rest = text[end:].lstrip(" \t").removeprefix("\n")
        return "json", start, end, len(text) - len(rest)
    if (headers := _HEADERS.match(text, start)) and _KNOWN_HEADER.search(headers[0]):
        # Hexo lets the opening dashes be left out.
        closing = _DASHES.match(text, headers.end())
        return "yaml" if closing else "headers", start, headers.end(), (closing or headers).end()
    return "none", 0, 0, 0


def _read_toml(source: str, file: str, first_line: int) -> tuple[Any, yamlfile.Lines]:
    import tomllib

    # tomllib's memory grows with the square of a dotted key's length.
    if re.search(
        rf"""^[ \t\[]*+(?:[\w "'-]++\.){{{limits.NESTING},}}+[\w "'-]*+[=\]]""", source, re.MULTILINE
    ):
        raise _too_deep(file, first_line)
    try:
        fields = tomllib.loads(source)
    except RecursionError:
        raise _too_deep(file, first_line) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = first_line + (int(found[1]) - 1 if (found := re.match(r"line (\d+)", place)) else 0)
        fix = 'Write each field as `key = "value"`.'
        raise BadInput(f"the TOML does not parse: {cause}", file=file, line=line, fix=fix) from None
    _refuse_deep(fields, file, first_line)
    lines: yamlfile.Lines = {}
    table: tuple[str, ...] = ()
    for number, written in enumerate(source.split("\n"), first_line):
        if found := _TOML_KEY.match(written):
            parts = tuple(part.strip(" \t\"'") for part in (found[1] or found[2]).split("."))
            table = parts if found[1] else table
            lines.setdefault(table if found[1] else (*table, *parts), number)
    return fields, lines


def _read_json(source: str, file: str, first_line: int) -> tuple[Any, yamlfile.Lines]:
    fields = _json(source.strip() or "{}", file, first_line)[0]
    _refuse_deep(fields, file, first_line)
    lines: yamlfile.Lines = {}
    for number, written in enumerate(source.split("\n"), first_line):
        for key in re.findall(r'"([\w-]+)"\s*:', written):
            lines.setdefault((key,), number)
    return fields, lines


def _json(source: str, file: str, first_line: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(parse_int=str).raw_decode(source)
    except RecursionError:
        raise _too_deep(file, first_line) from None
    except json.JSONDecodeError as error:
        line, fix = first_line + error.lineno - 1, "Check its quotes and commas."
        raise BadInput(f"the JSON does not parse: {error.msg}", file=file, line=line, fix=fix) from None


def _read_headers(source: str, file: str, first_line: int) -> tuple[Any, yamlfile.Lines]:
    values: dict[str, list[str]] = {}
    lines: yamlfile.Lines = {}
    key = ""
    for number, written in enumerate(source.rstrip("\n").split("\n") if source else (), first_line):
        if written[0].isalpha():
            key, _, written = written.partition(":")
            key = key.lower()
            lines.setdefault((key,), number)
        values.setdefault(key, []).extend(filter(None, [written.strip()]))
    return {key: found if len(found) > 1 else "".join(found) for key, found in values.items()}, lines


def _refuse_deep(fields: Any, file: str, line: int) -> None:
    level = [fields]
    for _ in range(limits.NESTING + 1):
        groups = (
            value.values() if isinstance(value, dict) else value
            for value in level
            if isinstance(value, dict | list)
        )
        level = [value for group in groups for value in group]
    if level:
        raise _too_deep(file, line)


def _too_deep(file: str, line: int) -> BadInput:
    cause = f"the front matter is nested over {limits.NESTING} levels deep"
    return BadInput(cause, file=file, line=line, fix="Flatten it.")


_READERS = {
    "yaml": yamlfile.load,
    "toml": _read_toml,
    "json": _read_json,
    "headers": _read_headers,
    "none": _read_headers,
}
