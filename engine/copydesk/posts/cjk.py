"""Chinese, Japanese and Korean put no spaces where CommonMark counts on them."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_inline import StateInline

_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65"
_UNSPACED = f"{_PUNCTUATION}\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff10-\uff9f\U00020000-\U0003ffff"
# Korean has spaces between words, but none before a particle.
_LETTER = f"[{_UNSPACED}\uac00-\ud7af]"

_TAGS = r"(?:</?(?:a|b|code|del|em|i|s|span|strong)\b[^<>]*+>)*+"
# Not compiled here: that takes 10 ms, and the gate loads this module.
_WRAP = (
    r"(?s)(?P<code><(pre|script|style|textarea)\b.*?(?:</\2>|\Z))"
    rf"|(?P<end>[{_UNSPACED}]{_TAGS}(?=\n{_TAGS}[{_UNSPACED}])|[{_PUNCTUATION}]{_TAGS}(?=\n{_TAGS}\w))\n"
)


def has_letter(text: str) -> bool:
    return not text.isascii() and re.search(_LETTER, text) is not None


def unwrapped(text: str) -> str:
    """HTML or plain text, without the line breaks that a browser would show as a space inside a sentence."""
    return re.sub(_WRAP, lambda found: found["code"] or found["end"], text) if has_letter(text) else text


def emphasis_rule(state: "StateInline", silent: bool) -> bool:
    """Beside such a letter `*` and `~~` open and close even next to punctuation, as in `は**「潮」**と`."""
    if state.src[state.pos] not in "*~":
        return False
    from markdown_it.rules_inline import emphasis, strikethrough

    start, known = state.pos, len(state.delimiters)
    if not (emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : min(state.pos + 1, state.posMax)]
    if has_letter(before + after) and before.strip() and after.strip():
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.close = True
    return True
