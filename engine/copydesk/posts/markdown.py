"""Markdown as HTML and as plain prose. Line numbers, in results and in errors, count from the body's top."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from copydesk.config import Dialect
from copydesk.errors import BadInput
from copydesk.posts import cjk, plain_links, shortcodes
from copydesk.util import limits

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# Takes code and its language. Gives the HTML that goes inside `<code>`, or nothing to leave the code plain.
Highlight = Callable[[str, str], str | None]

# Both parsers take more than linear time in the marks of one paragraph.
MARKS_IN_PARAGRAPH = 5_000
UNCLOSED_TAGS = 500
# Short rows are filled up with cells, so a few kilobytes of tables can hold millions of them.
BLOCKS = 100_000

_CODE = re.compile(r'(<pre><code class="language-([^"\s]+)">)([^<]*)(?=</code></pre>)')
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]++)\]")
_CONTAINERS = ("blockquote", "alert_open", "alert_close", "list_item", "admonition", "footnote_reference")
_UNREAD = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|code|svg|textarea)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE
)


def render(body: str, dialect: Dialect, highlight: Highlight | None = None, *, as_github: bool = True) -> str:
    """Raw HTML in the body is kept. Raises BadInput for Markdown that is too complex to render.

    Without `as_github`, what generators disagree on stays text: bare addresses, alerts and single tildes.
    """
    if dialect == "python-markdown":
        from copydesk.posts import python_markdown

        _reader(True, False).parse(body)  # raises if the Markdown is past a limit
        page = python_markdown.render(body)
    else:
        page = str(_renderer(as_github).render(body))
    page = cjk.unwrapped(page)
    if highlight is None:
        return page
    return _CODE.sub(
        lambda code: code[1] + (highlight(html.unescape(code[3]), html.unescape(code[2])) or code[3]), page
    )


def prose(body: str, dialect: Dialect) -> list[tuple[int, str]]:
    """The line and plain text of each paragraph, heading, list item and table cell.

    Code blocks, HTML comments and template syntax are left out. A code span keeps its text.
    """
    found = ((line, " ".join(text.split())) for line, text in passages(body, dialect, code_spans=True))
    return [(line, text) for line, text in found if text]


def passages(body: str, dialect: Dialect, *, code_spans: bool) -> Iterator[tuple[int, str]]:
    """As `prose`, with the line breaks. Without `code_spans`, each of them stands as `…`."""
    for line, token in blocks(body, dialect):
        if token.type == "html_block":
            text = shortcodes.blanked(shortcodes.blanked(token.content, _UNREAD), shortcodes.TAG)
            text = html.unescape(shortcodes.blanked(text, re.compile(r"<[^<>]*>")))
            yield line + text[: len(text) - len(text.lstrip())].count("\n"), text.strip()
        elif token.type == "inline" and not shortcodes.MODULE_LINE.match(token.content):
            yield line, _inline_text(token.children or [], code_spans)


def plain(markdown: str) -> str:
    """One line of Markdown without its markup."""
    if len(markdown) > MARKS_IN_PARAGRAPH:
        return markdown
    try:
        return _inline_text(_reader(False, False).parseInline(markdown)[0].children or [], code_spans=True)
    except BadInput:
        return markdown


def heading_id(text: str) -> str:
    """A heading with no letters, such as an emoji, is its own id, which no other heading can have."""
    from mdit_py_plugins.anchors.index import slugify

    return slugify(text) or "".join(text.split())


def blocks(body: str, dialect: Dialect, mdx: bool = False) -> Iterator[tuple[int, "Token"]]:
    """The parser's tokens with their lines, for reading a post rather than showing it."""
    line = 1
    for token in _tokens(body, dialect, mdx):
        line = token.map[0] + 1 if token.map else line
        yield line, token


@lru_cache(maxsize=1)  # one rule after another reads the same body
def _tokens(body: str, dialect: Dialect, mdx: bool) -> list["Token"]:
    source = shortcodes.simplified(body)
    if dialect == "python-markdown":
        source = re.sub(r'^( *)===[+!]* "', r'\1!!! tab "', source, flags=re.MULTILINE)
    return _reader(dialect == "python-markdown", mdx).parse(source)


def _inline_text(children: list["Token"], code_spans: bool) -> str:
    pieces, spans = [], []
    for child in children:
        if child.type == "text":
            pieces.append(child.content)
        elif child.type == "code_inline":
            # Held back, so that template syntax inside a code span is not taken for a tag.
            pieces.append("\0")
            spans.append(child.content if code_spans else "…")
        elif child.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif child.type == "html_inline":
            pieces.append("\n" * child.content.count("\n") or " " * child.content.startswith("<br"))
    text = shortcodes.TAG.sub(
        lambda tag: "\1" * tag[0].count("\0") + "\n" * tag[0].count("\n"), "".join(pieces).replace("\1", "")
    )
    held = iter(spans)
    return re.sub("[\0\1]", lambda mark: next(held, "") * (mark[0] == "\0"), text)


