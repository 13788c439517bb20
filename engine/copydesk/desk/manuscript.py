"""A text in numbered lines and paragraphs, with words marked and remarks beside them."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

_WRAPPED = 60  # a line of prose this long was most likely ended by an editor, not by its writer
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_Kind = Literal["prose", "heading", "code"]
_KINDS: dict[str, _Kind] = {"#": "heading", "|": "code", "<": "code"}  # by a paragraph's first character


class Remark(NamedTuple):
    """A finding or a note, and the characters of the file that it is about."""

    kind: Literal["error", "warning", "note"]
    about: object
    file: str
    start: tuple[int, int]  # a line and a column, both from 1
    end: tuple[int, int]  # just past the last character

    @property
    def line(self) -> int:
        return self.start[0]


class NumberedLine(NamedTuple):
    number: int
    pieces: list[tuple[str, str]]  # the kinds of remark that mark each, and its text
    runs_on: bool  # the next line goes on with its sentence


class Paragraph(NamedTuple):
    kind: _Kind
    text: str
    lines: list[NumberedLine]
    remarks: list[Remark]
    is_changed: bool


def paragraphs(text: str, remarks: Iterable[Remark], changed: Collection[int] = ()) -> list[Paragraph]:
    """A remark on a blank line, or past the end, stands beside the paragraph before it."""
    lines, remarks = text.split("\n"), sorted(remarks, key=lambda one: one.start)

    def numbered(at: int, kind: _Kind, run: range) -> NumberedLine:
        is_wrapped = kind == "prose" and len(lines[at]) >= _WRAPPED and at + 1 in run
        pieces = list(_marked(lines[at], at + 1, remarks))
        return NumberedLine(at + 1, pieces, is_wrapped and lines[at + 1][:1].isalpha())

    found = [
        Paragraph(
            kind,
            "\n".join(lines[run.start : run.stop]),
            [numbered(at, kind, run) for at in run],
            [],
            any(at + 1 in changed for at in run),
        )
        for kind, run in list(_runs(lines)) or [("prose", range(1))]
    ]
    tops = [one.lines[0].number for one in found]
    for remark in remarks:
        found[max(0, bisect_right(tops, remark.line) - 1)].remarks.append(remark)
    return found


def _runs(lines: list[str]) -> Iterator[tuple[_Kind, range]]:
    """The lines between blank ones. Front matter and fenced code keep theirs."""
    start, fence = None, ""
    for at, line in enumerate([*lines, ""]):
        if start is None and not line.strip():
            continue
        if start is None:
            start, fence = at, _fence_of(line, is_first=at == 0)
            kind = "code" if fence else _KINDS.get(line[0], "prose")
        elif fence and line.strip().startswith(fence):
            yield kind, range(start, at + 1)
            start = None
        elif at == len(lines) or not (fence or line.strip()):
            yield kind, range(start, at)
            start = None


def _fence_of(line: str, *, is_first: bool) -> str:
    """The mark that will end the code or the front matter that this line opens, if it does."""
    if opening := _FENCE.match(line):
        return opening[1]
    return line[:3] if is_first and line[:3] in ("---", "+++") else ""


def _marked(line: str, number: int, remarks: list[Remark]) -> Iterator[tuple[str, str]]:
    here = [one for one in remarks if one.start[0] <= number <= one.end[0]]
    edges = {column for one in here for at, column in (one.start, one.end) if at == number}
    for left, right in pairwise(
        sorted({1, len(line) + 1, *(edge for edge in edges if 1 < edge <= len(line))})
    ):
        kinds = {one.kind for one in here if one.start <= (number, left) < one.end}
        yield " ".join(sorted(kinds)), line[left - 1 : right - 1]
