"""What a reader takes for a post's prose. Its description and its share texts are cut from this."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from copydesk.config import Dialect
from copydesk.posts import cjk, editor_notes, markdown, shortcodes
from copydesk.posts.prose import body_without_code

if TYPE_CHECKING:
    from markdown_it.token import Token

# A callout, or something that only a generator or another editor can show.
_NOT_PROSE = re.compile(r"\{[{%]|\$\$|:::|!!!|!\[\[|\A(?:\[TOC\]|\*\[.*\]:)")
_ASIDE = re.compile(r"\([^()]*\)\.?\Z|\[[^\[\]]*\]\Z|\W*(?:Note|Updated?|Last updated?|Edit)\b.{0,30}:")
_UNREAD = re.compile(
    r"<(del|s|strike|script|style|rt|rp|svg|template|noscript|iframe|button)\b[^<>]*+>.*?(?:</\1>|\Z)"
    r"|<(\w+)\s[^<>]*?(?:(?<=\s)hidden\b|display: ?none|line-through)[^<>]*+>.*?(?:</\2>|\Z)"
    r"|<sup\b[^<>]*+><a\b.*?</sup>|<!--.*?-->",
    re.DOTALL | re.IGNORECASE,
)
_RAISED = re.compile(r"<(sup|sub)>([^<>]*+)</\1>", re.IGNORECASE)
_DIGITS = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
# A footnote with no definition, an inline one, Obsidian's id of a block, and GitHub's single tildes.
_LEFT_OUT = re.compile(r"\[\^[^\[\]]*+\]|\^\[[^\[\]]*+\]| \^[\w-]++\Z|(?<!\S)~[^\W\d][^~]*+(?<!\s)~(?!\w)")
_WIKI_LINK = re.compile(r"\[\[(?![\d\s])(?:[^\[\]|]*+\|)?([^\[\]]++)\]\]")
_PLAIN = re.compile(r"""(?:[^\W\d_][\w ,.;!?'’“”"-]*+(?:\n|\Z))++""")
# As posts that were exported from another blog have them. One with a style is a caption or a notice.
_HTML_PARAGRAPH = re.compile(
    r"""(?:\A\n?|(?<=\n\n))<p(?: class=["'](?:lead|intro)["'])?>(\w(?:(?!</?p\b).)*+)</p>$""",
    re.MULTILINE | re.DOTALL,
)
_GONE = "\0"  # where something was taken out, which may leave a space too many


def paragraphs(body: str, dialect: Dialect) -> Iterator[str]:
    """Each paragraph of prose, on one line. Any other block that breaks the flow is a space."""
    body = _HTML_PARAGRAPH.sub(r"\1\n", _without_notes(body, dialect))
    tokens = [token for _, token in markdown.blocks(body, dialect)]
    for token, inner in pairwise([*tokens, *tokens[-1:]]):
        if token.level == 0 and token.map and token.type != "html_block":
            is_prose = token.type == "paragraph_open" and _is_prose(inner)
            text = _text(inner.children or []) if is_prose else " "
            yield " " if _ASIDE.match(text) else text


def first_paragraph(body: str, dialect: Dialect) -> str:
    """Most posts start with one, so the rest is parsed only if it is needed."""
    top = re.split(r"\n\s*\n", body, maxsplit=1)[0]
    if _PLAIN.fullmatch(top) and "_" not in top and not shortcodes.MODULE_LINE.match(top):
        return " ".join(cjk.unwrapped(top).split())
    # A link or a footnote may be defined further down, and a comment may end there.
    parts = [body] if re.search(r"\](?!\()|%%|\{>>", top) else [top, body]
    return next((text for part in parts for text in paragraphs(part, dialect) if text.strip()), "")


def _without_notes(body: str, dialect: Dialect) -> str:
    if not re.search(r"%%|\{(?:>>|\+\+|--|~~|==)", body):
        return body
    codeless = body_without_code(body, dialect, ".md")
    edits = [(found.span(), "") for found in editor_notes.comments_in(codeless)]
    changes = editor_notes.TRACKED_CHANGE.finditer(codeless)
    edits += [(found.span(), editor_notes.accepted(found)) for found in changes]
    pieces, done = [], 0
    for (start, end), words in sorted(edits):
        if start >= done:
            pieces += [
                body[done:start],
                words.replace("\0", "") or "<!---->" * body[start - 1 : start].count(" "),
            ]
            done = end
    return "".join([*pieces, body[done:]])


def _is_prose(inline: "Token") -> bool:
    """A paragraph that is all in italics is an aside, and one that is all a link is a signpost."""
    children = [one for one in inline.children or [] if one.type != "text" or one.content.strip(" .")]
    outer = [one.type for one in children if one.level == 0]
    is_wrapped = outer in (["em_open", "em_close"], ["link_open", "link_close"])
    source = re.sub(r"`[^`]*`", "", inline.content)
    return not (is_wrapped or _NOT_PROSE.search(source) or shortcodes.MODULE_LINE.match(source))


def _text(children: list["Token"]) -> str:
    """Struck words are taken back, so they go: without their line, they would say the opposite."""
    marks = {"s_open": "<s>", "s_close": "</s>", "softbreak": "\n", "hardbreak": "<br>"}
    pieces = []
    for child in children:
        if child.type == "text":
            words = _WIKI_LINK.sub(r"\1", _LEFT_OUT.sub(_GONE, shortcodes.TAG.sub(_GONE, child.content)))
            pieces.append(html.escape(words))
        elif child.type in ("code_inline", "html_inline"):
            pieces.append(child.content if child.type == "html_inline" else html.escape(child.content))
        else:
            pieces.append(marks.get(child.type, _GONE * (child.type == "image")))
    page = _RAISED.sub(
        lambda at: at[2].translate(_DIGITS[at[1].lower()]), _UNREAD.sub(_GONE, "".join(pieces))
    )
    page = re.sub(r"<[^<>]*+>", lambda tag: " " * tag[0].lower().startswith("<br"), page)
    text = re.sub(rf" ?{_GONE}(?=[.,;:!?)])|{_GONE}", "", html.unescape(cjk.unwrapped(page)))
    return " ".join(text.split())