def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Past maxNesting the parser silently drops text, so our own lower limit must be reached first.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 10, "xhtmlOut": False})
    parser.block.ruler.before("table", "refuse_too_many_blocks", _refuse_too_many_blocks)
    parser.core.ruler.after("block", "refuse_too_complex", _refuse_too_complex)
    parser.inline.ruler.after("text", "plain_link", plain_links.plain_link_rule)
    parser.inline.ruler.before("strikethrough", "cjk_emphasis", cjk.emphasis_rule)
    return parser.enable(["table", "strikethrough"])


@cache
def _renderer(as_github: bool) -> "MarkdownIt":
    from markdown_it.rules_inline import linkify
    from mdit_py_plugins.anchors import anchors_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.gfm import gfm_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    parser: Any = _parser()
    parser.normalizeLink = plain_links.normalised
    if as_github:
        parser.use(gfm_plugin)
        parser.inline.ruler.before("footnote_ref", "footnote_in_any_case", _respell_footnote)
        # The plug-in misses an address that follows a quotation mark, or a word of Japanese.
        parser.inline.ruler.push("any_address", linkify)
        parser.options["linkify"], parser.normalizeLinkText = True, str
        parser.add_render_rule(
            "footnote_caption", lambda _, tokens, at, *rest: str(tokens[at].meta["id"] + 1)
        )
    else:
        parser.use(footnote_plugin, inline=False).use(tasklists_plugin)
    renderer: MarkdownIt = parser.use(anchors_plugin, max_level=6, slug_func=heading_id)
    return renderer


@cache
def _reader(admonitions: bool, mdx: bool) -> "MarkdownIt":
    """What this finds decides the files that an approval covers, so it takes none of GitHub's additions."""
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser: Any = _parser().use(footnote_plugin, inline=False, move_to_end=False)
    parser.normalizeLink = str
    parser.validateLink = lambda address: True
    if admonitions:
        parser.use(admon_plugin)
    if mdx:
        parser.disable("code")
    reader: MarkdownIt = parser
    return reader


def _respell_footnote(state: "StateInline", silent: bool) -> bool:
    """GitHub matches a label in any letter case, and the plug-in's rule, which comes next, does not."""
    defined = state.env.get("footnotes", {}).get("refs", {})
    if (cited := _FOOTNOTE.match(state.src, state.pos)) and (key := f":{cited[1]}") not in defined:
        twins = (one[1:] for one in defined if len(one) == len(key) and one.lower() == key.lower())
        state.src = state.src[: cited.start(1)] + next(twins, cited[1]) + state.src[cited.end(1) :]
    return False


def _refuse_too_many_blocks(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    # A block is three tokens: its start, its text and its end.
    if len(state.tokens) > 3 * BLOCKS:
        cause = f"the Markdown holds over {BLOCKS:,} paragraphs, items and table cells"
        raise BadInput(cause, line=line + 1, fix="Split the post.")
    return False


def _refuse_too_complex(state: "StateCore") -> None:
    depth, line = 0, 1
    for token in state.tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type.startswith(_CONTAINERS):
            depth += token.nesting
        if depth > limits.NESTING or (
            token.type == "inline" and _open_brackets(token.content) > limits.NESTING
        ):
            cause = f"the Markdown is nested over {limits.NESTING} levels deep"
            raise BadInput(cause, line=line, fix="Flatten it, or put it in a code block.")
        if token.type == "inline" and has_too_many_marks(token.content):
            cause = f"one paragraph holds over {MARKS_IN_PARAGRAPH:,} Markdown marks"
            raise BadInput(cause, line=line, fix="Split it with blank lines, or put it in a code block.")
        # From each tag that never closes, Python-Markdown searches the rest of the text.
        if token.type == "html_block" and token.content.count("<") - token.content.count(">") > UNCLOSED_TAGS:
            raise BadInput(f"over {UNCLOSED_TAGS} HTML tags never close", line=line, fix="Close them.")


def has_too_many_marks(text: str) -> bool:
    return len(text) > MARKS_IN_PARAGRAPH and sum(map(text.count, "[*_`<~")) > MARKS_IN_PARAGRAPH


def _open_brackets(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"(?<!\\)[\[\]]", text) if text.count("[") > limits.NESTING else ():
        depth = depth + 1 if bracket == "[" else max(depth - 1, 0)
        deepest = max(deepest, depth)
    return deepest
