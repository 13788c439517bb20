"""Bytes to text, and text that is safe to show."""

import re
import shlex
from bisect import bisect_right
from functools import lru_cache

from copydesk.errors import BadInput
from copydesk.util import limits

# Controls, the overrides that reorder a line, and the surrogates that stand for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes, file: str) -> str:
    """A text file's content, with LF line ends and no byte-order mark."""
    limits.refuse_above(limits.TEXT_BYTES, len(data), file)
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput("the text is not UTF-8", file=file, line=line, fix="Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def printable(text: str) -> str:
    """Text that cannot steer a terminal. Line breaks and tabs stay."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Printable text on one line, for a table cell, a commit subject or a trailer."""
    return printable(" ".join(text.split()))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some_of(names: list[str], shown: int = 5) -> str:
    """The first few, on one line, and how many more there are."""
    more = f" and {len(names) - shown:,} more" if names[shown:] else ""
    return one_line(", ".join(names[:shown])) + more


def argument(word: str) -> str:
    """A word as a shell takes it. Letters of any script need no quotes."""
    return word if re.fullmatch(r"[\w./@+:-]+", word) else shlex.quote(word)


def command(verb: str, *slugs: str, flags: str = "") -> str:
    """A Copydesk command that is safe to paste, whatever the slugs hold."""
    names = list(map(argument, slugs))
    if any(slug.startswith("-") for slug in slugs):
        return " ".join(filter(None, ["copydesk", verb, flags, "--", *names]))
    return " ".join(filter(None, ["copydesk", verb, *names, flags]))


@lru_cache(maxsize=4)
def line_starts(text: str) -> list[int]:
    """The offset of each line, and of one more after the last."""
    return [0, *(found.end() for found in re.finditer("\n", text)), len(text) + 1]


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    """Both count from 1."""
    starts = line_starts(text)
    line = bisect_right(starts, offset)
    return line, offset - starts[line - 1] + 1
