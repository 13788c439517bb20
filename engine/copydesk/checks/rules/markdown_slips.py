"""Markdown that misses its own syntax, so that readers get brackets for a link, or prose as code."""

import re
from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule, did_you_mean, nearest
from copydesk.posts.prose import MASK
from copydesk.util.text import line_starts

UNDEFINED_REFERENCE = Rule(
    "undefined-reference", "warning", "A link's label or a footnote has no definition.", revisable=True
)
UNUSED_FOOTNOTE = Rule("unused-footnote", "warning", "Nothing cites a footnote.", revisable=True)
LINK_SYNTAX = Rule(
    "link-syntax", "warning", "A link is empty, or its brackets are reversed or left open.", revisable=True
)
HEADING_SYNTAX = Rule("heading-syntax", "warning", "A heading has no space after its `##`.", revisable=True)
UNCLOSED_FENCE = Rule(
    "unclosed-fence", "error", "A code block never closes, and takes in the text below.", revisable=True
)

_DEFINITION = re.compile(r"^[ \t>]*+(?:[-*+] +)?(\[((?:[^\[\]\\]|\\.)++)\]):", re.MULTILINE)
_REFERENCE = re.compile(r"(?<![A-Za-z0-9\])\\\0])\[((?:[^\[\]\n]|\n(?!\n))++)\]\[([^\[\]^\n]*+)\](?![(\[])")
_FOOTNOTE = re.compile(r"(?<!\\)\[(\^[^\[\]\s]++)\]")
# An index, a range of characters or a citation's number.
_NOT_WORDS = re.compile(r"\w|[\d\s,.:+*-]+|\^.*|(?:\w-\w)+\W*")
_ADDRESS = r"(?:https?://|\.{0,2}/|#|www\.)[^\s()\[\]]++"
_TEXT = r"(?:[^\[\]()\n])++"
_LINK_SLIPS = {
    rf"(?<![\w\]\\])\((?P<text>{_TEXT})\)\[(?P<address>{_ADDRESS})\](?![(\[])": "Its brackets are reversed.",
    rf"(?<![\w\]\\])\[(?!\d+\]){_TEXT}\] \({_ADDRESS}\)": "A space parts its text from its address.",
    rf"(?<!\\)\[{_TEXT}\]\({_ADDRESS}(?![^\n]*\)|\s*[\"')])": "Its `(` never closes.",
    rf"(?<![\w\]\\!])\[{_TEXT}\]\(\s*\)": "It has no address.",
    rf"(?<![\w\]\\!])\[\]\({_ADDRESS}\)": "It has no text, so nobody sees it.",
}
_TIGHT_HEADING = re.compile(r"(?<=\n\n)#{2,6}(?=[^\W\d_])")
_SENTENCE = re.compile(r"\n\n[A-Z][a-z]*(?:,? [\w'’-]+){3,}[.:!?](?:\s|\Z)")


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    path, text, prose = parsed.post.path, parsed.text, parsed.prose
    yield from _fences(parsed)
    defined = {_label(one[2]) for one in _DEFINITION.finditer(parsed.without_code)}
    # A template, or a file that the post takes in, may define anything.
    if "{" not in "".join(defined) and not any(parsed.settings.generator.includes(text)):
        yield from _references(parsed)
    for pattern, cause in _LINK_SLIPS.items():
        for found in re.finditer(pattern, parsed.without_code):
            parts, written = found.groupdict(), text[found.start() : found.end()]
            if prose[found.start()] == MASK or _label(written[1:].partition("]")[0]) in defined:
                continue
            is_certain = parts.get("address", "").startswith("http")
            fix = f"[{text[slice(*found.span('text'))]}]({parts['address']})" if is_certain else None
            message = f"`{written[:80]}` is no working link. {cause} Write it as `[text](address)`."
            yield LINK_SYNTAX.at(path, text, found.span(), message, replacement=fix)
    if parsed.settings.site.markdown == "commonmark":
        for found in _TIGHT_HEADING.finditer(prose):
            message = f"Put a space after `{found[0]}`, or it is text."
            yield HEADING_SYNTAX.at(path, text, found.span(), message, suggestions=[f"{found[0]} "])


