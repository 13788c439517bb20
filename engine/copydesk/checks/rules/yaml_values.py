"""Words in the front matter that YAML reads as syntax, and drops or changes in silence."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule
from copydesk.util.text import line_starts

YAML_VALUE = Rule("yaml-value", "error", "YAML would drop or change part of a value, for lack of quotes.")

# A fault in one of these is seen by every reader.
_SHOWN = ("title", "subtitle", "description", "summary", "excerpt")
_LISTS = ("tags", "categories", "keywords")
# A real comment has a space after its sign, and does not start with a number.
_CUT = re.compile(r"[ \t]+(?P<lost>#(?:[^\s#]| ?\d).*)")
_LEADS_ON = re.compile(r"(?i)\b(?:an?|the|and|or|of|with|to|use[sd]?|using|is|by)\Z")
_RETYPED = re.compile(r"(?i:yes|no|on|off|true|false)|\d+\.\d*0|0\d+|\d+(?::[0-5]\d)+")
_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\(?:[abefrv0NLP]|[nt](?=[a-z]))")


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    if parsed.document.format != "yaml":
        return
    text, (start, end) = parsed.text, parsed.document.span
    starts, above = line_starts(text), text.count("\n", 0, start)

    def offset(mark: Any) -> int:
        return int(starts[min(above + mark.line, len(starts) - 1)] + mark.column)

    for field, event, is_whole in _values(text[start:end]):
        span = offset(event.start_mark), offset(event.end_mark)
        if fault := _fault(parsed, field, event, span, is_whole):
            span, cause, is_certain = fault
            message = f"{cause}. Put the value in single quotes."
            if field in _LISTS and "#" in cause:
                message = f"{cause}. Put each one in quotes, or leave out the `#`: `{field}: [one, two]`."
            is_seen = is_certain and field in _SHOWN + _LISTS
            yield YAML_VALUE.at(parsed.post.path, text, span, message, warn_only=not is_seen)


def _values(source: str) -> Iterator[tuple[str, Any, bool]]:
    """The event that starts each value, with the key above it, and whether it is all of that key's value."""
    # For each open collection: its key, and the count of its nodes so far. A list counts none.
    levels: list[tuple[str, int | None]] = []
    for event in yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            levels.pop()
        elif isinstance(event, yaml.NodeEvent):
            field, nodes = levels[-1] if levels else ("", None)
            if nodes is not None:
                field = field if nodes % 2 else str(getattr(event, "value", "")).lower()
                levels[-1] = field, nodes + 1
            if levels and (nodes is None or nodes % 2):
                yield field, event, nodes is not None
            if isinstance(event, yaml.CollectionStartEvent):
                levels.append((field, 0 if isinstance(event, yaml.MappingStartEvent) else None))


def _fault(
    parsed: ParsedPost, field: str, event: Any, span: tuple[int, int], is_whole: bool
) -> tuple[tuple[int, int], str, bool] | None:
    """Where it is, its cause, and whether it is certain."""
    text, written = parsed.text, parsed.text[slice(*span)]
    is_text = field in _SHOWN + _LISTS
    if isinstance(event, yaml.MappingStartEvent) and field in _LISTS and not is_whole:
        key = span[0], text.find(":", span[0]) + 1
        return key, "YAML takes this for a key, and the item is lost", False
    if (
        isinstance(event, yaml.CollectionStartEvent)
        and event.flow_style
        and field in ("description", "summary")
    ):
        return span, "YAML takes these brackets for a list, and the text is lost", False
    if not isinstance(event, yaml.ScalarEvent):
        return None
    if event.style == '"' and is_text and (escape := _ESCAPE.search(written)):
        place = span[0] + escape.end() - 2, span[0] + escape.end()
        return place, f"In double quotes, YAML turns `{escape[0][-2:]}` into a control character", False
    if event.style:
        return None
    if cut := _CUT.match(text, span[1]):
        return cut.span("lost"), f"YAML takes `{cut['lost'][:60]}` for a comment, and drops it", True
    mark = written.split()[0] if written.startswith(("!", "&")) else ""
    is_meant = mark.startswith("!!") or f"*{mark[1:]}" in text[: parsed.document.span[1]]
    if is_text and mark and not is_meant:
        return (span[0], span[0] + len(mark)), f"YAML takes `{mark}` for a label, and drops it", True
    is_mid_sentence = field == "title" or (field in _SHOWN and _LEADS_ON.search(written))
    if is_mid_sentence and (comment := re.compile(r"[ \t]+(# (?!copydesk-ignore).*)").match(text, span[1])):
        return comment.span(1), f"YAML takes `{comment[1][:60]}` for a comment, and drops it", False
    if is_text and not (is_whole and field != "title") and written.lower() == "null":
        return span, f"YAML takes `{written}` for no value at all", False
    # Copydesk keeps these as text, and other generators do not.
    may_be_switch = is_whole and field != "title" and written.isalpha()
    is_external = parsed.settings.site.kind == "external"
    if is_text and is_external and not may_be_switch and _RETYPED.fullmatch(written):
        return span, f"Your generator may take `{written}` for a number or a switch, and change it", False
    return None
