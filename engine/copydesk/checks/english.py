"""Telling English prose from that of other languages, by the small words that no text does without."""

import re
from collections.abc import Iterator

from copydesk.config import Settings
from copydesk.posts.post import Post

# Neither list has a word that is common on the other side, such as `in`, `is`, `was` or `die`.
_ENGLISH_WORDS = """
    the and to that it with this you your are be not have has had from they which what when how why would
    should can our but there their were been about into if she his its than then of we for my
"""
_FOREIGN_WORDS = """
    der das und ist nicht ein eine mit auf ich wir sie zu von le la les des une est et que qui pour dans
    avec nous vous je du sur el los las una por para con del es il che di della sono uma com em de en het
    een niet voor zijn och att det og ikke jest nie yang untuk bir
"""
_ENGLISH, _FOREIGN = frozenset(_ENGLISH_WORDS.split()), frozenset(_FOREIGN_WORDS.split())
# These are too common on both sides to tell a paragraph's language, and settle only a word's.
_ALSO_FOREIGN = frozenset(["un", "par", "au", "al", "se", "ne", "da", "um"])
_ALSO_ENGLISH = re.compile(r"\b(?:I|[Aa]n?|is|was|in|on|at|by|he|all|will)\b")
_FOREIGN_LETTERS = re.compile(r"[^\W\d_a-zA-Z]++")
_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?![ \t>]*+(?:\n|[-*+|#]|\d+\. )))++")
_ELEMENT = re.compile(r"""<(\w++)\s[^<>]*?\blang=["']?+(?!en\b)[^<>]*+>(?:(?!</?\1\b).)*+""", re.DOTALL)
_LONG = 12  # words, of which some would be small English ones


def english_spans(settings: Settings, post: Post, text: str, prose: str) -> Iterator[tuple[int, int]]:
    """The paragraphs and list items of `prose`, a masked copy of `text`, that are taken for English."""
    expected = (post.language or settings.site.language).lower().startswith("en")
    if post.language and not expected:
        return
    by_default = expected and english_lead(prose) >= 0
    marked = [element.span() for element in _ELEMENT.finditer(text)]
    for paragraph in _PARAGRAPH.finditer(prose):
        (start, end), lead = paragraph.span(), english_lead(paragraph[0])
        is_short = len(re.findall(r"\w+", paragraph[0])) < _LONG
        is_likely = lead > 0 or (lead == 0 and is_short)
        is_english = is_likely if by_default else lead > 2
        if is_english and not any(left < end and start < right for left, right in marked):
            yield start, end


def is_among_english(before: str, after: str) -> bool:
    """Whether the word between these is surely English: a phrase of another language may stand anywhere."""
    near = [*re.findall(r"\w+", before)[-2:], *re.findall(r"\w+", after)[:2]]
    is_foreign = any(word.lower() in _FOREIGN | _ALSO_FOREIGN for word in near)
    around = f"{before} {after}"
    return not is_foreign and (english_lead(around) > 0 or bool(_ALSO_ENGLISH.search(around)))


def english_lead(words: str) -> int:
    """How many more signs there are of English than of another language."""
    found = re.findall(r"\w+", words)
    english = sum(word.lower() in _ENGLISH for word in found)
    foreign = sum(word in _FOREIGN for word in found)
    return english - foreign - (0 if words.isascii() else len(_FOREIGN_LETTERS.findall(words)))
