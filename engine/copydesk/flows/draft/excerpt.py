"""A share text made of a post's own sentences."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from copydesk.checks.rules.placeholders import placeholder_in
from copydesk.config import Dialect
from copydesk.posts import opening
from copydesk.posts.post import Post
from copydesk.search.sentences import sentence_ends
from copydesk.util.secret_patterns import secrets_in

_TARGET_LENGTH = 240  # no further paragraph is begun after this many characters
_MAX_LENGTH = 600

_UNSHAREABLE = re.compile(r"://|\{url\}|\[\^|[<=>]{7}|\\[a-z]{2,}")


def excerpt(post: Post, body: str, dialect: Dialect, fits: Callable[[str], bool] = bool) -> str | None:
    """As many of a post's opening sentences as fit, or else its title. None if even that will not do."""
    paragraphs: list[str] = []
    for text in _paragraphs(post, body, dialect):
        used = sum(map(len, paragraphs))
        taken = _whole_sentences(text, _MAX_LENGTH - used)
        if taken and not any(taken in earlier or earlier in taken for earlier in paragraphs):
            paragraphs.append(taken)
        # Stop at the first thing left out, since later sentences may refer to it.
        if paragraphs and (taken != text or used + len(taken) >= _TARGET_LENGTH):
            break
    openings = [
        "\n\n".join([*paragraphs[:at], text[:end]])
        for at, text in enumerate(paragraphs)
        for end in sorted({*_sentence_ends(text, len(text)), len(text)})
    ]
    return next(
        (text for text in [*reversed(openings), post.title] if _is_shareable(text) and fits(text)), None
    )


def _paragraphs(post: Post, body: str, dialect: Dialect) -> Iterator[str]:
    """The description, then the body's own paragraphs. A block that breaks the flow is a space."""
    if _whole_sentences(post.description, _MAX_LENGTH) == post.description:
        yield post.description
    yield from opening.paragraphs(body, dialect)


def _whole_sentences(text: str, room: int) -> str:
    ends = [0, *_sentence_ends(text, room + 2)]
    for start, end in pairwise(ends):
        if end > room or not _is_shareable(text[:end]):
            return text[:start]
    return text[: ends[-1]]


def _sentence_ends(text: str, until: int) -> list[int]:
    ends = takewhile(lambda end: end <= until, sentence_ends(text))
    return [end for end in ends if not text[end:].strip() or not _is_inside_marks(text[:end])]


def _is_inside_marks(before: str) -> bool:
    is_open = before.count("(") > before.count(")") or before.count("“") > before.count("”")
    return is_open or before.count('"') % 2 == 1


def _is_shareable(text: str) -> bool:
    return bool(text) and not (
        _UNSHAREABLE.search(text) or secrets_in(text) or any(map(placeholder_in, text.split("\n")))
    )
