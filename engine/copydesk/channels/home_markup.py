"""Markup that only a site's own generator understands, and that an article elsewhere would show as typed."""

import re
from collections.abc import Iterator

from copydesk.config import Settings
from copydesk.posts import markdown, shortcodes

_RAW = re.compile(r"\{%-? *raw *-?%\}\n?(.*?)\{%-? *endraw *-?%\}", re.DOTALL)
_CODE = re.compile(
    r"^[ >]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ >]*+(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:[^`\n]|\n(?!\n)|(?!(?P=ticks)(?!`))`++)*+(?P=ticks)",
    re.DOTALL | re.MULTILINE,
)
_PRIVATE = (
    r"\{%-? *comment *-?%\}.*?\{%-? *endcomment *-?%\}|\{::comment\}.*?\{:/(?:comment)?\}"
    r"|\{\{[<%] *comment *[>%]\}\}.*?\{\{[<%] */ *comment *[>%]\}\}"
    r"|\{/\*.*?\*/\}|\{# .*?#\}"
)
_STYLING = re.compile(r"\{:[ .#][^{}\n]*+\}")
_SHOWN_SHORTCODE = re.compile(r"(\{\{[<%]?|\{%)/\*(.*?)\*/([>%]?\}\}|%\})", re.DOTALL)
_SHORTCODE = r"\{\{[<%](?!/\*)"
_INCLUDE = r"^[ >]*+-+8<-+"
_MARKUP = (
    rf"{_INCLUDE}|\{{\{{|\{{%|^[ >]*+(?::::|!!! |\?\?\?\+? |===[+!]* \"|/// |\[TOC\]|\.\. \w+::|\$\$)"
    r"|(?<!\\)<[A-Z][a-z][\w.]*+(?=[\s/>])|:(?:material|octicons|fontawesome|simple)-[\w-]++:"
)
_UNREAD = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)", re.DOTALL)
_KEPT = f"{_RAW.pattern}|{_CODE.pattern}|<pre\\b.*?</pre>|<code\\b.*?</code>"
# A comment may hold code, and code a comment, so whichever begins first wins.
_KEPT_OR_PRIVATE = re.compile(f"{_KEPT}|(?P<private>{_PRIVATE})", re.DOTALL | re.MULTILINE)
_MASKED_BRACE = "\0"


def portable(body: str, settings: Settings, path: str) -> str:
    """The body with the little that can be carried over: addresses, quoted tags, and no private comments."""
    if settings.site.kind == "builtin":
        return body
    body = _plain(body, _indented_code(body, settings, path))
    return _RAW.sub(r"\1", body) if settings.generator.runs_liquid else _SHOWN_SHORTCODE.sub(r"\1\2\3", body)


def home_markup(body: str, settings: Settings, path: str) -> Iterator[tuple[int, str]]:
    """Each line that holds some, counted from the body's top, with its text from the markup on."""
    if settings.site.kind == "builtin":
        return
    code, runs_liquid = _indented_code(body, settings, path), settings.generator.runs_liquid
    source = shortcodes.blanked(_plain(body, code), _RAW) if runs_liquid else _plain(body, code)
    prose = shortcodes.blanked(shortcodes.blanked(source, _CODE), _UNREAD).split("\n")
    in_code = re.compile(r"\{[{%]" if runs_liquid else f"{_SHORTCODE}|{_INCLUDE}")
    for number, (line, outside_code) in enumerate(zip(source.split("\n"), prose, strict=True)):
        in_prose = re.search(_MARKUP, outside_code) or shortcodes.MODULE_LINE.match(outside_code)
        if found := in_code.search(line) or (None if number in code else in_prose):
            yield number + 1, found.string[found.start() :].strip()


def _indented_code(body: str, settings: Settings, path: str) -> set[int]:
    """Its lines, counted from 0."""
    tokens = markdown.blocks(body, settings.site.markdown, mdx=path.lower().endswith(".mdx"))
    return {line for _, one in tokens if one.type == "code_block" and one.map for line in range(*one.map)}


def _plain(body: str, indented_code: set[int]) -> str:
    """Line numbers are kept."""
    lines = enumerate(body.split("\n"))
    source = "\n".join(
        line.replace("{", _MASKED_BRACE) if at in indented_code else line for at, line in lines
    )
    pieces, done = [], 0
    for found in _KEPT_OR_PRIVATE.finditer(source):
        pieces.append(_plain_prose(source[done : found.start()]))
        pieces.append("\n" * found[0].count("\n") if found["private"] else found[0])
        done = found.end()
    return "".join([*pieces, _plain_prose(source[done:])]).replace(_MASKED_BRACE, "{")


def _plain_prose(text: str) -> str:
    return shortcodes.with_plain_addresses(_STYLING.sub("", text))
