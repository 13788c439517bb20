"""Characters that cannot be seen, where they change what a text means or does.

Elsewhere they are left alone: Persian, emoji and French spacing all need some.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.post import Post
from copydesk.posts.prose import MASK
from copydesk.posts.share_texts import text_paths
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

INVISIBLE = Rule("invisible", "error", "A character that cannot be seen changes what the text means.")

_SPACE = "[\u00a0\u2000-\u200a\u202f\u205f\u3000]"
_NOTHING = "[\u200b-\u200f\u2060\ufeff\u00ad]"
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_UNUSUAL = re.compile(
    f"{_SPACE}|{_NOTHING}|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffc\ufffd\U000e0000-\U000e007f]"
)


class _Trap(NamedTuple):
    pattern: str  # the character is its group `it`, or `space` where a pattern needs a second name
    where: Literal["any", "markdown", "code", "fields"]
    effect: str
    is_error: bool = False
    replacement: str | None = None


_TRAPS = (
    _Trap(
        r"(?P<it>\x1b\[[0-9;]*[mK])",
        "any",
        "starts a terminal's colour code, and a page shows junk",
        True,
        "",
    ),
    _Trap("(?P<it>[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f])", "any", "is shown as junk, or not at all", True),
    _Trap(
        f"^(?![^\n]*[{_RIGHT_TO_LEFT}])[^\n]*?(?P<it>\u202e)",
        "any",
        "shows the letters after it backwards",
        True,
    ),
    _Trap(
        "(?P<it>[\u202a\u202b\u202d\u202e])(?![^\n]{0,2000}\u202c)",
        "any",
        "is never ended, and reorders the rest of its line",
    ),
    _Trap("(?P<it>[\u2067\u2068])(?![^\n]{0,2000}\u2069)", "any", "is never ended, and may reorder its line"),
    _Trap("(?P<it>[\u202a-\u202e\u2066-\u2069])", "code", "makes code look other than it runs"),
    # The flags of England, Scotland and Wales are spelt in these.
    _Trap(
        "(?<![\U0001f3f4\U000e0000-\U000e007f])(?P<it>[\U000e0000-\U000e007f]+)",
        "any",
        "starts text that people cannot see and programs can",
        True,
    ),
    _Trap(
        f"^ {{0,3}}#{{1,6}}(?P<it>{_SPACE})(?!\\d+\\b(?![.)]))",
        "markdown",
        "keeps this from being a heading",
        True,
        " ",
    ),
    _Trap(
        f"^(?P<it>{_NOTHING}+)(?:#{{1,6}} |[-*+] |> |\\d+\\. |```|~~~)",
        "markdown",
        "keeps the mark after it from working",
        True,
        "",
    ),
    _Trap(f"^ {{0,3}}#{{1,6}}(?P<it>{_NOTHING}+) ", "markdown", "keeps this from being a heading", True, ""),
    _Trap(
        f"^(?P<it>{_SPACE}+) *(?:#{{1,6}}|[-*+>]|\\d+\\.) ",
        "markdown",
        "keeps the mark after it from working",
    ),
    _Trap(
        f"^(?:-{{3,}}|={{3,}}|\\[[^\\]\n^]+\\]:| *[-*] \\[(?=.\\]))(?P<it>{_SPACE})",
        "markdown",
        "keeps the mark before it from working",
    ),
    _Trap(
        f"(?<![\\w*])\\*\\*(?:(?P<it>{_SPACE})\\w[^*\n]*+|\\w[^*\n]*?(?P<space>{_SPACE}))\\*\\*",
        "markdown",
        "keeps this from being bold",
    ),
    # A dash and a no-break space open a line of dialogue in French.
    _Trap(f"^ *(?:[*+]|\\d+\\.)(?P<it>{_SPACE})(?=\\S)", "markdown", "keeps this from being a list"),
    _Trap(
        f"^ *-(?P<it>{_SPACE})(?![^\n]*{_SPACE}[?!:;»])(?=\\S)", "markdown", "keeps this from being a list"
    ),
    _Trap(
        f"(?<=\\S)\n(?P<it>{_SPACE}+|{_NOTHING}+)\n(?=\\S)",
        "markdown",
        "keeps this line from parting two paragraphs",
    ),
    _Trap(f"\\](?P<it>{_NOTHING}+)\\(", "markdown", "keeps this from being a link", True, ""),
    _Trap(
        f"(?:https?://|\\]\\()[!-(*-~]*(?P<it>{_NOTHING}|{_SPACE}(?=[!-~]*\\)))(?=[!-~])",
        "markdown",
        "becomes part of this address, which then leads nowhere",
    ),
    _Trap(
        "(?<=[A-Za-z0-9])(?P<it>[\u200b\u200d\ufeff]+)(?=[a-z0-9])",
        "any",
        "splits this word for search and copying",
    ),
    _Trap(
        f"(?<=[!-~ ])(?P<it>{_NOTHING})(?![^ -~\n])|(?<=[A-Za-z0-9=])(?P<space>\u00a0)(?=[A-Za-z=/-])",
        "code",
        "breaks this code when it is copied",
    ),
    _Trap(
        f"^(?:\\w*(?P<it>{_NOTHING})\\w*:|(?P<space>{_SPACE})+[\\w-])",
        "fields",
        "changes the name of this field",
        True,
    ),
    _Trap("(?P<it>\ufffd+)", "markdown", "stands where a letter was lost in a change of encoding"),
    _Trap("(?P<it>[\u2028\u2029\ufffc])", "any", "was left by pasting, and may be shown as a box"),
)


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    yield from _findings(parsed.post.path, parsed.text, parsed.without_code, parsed.document.span[1])


def check_files(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    for path in text_paths(snapshot, settings, post.slug):
        with suppress(BadInput):  # the `share-text` rule reports that, and control characters
            text = re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", decode(snapshot.read(path), path))
            yield from _findings(path, text, None, 0)


def _findings(path: str, text: str, codeless: str | None, fields_end: int) -> Iterator[Finding]:
    """`codeless` is None for plain text."""
    if not _UNUSUAL.search(text):
        return
    has_markdown = codeless is not None and bool(codeless.strip(f"{MASK}\n"))
    named: set[int] = set()
    for trap in _TRAPS:
        for found in re.finditer(trap.pattern, text, re.MULTILINE):
            start, end = found.span(found.lastgroup or 0)
            place = "fields" if start < fields_end else None
            if codeless and has_markdown and not place:
                place = "code" if codeless[start] == MASK else "markdown"
            if trap.where in ("any", place) and start not in named:
                named.add(start)
                is_code = bool(codeless and start >= fields_end and codeless[start] == MASK)
                yield _finding(path, text, (start, end), trap, is_code=is_code)


def _finding(path: str, text: str, span: tuple[int, int], trap: _Trap, *, is_code: bool) -> Finding:
    start = span[0]
    instead, fix = (" ", "Type a plain space.") if re.match(_SPACE, text[start]) else ("", "Remove it.")
    is_meant = is_code and _may_be_meant(text, start)
    replacement = None if is_meant else trap.replacement
    return INVISIBLE.at(
        path,
        text,
        span,
        f"{_name(text[start])} {trap.effect}. {fix}",
        replacement=replacement,
        suggestions=[instead] if replacement is None else [],
        warn_only=not trap.is_error or (is_meant and _is_drawn(text, start)),
    )


def _may_be_meant(text: str, at: int) -> bool:
    """In pasted output a colour code is junk, and in a program's string it is the point."""
    before = text[max(at - 200, 0) : at].rpartition("\n")[2]
    return bool(re.search(r"""["'`=]|\b(?:echo|printf?)\b""", before)) or _is_drawn(text, at)


def _is_drawn(text: str, at: int) -> bool:
    """Some highlighters show the colours of a block whose language is `ansi`."""
    return text.startswith("```ansi", max(text.rfind("```", max(at - 20_000, 0), at), 0))


def _name(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'a control character').lower()})"
