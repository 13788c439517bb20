"""What the networks of short posts have in common: threads, links and counting."""

import re
from collections.abc import Iterator

from copydesk.channels.protocol import URL_FIELD, Channel, Content, split_thread, with_link
from copydesk.errors import Held

_LINK = re.compile(r"(?<![A-Za-z0-9])https?://[^\s<>\"“”«»「」（）、。，！？]+", re.IGNORECASE)
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


def graphemes(text: str) -> int:
    """The number of characters as a reader counts them: a flag, or a letter with its accents, is one."""
    import regex

    return len(regex.findall(r"\X", text))


def thread_of(content: Content, *, add_link: bool) -> list[str]:
    """A link that the text does not place ends the first post, which is the one that readers pass on."""
    parts = [part.replace(URL_FIELD, content.url) for part in split_thread(content.text)]
    if add_link and parts and not any(content.url in part for part in parts):
        parts[0] = with_link(parts[0], content.url)
    return parts


def links_in(text: str) -> Iterator[tuple[int, int]]:
    """Where each address starts and ends, without the punctuation that follows it."""
    for found in _LINK.finditer(text):
        link = found[0]
        unopened = {closing: link.count(closing) - link.count(opening) for opening, closing in ("()", "[]")}
        end = len(link)
        while link[end - 1] in ".,;:!?'’*…" or unopened.get(link[end - 1], 0) > 0:
            end -= 1
            unopened[link[end]] = unopened.get(link[end], 0) - 1
        if not link[:end].endswith("://"):
            yield found.start(), found.start() + end


def language_tag(language: str) -> str | None:
    """A post's language as BCP 47 spells it. A network would refuse the whole post over any other word."""
    first, *rest = language.strip().replace("_", "-").split("-")
    tag = "-".join([first.lower(), *rest])
    return tag if _LANGUAGE.fullmatch(tag) else None


def require_fit(channel: Channel, content: Content, limit: int) -> None:
    """Before the first post, so that a thread is not left half sent."""
    problems = channel.problems(content) + [
        f"Post {number} counts {length} on {channel.title}, which takes {limit}."
        for number, length in enumerate(map(channel.length, channel.texts(content)), 1)
        if length > limit
    ]
    if problems:
        fix = "Shorten its share text, or part it with a line of `---`. Then approve the post again."
        raise Held(" ".join(problems), fix=fix)
