"""What other editors keep from readers, and Markdown shows: their comments and tracked changes."""

import re
from collections.abc import Iterator

# Obsidian's comment may span paragraphs, or run to the end, if it starts a line.
_OBSIDIAN = re.compile(
    r"^[ >]*+%%(?=\s)(?:(?!%%).)*+(?:%%|\Z)"
    # Not a notebook's cell magic.
    r"|(?<![%\d\\])%%(?!%|(?:time(?:it)?|bash|sh|sql|html|capture|writefile|cython|prun)\b[^%]*+(?<!\S)%)(?:(?!%%|\n\n).)++(?:%%(?!\w)|(?<=\S)%%)",
    re.DOTALL | re.MULTILINE,
)
# A sentence about the sign itself, or R's remainder.
_SIGN_BEFORE = re.compile(
    r"""(?:\b(?:an?|the|as|use[sd]?|write|type|with|double) |["“'‘(])$""", re.IGNORECASE
)
_REMAINDER = re.compile(r"\b(?:\d+|[a-z]) %% (?:\d+|[b-z])\b")
# Mermaid's and TeX's own comments, and a format's escape.
_OWN_SIGN = re.compile(
    r"""<div class=["']?mermaid\b(?:(?!</?div\b).)*+|^\$\$\n(?:[^$]|\$(?!\$))*+\$\$|%%[a-z](?=["'`)\\])""",
    re.DOTALL | re.MULTILINE,
)
_CRITIC = re.compile(r"\{>>(?:(?!\{>>).)*?<<\}", re.DOTALL)
TRACKED_CHANGE = re.compile(r"\{(\+\+|--|~~|==)(?P<words>(?:(?!\n\n)[^{}])+?)\1\}")


def comments_in(codeless: str) -> Iterator[re.Match[str]]:
    """Obsidian's and CriticMarkup's, in a text whose code is masked."""
    text = _OWN_SIGN.sub(lambda found: found[0].replace("%", "\0"), codeless) if "%%" in codeless else ""
    for found in _OBSIDIAN.finditer(text):
        start = found.start()
        near = max(start - 12, 0)
        is_sign = _SIGN_BEFORE.search(codeless[near:start]) and re.search(r"""[\s"“'‘(]%%\Z""", found[0])
        is_talk = is_sign and re.match(r"""%%(?:["”'’),.]| (?:to|is|for|in|signs?|operator)\b)""", found[0])
        if not (is_talk or _REMAINDER.search(codeless[near : start + 12])):
            yield found
    yield from _CRITIC.finditer(codeless)


def accepted(change: re.Match[str]) -> str:
    """What a tracked change leaves once it is accepted."""
    return "" if change[1] == "--" else change["words"].rpartition("~>")[2]
