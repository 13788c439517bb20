"""The starter files and hook templates that ship with the package."""

import re
import textwrap
from pathlib import Path


def bundled(name: str) -> str:
    """A file of `content/` or `hooks/`. Both are linked into the package, so an editable install has them."""
    return (Path(__file__).parents[1] / name).read_text(encoding="utf-8")


def fill_template(name: str, **values: str) -> str:
    """A template with each `@NAME@` replaced. All lines of a value take the indentation of its place."""

    def filled(field: re.Match[str]) -> str:
        return textwrap.indent(values[field[2]], field[1] or "")

    return re.sub("(^ +)?@([A-Z]+)@", filled, bundled(name), flags=re.MULTILINE)
