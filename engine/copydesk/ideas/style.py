"""What `style.md` says of the blog's readers and topics."""

import re
from typing import NamedTuple

from copydesk.config import Settings
from copydesk.ideas.sanitize import uncommented
from copydesk.posts.markdown import plain
from copydesk.repo.snapshot import Snapshot
from copydesk.search.similarity import terms
from copydesk.util.text import decode, one_line

_HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]+(.*)$", re.MULTILINE)
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")


class Phrase(NamedTuple):
    stems: frozenset[str]
    name_pattern: re.Pattern[str] | None  # for a name, whose stems alone would match other words


class Topic(NamedTuple):
    name: str
    phrases: tuple[Phrase, ...]  # each way to say it


def read_style(snapshot: Snapshot, settings: Settings) -> str:
    path = settings.on_desk("style.md")
    return uncommented(decode(snapshot.read(path), path)) if snapshot.has(path) else ""


def section(markdown: str, name: str) -> str:
    """The text under the first heading that holds this word, with its subsections."""
    markdown = re.sub(r"(?m)^(\w.*)\n(?:===+|---+)[ \t]*$", r"## \1", uncommented(markdown))
    headings = list(_HEADING.finditer(markdown))
    named = [heading for heading in headings if re.search(rf"\b{name}\b", heading[2], re.IGNORECASE)]
    if not named:
        return ""
    # A page's title may hold the word too.
    start = min(named, key=lambda heading: (len(heading[1]) == 1, len(heading[2])))
    later = (one for one in headings if one.start() > start.start() and len(one[1]) <= len(start[1]))
    return markdown[start.end() : next((one.start() for one in later), None)].strip()


def topics_in(style: str) -> list[Topic]:
    """A list item is one topic, with other words for it. On any other line, commas part the topics."""
    inline = re.search(r"(?im)^\W*topics?\W*:\W*(\w.*)", style)
    lines = _HEADING.sub("", section(style, "topics?") or (inline[1] if inline else "")).splitlines()
    listed = [line[bullet.end() :] for line in lines if (bullet := _BULLET.match(line))]
    said = listed or re.split("[,;、，]", " ".join(lines))
    return [topic for line in said if (topic := _topic(one_line(plain(line)))).phrases]


def _topic(line: str) -> Topic:
    variants = re.split(r"[,;:()/、，：]| (?:and|or|&|[-–—]) ", line)
    phrases = (
        Phrase(stems, _name_pattern(variant.strip(" .")))
        for variant in variants
        if (stems := frozenset(terms(variant)))
    )
    return Topic(re.split(r"[:(：]| [-–—] ", line)[0].strip(" ."), tuple(phrases))


def _name_pattern(variant: str) -> re.Pattern[str] | None:
    """Names match as written: `Go` must not match the verb, nor `Red Hat` its two words far apart."""
    words = variant.split()
    if len(variant) == 2 and variant.istitle():
        return re.compile(rf"\b{re.escape(variant)}(?!\w)")
    if len(words) == 2 and all(word[0].isupper() for word in words):
        first, second = re.escape(words[0]), re.escape(words[1].removesuffix("s"))
        return re.compile(rf"\b{first}[\s-]*{second}", re.IGNORECASE)
    return None
