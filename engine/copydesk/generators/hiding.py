"""Whether front matter is written so plainly that any parser reads from it what Copydesk read."""

import re
from typing import Any, Literal, Protocol

Format = Literal["yaml", "toml", "json", "headers", "none"]  # headers: `Title: ...` lines with no fence
Fields = tuple[tuple[str, str], ...]  # each a field and its value

# Some parsers end the front matter at a line that only starts like a fence, and let `<<` overrule a field.
_UNCERTAIN = re.compile(r"^(---|\+\+\+|<<)|[\x85\u2028\u2029]", re.MULTILINE)


class FrontMatter(Protocol):
    """What a generator may use of a `posts.frontmatter.Document`."""

    @property
    def format(self) -> Format: ...
    @property
    def fields(self) -> dict[str, Any]: ...
    @property
    def span(self) -> tuple[int, int]: ...
    @property
    def body(self) -> str: ...
    def get(self, key: str) -> Any: ...
    def line(self, key: str) -> int: ...
    def written_key(self, key: str) -> tuple[str, ...]: ...


def fences_of(text: str, front: FrontMatter) -> str:
    """All that stands above the body, without the fields."""
    return text[: front.span[0]] + text[front.span[1] : len(text) - len(front.body)]


def is_uncertain(text: str, front: FrontMatter) -> bool:
    has_twin_keys = len({key.lower() for key in front.fields}) < len(front.fields)  # `draft` and `Draft`
    return has_twin_keys or bool(_UNCERTAIN.search(text[slice(*front.span)]))


def is_plainly_set(text: str, front: FrontMatter, key: str, value: str) -> bool:
    """For true or false. Jekyll publishes `published: "false"`, and Hugo `draft: yes`."""
    if front.format != "yaml":
        return front.get(key) is (value == "true")
    if str(front.get(key)).lower() != value:
        return False
    written = text.split("\n", front.line(key))[front.line(key) - 1]
    bare = rf" *(?i:{key}) *:[ \t]+({value}|{value.title()}|{value.upper()})([ \t]+#.*|[ \t]*)"
    return re.fullmatch(bare, written) is not None


def spelt(fields: Fields, format: Format = "yaml") -> str:
    """For a message, as they are written in this format."""
    line = {"toml": "`{} = {}`", "json": '`"{}": {}`'}.get(format, "`{}: {}`")
    return " and ".join(line.format(*field) for field in fields)
