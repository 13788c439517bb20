"""Other people's text, made fit for a file that is committed."""

import html
import re

from copydesk.ideas.addresses import as_link
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import one_line, printable

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)", re.DOTALL
)


def without_secrets(text: str) -> str:
    """Printable text, with a note in the place of each line that holds something like a key."""
    text = printable(text)
    if not secrets_in(text):
        return text
    lines = _PRIVATE_KEY.sub("[left out: a private key]", text).split("\n")
    for number, kind in secrets_in("\n".join(lines)):
        lines[number - 1] = f"[left out: a line that held {kind}]"
    return "\n".join(lines)


def safe_link(address: str) -> str:
    """The link without its query if that holds a secret, or an empty string if another part does."""
    address = re.sub(r"^(\w+://)[^/?#]*@", r"\1", printable(as_link(address.strip())))
    return next((link for link in (address, address.partition("?")[0]) if not secrets_in(link)), "")


def shortened(text: str, length: int) -> str:
    text = one_line(text)
    if len(text) <= length:
        return text
    whole_words = text[:length].rpartition(" ")[0]
    return (whole_words if len(whole_words) > length // 2 else text[: length - 1]) + "…"


def escaped(text: str) -> str:
    """One line that Markdown and template engines show as it is."""
    marked = re.sub(r"[\\`*_\[\]{}]|^[#+-]|#$", r"\\\g<0>", one_line(text))
    return re.sub(r"[<>]|&(?=#?\w+;)", lambda found: html.escape(found[0]), marked)


def as_written(markdown: str) -> str:
    """The reverse of `escaped`."""
    return one_line(unescaped(re.sub(r"\\([\W_])", r"\1", markdown)))


def unescaped(text: str) -> str:
    """Only whole entities are read: `&copy=1` is part of an address."""
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)


def uncommented(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)


def link(title: str, address: str) -> str:
    target = as_link(address)
    return f"[{escaped(title)}](<{target}>)" if re.search("[()]", target) else f"[{escaped(title)}]({target})"


def model_trailers(model: str, tokens_in: int, tokens_out: int) -> dict[str, str]:
    """The trailers of a commit that a model had a hand in."""
    return {"Model": model, "Tokens": f"{tokens_in} in, {tokens_out} out"}
