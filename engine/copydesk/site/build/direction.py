"""Giving its own direction to a passage that is written the other way, such as a quotation."""

import html
import re
from dataclasses import dataclass

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f4\u0620-\u064a\u066e-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"[^\W\d_\u0590-\u08ff\ufb1d-\ufefc]")
_PIECE = re.compile(
    r"<(script|style|textarea|pre|code|svg)\b.*?(?:</\1>|\Z)|https?://[^\s<]++|&#?\w++;"  # none is prose
    r'|<p class="markdown-alert-title">\w++</p>'
    r"|<(?P<end>/)?(?P<block>p|li|[uo]l|h[1-6]|blockquote|div|t[dh]|d[dt]|figcaption|summary)\b(?P<rest>[^<>]*+)>"
    r"|<[^<>]*+>|(?P<text>[^<&\s]++(?:\s++(?!https?://)[^<&\s]++)*+)",
    re.DOTALL | re.IGNORECASE,
)


@dataclass
class _Passage:
    name: str
    at: int  # where its `dir` would go
    parent: "_Passage | None"
    direction: str | None  # at first, only what the writer gave it
    opens: str | None = None
    rtl: int = 0
    ltr: int = 0

    def add(self, opens: str | None, rtl: int, ltr: int) -> None:
        self.opens, self.rtl, self.ltr = self.opens or opens, self.rtl + rtl, self.ltr + ltr

    def own_direction(self) -> str | None:
        """`dir="auto"` goes by the first letter, and would turn an Arabic sentence that opens with a name."""
        if self.opens == "rtl" and 3 * self.rtl > self.ltr:
            return "rtl"
        return "ltr" if self.opens == "ltr" and 10 * self.rtl < self.ltr else None


def text_direction(text: str, usual: str) -> str:
    """For plain text, such as a title."""
    if usual == "ltr" and not _RIGHT_TO_LEFT.search(text):
        return usual
    return _passages(html.escape(text), usual)[0].own_direction() or usual


def with_directions(page: str, direction: str) -> str:
    if direction == "ltr" and not _RIGHT_TO_LEFT.search(page):
        return page
    pieces, done = [], 0
    for passage in _passages(page, direction):
        if passage.parent and not passage.direction:
            passage.direction = passage.own_direction() or passage.parent.direction
            if passage.direction != passage.parent.direction:
                pieces += [page[done : passage.at], f' dir="{passage.direction}"']
                done = passage.at
    return "".join([*pieces, page[done:]])


def _passages(page: str, direction: str) -> list[_Passage]:
    current = _Passage("", 0, None, direction)
    found = [current]
    for piece in _PIECE.finditer(page):
        name = (piece["block"] or "").lower()
        if text := piece["text"]:
            rtl, ltr = _RIGHT_TO_LEFT.findall(text), _LEFT_TO_RIGHT.findall(text)
            first = min((*rtl[:1], *ltr[:1]), key=text.index, default=None)
            current.add(first and ("rtl" if first in rtl else "ltr"), len(rtl), len(ltr))
        elif piece["end"] and current.parent and name == current.name:
            current.parent.add(current.opens, current.rtl, current.ltr)
            current = current.parent
        elif name and not piece["end"]:
            given = re.search(r"""\sdir=["']?(\w+)""", piece["rest"].lower())
            current = _Passage(name, piece.end("block"), current, given[1] if given else None)
            found.append(current)
    return found
