"""A title as a file name, or as part of an address."""

import re
import unicodedata

SLUG_BYTES = 120  # leaves room in a file name for a date and an extension


def slugify(title: str) -> str:
    """Lower-case words joined by hyphens. Latin letters lose their accents; other scripts are kept."""
    if title.isascii():
        words = re.findall("[a-z0-9]+", title.replace("'", "").lower())
        return "-".join(words)[:SLUG_BYTES].strip("-") or "post"
    letters: list[str] = []
    for letter in unicodedata.normalize("NFKD", re.sub("['’]", "", title)).lower():
        kind = unicodedata.category(letter)[0]
        if kind != "M":
            letters.append(letter if kind in "LN" else " ")
        elif letters and not letters[-1].isascii():
            letters.append(letter)
    slug = unicodedata.normalize("NFC", "-".join("".join(letters).split()))
    return slug.encode()[:SLUG_BYTES].decode(errors="ignore").strip("-") or "post"


def file_name(title: str) -> str:
    """As `slugify`, but a title with no letters is spelt out, so that two of them do not clash."""
    signs = dict.fromkeys(sign for sign in title if unicodedata.category(sign)[0] in "SP")
    has_words = any(map(str.isalnum, title))
    return slugify(title if has_words else " ".join(unicodedata.name(sign, "") for sign in signs))
