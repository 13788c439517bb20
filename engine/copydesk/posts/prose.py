"""A file's text with all but its prose masked, so that what is found in it has its place in the source.

A masked character becomes `MASK`, not a space, so that the words around it are not taken for neighbours.
Line breaks and Markdown's own marks stay.
"""

import re

from copydesk.config import Dialect
from copydesk.posts import markdown, shortcodes
from copydesk.posts.frontmatter import Document
from copydesk.posts.paths import is_markdown

MASK = "\0"
# The comment that silences findings, in Markdown and in MDX.
IGNORE = re.compile(r"(?:<!--|\{/\*) *copydesk-ignore (?P<rules>[a-z, -]+?) *(?:-->|\*/\})")

_CODE_SPAN = re.compile(r"\\[\\`]|(?<!`)(?P<code>(`++)(?:[^`]|(?!\2(?!`))`++)*+\2)")
_CODE_ELEMENT = re.compile(
    r"<(script|style|pre|code|kbd|samp|tt|svg|math|textarea)\b[^<>]*+>"
    r"(?P<code>(?:(?!</?\1\b).)*+)</\1>",
    re.DOTALL | re.IGNORECASE,
)
_CODE_TAG = re.compile(
    r"\{(?:%-?|\{[<%]) *(highlight|code(?:block)?|comment|mermaid|math|katex|chart|goat)\b[^{}]*+\}\}?"
    r"(?P<code>(?:(?!\{(?:%-?|\{[<%]) *(?:end|/ ?)?\1\b).)*+)\{(?:%-?|\{[<%]) *(?:end|/ ?)\1\b",
    re.DOTALL,
)
_MATHS = (
    r"\$\$(?:[^$]|\$(?!\$))*+\$\$|(?<![\\\w$])\$(?!\s)[^$\n]++(?<!\s)\$(?!\d)"
    r"|\\\((?:(?!\\[()]|\n\n).)*+\\\)|\\\[(?:(?!\\[\[\]]|\n\n).)*+\\\]"
    r"|\\begin\{(?:(?!\\begin\{|\\end\{).)*+"
)
_ADDRESS = r"""(?:(?<![\w+.-])[a-z][a-z+.-]*+://|\bwww\.|\bmailto:)[^\s<>"\0]*[^\s<>".,;:!?)\]*_\0]"""
_EMAIL = r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
_NOT_PROSE = re.compile(
    "|".join(
        [
            r"<!--.*?(?:-->|\Z)",
            shortcodes.TAG.pattern,
            r"""</?[A-Za-z](?:[^<>"'{\n]|\n(?!\n)|"[^"<]*+"|'[^'<]*+'|\{(?:[^{}]|\{[^{}]*+\})*+\})*+>""",
            r"(?<=\])\((?:[^()\n]|\n(?!\n)|\([^()\n]*+\))*+\)",  # where a link leads
            r"(?<=\])\[[^\[\]\n]*+\]|\[\^[^\[\]\s]++\]",  # the label of a reference or a footnote
            r"^[ >]*+\[[^\[\]\n^]++\]:[ \t]*+\n?[ \t]*+\S++(?:[ \t]++[\"'(][^\n]*+)?[ \t]*+$",
            r"^(?:import [^\n]*[\"'{];?$|export (?:const|default|function) )(?:[^\n]|\n(?!\n))*+",
            r"&#?\w++;",
            _MATHS,
            _ADDRESS,
            _EMAIL,
        ]
    ),
    re.DOTALL | re.MULTILINE,
)
_ALT = re.compile(r"""\s(?:alt|caption)=(?:"([^"{}]*+)"|'([^'{}]*+)')""")
_NOT_WORDS = re.compile(rf"{_ADDRESS}|{_EMAIL}|\{{url\}}|(?<!\w)[#@][\w.@-]*\w|`[^`\n]++`")
_PROSE_FIELD = re.compile(
    r"""^([ \t]*+)["']?(?:(?i:title|subtitle|description|summary|excerpt|(?:\w+[_-])?alt)|\w+Alt)["']?"""
    r"[ \t]*+[:=](?P<value>[^\n]*+(?:\n++\1[ \t]++(?![\w-]++:\s)[^\n]*+)*+)",
    re.MULTILINE,
)


def masked(text: str) -> str:
    return "\n".join(MASK * len(line) for line in text.split("\n"))


def mask_match(found: re.Match[str]) -> str:
    return masked(found[0])


def without_code(text: str, document: Document, dialect: Dialect, path: str) -> str:
    """The file with its front matter, code blocks and code spans masked. Other markups are masked whole."""
    if not is_markdown(path):
        return masked(text)
    lines, done = document.body.split("\n"), 0
    for _, token in markdown.blocks(document.body, dialect, mdx=path.lower().endswith(".mdx")):
        start, end = token.map or (0, 0)
        if end <= done or token.type not in ("fence", "code_block", "inline", "html_block"):
            continue  # the cells of a table's row share their line
        source, done = "\n".join(lines[start:end]), end
        is_code = token.type in ("fence", "code_block")
        lines[start:end] = (masked(source) if is_code else _mask_code(_CODE_SPAN, source)).split("\n")
    body = _mask_code(_CODE_ELEMENT, _mask_code(_CODE_TAG, "\n".join(lines)))
    return masked(text[: len(text) - len(document.body)]) + body


def body_without_code(body: str, dialect: Dialect, path: str) -> str:
    return without_code(body, Document("none", {}, {}, body, 1), dialect, path)


def prose_of(text: str, document: Document, codeless: str) -> str:
    """What a reader reads: the title, the description, the body's words and alt texts.

    `codeless` is what `without_code` gave.
    """
    head = text[: len(text) - len(document.body)]
    fields = _only(head, [field.span("value") for field in _PROSE_FIELD.finditer(head)])
    return "".join(
        _NOT_PROSE.sub(_mask_markup, part) for part in (_mask_code(_CODE_SPAN, fields), codeless[len(head) :])
    )


def prose_of_share(text: str) -> str:
    """A share text without its addresses, hashtags and mentions."""
    return _NOT_WORDS.sub(mask_match, text)


def _mask_code(pattern: re.Pattern[str], text: str) -> str:
    def mask(found: re.Match[str]) -> str:
        if not found["code"]:
            return found[0]
        start, end = found.span("code")
        return text[found.start() : start] + masked(found["code"]) + text[end : found.end()]

    return pattern.sub(mask, text)


def _mask_markup(found: re.Match[str]) -> str:
    alts = () if found[0].startswith("<!--") else _ALT.finditer(found[0])
    return _only(found[0], [alt.span(alt.lastindex or 0) for alt in alts])


def _only(text: str, spans: list[tuple[int, int]]) -> str:
    """The text, masked outside these spans."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [masked(text[done:start]), text[start:end]]
        done = end
    return "".join([*pieces, masked(text[done:])])
