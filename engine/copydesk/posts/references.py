"""The images, files and pages that a post's body points to."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from copydesk.config import Dialect
from copydesk.posts import markdown, shortcodes
from copydesk.posts.paths import USUAL_EXTENSIONS, is_markdown

if TYPE_CHECKING:
    from markdown_it.token import Token

# A hint is a path that a theme or a component is given: covered if the file exists, and ignored if not.
Kind = Literal["image", "media", "link", "hint"]

# One choice of a `srcset`. Its address ends at a space, and may hold commas.
SRCSET = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|\s[^,]*+|$)")

_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_LOCAL_VALUE = r"""\s*+["'<]?+(?!https?://|mailto:|#)"""
# For text in lower case. Patterns that each start with plain letters are ten times as quick as one for all.
_MAY_SHOW = (
    rf"\][(:]{_LOCAL_VALUE}",
    *(rf"{name}\s*={_LOCAL_VALUE}" for name in ("src", "href", "poster", "data")),
    *("srcset", r"\{[{%]", "import ", r"require\(", r"url\("),
)
_ELEMENT = re.compile(r"""<([A-Za-z][\w.-]*+)((?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+)>""")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_QUOTED = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'|([^\s"'=(),{}]++)""")
_CALLED = re.compile(r"""(?:require|url)\(\s*+["']?([^"'()\n]++)""")
_FILE_NAME = re.compile(r"[^{}<>|*]*\.[A-Za-z][A-Za-z0-9]{1,7}")
_INERT = re.compile(r"<!--.*?(?:-->|\Z)|(?<=<script>).*?(?:</script>|\Z)", re.DOTALL)
_FIGURE = re.compile(r"\{\{[<%]\s*figure\s")
_SPACED = re.compile(r"\]\(([^()]{1,200}\.\w+)\)")
_MEDIA = ("video", "audio", "source", "track")


class Reference(NamedTuple):
    kind: Kind
    target: str
    line: int  # counted from the body's top
    alt: str | None = None  # None where no alt text is needed

    @property
    def may_be_file(self) -> bool:
        """Whether it could name a local file that is not itself a page."""
        if not is_local(self.target):
            return False
        path = re.split("[?#]", self.target)[0]
        if self.kind != "link":
            return True
        is_page = path.endswith("/") or is_markdown(path, USUAL_EXTENSIONS)
        return not (is_page or (path.startswith("/") and "." not in path))


def is_local(target: str) -> bool:
    return bool(target) and not target.startswith(("#", "?")) and not _OUTSIDE.match(target)


def may_show_files(body: str) -> bool:
    """False only when there is no need to parse the body to know that it names no local file."""
    lower = body.lower()
    return any(re.search(pattern, lower) for pattern in _MAY_SHOW) or re.search("<[A-Z]", body) is not None


def references(body: str, dialect: Dialect, path: str) -> list[Reference]:
    """All that the body of the post at `path` points to, local or not, outside code and comments."""
    found: list[Reference] = []
    for line, token in markdown.blocks(body, dialect, mdx=path.lower().endswith(".mdx")):
        if token.type == "inline":
            found += _inline(token, line)
        elif token.type == "html_block":
            found += html_references(token.content, line)
            found += _markdown_in_html(token.content, line)
    return found


def _inline(token: "Token", first_line: int) -> Iterator[Reference]:
    line = first_line
    for child in token.children or []:
        if child.type == "image":
            yield Reference("image", str(child.attrs["src"]).strip(), line, child.content)
        elif child.type == "link_open":
            yield Reference("link", str(child.attrs["href"]).strip(), line)
        line += child.type.endswith("break") + child.content.count("\n")
    # The parser does not see a tag with a JSX attribute or a shortcode as one piece, so the source is read.
    source = token.content
    for child in token.children or []:
        # CommonMark takes a path with a space for text, but Jekyll and Python-Markdown do not.
        for spaced in _SPACED.findall(child.content) if child.type == "text" else ():
            yield Reference("hint", spaced, first_line)
    if re.search(r"[<{]|import ", source):
        source = shortcodes.blanked(source, re.compile(r"(?<!`)(`++)(?:[^`]|(?!\1(?!`))`++)*+\1|\\<"))
        yield from html_references(source, first_line)


def _markdown_in_html(source: str, line: int) -> Iterator[Reference]:
    """Some generators read Markdown inside an HTML block, and others show it as typed."""
    for image in re.finditer(r"\]\(<?([^\s()<>]++)", shortcodes.blanked(source, _INERT)):
        yield Reference("hint", image[1], line)


def html_references(source: str, first_line: int = 1) -> Iterator[Reference]:
    """What HTML elements and template tags point to."""
    source = shortcodes.blanked(source, _INERT)
    for line, element in _with_lines(_ELEMENT, source, first_line):
        yield from _element(element[1], element[2], line)
    for line, tag in _with_lines(shortcodes.TAG, source, first_line):
        if _FIGURE.match(tag[0]):
            attributes = _attributes(tag[0])
            alt = attributes.get("alt") or attributes.get("caption", "")
            yield Reference("image", attributes.get("src", ""), line, alt)
        yield from _hints(tag[0], line)
    for line, call in _with_lines(_CALLED, source, first_line):
        yield Reference("hint", call[1], line)
    if shortcodes.MODULE_LINE.match(source):
        yield from _hints(source, first_line)


def _with_lines(pattern: re.Pattern[str], source: str, line: int) -> Iterator[tuple[int, re.Match[str]]]:
    counted = 0
    for found in pattern.finditer(source):
        line += source.count("\n", counted, found.start())
        counted = found.start()
        yield line, found


def _element(name: str, source: str, line: int) -> Iterator[Reference]:
    if name.istitle() or not (name.islower() or name.isupper()):
        yield from _hints(source, line)
        return
    name, attributes = name.lower(), _attributes(source)
    if "src" in attributes and name == "img":
        # An empty `alt` is HTML's way to say that an image is only decoration.
        yield Reference("image", attributes["src"], line, None if "alt" in attributes else "")
    elif "src" in attributes:
        yield Reference("media" if name in _MEDIA else "hint", attributes["src"], line)
    if "poster" in attributes:
        yield Reference("image", attributes["poster"], line)
    for choice in SRCSET.findall(attributes.get("srcset", "")):
        yield Reference("image", choice, line)
    if target := attributes.get("href") or attributes.get("data"):
        yield Reference("link" if name == "a" else "hint", target, line)


def _attributes(source: str) -> dict[str, str]:
    return {
        name.lower(): html.unescape("".join(value)).strip() for name, *value in _ATTRIBUTE.findall(source)
    }


def _hints(source: str, line: int) -> Iterator[Reference]:
    for groups in _QUOTED.findall(source):
        if _FILE_NAME.fullmatch(target := "".join(groups)):
            yield Reference("hint", target, line)
