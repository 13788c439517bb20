"""Photos that are still as the camera saved them."""

from collections.abc import Iterator
from contextlib import suppress

from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.covered import covered_files, resolve
from copydesk.posts.photos import photo_faults
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import command

POSITION = Rule("photo-position", "error", "A photo says where it was taken.", adopted="by-files")
HEIC = Rule(
    "photo-format", "error", "A photo is a HEIC, which most browsers cannot show.", adopted="by-files"
)
SIDEWAYS = Rule("photo-sideways", "warning", "A photo is stored on its side, with a note to turn it.")
SIZE = Rule("photo-size", "warning", "A photo is far larger than a page needs.")

_FAULTS = {
    "position": (POSITION, "It holds the GPS position where it was taken, which anyone could read."),
    "heic": (HEIC, "It is a HEIC, which most browsers cannot show."),
    "sideways": (SIDEWAYS, "It is stored turned, so a thumbnail or a link preview may show it on its side."),
    "size": (SIZE, "It is far larger than a page needs, and slow to load."),
}


def check_files(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    for path in covered_files(snapshot, settings, post):
        with suppress(CopydeskError):  # other rules report a file that cannot be read
            for fault in photo_faults(snapshot, path):
                rule, cause = _FAULTS[fault]
                # One that only lies in the bundle breaks no page.
                named = (resolve(snapshot, settings, post, one) for one in (post.cover, *post.shown) if one)
                message = f"{cause} `{command('photos', post.slug)}` mends it."
                yield rule.finding(path, 1, message, warn_only=fault == "heic" and path not in named)
