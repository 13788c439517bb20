"""Finding the sentences of some long texts that bear on a claim."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from copydesk.search.sentences import sentence_spans
from copydesk.search.similarity import terms

_LONGEST = 400  # characters in one sentence
_CANDIDATES = 60
_REPEATED = 0.3  # what a word still counts for, once a chosen sentence has it
_BESIDE = 0.3  # what a sentence gains of the closeness of its neighbour, which it may answer or explain

_SPEAKER = r"[^\W\d][\w.'’#-]*(?: [\w.'’#()-]+){0,3} ?:(?=\s)"
_MARKER = r"(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]"
# A line goes on from the one above, unless it opens a list item, a table row or someone's turn to speak.
_BLOCK = re.compile(
    rf"(?:{_MARKER}\s*)?(?P<text>(?:(?P<speaker>{_SPEAKER})\s*)?\S.*"
    rf"(?:\n(?![ \t]*(?:$|\||{_MARKER}|{_SPEAKER})).*)*)",
    re.MULTILINE,
)
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*>)+[ \t]?", re.MULTILINE)


class Sentence(NamedTuple):
    source: int  # which of the texts has it
    line: int
    text: str
    speaker: str  # as in `Ada:`, for each sentence of a turn but the first, which holds the name itself


class PassageIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self.sentences = [one for source, text in enumerate(texts) for one in _sentences(source, text)]
        self._terms = [frozenset(terms(f"{one.speaker} {one.text}")) for one in self.sentences]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, held in enumerate(self._terms):
            for term in held:
                self._holders[term].append(number)

    def find(self, claim: str, room: int, *, fill: bool = False) -> list[int]:
        """The numbers of the sentences that cover most of a claim in `room` characters, the best first.

        With `fill`, room that is left goes to their neighbours, which say who "she" is or answer a question.
        """
        total = len(self.sentences)
        wanted = [term for term in dict.fromkeys(terms(claim)) if term in self._holders]
        weights = {term: math.log(1 + total / len(self._holders[term])) for term in wanted}

        def worth(number: int) -> float:
            held = self._terms[number]
            return sum(weights[term] for term in wanted if term in held) / math.pow(len(held) + 8, 0.25)

        holders = sorted({number for term in wanted for number in self._holders[term][:1000]})
        left = heapq.nlargest(_CANDIDATES, holders, key=worth)
        chosen: list[int] = []
        spare = room // 6 if fill else 0
        least = worth(left[0]) / 10 if left else 0
        while left and worth(best := max(left, key=worth)) >= least:
            left.remove(best)
            if not chosen or len(self.sentences[best].text) <= room - spare:
                chosen.append(best)
                room -= len(self.sentences[best].text)
                weights |= {term: weights[term] * _REPEATED for term in wanted if term in self._terms[best]}
        for number in self._around(chosen) if fill else ():
            if number not in chosen and len(self.sentences[number].text) <= room:
                chosen.append(number)
                room -= len(self.sentences[number].text)
        return chosen

    def find_by_meaning(self, claim: str, closeness: Sequence[int], room: int) -> list[int]:
        """A third of the room goes by shared words, and the rest by how close each sentence is to the claim.

        Texts that fit in the room are given whole.
        """
        chosen = self.find(claim, room // 3)
        room -= sum(len(self.sentences[number].text) for number in chosen)
        padded = [0, *closeness, 0]

        def worth(number: int) -> float:
            return closeness[number] + _BESIDE * max(padded[number], padded[number + 2])

        for number in sorted(range(len(closeness)), key=worth, reverse=True):
            if number not in chosen and len(self.sentences[number].text) <= room:
                chosen.append(number)
                room -= len(self.sentences[number].text)
        return chosen

    def joined(self, numbers: Sequence[int], gap: str) -> str:
        """Those sentences in the order of their texts, with `gap` wherever some are left out."""
        parts: list[str] = []
        for number in sorted(numbers):
            one, follows = self.sentences[number], number - 1 in numbers
            parts += [one.text] if follows else [gap if parts else "", one.speaker, one.text]
        return " ".join(filter(None, parts))

    def _around(self, numbers: Sequence[int]) -> list[int]:
        near = ((one, one + side * step) for step in range(1, 9) for one in numbers for side in (-1, 1))
        return [
            other
            for one, other in near
            if 0 <= other < len(self.sentences) and self.sentences[other].source == self.sentences[one].source
        ]


def _sentences(source: int, text: str) -> Iterator[Sentence]:
    text, line, counted = _QUOTE_MARKS.sub("", text), 1, 0
    for block in _BLOCK.finditer(text):
        for start, end in sentence_spans(said := block["text"], _LONGEST):
            offset = block.start("text") + start
            line, counted = line + text.count("\n", counted, offset), offset
            speaker = block["speaker"] if start and block["speaker"] else ""
            yield Sentence(source, line, " ".join(said[start:end].split()), speaker)
