"""LinkedIn's "little" text format, in which one unescaped bracket silently ends a share."""

import re

from copydesk.util.text import decode

LIMIT = 3000

# A `#` that starts a word stays bare, so that it makes a hashtag. In a word or an address it starts none.
_RESERVED = re.compile(r"[\\|{}@\[\]()<>*_~]|(?<=[^\W_]|[&#])#|#(?![^\W_])")
_ADDRESS = re.compile(r"(?:://|www\.)[!-~]*")
_ELEMENT = re.compile(
    r"\\(?P<literal>[\\|{}@\[\]()<>#*_~])"
    r"|\{hashtag\|\\?(?P<sign>[#＃])\|(?P<tag>(?:\\.|[^\\{}])+)\}"
    r"|@\[(?P<name>(?:\\.|[^\\\[\]])+)\]\(urn:li:\w+:[\w-]+\)"
)


def share_text(data: bytes, file: str) -> str:
    return decode(data, file).strip()


def escape(text: str) -> str:
    escaped = _RESERVED.sub(r"\\\g<0>", text)
    return _ADDRESS.sub(lambda address: re.sub(r"(\\.)|#", lambda at: at[1] or r"\#", address[0]), escaped)


def length(text: str) -> int:
    """UTF-16 units after escaping: the strictest of the ways in which LinkedIn is said to count."""
    return len(escape(text).encode("utf-16-le", "surrogatepass")) // 2


def plain(commentary: str) -> str:
    """What a reader sees. LinkedIn returns `#word` as a template, so compare texts in this form."""
    return _ELEMENT.sub(_shown, commentary)


def _shown(element: re.Match[str]) -> str:
    return element["literal"] or (element["sign"] or "") + plain(element["tag"] or element["name"])
