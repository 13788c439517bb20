"""Where a review note's quote stands in a text that may have been reflowed, marked up or reworded."""

import re
import unicodedata
from collections import Counter
from operator import eq
from typing import NamedTuple

from copydesk.util.text import line_and_column

REWORDED = 0.6  # the share of a quote's words that must still be there, in order

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # in these scripts each letter counts as a word
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+"
# Not compiled here: that takes 10 ms, and the gate loads this module.
_WORD = rf"[{_UNSPACED}]|{_LETTERS}(?:[*`~'\u2019]+{_LETTERS})*"
_UNREAD = r"\]\([^()\n]*\)|\]\[[^\[\]\n]*\]|</?[A-Za-z][^<>\n]*>|&#?\w+;"

_Span = tuple[int, int]


class QuotePlace(NamedTuple):
    """Lines and columns count characters from 1. `end_column` is that of the character after the quote."""

    line: int
    column: int
    end_line: int
    end_column: int
    exact: bool  # False if its words were changed a little


def quote_places(text: str, quote: str) -> list[QuotePlace]:
    """Every place that has the quote's very words, whatever their markup, case and line breaks."""
    return [_place(text, span, exact=True) for span in _exact_spans(text, quote)]


def follow_quote(text: str, quote: str, lead: str = "") -> QuotePlace | None:
    """The quote's place now, or None if it is gone. `lead` came before it, and tells repeats apart."""
    if span := _span_after(text, quote, lead):
        return _place(text, span, exact=True)
    span = _reworded_span(text, quote)
    return _place(text, span, exact=False) if span else None


def lead_of(text: str, quote: str, after: str = "") -> str:
    """The few words before the quote: at its first place, or at the one that follows these words."""
    span = _span_after(text, quote, after)
    return " ".join(_lead(text, span[0]).split()) if span else ""


def _span_after(text: str, quote: str, lead: str) -> _Span | None:
    wanted = _words(lead)[0]

    def likeness(span: _Span) -> tuple[int, int]:
        """Repeats that stand close together share their words, but not the last ones."""
        words = _words(_lead(text, span[0]))[0]
        same_end = sum(map(eq, reversed(words), reversed(wanted)))
        return len(set(wanted).intersection(words)), same_end

    return max(_exact_spans(text, quote), key=likeness, default=None)


def _lead(text: str, start: int) -> str:
    return text[max(0, start - 60) : start]


def _words(text: str) -> tuple[list[str], list[_Span]]:
    found = list(re.finditer(_WORD, re.sub(_UNREAD, lambda unread: " " * len(unread[0]), text)))
    folded = (unicodedata.normalize("NFKC", word[0]).casefold() for word in found)
    return [re.sub(r"\W", "", word) for word in folded], [word.span() for word in found]


def _exact_spans(text: str, quote: str) -> list[_Span]:
    if not quote.strip():
        return []
    (words, spans), (wanted, _) = _words(text), _words(quote)
    size = len(wanted)
    starts = (at for at, word in enumerate(words) if size and word == wanted[0])
    by_words = [(spans[at][0], spans[at + size - 1][1]) for at in starts if words[at : at + size] == wanted]
    literal = [found.span() for found in re.finditer(r"\s+".join(map(re.escape, quote.split())), text)]
    # As typed, a quote may hold punctuation, an address or a part of a word, and may be the only such one.
    whole = [(a, b) for a, b in literal if any(a <= start and end <= b for start, end in by_words[:100])]
    return whole or by_words or literal


def _reworded_span(text: str, quote: str) -> _Span | None:
    from difflib import SequenceMatcher

    (words, spans), (wanted, _) = _words(text), _words(quote)
    if len(wanted) < 3:
        return None
    # A little longer than the quote, for words that were put in.
    size, lacking = len(wanted) * 3 // 2 + 1, Counter(wanted)
    held, windows = 0, []
    for end, word in enumerate(words):
        lacking[word] -= 1
        held += lacking[word] >= 0
        if end >= size:
            lacking[words[end - size]] += 1
            held -= lacking[words[end - size]] > 0
        if held >= REWORDED * len(wanted):
            windows.append((-held, max(0, end - size + 1)))
    scored = []
    for _, start in sorted(windows)[:20]:
        matcher = SequenceMatcher(None, wanted, words[start : start + size], autojunk=False)
        blocks = matcher.get_matching_blocks()[:-1]
        first, last = start + blocks[0].b, start + blocks[-1].b + blocks[-1].size - 1
        scored.append((sum(block.size for block in blocks), first - last, (spans[first][0], spans[last][1])))
    kept, _, span = max(scored, default=(0, 0, None))
    return span if kept >= REWORDED * len(wanted) else None


def _place(text: str, span: _Span, *, exact: bool) -> QuotePlace:
    first, last = (line_and_column(text, at) for at in span)
    return QuotePlace(*first, *last, exact)
