"""How each generator spells a name, a title or a category in an address."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from copydesk.config import Generator
from copydesk.posts.paths import slugify

# Latin letters that are no plain letter with an accent.
_LATIN = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i"}
_ELEVENTY = _LATIN | {"ä": "ae", "ö": "oe", "ü": "ue", "&": " and "}


class Spelling(NamedTuple):
    name: Callable[[str], str] = str
    folder: Callable[[str], str] = str
    title: Callable[[str], str] = slugify
    category: Callable[[str], str] = slugify
    reads_slug: bool = True  # whether the front matter's `slug` counts
    romanises: bool = False  # it spells a title of another script in ASCII, by tables of its own


def of(generator: Generator | None) -> Spelling:
    return _SPELLINGS.get(generator, Spelling())


def hyphenated(text: str) -> str:
    return _runs_as_hyphens("", text.lower())


def hugo_path(text: str) -> str:
    return re.sub(r" +- *|- +| +", "-", _words_and("./_#+~-@", text).strip())


def _hugo_field(text: str) -> str:
    return hugo_path(text.replace("+", " "))


def _github(text: str) -> str:
    return _words_and("/_-", text).lower().replace(" ", "-")


def _plain(text: str, letters: dict[str, str] = _LATIN) -> str:
    return slugify(text.lower().translate(str.maketrans(letters)))


def _pelican(text: str) -> str:
    return re.sub(
        r"[^\W_]+", lambda word: _plain(word[0]), re.sub("[- ]+", "-", _words_and("_-", text).strip())
    )


def _words_and(marks: str, text: str) -> str:
    """The letters, digits and accents of a text, with spaces and some marks; the rest is dropped."""
    return "".join(sign for sign in text if unicodedata.category(sign)[0] in "LMN" or sign in f" {marks}")


def _runs_as_hyphens(kept: str, text: str) -> str:
    return "-".join("".join(_words_and(kept, sign) or " " for sign in text).split())


_SPELLINGS: dict[Generator | None, Spelling] = {
    "hugo": Spelling(
        name=_hugo_field,
        folder=lambda text: hugo_path(text.replace(" ", "-")),
        title=lambda text: _hugo_field(text.replace("/", "-")),
    ),
    "jekyll": Spelling(name=lambda text: _runs_as_hyphens("._~!$&'()+,;=@", text), category=str.lower),
    "zola": Spelling(name=lambda text: _plain(text.replace("'", "-"))),
    "astro": Spelling(name=_github, folder=_github),
    "eleventy": Spelling(title=lambda text: _plain(text, _ELEVENTY), reads_slug=False, romanises=True),
    "hexo": Spelling(category=lambda text: _runs_as_hyphens("", text), reads_slug=False),
    "mkdocs": Spelling(title=lambda text: _github(text.replace("/", ""))),
    "pelican": Spelling(title=_pelican, category=_pelican, romanises=True),
}
