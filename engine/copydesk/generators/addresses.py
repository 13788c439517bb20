"""The ways of making slugs and permalinks that several generators share."""

import re
import unicodedata

from copydesk.util.slugify import slugify

# Latin letters that are not a plain letter with an accent.
_LATIN = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i"}


def rename_fields(pattern: str, field: str, fields: dict[str, str]) -> str:
    """Turn a generator's permalink into ours. A match of `field` that is not in `fields` keeps its name."""
    return re.sub(field, lambda found: fields.get(found[1], f"{{{found[1]}}}"), pattern)


def ascii_slug(text: str) -> str:
    return slugify(text.lower().translate(str.maketrans(_LATIN)))


def github_slug(text: str) -> str:
    return keep_words(text, "/_-").lower().replace(" ", "-")


def github_heading_id(text: str) -> str:
    return github_slug(text.replace("/", ""))


def keep_words(text: str, marks: str) -> str:
    """Drop all but letters, digits, accents, spaces and `marks`."""
    if text.isascii() and text.replace("-" if "-" in marks else " ", "").isalnum():
        return text
    return "".join(sign for sign in text if unicodedata.category(sign)[0] in "LMN" or sign in f" {marks}")


def hyphenate(text: str, marks: str = "") -> str:
    """Put one hyphen for each run of anything but letters, digits, accents and `marks`."""
    return "-".join("".join(keep_words(sign, marks) or " " for sign in text).split())
