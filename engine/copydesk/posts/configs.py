"""A generator's own settings files, read as text: nothing in the repository is run."""

import ast
import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from copydesk.errors import BadInput
from copydesk.repo.snapshot import Snapshot
from copydesk.util import yamlfile
from copydesk.util.text import decode


@dataclass(frozen=True)
class Folder:
    """A generator's own folder. A file that is missing or unreadable says nothing."""

    snapshot: Snapshot
    root: str

    def path(self, name: str) -> str:
        return posixpath.normpath(f"{self.root}/{name}")

    def text(self, name: str) -> str:
        try:
            return decode(self.snapshot.read(self.path(name)), name)
        except BadInput:
            return ""

    def data(self, name: str) -> Any:
        text = self.text(name)
        try:
            if name.endswith((".toml", ".json")):
                return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
            return yamlfile.load(text, name)[0]
        except (BadInput, ValueError, RecursionError):
            # Generators forgive more, a repeated key above all, and the plain lines still count.
            return dict(re.findall(r"""^(\w+) *[:=] *["']?([^\s"'#]+)""", text, re.MULTILINE))

    def first(self, *stems: str) -> Any:
        names = (f"{stem}.{extension}" for stem in stems for extension in ("toml", "yaml", "yml", "json"))
        return next((data for name in names if (data := self.data(name))), {})


@dataclass
class Said:
    """An empty value was not said. Paths start at the generator's folder."""

    url: str = ""
    timezone: str = ""
    language: str = ""
    content: str = "."  # the posts folder lies somewhere below this one
    posts: str = ""
    static: tuple[str, ...] = ()
    # From the posts folder's path below `content`, the permalink, or nothing if it can only be guessed.
    permalink: Callable[[str], str] = lambda section: ""
    notes: list[str] = field(default_factory=list)


def pick(data: Any, *keys: str) -> Any:
    """The value at a path of keys in any letter case, or None."""
    for key in keys:
        pairs = data.items() if isinstance(data, dict) else ()
        data = next((value for name, value in pairs if name.lower() == key.lower()), None)
    return data


def word(data: Any, *keys: str) -> str:
    value = pick(data, *keys)
    return value.strip() if isinstance(value, str) else ""


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def is_on(data: Any, *keys: str) -> bool:
    return bool(yamlfile.boolean(pick(data, *keys)))


def literal(source: str, key: str) -> str:
    """A string that JavaScript gives to a key."""
    code = re.sub(r"^\s*//.*", "", source, flags=re.MULTILINE)
    found = re.search(rf"""\b{key}["']?\s*:\s*["'`]([^"'`$\n]+)["'`]""", code)
    return found[1] if found else ""


def assigned(source: str) -> dict[str, Any]:
    """The literal values that a Python file assigns at its top level."""
    values: dict[str, Any] = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.Assign):
                with suppress(ValueError, TypeError):
                    values |= dict.fromkeys(
                        map(ast.unparse, statement.targets), ast.literal_eval(statement.value)
                    )
    return values
