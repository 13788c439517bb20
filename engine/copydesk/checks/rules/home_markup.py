"""Markup that only the site's generator understands, in a post that goes elsewhere as an article."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from copydesk.approval.finding import Finding
from copydesk.channels.home_markup import home_markup
from copydesk.channels.registry import kind_named
from copydesk.checks.rule import Rule, at_words
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share
from copydesk.posts import frontmatter
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

HOME_MARKUP = Rule(
    "home-markup",
    "error",
    "A post that goes out as an article holds markup that only its own site understands.",
    adopted="never",
)


def check_shares(
    snapshot: Snapshot, settings: Settings, post: Post, shares: Sequence[Share]
) -> Iterator[Finding]:
    names = ", ".join(dict.fromkeys(share.channel for share in shares if _takes_article(share)))
    if not (names and is_markdown(post.path)):
        return
    with suppress(BadInput):  # other rules report a post that cannot be read
        text = decode(snapshot.read(post.path), post.path)
        document = frontmatter.split(text, post.path)
        for line, markup in home_markup(document.body, settings, post.path):
            cause = (
                f"Only your site's generator understands `{markup[:60]}`, so {names} would show it wrongly."
            )
            fix = "Write it in plain Markdown, or choose the channels with `copydesk approve --channel`."
            found = HOME_MARKUP.finding(post.path, document.body_line + line - 1, f"{cause} {fix}")
            yield at_words(found, text, markup.partition("\n")[0])


def _takes_article(share: Share) -> bool:
    with suppress(BadInput):
        return kind_named(share.kind).takes == "article"
    return False
