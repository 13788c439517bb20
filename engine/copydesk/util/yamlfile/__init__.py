"""YAML as people mean it: every scalar stays the text that was typed, and every key knows its line.

A resolving loader would turn the title `No` into a boolean, the branch `1.10` into 1.1 and a hash of digits
into a number. Whoever knows a value's type converts it. PyYAML loads on first use, since a hook usually finds
its answers in the cache.
"""

from typing import Any

Lines = dict[tuple[str, ...], int]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def load(text: str, file: str, first_line: int = 1) -> tuple[Any, Lines]:
    """The value (dicts, lists, strings and None), and the line of each path of keys in it."""
    from copydesk.util.yamlfile.loader import read

    return read(text, file, first_line, typed=False)


def load_typed(text: str, file: str) -> Any:
    """For values that another program judges: a bare number, `true` or `false` is read as in JSON."""
    from copydesk.util.yamlfile.loader import read

    return read(text, file, 1, typed=True)[0]


def dump(value: object) -> str:
    """Block style in the given order, one value a line."""
    from copydesk.util.yamlfile.dumper import written

    return written(value)


def boolean(value: object) -> bool | None:
    """What a value says as a yes or no, if it says either."""
    return _BOOLEANS.get(str(value).strip().lower())
