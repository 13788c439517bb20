"""codespell's list of clear slips, read as data: its code is under the GPL, and is never imported.

Each line is `wrong->right`, and they are in order. Searching them takes a tenth of the time of loading them.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path


@lru_cache(maxsize=50_000)
def corrections(word: str) -> str:
    """For a word in lower case, what may have been meant, with commas between. Empty if it is not listed."""
    spelt = word.encode()
    _, _, rest = _lines_starting(spelt[:2]).partition(b"\n%s->" % spelt)
    return rest[: rest.find(b"\n")].decode().strip()


@cache
def _lines_starting(letters: bytes) -> bytes:
    listing = _listing()

    def start_of_line(at: int) -> bytes:
        start = listing.rfind(b"\n", 0, at + 1) + 1
        return listing[start : start + len(letters)].lower()

    places = range(len(listing) - 1)
    first = bisect_left(places, letters, key=start_of_line)
    return listing[first : bisect_left(places, letters + b"\0", first, key=start_of_line) + 1]


@cache
def _listing() -> bytes:
    package = find_spec("codespell_lib")
    assert package and package.origin
    return b"\n%s\n" % (Path(package.origin).parent / "data/dictionary.txt").read_bytes().strip()
