"""Reading YAML as events, so that deep nesting and alias bombs are refused before they cost anything."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from copydesk.errors import BadInput
from copydesk.util import limits
from copydesk.util.yamlfile import Lines

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_NUMBER = re.compile(r"-?(?=\.?\d)\d{0,20}(?P<fraction>(\.\d*)?([eE][-+]?\d\d?)?)")


def read(text: str, file: str, first_line: int, typed: bool) -> tuple[Any, Lines]:
    try:
        reader = _Reader(iter(_LOADER(text).get_event, None), file, first_line, typed)
        return reader.document(), reader.lines
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        raise BadInput(
            f"the YAML does not parse: {error.problem}",
            file=file,
            line=first_line + (mark.line if mark else 0),
            fix="Indent with spaces, and put quotes around a value that holds `: ` or starts with a symbol.",
        ) from None
    except yaml.YAMLError:
        raise BadInput(
            "the YAML holds a control character", file=file, line=first_line, fix="Remove it."
        ) from None


class _Reader:
    def __init__(self, events: Iterator[Any], file: str, first_line: int, typed: bool) -> None:
        self.typed = typed
        self.events = events
        self.file = file
        self.first_line = first_line
        self.lines: Lines = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, ())
                if found is not None and value is not None:
                    raise self.refusal(event, "a second YAML document starts here", "Remove the `---` above.")
                found = value if found is None else found
        return found

    def value(self, event: Any, path: tuple[str, ...]) -> Any:
        if len(path) > limits.NESTING:
            raise self.refusal(event, f"the YAML is nested over {limits.NESTING} levels deep", "Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        before = self.values
        self.spend(event, 1)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else self.bare(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, (*path, str(index))) for index, item in enumerate(self.children())]
        else:
            value = self.mapping(path)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def bare(self, written: str) -> Any:
        if self.typed and (number := _NUMBER.fullmatch(written)):
            return float(written) if number["fraction"] else int(written)
        if self.typed and written.lower() in ("true", "false"):
            return written.lower() == "true"
        return None if written in _NULLS else written

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise self.refusal(event, f"`*{event.anchor}` names no anchor", "Put quotes around the value.")
        value, size = self.anchors[event.anchor]
        self.spend(event, size)
        return value

    def mapping(self, path: tuple[str, ...]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self.events:
            if not isinstance(event, yaml.ScalarEvent):
                if isinstance(event, yaml.CollectionEndEvent):
                    break
                raise self.refusal(event, "a key must be plain text", "Put quotes around the value.")
            if (key := event.value) in mapping:
                raise self.refusal(event, f"`{key}` is given twice", "Remove one of the two.")
            self.lines[below := (*path, key)] = self.line(event)
            mapping[key] = self.value(next(self.events), below)
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def spend(self, event: Any, values: int) -> None:
        self.values += values
        if self.values > limits.YAML_VALUES:
            cause = f"the YAML holds over {limits.YAML_VALUES:,} values once its aliases are spelt out"
            raise self.refusal(event, cause, "Use fewer aliases.")

    def line(self, event: Any) -> int:
        return int(self.first_line + event.start_mark.line)

    def refusal(self, event: Any, cause: str, fix: str) -> BadInput:
        return BadInput(cause, file=self.file, line=self.line(event), fix=fix)
