"""A post's body as the site shows it: links that lead somewhere, sized images, anchors and colours."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from copydesk.config import Dialect
from copydesk.errors import BadInput
from copydesk.posts import markdown
from copydesk.posts.references import SRCSET
from copydesk.site.build.pictures import Size

if TYPE_CHECKING:
    from pygments.lexer import Lexer

Attributes = dict[str, str]

_HIGHLIGHTED_LENGTH = 50_000  # some lexers take more than linear time
_TAG = re.compile(
    r"""<(?:!--.*?(?:-->|\Z)|/(?P<closed>h[1-6]|table)\s*+>"""
    r"""|(?P<name>a|audio|embed|h[1-6]|iframe|img|input|link|object|pre|script|source|style|table|t[dh]"""
    r"""|textarea|track|video)(?P<attributes>(?:\s(?:[^<>"']|"[^"]*+"|'[^']*+')*+)?)/?>)""",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_RAW = re.compile(r"(<(script|style|textarea)\b[^<>]*+>)(.*?)(?=</\2|\Z)", re.DOTALL | re.IGNORECASE)
_NAMED_HEADING = re.compile(r'(<h[1-6]) id="[^"]*">(.*?) \{#([\w.:-]+)\}(?=</h[1-6]>)')
# A browser leaves the `&copy=1` of an address alone, and `html.unescape` does not.
_ENTITY = re.compile(r"&#?\w++;")
_CELL = re.compile(r"(?:[^<]++|<(?!/?t[dhr]\b|/?table\b))*+", re.IGNORECASE)
_SHORT_CELL = 18  # letters that are better kept on one line
_CSS_URL = re.compile(r"""(?<=url\()\s*+(["']?)([^"'()]++)\1""")


class Link(NamedTuple):
    url: str | None  # None for a post that is not on the site
    size: Size | None = None
    is_pale: bool = False


Locate = Callable[[str], Link]


def body_html(body: str, dialect: Dialect, locate: Locate, *, for_feed: bool = False) -> str:
    try:
        page = markdown.render(body, dialect, None if for_feed else highlight)
    except BadInput:
        # One page that a change of dialect made unreadable must not stop the site.
        page = f"<pre>{html.escape(body)}</pre>"
    page = _NAMED_HEADING.sub(r'\1 id="\3">\2', page) if "{#" in page else page
    # A table's empty corner heads nothing, and a screen reader should not announce it.
    page = re.sub(r"<th\b[^<>]*></th>", "<td></td>", page)
    return _TagRewriter(locate, for_feed).rewrite(page)


def highlight(code: str, language: str) -> str | None:
    lexer = _lexer(re.split("[,{:]", language.lower())[0])
    if lexer is None or len(code) > _HIGHLIGHTED_LENGTH:
        return None
    # The theme has six colours, so most tokens need no element, and pages stay half the size.
    pieces = []
    for kind, text in lexer.get_tokens(code):
        name, text = _colour(kind), html.escape(text, quote=False)
        pieces.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(pieces)


@lru_cache(maxsize=256)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


# Pygments' own class for each family of tokens, so that its stylesheets fit.
_COLOURS = {
    "c": ("Comment",),
    "k": ("Keyword", "Operator.Word"),
    "s": ("Literal.String",),
    "m": ("Literal", "Name.Constant"),
    "nf": ("Name.Function", "Name.Class", "Name.Decorator", "Name.Attribute"),
    "nb": ("Name.Builtin", "Name.Variable"),
    "nt": ("Name.Tag",),
    "gi": ("Generic.Inserted",),
    "gd": ("Generic.Deleted",),
    "gp": ("Generic.Prompt",),
    "gh": ("Generic.Heading", "Generic.Subheading"),
}


@lru_cache(maxsize=512)
def _colour(kind: tuple[str, ...]) -> str | None:
    return next((name for name, kinds in _COLOURS.items() if ".".join(kind).startswith(kinds)), None)


class _TagRewriter:
    """Rewrites single tags and leaves every other byte alone, which no HTML parser does."""

    def __init__(self, locate: Locate, for_feed: bool) -> None:
        self.locate = locate
        self.for_feed = for_feed
        self.outline: list[int] = []  # the written levels of the headings above this point
        self.heading_end: str | None = None
        self.tables = 0
        self.images = 0

    def rewrite(self, page: str) -> str:
        pieces, done = [], 0
        while tag := _TAG.search(page, done):
            pieces += [page[done : tag.start()], self.rewritten(tag)]
            done = tag.end()
            if raw := _RAW.match(page, tag.start()):
                pieces.append(self.relink_css(raw[3]) if raw[2].lower() == "style" else raw[3])
                done = raw.end()
        return "".join([*pieces, page[done:], "</table></div>" * self.tables])

    def rewritten(self, tag: re.Match[str]) -> str:
        if tag["closed"]:
            return self.closing(tag["closed"].lower())
        if not tag["name"]:
            return ""  # An HTML comment is the writer's private note, and is not published.
        name = tag["name"].lower()
        found = _ATTRIBUTE.findall(tag["attributes"])
        attributes = {key.lower(): _unescaped("".join(value)) for key, *value in reversed(found)}
        attributes = dict(reversed(attributes.items()))
        self.relink(name, attributes)
        before = ""
        if name == "img":
            self.image(attributes)
        elif name == "input" and "task-list-item-checkbox" in attributes.get("class", ""):
            attributes["aria-label"] = "Done" if "checked" in attributes else "Not done"
        elif name == "pre" and not self.for_feed:
            attributes.setdefault("tabindex", "0")
        elif name == "table" and not self.for_feed:
            self.tables += 1
            before = '<div class="scrolls" tabindex="0">'
        elif name in ("td", "th") and not self.for_feed:
            _mark_short_cell(tag, attributes)
        elif name[0] == "h":
            name = self.heading(int(name[1]), attributes.get("id"))
        written = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
        return f"{before}<{name}{written}{'/' * tag[0].endswith('/>')}>"

    def closing(self, name: str) -> str:
        if name != "table":
            end, self.heading_end = self.heading_end, None
            return end or f"</{name}>"
        if not self.tables:
            return "</table>"
        self.tables -= 1
        return "</table></div>"

    def heading(self, level: int, anchor: str | None) -> str:
        """The title is the page's one `h1`, and no level below it is skipped."""
        self.outline = [*(above for above in self.outline if above < level), level]
        name = f"h{min(len(self.outline) + 1, 6)}"
        link = f'<a class="anchor" href="#{html.escape(anchor or "")}" aria-label="Link to this section"></a>'
        self.heading_end = f"{link if anchor and not self.for_feed else ''}</{name}>"
        return name

    def image(self, attributes: Attributes) -> None:
        attributes.setdefault("alt", "")
        if self.images:
            attributes.setdefault("loading", "lazy")
        self.images += 1

    def relink(self, name: str, attributes: Attributes) -> None:
        for key in ("href", "src", "poster", "data"):
            if key in attributes:
                url, size, is_pale = self.locate(attributes[key].strip())
                if url is None:
                    del attributes[key]
                else:
                    attributes[key] = url
                if size and name == "img" and not {"width", "height"} & attributes.keys():
                    attributes.update(width=str(size[0]), height=str(size[1]))
                if is_pale:
                    attributes["class"] = f"{attributes.get('class', '')} pale".lstrip()
        for key in attributes.keys() & {"srcset", "imagesrcset"}:
            attributes[key] = SRCSET.sub(
                lambda one: one[0].replace(one[1], self.locate(one[1]).url or "", 1), attributes[key]
            )
        if "style" in attributes:
            attributes["style"] = self.relink_css(attributes["style"])

    def relink_css(self, css: str) -> str:
        return _CSS_URL.sub(lambda found: f"{found[1]}{self.locate(found[2]).url or ''}{found[1]}", css)


def _unescaped(value: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)


def _mark_short_cell(tag: re.Match[str], attributes: Attributes) -> None:
    """CSS cannot tell a cell of prose, which needs some width, from a figure or a name."""
    cell = _CELL.match(tag.string, tag.end())
    if cell and "<img" not in cell[0] and len(re.sub("<[^<>]*+>", "", cell[0]).strip()) <= _SHORT_CELL:
        attributes["class"] = f"{attributes.get('class', '')} short".lstrip()
