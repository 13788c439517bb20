"""Whether two texts are versions of one text, judged by a small sample of the word pairs in each."""

import heapq
import re
import unicodedata
import zlib
from itertools import repeat
from typing import NamedTuple

SAMPLE = 96  # pairs kept of each text; an overlap is then right to within about five points
SAME_TEXT = 0.7  # the overlap from which two texts are one, whatever their titles
EDITED = 0.5  # the overlap that is enough where something else also points to the same text
FEWEST_PAIRS = 30  # a shorter text may be a formula that many posts use

# Scripts that have no spaces are taken three letters at a time, from every letter.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"(?=([{_UNSPACED}]{{1,3}}))|([^\W{_UNSPACED}]+)"


class Fingerprint(NamedTuple):
    title: str  # its words, in lower case
    sample: frozenset[int]  # the lowest checksums of its pairs, so that like texts keep the same ones


def fingerprint(title: str, text: str) -> Fingerprint:
    words = " ".join(_words(text)).encode().split()
    # The checksum of each word, a space and the next word, worked out with no loop in Python.
    firsts = map(zlib.crc32, repeat(b" "), map(zlib.crc32, [b"", *words]))
    checksums = set(map(zlib.crc32, words, firsts))
    return Fingerprint(" ".join(_words(title)), frozenset(heapq.nsmallest(SAMPLE, checksums)))


def overlap(one: Fingerprint, other: Fingerprint) -> float:
    """The share of all their pairs that both have."""
    common = one.sample & other.sample
    if len(common) < min(len(one.sample), len(other.sample)) / 4 or not common:
        return 0  # the usual case, and too little to matter
    lowest = sorted(one.sample | other.sample)[:SAMPLE]
    return len(common.intersection(lowest)) / len(lowest)


def resembles(one: Fingerprint, other: Fingerprint, *, spare_series: bool = True) -> bool:
    """A series is written from one template, and its titles differ in a number: a version, a week, a part."""
    alike = overlap(one, other)
    if alike < EDITED * 0.6:
        return False
    if re.findall(r"\d+", one.title) != re.findall(r"\d+", other.title):
        if spare_series and all(re.search(r"\d", title) for title in (one.title, other.title)):
            return False
    elif _is_same_title(one.title, other.title):
        # One sentence added to a very short text halves its overlap.
        return alike >= EDITED or min(len(one.sample), len(other.sample)) < FEWEST_PAIRS
    return alike >= SAME_TEXT and min(len(one.sample), len(other.sample)) >= FEWEST_PAIRS


def _is_same_title(one: str, other: str) -> bool:
    """But for a typo."""
    from difflib import SequenceMatcher

    return SequenceMatcher(None, one, other).ratio() >= 0.9


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    if text.isascii() or not re.search(f"[{_UNSPACED}]", text):
        return re.findall(r"\w+", text)  # the same words, in a third of the time
    return [a or b for a, b in re.findall(_WORD, text)]
