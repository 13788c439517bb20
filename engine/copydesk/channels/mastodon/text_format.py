"""A status's text as Mastodon counts and stores it."""

import re

from copydesk.channels.short_posts import graphemes, links_in

LINK_LENGTH = 23

_MENTION = re.compile(r"(?<![=/\w])(@[a-z0-9_]+(?:[.-]+[a-z0-9_]+)*)@[\w.-]+\w", re.IGNORECASE)


def length(text: str) -> int:
    """Every link counts the same, and the server in a mention does not count."""
    for start, end in reversed(list(links_in(text))):
        text = text[:start] + "x" * LINK_LENGTH + text[end:]
    return graphemes(_MENTION.sub(r"\1", text))


def is_same_text(stored: str, sent: str) -> bool:
    """Mastodon respells a mention as its owner does, and drops its own name from one."""
    first, second = (_MENTION.sub(r"\1", text).casefold().split() for text in (stored, sent))
    return first == second
