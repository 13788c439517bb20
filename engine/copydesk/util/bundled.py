"""The starter files and hook templates that ship with the package."""

import re
from pathlib import Path


def bundled(name: str) -> str:
    """A file of `content/` or `hooks/`. Both are linked into the package, so an editable install has them."""
    return (Path(__file__).parents[1] / name).read_text(encoding="utf-8")


def fill_template(name: str, **values: str) -> str:
    """A template with each `@NAME@` replaced."""
    return re.sub("@([A-Z]+)@", lambda field: values[field[1]], bundled(name))
