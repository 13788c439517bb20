"""Taking secrets out of text and addresses before they are shown."""

import json
import os
import re
from urllib.parse import SplitResult, quote, unquote, urlsplit

from copydesk.util import log
from copydesk.util.text import one_line, printable

HIDDEN = "***"
_SECRET_NAME = re.compile(r"token|key$|secret|auth(?!or)|pass|sig|^(code|feed_?hash|jwt)$", re.I)


def hidden(text: str, *secrets: str, piece: int = 12) -> str:
    """Text without these secrets, even re-encoded, or cut down to `piece` characters."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        for encoded in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1], repr(secret)[1:-1]):
            text = text.replace(encoded, "[hidden]")
    pieces = {secret[at : at + piece] for secret in secrets for at in range(len(secret) - piece + 1)}
    return re.sub(r"\S+", lambda word: "[hidden]" if any(p in word[0] for p in pieces) else word[0], text)


def redacted(said: str, *secrets: str, piece: int = 12) -> str:
    """A server's or library's words for a message: short, on one line, and with no secret."""
    return one_line(hidden(said[:4000], *secrets, piece=piece))[:500]


def scrubbed(text: str) -> str:
    """A log line or a traceback, without any secret that this process knows of."""
    named = (
        value for name, value in os.environ.items() if re.search("TOKEN$|SECRET$|PASSWORD$|API_KEY$", name)
    )
    text = hidden(text, *log.secrets, *(value.strip() for value in named if len(value) >= 8))
    return printable(re.sub(r"(?<=://)\S+", lambda found: url_for_log(found[0]), text))


def url_for_log(after_scheme: str) -> str:
    """A log is sent to strangers, so it shows no query value at all."""
    plain = re.sub(r"=[^&]+", f"={HIDDEN}", re.sub(r"^[^/]*@", "", after_scheme))
    return shown_url(f"https://{plain}").removeprefix("https://")


def url_tokens(address: str) -> list[str]:
    """The parts of an address that may be a private token, the longest first."""
    parts = split_url(address)
    if not parts.netloc:
        return []
    found = [parts.password or parts.username or ""]
    found += [word for word in re.split("[/.]", parts.path) if _looks_random(word)]
    for name, _, value in (pair.partition("=") for pair in parts.query.split("&")):
        if _SECRET_NAME.search(name) or (_looks_random(value or name) and not name.endswith("_id")):
            found.append(value or name)
    return sorted({*found, *map(unquote, found)} - {""}, key=lambda secret: (-len(secret), secret))


def shown_url(address: str) -> str:
    """An address as it may be printed."""
    plain = re.sub(r"(?<=://)[^/?#]*@", "", address, count=1)
    for secret in url_tokens(address):
        plain = re.sub(rf"(?<=[/=?&.]){re.escape(secret)}(?=[/&?#]|\.\w+(?:\?|$)|$)", HIDDEN, plain)
    return without_tokens(url_tokens(address), plain)


def without_tokens(secrets: list[str], text: str) -> str:
    """Text without these tokens. One as short as a word is left, since it may be just that."""
    for secret in secrets:
        if len(secret) >= 8 and secret in text:
            text = re.sub(rf"[?&][\w-]+={re.escape(secret)}$|(?<=[?&])[\w-]+={re.escape(secret)}&", "", text)
            text = text.replace(secret, HIDDEN)
    return text


def _looks_random(word: str) -> bool:
    changes = len(re.findall(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z])", word))
    return len(word) >= 16 and changes >= max(4, len(word) // 6)


def split_url(address: str) -> SplitResult:
    try:
        return urlsplit(address.strip())
    except ValueError:
        return SplitResult("", "", address, "", "")