def _label(written: str) -> str:
    return " ".join(written.replace("\n>", " ").casefold().split())


def _references(parsed: ParsedPost) -> Iterator[Finding]:
    path, text, codeless = parsed.post.path, parsed.text, parsed.without_code
    defined = {_label(text[slice(*one.span(2))]): one.span(1) for one in _DEFINITION.finditer(codeless)}
    for found in _REFERENCE.finditer(codeless):
        label = _label(text[slice(*found.span(2 if found[2] else 1))])
        is_words = MASK in found[1] or not _NOT_WORDS.fullmatch(found[1])
        if is_words and label not in defined and parsed.prose[found.start()] != MASK:
            meant = nearest(label, (one for one in defined if not one.startswith("^")))
            advice = did_you_mean(meant) or f"Add a line `[{label}]: ADDRESS`."
            message = f"Nothing defines `[{label}]`, so readers see the brackets. {advice}"
            instead = meant and f"[{text[slice(*found.span(1))]}][{meant}]"
            yield UNDEFINED_REFERENCE.at(path, text, found.span(), message, suggestions=[instead])
    ignores_case = (parsed.settings.site.kind, parsed.settings.site.markdown) == ("builtin", "commonmark")
    cited = [one for one in _FOOTNOTE.finditer(codeless) if defined.get(_label(one[1])) != one.span()]
    for found in cited:
        follows_prose = parsed.prose[max(found.start() - 3, 0) : found.start()].strip(MASK)
        is_name = re.fullmatch(r"\^(?!\w-\w(?:\w-\w)*$)[\w-]+", found[1])
        if is_name and follows_prose and _label(found[1]) not in defined:
            message = f"The footnote `{found[0]}` has no text. Add a line `{found[0]}: TEXT`."
            yield UNDEFINED_REFERENCE.at(path, text, found.span(), message)
        elif not ignores_case and _label(found[1]) in defined and f"{found[0]}:" not in codeless:
            spelt = text[slice(*defined[_label(found[1])])]
            message = f"This footnote is defined as `{spelt}`, and some generators tell the two apart."
            yield UNDEFINED_REFERENCE.at(path, text, found.span(), message, suggestions=[spelt])
    for label in defined.keys() - {_label(one[1]) for one in cited}:
        if label.startswith("^") and not _is_in_comment(text, defined[label][0]):
            message = f"Nothing cites the footnote `[{label}]`. Cite it, or remove it."
            yield UNUSED_FOOTNOTE.at(path, text, defined[label], message)


def _is_in_comment(text: str, offset: int) -> bool:
    return bool(re.search(r"<!--(?:(?!-->).)*\Z", text[max(offset - 2000, 0) : offset], re.DOTALL))


def _fences(parsed: ParsedPost) -> Iterator[Finding]:
    for line, token in parsed.blocks:
        if token.type != "fence" or not token.map:
            continue
        mark, start = token.markup, parsed.text.find(token.markup, line_starts(parsed.text)[line - 1])
        is_open = token.map[1] - token.map[0] - 1 == len(token.content.splitlines())
        # Where the closing fence is left out, the next block's own closes both.
        inner = (
            re.search(rf"\n\n{mark}\w+\n", token.content) if token.info not in ("md", "markdown") else None
        )
        if is_open or inner:
            message = f"This code block never closes, so what follows is shown as code. End it with {mark}."
            takes_prose = is_open and not token.level and _SENTENCE.search(token.content)
            span = start, start + len(mark)
            yield UNCLOSED_FENCE.at(parsed.post.path, parsed.text, span, message, warn_only=not takes_prose)
