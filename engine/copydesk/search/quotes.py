"""Finding quoted words in a text, whatever became of their markup, case, spacing and punctuation."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

_LINK_TARGET = re.compile(r"\]\([^()\n]*\)|\]\[[^\[\]\n]*\]|</?[A-Za-z][^<>\n]*>")
_OMISSION = re.compile(r"\.\.\.|…|\[[^\[\]]{0,40}\](?![(\[])")


class Searchable:
    def __init__(self, text: str) -> None:
        # A quotation may hold a link as it is written, or as it is read.
        self._readings = [_indexed(text), _indexed(_LINK_TARGET.sub("", text))]

    def line_of(self, quote: str) -> int | None:
        """Where the quote starts. The parts around an omission must all be there, in order."""
        parts = list(filter(None, map(_letters, _OMISSION.split(quote)))) or [_letters(quote)]
        for letters, ends in self._readings if parts[0] else ():
            start = at = letters.find(parts[0])
            for part in parts:
                at = letters.find(part, at) if at >= 0 else at
                at += len(part) * (at >= 0)
            if at >= 0:
                return bisect_right(ends, start) + 1
        return None


def _indexed(text: str) -> tuple[str, list[int]]:
    lines = [_letters(line) for line in text.split("\n")]
    return "".join(lines), list(accumulate(map(len, lines)))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
