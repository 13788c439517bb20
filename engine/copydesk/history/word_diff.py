"""Two texts compared word by word, so that a re-wrapped paragraph is no change of wording."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from copydesk.repo.git import Repo
from copydesk.repo.history import differing

CONTEXT = 110  # characters on each side of a change, at most

_SPACE = " \t\n"
# Scripts that put no spaces between words go by the character: Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_PUNCTUATION = "\x00-/:-@\\[-`{-\xbf\u060c\u061b\u061f\u2000-\u200b\u200e-\u2bff\ufeff-\uff65"
# Anything but punctuation is a letter, since `\w` would cut a word at each vowel mark or combining accent.
_LETTER = f"[^{_PUNCTUATION}{_UNSPACED}]"
_WORD = re.compile(
    rf"(\n(?:[ \t]*+\n)++|{_LETTER}++(?:['’]{_LETTER}++|(?<=\d)[.,]\d++)*+|[\u30a1-\u30fa\u30fc]++"
    r"|[^ \t\n][\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u3099\u309a\ufe0f]*+)"
)
_BREAK = re.compile(r"\n[ \t]*\n")
_INVISIBLE = re.compile("[\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff\U000e0000-\U000e007f]")


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


class Passage(NamedTuple):
    line: int  # of its first change, in the newer text
    top: int  # the line on which it starts
    pieces: list[Piece]


class Wording(NamedTuple):
    passages: list[Passage]
    respaced: list[int]  # lines of the newer text where the same words are spaced or wrapped otherwise


class _Text:
    def __init__(self, text: str) -> None:
        parts = _WORD.split(text)
        self.text, self.words, self.gaps = text, parts[1::2], parts[::2]
        self._edges = [0, *accumulate(map(len, parts))]
        self._newlines = [found.start() for found in re.finditer("\n", text)]

    def span(self, run: range) -> tuple[int, int]:
        """An empty run lies at the end of the word before it."""
        return self._edges[2 * run.start + bool(run)], self._edges[2 * run.stop]

    def of(self, run: range) -> str:
        return self.text[slice(*self.span(run))]

    def line_at(self, offset: int) -> int:
        return bisect_left(self._newlines, offset) + 1


_Change = tuple[range, range]


def compare_words(repo: Repo, before: str, after: str) -> Wording:
    old, new = _Text(before), _Text(after)
    changes = differing(repo, _as_lines(old), _as_lines(new))
    groups = _grouped(new, _joined(new, changes))
    return Wording([_passage(old, new, group) for group in groups], _respaced(old, new, changes))


def differs_only_in_normalization(before: str, after: str) -> bool:
    """Whether the two read alike, and only compose their accents differently."""
    return before != after and unicodedata.normalize("NFC", before) == unicodedata.normalize("NFC", after)


def _as_lines(text: _Text) -> list[str]:
    """A paragraph break is a blank line, where Git prefers to let a change begin and end."""
    return ["" if word[0] == "\n" else word for word in text.words]


def _joined(new: _Text, changes: list[_Change]) -> list[_Change]:
    """A rewritten sentence reads better whole than cut up at each `the` that it happens to keep."""
    joined = changes[:1]
    for removed, added in changes[1:]:
        last_removed, last_added = joined[-1]
        kept = range(last_added.stop, added.start)
        shorter = min(max(len(removed), len(added)), max(len(last_removed), len(last_added)))
        if len(kept) <= 2 and len(kept) < shorter and not _BREAK.search(new.of(kept)):
            joined[-1] = range(last_removed.start, removed.stop), range(last_added.start, added.stop)
        else:
            joined.append((removed, added))
    return joined


def _grouped(new: _Text, changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    reached = 0
    for change in changes:
        start, end = new.span(change[1])
        if groups and start - reached <= 2 * CONTEXT and not _BREAK.search(new.text, reached, start):
            groups[-1].append(change)
        else:
            groups.append([change])
        reached = end
    return groups


def _passage(old: _Text, new: _Text, changes: list[_Change]) -> Passage:
    start = reached = new.span(changes[0][1])[0]
    pieces = []
    for removed, added in changes:
        begin, end = new.span(added)
        pieces.append(Piece("same", new.text[reached:begin]))
        if not added:
            pieces.append(Piece("same", old.gaps[removed.start]))
        pieces += [*_marked("removed", old.of(removed)), *_marked("added", new.of(added))]
        if not added and not new.gaps[added.start]:
            pieces.append(Piece("same", old.gaps[removed.stop]))
        reached = end
    pieces = [piece for piece in pieces if piece.text]
    # A change that brings its own paragraph break needs nothing from the paragraph beyond it.
    if _BREAK.match(pieces[0].text):
        line, leading = new.line_at(start) + pieces.pop(0).text.count("\n"), ""
    else:
        line, leading = new.line_at(start), _leading(new.text, start)
    pieces.insert(0, Piece("same", leading))
    if _BREAK.match(pieces[-1].text):
        pieces.pop()
    else:
        pieces.append(Piece("same", _trailing(new.text, reached)))
    return Passage(line, line - leading.count("\n"), [piece for piece in pieces if piece.text])


def _marked(kind: Literal["removed", "added"], text: str) -> Iterator[Piece]:
    """Paragraph breaks at its ends stay outside the mark, and invisible characters are spelt out."""
    core = text.strip(_SPACE)
    if text and not core:
        yield Piece(kind, "¶")
    elif core:
        before, _, after = text.partition(core)
        shown = _INVISIBLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", core)
        yield from (Piece("same", before), Piece(kind, shown), Piece("same", after))


def _leading(text: str, end: int) -> str:
    near = text[max(0, end - CONTEXT) : end]
    paragraph = _BREAK.split(near)[-1]
    if paragraph != near or end <= CONTEXT:
        return paragraph.lstrip("\n")
    return near.partition("\n")[2] or "… " + re.sub(r"^\S{0,20} ", "", near)


def _trailing(text: str, start: int) -> str:
    near = text[start : start + CONTEXT]
    paragraph = _BREAK.split(near)[0]
    if paragraph != near or start + CONTEXT >= len(text):
        return paragraph.rstrip("\n")
    return near.rpartition("\n")[0] or re.sub(r" \S{0,20}$", "", near) + " …"


def _respaced(old: _Text, new: _Text, changes: list[_Change]) -> list[int]:
    """The gaps that touch a change are a part of it, and are passed over."""
    end = range(len(old.gaps), 0), range(len(new.gaps), 0)
    lines, old_at, new_at = set(), 0, 0
    for removed, added in [*changes, end]:
        # The two lists of words agree here, but for the blank lines that a paragraph break is made of.
        before, after = (
            zip(text.gaps[first:last], [*text.words[first : last - 1], ""], strict=False)
            for text, first, last in ((old, old_at, removed.start), (new, new_at, added.start))
        )
        for at, (was, now) in enumerate(zip(before, after, strict=True), new_at):
            if was != now:
                offset = new.span(range(at, at))[0] + len(new.gaps[at])
                lines.add(new.line_at(min(offset, len(new.text) - 1)))
        old_at, new_at = removed.stop + 1, added.stop + 1
    return sorted(lines)
