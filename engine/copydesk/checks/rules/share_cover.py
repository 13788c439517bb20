"""Whether the channels that will be sent a post's cover can take it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from copydesk.approval.finding import Finding
from copydesk.channels.protocol import CoverLimits
from copydesk.channels.registry import kind_named
from copydesk.checks.rule import Rule, at_words
from copydesk.checks.rules.local_files import image_kind
from copydesk.config import Settings
from copydesk.errors import CopydeskError, Held
from copydesk.ledger.progress import Share
from copydesk.posts.covered import cover_path
from copydesk.posts.post import Post, document_of
from copydesk.repo.snapshot import Snapshot
from copydesk.util import limits
from copydesk.util.text import decode

SHARE_COVER = Rule(
    "share-cover",
    "error",
    "The cover is one that a channel cannot take, such as an SVG.",
    waivable=False,
    adopted="never",
)


def check_shares(
    snapshot: Snapshot, settings: Settings, post: Post, shares: Sequence[Share]
) -> Iterator[Finding]:
    with suppress(CopydeskError):  # other rules report an unknown kind, and a file that is no sound image
        cover = cover_path(snapshot, settings, post)
        channels = sorted(
            {share.channel for share in shares if _uploads_cover(snapshot, settings, post, share)}
        )
        if not (cover and channels) or image_kind(snapshot, cover) in ("other", "damaged", "huge"):
            return
        if not _can_be_converted(snapshot, cover):
            text = decode(snapshot.read(post.path), post.path)
            line = document_of(settings, post.path, text).line(settings.site.cover_field)
            message = (
                f"The cover `{post.cover}` cannot be sent to {' or '.join(channels)}: it is an SVG,"
                " or is in an unusual format. Use a PNG or a JPEG, or set `share: false`."
            )
            yield at_words(SHARE_COVER.finding(post.path, line, message), text, post.cover or "", -1)


def _uploads_cover(snapshot: Snapshot, settings: Settings, post: Post, share: Share) -> bool:
    channel = settings.active_channels.get(share.channel)
    has_text = snapshot.has(settings.share_path(post.slug, share.channel, share.number))
    return bool(channel and channel.mode != "paste" and has_text and kind_named(share.kind).uploads_cover)


def _can_be_converted(snapshot: Snapshot, path: str) -> bool:
    """A picture that opens can be made to fit any network's limits."""

    def attempt(_: bytes) -> bool:
        from copydesk.channels.cover import fit_cover

        data = snapshot.content(path)
        try:
            return bool(fit_cover(data, CoverLimits("", limits.FILE_BYTES, longest_side=64)))
        except Held:
            return False

    return snapshot.remember("convertible", path, bool, attempt)
