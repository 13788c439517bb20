"""A post's body cut down to the passages that could name a local file, since parsing all of it is slow.

The parser finds the same files in what is left as in the whole. That rests on one rule of Markdown: a line
that follows a blank one and is not indented starts afresh, unless it lies in fenced code or in HTML such as
`<pre>`. Nothing here depends on an approval, or on which files exist, so a file that appears later is seen.
"""

import re

from copydesk.config import Dialect
from copydesk.errors import BadInput
from copydesk.posts import markdown, shortcodes
from copydesk.posts.references import Reference, may_show_files, references

_BREAK = re.compile(r"\n\n(?=[^ \t\n])")
# HTML that may go on past a blank line.
_LONG_HTML = re.compile(r"<(?<!\S<)(?:(?i:pre|script|style|textarea)|\?|!(?!--[^\n]{0,200}?-->))")
_FENCE = re.compile(r"\n( {0,3})(`{3,}|~{3,})(.*)")
# A target that is not on the web, and a bracket that an escape or an entity may complete.
# Two patterns that each start with a plain sign are far quicker than one.
_TARGET, _AFTER_ENTITY = re.compile(r"\](?:\((?!https?://|#)|[\\&])"), re.compile(r";[(\\&]")
_ELEMENT = re.compile(r"<[A-Za-z][\w.-]*+(?!>)")
_TEMPLATE_TAG = re.compile(r"\{[{%/#:]")
_PAGE_LINK = re.compile(r"\]\(/[\w/-]*+(?:#[\w-]*+)?\)")
_LOCAL_DEFINITION = re.compile(r"\]:\s*+(?!<?https?://|#)")
_FOOTNOTE = re.compile(r"\n\[\^\w++\]:")


def local_references(body: str, dialect: Dialect, path: str) -> list[Reference]:
    """At least those of `references` that may be files. Their lines mean nothing."""
    passages = skimmed(body, path)
    if not passages or not may_show_files(body):
        return []
    try:
        return references(passages, dialect, path)
    except BadInput:
        return references(body, dialect, path)  # so that the refusal has the right line


def skimmed(body: str, path: str) -> str:
    """Empty if no passage could name a file."""
    # MDX has other rules for fences, and only the parser can say whether a text is past its limits.
    if path.lower().endswith(".mdx") or markdown.has_too_many_marks(body):
        return body
    text = _without_code(f"\n{shortcodes.simplified(body)}")
    labels = _local_labels(text)
    html = _LONG_HTML.search(text)
    cut = html.start() if html else len(text)
    passages = _BREAK.split(text[:cut])
    passages[-1] += text[cut:]
    naming = {one for one in passages if _may_name_file(one) or (labels and _may_use(labels, one))}
    if not naming:
        return ""
    # A fence or a definition changes how the other passages are read.
    kept = "\n\n".join(
        one for one in passages if one in naming or "```" in one or "~~~" in one or "]:" in one
    )
    # The parser simplifies its text too, and must not take more out of it.
    return kept if shortcodes.simplified(kept) == kept else body


def _local_labels(text: str) -> set[str]:
    """The last word of each label that may be defined as a local file, as in `[the chart]: tide.png`."""
    text = _FOOTNOTE.sub("\n", text)
    starts = (found.start() for found in _LOCAL_DEFINITION.finditer(text))
    return {re.split(r"\W", text[max(0, start - 20) : start])[-1].lower().upper() for start in starts}


def _may_use(labels: set[str], passage: str) -> bool:
    if "[" not in passage:
        return False
    folded = passage.lower().upper()  # as the parser compares labels
    return any(label in folded for label in labels)


def _may_name_file(passage: str) -> bool:
    """True for every passage in which `references` could find a local file."""
    if "import " in passage:
        return True
    has_markup = "<" in passage or "{" in passage
    if has_markup and (
        _ELEMENT.search(passage)
        or _TEMPLATE_TAG.search(passage)
        or any(word in passage for word in ("url(", "require(", "export "))
    ):
        return True
    if not _has_target(passage):
        return False
    return has_markup or "![" in passage or _has_target(_PAGE_LINK.sub("]", passage))


def _has_target(text: str) -> bool:
    return bool(("]" in text and _TARGET.search(text)) or (";" in text and _AFTER_ENTITY.search(text)))


def _without_code(text: str) -> str:
    """A full stop stands for each fenced block, up to the first that a list or HTML might hold."""
    pieces, at = [], 0
    while fence := _FENCE.search(text, at):
        before, (indent, marks, language) = text[at : fence.start()], fence.groups()
        in_html = _LONG_HTML.search(before) or "<" in before.rpartition("\n\n")[2]
        if indent or in_html or "`" in language or "|" in language:
            break
        closing = re.compile(rf"\n {{0,3}}{marks}+[ \t]*+$", re.MULTILINE).search(text, fence.end())
        pieces += [before, "\n\n.\n"]
        at = closing.end() if closing else len(text)
    return "".join([*pieces, text[at:]])
