"""Bluesky finds no links, tags or mentions in a text. A facet marks each, by its place in UTF-8 bytes."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from copydesk.channels.short_posts import graphemes, links_in

TAG_LENGTH = 64
TAG_BYTES = 640

_MENTION = re.compile(
    r"(?<![^\s(])@((?:[a-zA-Z0-9-]+\.)+[a-zA-Z](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?)(?![\w@]|\.\w)"
)
# With U+FE0F or U+20E3 after it, the sign is the keycap emoji.
_TAG = re.compile(r"(?<![\w/&#＃])[#＃](?![\ufe0f\u20e3])([^\s#＃\u00ad\u2060\u200b]+)")


def facets_of(text: str, page_url: str, did_of: Callable[[str], str | None]) -> list[dict[str, Any]]:
    """A mention of a handle that `did_of` does not know stays plain text."""
    facets, taken_until = [], 0
    found = [*_links(text, page_url), *_tags(text), *_mentions(text, did_of)]
    for start, end, kind, fields in sorted(found, key=lambda one: one[0]):
        if start >= taken_until:
            index = {"byteStart": len(text[:start].encode()), "byteEnd": len(text[:end].encode())}
            facets.append(
                {"index": index, "features": [{"$type": f"app.bsky.richtext.facet#{kind}", **fields}]}
            )
            taken_until = end
    return facets


_Found = Iterator[tuple[int, int, str, dict[str, str]]]


def _links(text: str, page_url: str) -> _Found:
    for start, end in links_in(text):
        # Where words are not spaced, only knowing the page's address tells where it ends.
        if re.match(rf"{re.escape(page_url)}(?![A-Za-z0-9/#?%_-]|\.[A-Za-z0-9])", text[start:]):
            end = start + len(page_url)
        yield start, end, "link", {"uri": text[start:end]}


def _tags(text: str) -> _Found:
    for found in _TAG.finditer(text):
        tag = found[1]
        while tag and _is_punctuation(tag[-1]):
            tag = tag[:-1]
        is_word = not all(letter.isdigit() or _is_punctuation(letter) for letter in tag)
        if is_word and graphemes(tag) <= TAG_LENGTH and len(tag.encode()) <= TAG_BYTES:
            yield found.start(), found.start(1) + len(tag), "tag", {"tag": tag}


def _mentions(text: str, did_of: Callable[[str], str | None]) -> _Found:
    for found in _MENTION.finditer(text):
        if did := did_of(found[1].lower()):
            yield found.start(), found.end(), "mention", {"did": did}


def _is_punctuation(letter: str) -> bool:
    return unicodedata.category(letter).startswith("P")
