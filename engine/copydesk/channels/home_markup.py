"""Markup that only a site's own generator understands, and that an article elsewhere would show as typed."""

import re
from collections.abc import Callable, Iterator

from copydesk.config import Settings
from copydesk.posts import markdown, shortcodes

_RAW = re.compile(r"\{%-? *raw *-?%\}\n?(.*?)\{%-? *endraw *-?%\}", re.DOTALL)
_CODE = re.compile(
    r"^[ >]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ >]*+(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:[^`\n]|\n(?!\n)|(?!(?P=ticks)(?!`))`++)*+(?P=ticks)",
    re.DOTALL | re.MULTILINE,
)
_PRIVATE = re.compile(
    r"\{%-? *comment *-?%\}.*?\{%-? *endcomment *-?%\}|\{::comment\}.*?\{:/(?:comment)?\}"
    r"|\{\{[<%] *comment *[>%]\}\}.*?\{\{[<%] */ *comment *[>%]\}\}"
    r"|\{/\*.*?\*/\}|\{# .*?#\}",
    re.DOTALL,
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


def portable(body: str, settings: Settings) -> str:
    """The body with the little that can be carried over: addresses, quoted tags, and no private comments."""
    if settings.site.kind == "builtin":
        return body
    body = _between(
        body, _RAW if settings.generator.runs_liquid else None, lambda part: _plain(part, settings)
    )
    return _RAW.sub(r"\1", body) if settings.generator.runs_liquid else _SHOWN_SHORTCODE.sub(r"\1\2\3", body)


def home_markup(body: str, settings: Settings, path: str) -> Iterator[tuple[int, str]]:
    """Each line that holds some, counted from the body's top, with its text from the markup on."""
    if settings.site.kind == "builtin":
        return
    runs_liquid = settings.generator.runs_liquid
    source = _plain(shortcodes.blanked(body, _RAW) if runs_liquid else body, settings)
    indented = (
        token.map for _, token in markdown.blocks(body, settings.site.markdown) if token.type == "code_block"
    )
    code = {line for span in indented if span and not path.lower().endswith(".mdx") for line in range(*span)}
    prose = shortcodes.blanked(shortcodes.blanked(source, _CODE), _UNREAD).split("\n")
    in_code = re.compile(r"\{[{%]" if runs_liquid else f"{_SHORTCODE}|{_INCLUDE}")
    for number, (line, outside_code) in enumerate(zip(source.split("\n"), prose, strict=True)):
        in_prose = re.search(_MARKUP, outside_code) or shortcodes.MODULE_LINE.match(outside_code)
        if found := in_code.search(line) or (None if number in code else in_prose):
            yield number + 1, found.string[found.start() :].strip()


def _plain(source: str, settings: Settings) -> str:
    """Line numbers are kept."""

    def without_comments(prose: str) -> str:
        return shortcodes.with_plain_addresses(_STYLING.sub("", prose))

    # A comment may hold code, so whichever begins first wins.
    either = re.compile(f"{_CODE.pattern}|(?P<private>{_PRIVATE.pattern})", re.DOTALL | re.MULTILINE)
    source = either.sub(lambda found: "\n" * found[0].count("\n") if found["private"] else found[0], source)
    return _between(source, _CODE, without_comments)


def _between(text: str, kept: re.Pattern[str] | None, change: Callable[[str], str]) -> str:
    """Change all but what a pattern matches."""
    pieces, done = [], 0
    for found in kept.finditer(text) if kept else ():
        pieces += [change(text[done : found.start()]), found[0]]
        done = found.end()
    return "".join([*pieces, change(text[done:])])
