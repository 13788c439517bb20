"""Where sentences end."""

import re
from collections.abc import Iterator

_CLOSERS = "\"'”’»)」』）"
_END = re.compile(rf"(?:[.!?…؟।][{_CLOSERS}]*(?=\s|$)|[。！？][{_CLOSERS}]*)(?=\s*+(\S?))")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(.])(?:[^\W\d]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|No|Fig|Gov|Sen|Rep|Gen|Sec|vs|cf|approx"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)


def sentence_ends(text: str) -> Iterator[int]:
    """Quotation marks and brackets are not looked at, so a sentence may end inside them."""
    for mark in _END.finditer(text):
        end, following = mark.end(), mark[1]
        if not following or not (following.islower() or _ABBREVIATION.search(text, max(end - 9, 0), end)):
            yield end


def sentence_spans(text: str, longest: int) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence. One of over `longest` characters comes in parts."""
    start = 0
    for end in [*sentence_ends(text), len(text)]:
        while start < end:
            stop = end if end - start <= longest else _pause(text, start + longest // 4, start + longest)
            piece = text[start:stop]
            if piece.strip():
                yield stop - len(piece.lstrip()), start + len(piece.rstrip())
            start = stop


def _pause(text: str, earliest: int, latest: int) -> int:
    marks = (text.rfind(mark, earliest, latest) + 1 for mark in (". ", "; ", "\n", ", ", " "))
    return next(filter(None, marks), latest)
