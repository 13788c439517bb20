"""A post's fingerprint, by which it is known again under another name."""

from copydesk.errors import BadInput
from copydesk.posts import frontmatter
from copydesk.repo.snapshot import Snapshot
from copydesk.search.fingerprint import Fingerprint, fingerprint
from copydesk.util.text import decode

# Raise this when the same post would get another fingerprint.
_CACHE_VERSION = 1


def fingerprint_at(snapshot: Snapshot, path: str) -> Fingerprint:
    """A file that cannot be read gets one that resembles nothing."""

    def compute(data: bytes) -> Fingerprint:
        document = frontmatter.split(decode(data, path), path)
        title = document.get("title") or document.body.lstrip().partition("\n")[0]
        return fingerprint(str(title), document.body)

    try:
        return snapshot.remember(f"fingerprint {_CACHE_VERSION}", path, Fingerprint, compute)
    except BadInput:
        return Fingerprint("", frozenset())
