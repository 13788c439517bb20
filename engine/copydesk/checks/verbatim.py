"""The parts of a text that no fix may touch: another's words, and what something else refers to."""

import re
from collections.abc import Iterator

from copydesk.config import Settings
from copydesk.posts import markdown, shortcodes
from copydesk.posts.post import document_of
from copydesk.posts.prose import prose_of, without_code
from copydesk.util.text import line_starts

Span = tuple[int, int]

_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?![ \t]*+\n))++")
_MARK = re.compile(r"""["“”„«»‹›「」『』]|&(?:quot|[lrb]dquo|[lr]aquo|[lr]squo|#34|#822[01]);""")
_NESTING = re.compile(r"“[^“”]*+”|«[^«»]*+»|「[^「」]*+」")
_SINGLE = re.compile(
    r"(?<!\w)['‘‚](?:[^'‘’\n]|\n(?!\n)|['’](?=\w)"
    r"|(?<=s)['’](?= [^'‘’\n]{1,200}+(?<=\S)['’](?!\w))){0,600}+['’‘]"
)
# Italics mark titles, messages and other languages, and struck words show what was once said.
_SET_OFF = re.compile(r"(?<![\w*])([*_])(?![\s*_])(?:[^*_\n]|\n(?!\n))++(?<!\s)\1(?![\w*])|~~[^~]{1,2000}+~~")
_QUOTING_ELEMENT = re.compile(
    r"<(?:(q|(?:block|pull)?quote|cite|i|em|del|s|strike|var|output)\b|(\w++)\s[^<>]*?translate=.?no)"
    r".*?(?:</(?:\1|\2)\b|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_LABEL = re.compile(r"\[([^\[\]]++)\](?=(:)?)")
_QUOTED_VALUE = re.compile(r"""^(\0+ *)["'](.*)["']( *,? *)$""", re.MULTILINE)
# A title within another field may be a series' key, and a comment is nobody's prose.
_NOT_SHOWN = re.compile(r"(?i)^[ \t]++title\b.*|[ \t]#\s.*", re.MULTILINE)


def verbatim_spans(settings: Settings, path: str, text: str) -> Iterator[Span]:
    document, dialect, starts = document_of(settings, path, text), settings.site.markdown, line_starts(text)
    codeless = without_code(text, document, dialect, path)
    prose, head = prose_of(text, document, codeless), len(text) - len(document.body)
    # The marks around a field's whole value are the front matter's own.
    prose = _QUOTED_VALUE.sub(r"\1 \2 \3", prose[:head]) + prose[head:]
    for entity in re.finditer(r"&#?\w++;", codeless):
        if _MARK.fullmatch(entity[0]):
            prose = prose[: entity.start()] + entity[0] + prose[entity.end() :]
    yield from quotations(prose)
    found = (
        *_SET_OFF.finditer(prose),
        *_QUOTING_ELEMENT.finditer(codeless),
        *_NOT_SHOWN.finditer(text, 0, head),
    )
    yield from map(re.Match.span, found)
    # Only its template knows whether what a shortcode encloses is prose, code or a quotation.
    yield from shortcodes.enclosed(codeless)
    yield from _labels(codeless)
    for _, token in markdown.blocks(document.body, dialect):
        # Links may lead to a heading.
        if token.type in ("blockquote_open", "heading_open") and token.map:
            first, last = (document.body_line - 1 + line for line in token.map)
            yield starts[first], starts[last]


def quotations(text: str) -> Iterator[Span]:
    """In any language's marks. Where a paragraph's do not pair up, all of it may be quoted."""
    for paragraph in _PARAGRAPH.finditer(text):
        marks = list(_MARK.finditer(text, *paragraph.span()))
        may_be_inches = any(text[one.start() - 1 : one.start()].isdigit() for one in marks[::2])
        if len(marks) % 2 or may_be_inches:
            yield paragraph.span()
        else:
            yield from (
                (left.start(), right.end()) for left, right in zip(marks[::2], marks[1::2], strict=True)
            )
        for pattern in (_NESTING, _SINGLE):
            yield from map(re.Match.span, pattern.finditer(text, *paragraph.span()))


def _labels(codeless: str) -> Iterator[Span]:
    """The text of a link such as `[the tides]` must go on matching its definition."""
    labels = [(" ".join(one[1].casefold().split()), one) for one in _LABEL.finditer(codeless)]
    defined = {label for label, one in labels if one[2]}
    return (one.span() for label, one in labels if label in defined)
