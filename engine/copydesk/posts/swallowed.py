"""Text that a writer meant to be read, and that a browser takes for HTML and so does not show."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from copydesk.config import Dialect
from copydesk.posts import markdown, shortcodes
from copydesk.posts.prose import body_without_code, mask_match
from copydesk.util.text import line_starts

# What stands in these is not shown as the page's text, so one that is left open takes the rest with it.
_SWALLOWING = "title textarea script style xmp plaintext noscript template iframe select noembed noframes"
_FOLDING = "datalist dialog object video audio canvas svg math details"
_NEED_NO_END = "br hr wbr col colgroup p li dd dt td th tr thead tbody tfoot option rt rp"
_FORMATTING = (
    "a abbr aside b big blockquote center cite code del div dl em figcaption figure font h1 h2 h3 h4 h5 h6 "
    "i ins kbd mark ol pre q s small span strike strong sub summary sup table tt u ul"
)
_SWITCHES = (
    "open hidden markdown controls allowfullscreen checked disabled nowrap noshade clear compact reversed "
    "border itemscope selected readonly required"
)

_MATHS = r"\$\$[^$]*+\$\$|(?<![\\\w$])\$(?!\s)[^$\n]++(?<!\s)\$(?!\d)|\\[(\[][^\n]{0,400}?\\[)\]]"
_NO_TAG = re.compile(
    rf"{shortcodes.TAG.pattern}|{_MATHS}|\\<|\]\(<[^<>\n]*+>|\]: *<[^<>\n]*+>|<[\w+.-]++[:@][^\s<>]*+>",
    re.DOTALL | re.MULTILINE,
)
_MARKUP = re.compile(
    r"<!--(?:-?>|.*?(?:-->|(?P<comment>\Z)))"
    r"|<(?P<slash>/?)(?P<name>[A-Za-z][\w.:-]*+)"
    r"""(?:(?P<rest>(?:[^<>"'{\n]|\n(?!\n)|"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)>)?""",
    re.DOTALL,
)
_DECLARATION = re.compile(
    r"(?P<start><\?[a-z]++|<![A-Za-z]++|<!\[CDATA\[)(?:(?:[^<>\n]|\n(?!\n))*+(?P<end>>))?"
)
_HIDES = re.compile(r"\shidden(?![\w-])|display: ?none")
_NAMED_AFTER = re.compile(r" (?:tag|element)s?\b")
# A `>` ends a tag, unless a quotation mark is left open before it.
_TAG_END = re.compile(r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|=(?!\s*["'])|[^=>])*+>""")
_WORDS_ONLY = re.compile(r"(?:\s++[A-Za-z_:][\w.:-]*+)*+\s*+")  # as CommonMark takes for attributes


# `rest`: all that follows is lost too. `itself`: only this text is. `perhaps`: it may be meant as markup.
Loss = Literal["rest", "itself", "perhaps"]


class Swallowed(NamedTuple):
    span: tuple[int, int]
    loss: Loss


def swallowed_in(body: str, dialect: Dialect, path: str, codeless: str | None = None) -> list[Swallowed]:
    """`codeless` is the body with its code masked, if that is at hand."""
    if not re.search("<[A-Za-z!?/]", body):
        return []
    codeless = codeless or body_without_code(body, dialect, path)
    text = _NO_TAG.sub(mask_match, codeless)
    blocks = (token for _, token in markdown.blocks(body, dialect) if token.type == "html_block")
    starts = line_starts(body)
    raw = [range(starts[block.map[0]], starts[block.map[1]]) for block in blocks if block.map]
    found = [*_swallowed(text, raw, is_loose=dialect == "python-markdown"), *_declarations(text, raw)]
    # What such a shortcode encloses is not Markdown unless its template says so.
    enclosed = list(shortcodes.enclosed(codeless, "{{<"))
    return sorted(
        one._replace(loss="perhaps") if any(left < one.span[0] < right for left, right in enclosed) else one
        for one in found
    )


def as_meant(body: str, dialect: Dialect, path: str) -> tuple[str, list[str]]:
    """The body with what would be swallowed turned into text, and each such piece."""
    spans = [one.span for one in swallowed_in(body, dialect, path) if one.loss != "perhaps"]
    letters = list(body)
    for start, _ in spans:
        letters[start] = "&lt;"
    return "".join(letters), [body[start:end] for start, end in spans]


def _swallowed(text: str, raw: list[range], *, is_loose: bool) -> Iterator[Swallowed]:
    tags, starts = list(_MARKUP.finditer(text)), [block.start for block in raw]
    ends: Counter[str] = Counter()
    opened = {(tag["name"] or "").lower() for tag in tags if not tag["slash"]}
    next_end: dict[str, int] = {}
    # Backwards, so that it is known at each tag whether an end is left for it.
    for tag in reversed(tags):
        name, rest = (tag["name"] or "").lower(), tag["rest"]
        block = raw[bisect_right(starts, tag.start()) - 1] if raw else range(0)
        in_html = tag.start() in block
        if tag["slash"]:
            if rest == "" and not in_html and name not in opened:
                yield Swallowed(tag.span(), "perhaps")
            ends[name] += 1
            next_end[name] = tag.start()
        elif not name or rest is None:
            if in_html and (
                tag["comment"] is not None or (name and not _TAG_END.match(text, tag.end(), block.stop))
            ):
                yield Swallowed((tag.start(), tag.end() if name else tag.start() + len("<!--")), "rest")
        elif ends[name] and not _is_talked_about(name, tag, text[tag.end() : next_end[name]], in_html):
            ends[name] -= 1
        elif (in_html or is_loose or _is_commonmark_tag(rest)) and (loss := _loss(name, tag, in_html)):
            yield Swallowed(tag.span(), loss)


def _declarations(text: str, raw: list[range]) -> Iterator[Swallowed]:
    """A browser takes each for a comment. One that has a block to itself and ends there is meant so."""
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", mask_match, text)
    last_end = text.rfind(">")
    for found in _DECLARATION.finditer(text):
        in_html = any(found.start() in block for block in raw)
        if bool(found["end"]) != in_html and not (in_html and last_end >= found.end()):
            yield Swallowed(found.span("start" if in_html else 0), "rest" if in_html else "itself")


def _is_commonmark_tag(rest: str) -> bool:
    return bool(_WORDS_ONLY.fullmatch(rest) or re.match(r"\s++[A-Za-z_:][\w.:-]*+(?:\s|=)[^,]*$", rest))


def _is_talked_about(name: str, tag: re.Match[str], inside: str, in_html: bool) -> bool:
    """As in "between <title> and </title>"."""
    if name not in _SWALLOWING.split() or tag["rest"].strip():
        return False
    return bool(re.fullmatch(r"\s[^\W\d][\w ,.…]*\s|\.\.\.|…", inside)) or (
        not in_html and ("\n\n" in inside or name == "title")
    )


def _loss(name: str, tag: re.Match[str], in_html: bool) -> Loss | None:
    """Of a tag that nothing ends."""
    rest = tag["rest"]
    if name in _SWALLOWING.split() and not rest.endswith("/"):
        return "rest"
    if name in _FOLDING.split() and not rest.endswith("/"):
        return "perhaps" if in_html or rest else "rest"
    if name in ("div", "section") and in_html and _HIDES.search(re.sub(r'class="[^"]*"', "", rest)):
        return "rest"
    if not (in_html or rest.strip(" /")) and _NAMED_AFTER.match(tag.string, tag.end()):
        return "itself"
    if "=" in rest or rest.endswith("/"):
        return None
    known = f"{_NEED_NO_END} {_FORMATTING} {'input' * bool(rest)}"
    is_type = len(name) == 1 and tag["name"].isupper() and tag.string[tag.start() - 1 : tag.start()].isalnum()
    if is_type or set(rest.split()) - set(_SWITCHES.split()) or name not in known.split():
        return "itself"
    return "perhaps" if name in _FORMATTING.split() and not in_html else None
