"""LinkedIn's "little" text format, in which one unescaped bracket silently ends a share."""

import re

from copydesk.util.text import decode

LIMIT = 3000

# A `#` that starts a word stays bare, so that it makes a hashtag.
_RESERVED = re.compile(r"[\\|{}@\[\]()<>*_~]|(?<=\S)#|#(?![^\W_])")
_ELEMENT = re.compile(
    r"\\(?P<literal>[\\|{}@\[\]()<>#*_~])"
    r"|\{hashtag\|\\?(?P<sign>[#＃])\|(?P<tag>(?:\\.|[^\\{}])+)\}"
    r"|@\[(?P<name>(?:\\.|[^\\\[\]])+)\]\(urn:li:\w+:[\w-]+\)"
)


def share_text(data: bytes, file: str) -> str:
    return decode(data, file).strip()


def escape(text: str) -> str:
    return _RESERVED.sub(r"\\\g<0>", text)


def length(text: str) -> int:
    """UTF-16 units after escaping: the strictest of the ways in which LinkedIn is said to count."""
    return len(escape(text).encode("utf-16-le", "surrogatepass")) // 2


def plain(commentary: str) -> str:
    """What a reader sees. LinkedIn returns `#word` as a template, so compare texts in this form."""
    return _ELEMENT.sub(_shown, commentary)


def _shown(element: re.Match[str]) -> str:
    return element["literal"] or (element["sign"] or "") + plain(element["tag"] or element["name"])
