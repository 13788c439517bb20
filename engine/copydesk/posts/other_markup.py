"""Posts that are not Markdown. No parser is run: these read only what is plain to see in the source."""

import html
import re

from copydesk.posts import shortcodes
from copydesk.posts.references import Reference, html_references

_HTML = (".html", ".htm", ".xhtml", ".liquid", ".njk", ".j2", ".swig", ".ejs", ".hbs", ".mustache", ".webc")
_PROSE = (".adoc", ".asciidoc", ".ad", ".asc", ".rst", ".org", ".textile", ".pandoc", ".pdc", ".mdoc", ".txt")

_HEAD = 4000  # characters at the top that may hold the title and the fields
_TITLES = (
    r"<title>([^<]++)<",
    r"<h1[^<>]*+>([^<]++)</h1>",
    r"\A\s*+(?://.*+\s++)*+= ++(.++)",  # AsciiDoc
    r"^ *+(\S.*+)\n([=#*~^-])\2{2,}+ *+$",  # reStructuredText
)
_FIELD = re.compile(
    r"""^(?::|#\+)([\w-]++): ++(.++)|<meta name=["']([\w-]++)["'] content=(?:"([^"]*+)"|'([^']*+)')""",
    re.MULTILINE,
)
_IMAGE = re.compile(
    r"(?:image|video|audio)::?([^\s\[\]]++)\[|^ *+\.\. (?:\|.*?\| )?(?:image|figure):: ++(\S++)"
    r"|\[\[(?:file:)?([^\[\]\n]++)\]",
    re.MULTILINE,
)
_ASCIIDOC_BLOCK = re.compile(
    r"^(/{4,}|\+{4,})\n.*?(?:^\1$|\Z)|^ifn?(?:def|eval)::.*?(?:^endif::|\Z)"
    r"|^(?i:#\+begin_(?:comment|export)).*?(?:^(?i:#\+end_)|\Z)",
    re.DOTALL | re.MULTILINE,
)
_UNSHOWN = re.compile(r"(?://.*\n)*+(?:= |\[)")  # AsciiDoc's header, and a block with options
_LABEL = re.compile(r"^\w{1,3}\. ")  # of a list's item, or of a block in Textile
_SPAN = re.compile(r"`++[^`]*+`++|\[[^\[\]]*+\]++|<<[^<>]*+>>|<[^<>]*+>")
_PLAIN_WORD = re.compile(r"""["']?[^\W_]++(?:['’-][^\W_]++)*+[.,;!?"']*+""")


def fields_in(text: str) -> dict[str, str]:
    """The title, date and so on of a post that has no front matter, from its own header."""
    head = text[:_HEAD]
    fields = {
        (found[1] or found[3]).lower(): html.unescape(found[2] or found[4] or found[5] or "")
        for found in _FIELD.finditer(head)
    }
    titles = (re.search(pattern, head, re.MULTILINE | re.IGNORECASE) for pattern in _TITLES)
    title = next((html.unescape(found[1]) for found in titles if found), "")
    return {"title": title} | fields


def references(body: str) -> list[Reference]:
    """Each is only a hint, since without a parser it could as well stand in a code sample."""
    body = shortcodes.simplified(body)
    pictures = (Reference("hint", "".join(groups), 1) for groups in _IMAGE.findall(body))
    return [*(found._replace(kind="hint") for found in html_references(body)), *pictures]


def as_html(body: str, path: str, gap: str) -> str:
    """The text that the page must show, with `gap` for all that might be markup."""
    if path.lower().endswith(_HTML):
        return re.sub(r"<%.*?%>|\{#.*?#\}|<head\b.*?</head>", gap, body, flags=re.DOTALL | re.IGNORECASE)
    if not path.lower().endswith(_PROSE):
        return ""
    # Comments, fields and directives start with a sign or are indented. Prose starts with a letter.
    paragraphs = (
        "\n".join(_LABEL.sub(f"{gap} ", line) if line[:1].isalpha() else gap for line in block.split("\n"))
        for block in re.split(r"\n\s*\n", _ASCIIDOC_BLOCK.sub("", body).strip("\n"))
        if not _UNSHOWN.match(block)
    )
    words = (_SPAN.sub(gap, paragraph).split() for paragraph in paragraphs)
    shown = (" ".join(word if _PLAIN_WORD.fullmatch(word) else gap for word in some) for some in words)
    return "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in shown if paragraph.strip(f"{gap} "))
