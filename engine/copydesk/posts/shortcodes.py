"""The template syntax that generators allow in a post: shortcodes, Liquid and MDX. None of it is run."""

import re
from collections.abc import Iterator

TAG = re.compile(
    r"\{\{(?:[^{}]|\{[^{}]*+\})*+\}\}|\{%(?:[^{%]|%(?!\})|\{(?!%))*+%\}|\{/\*[^{}]*\*/\}|\{[#:][^{}\n]*+\}"
)
MODULE_LINE = re.compile(
    r"""import [^;]{0,500}?(?:from )?["'][^\s"']+["'];?$|export (?:const|default|function) """, re.MULTILINE
)

_BLOCK_EDGE = re.compile(r"\{(?:%-?|\{[<%]) *(end|/)?(highlight|codeblock|comment)\b[^{}]*+\}\}?")
_SITE_ROOT = re.compile(r"\{\{-? *site\.(?:baseurl|url) *-?\}\}|\{(?:static|attach|filename)\}")
_FILTERED = re.compile(
    r"""\{\{-? *["']([^"'{}\n]++)["'] *\| *(?:relative_url|absolute_url|url|prepend: *site\.\w+) *-?\}\}"""
)
_LINK_TAG = re.compile(r"\{%-? *link +/?([^\s%]++) *-?%\}")


def simplified(body: str) -> str:
    """Blank out highlight and comment blocks, and turn address tags into paths. Line numbers are kept."""
    if "{" not in body:
        return body
    return with_plain_addresses(_without_tagged_code(body))


def with_plain_addresses(text: str) -> str:
    return _LINK_TAG.sub(r"/\1", _FILTERED.sub(r"\1", _SITE_ROOT.sub("", text)))


def blanked(text: str, pattern: re.Pattern[str]) -> str:
    """Text without what a pattern matches, but with all its line breaks."""
    return pattern.sub(lambda found: "\n" * found[0].count("\n") or " ", text)


def _without_tagged_code(body: str) -> str:
    pieces, kept = [], 0
    opening = None
    for edge in _BLOCK_EDGE.finditer(body):
        # A tag in a code span is only being talked about.
        if body[edge.start() - 1 : edge.start()] == "`":
            continue
        if not edge[1]:
            opening = edge
        elif opening and opening[2] == edge[2]:
            pieces += [body[kept : opening.start()], "\n" * body.count("\n", opening.start(), edge.end())]
            kept, opening = edge.end(), None
    return "".join([*pieces, body[kept:]])


def enclosed(text: str, opening: str = "{") -> Iterator[tuple[int, int]]:
    """From each template tag that starts so to the tag that ends it."""
    opened: dict[str, int] = {}
    for tag in re.finditer(r"\{[{%][<%-]? *(?P<end>/ ?|end)?(?P<name>[\w-]++)", text):
        if tag["end"] and tag["name"] in opened:
            yield opened.pop(tag["name"]), tag.end()
        elif not tag["end"] and tag[0].startswith(opening):
            opened.setdefault(tag["name"], tag.start())
