"""A share text or a title card that its post has left behind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from copydesk.approval.finding import Finding
from copydesk.checks.outdated import outdated_card, outdated_in
from copydesk.checks.rule import Rule
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import command, decode

STALE_SHARE = Rule(
    "stale-share",
    "error",
    "A share text has a number or a quotation that its post no longer has.",
    adopted="never",
)
STALE_COVER = Rule("stale-cover", "error", "The title card shows an earlier title.", adopted="by-files")


def check_shares(
    snapshot: Snapshot, settings: Settings, post: Post, shares: Sequence[Share]
) -> Iterator[Finding]:
    for path in (settings.share_path(post.slug, share.channel, share.number) for share in shares):
        with suppress(BadInput):  # other rules report a text that is missing or cannot be read
            text = decode(snapshot.read(path), path)
            for span, what, was_corrected in outdated_in(text, snapshot, settings, post):
                message = f"The post no longer has {what}. Correct the share text too."
                yield STALE_SHARE.at(path, text, span, message, warn_only=not was_corrected)


def check_files(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    if card := outdated_card(snapshot, settings, post):
        message = f"The cover still says “{card[1]}”. `{command('check', post.slug)}` draws it again."
        yield STALE_COVER.finding(card[0], 1, message)
