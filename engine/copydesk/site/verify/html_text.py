"""What a reader gets from some HTML, whatever its markup."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from lxml import etree

GAP = "\ue000"  # stands where a generator may put anything
BREAK = "\n"  # between blocks and lines of code, where a theme may add something of its own

EMPHASIS = ("em", "strong", "del", "code")

_MARKED = (*EMPHASIS, "i", "b", "s", "p", "li", "blockquote", "h2", "h3", "h4", "h5", "h6")
_SAME_MARK = {"i": "em", "b": "strong", "s": "del"}
_GAP_IN_ADDRESS = quote(GAP)
_BLOCKS = frozenset(
    {
        "address",
        "article",
        "aside",
        "blockquote",
        "br",
        "caption",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "figure",
    }
    | {"figcaption", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol"}
    | {"p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"}
)
# Not `head`: where a minifier has left out `<body>`, the parser keeps `<main>` or `<article>` in there.
_UNREAD = frozenset(
    {"button", "iframe", "noscript", "rt", "script", "style", "svg", "template", "title"}
    | {"datalist", "noembed", "noframes", "plaintext", "select", "textarea", "xmp"}
)
# Line numbers, heading anchors, footnote marks, and words for screen readers.
_DECORATION = re.compile(
    r"(?:^|\s)(?:lnt?|linenos?|line-?number|(?:rouge-)?gutter|giallo-ln|(?:zola-|h)anchor|headerlink|hash-link"
    r"|(?:reverse)?footnote-(?:ref|reference|backref)|reversefootnote|sr-only|visually-hidden)(?:\s|$)"
)
_CJK = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|[^\W_{_CJK}]+|\n|\S")
# A generator may curl a quote, join dashes or shape an arrow, so these are read alike.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′`", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufe0e\ufe0f", "")
)


@dataclass
class PageText:
    text: str = ""  # with a BREAK after each block
    titles: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)  # text, target
    images: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)  # alt texts, tooltips and metadata
    meta: dict[str, str] = field(default_factory=dict)
    root: etree._Element | None = None

    @cached_property
    def marks(self) -> Counter[tuple[str, str]]:
        """The tag and the letters of each emphasis, heading, paragraph and the like, outside code blocks."""
        found = () if self.root is None else self.root.iter(*_MARKED)
        kept = (one for one in found if next(one.iterancestors("pre"), None) is None)
        pairs = ((_SAME_MARK.get(str(one.tag), str(one.tag)), letters(_text(one))) for one in kept)
        return Counter(pair for pair in pairs if pair[1])


def read_html(html: str) -> PageText:
    reading = PageText()
    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return reading
    for element in root.iter("meta", "title", "h1", "a", "img", "source"):
        _collect_attributes(element, reading)
    reading.text, reading.root = _text(root), root
    return reading


def letters(text: str) -> str:
    """What survives any theme: letters and digits, in one case."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def words(text: str) -> list[str]:
    """Words, marks and BREAKs, with their case, but without typography."""
    text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    return _WORD.findall(re.sub("-{2,}", "-", text))


def _collect_attributes(element: etree._Element, reading: PageText) -> None:
    reading.labels.update(filter(None, (element.get("alt"), element.get("title"), element.get("content"))))
    if element.tag == "meta":
        name = element.get("property") or element.get("name") or ""
        reading.meta.setdefault(name.lower(), element.get("content", ""))
    elif element.tag == "a":
        if element.get("href"):
            reading.links.append((letters(_text(element)), element.get("href", "").strip()))
    elif element.tag in ("title", "h1"):
        reading.titles.append(_text(element))
    else:
        choices = [choice.split()[0] for choice in element.get("srcset", "").split(", ") if choice.strip()]
        reading.images += filter(None, (element.get("src"), element.get("data-src"), *choices))


def _text(top: etree._Element) -> str:
    pieces: list[str] = []
    code = 0
    walk = etree.iterwalk(top, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        tag = element.tag
        if tag in _BLOCKS:
            pieces.append(BREAK)
        if tag == "a" and _GAP_IN_ADDRESS in element.get("href", ""):
            pieces.append(GAP)
        if tag == "pre":
            code += 1 if event == "start" else -1
        if event != "start":
            text = None if element is top else element.tail
        elif (tag in _UNREAD and element is not top) or _is_decoration(element):
            walk.skip_subtree()
            continue
        else:
            text = element.text
        if text:
            pieces.append(text if code else text.replace("\n", " "))
    return "".join(pieces)


def _is_decoration(element: etree._Element) -> bool:
    if not element.attrib or element.tag in ("html", "body"):
        return False
    if "user-select:none" in element.get("style", "") and (element.text or "").strip().isdigit():
        return True
    if element.tag == "a" and element.get("href", "").startswith("#"):
        mark = "".join(element.itertext()).strip()
        if mark in ("#", "¶", "§", "🔗") or re.match("#(user-content-)?fn", element.get("href", "")):
            return True
    return element.tag in ("a", "span", "sup", "td") and bool(_DECORATION.search(element.get("class", "")))
