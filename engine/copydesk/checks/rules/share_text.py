"""Whether each share of a post can be sent."""

import re
from collections.abc import Iterator, Sequence

from copydesk import config
from copydesk.approval.finding import Finding
from copydesk.approval.shares import is_served
from copydesk.channels.connection import channel_errors
from copydesk.channels.content import content_of
from copydesk.channels.protocol import URL_FIELD, Channel, Content
from copydesk.channels.registry import channel_of
from copydesk.channels.share_status import network_name
from copydesk.checks.rule import Rule
from copydesk.checks.rules.placeholders import conflict_findings, placeholder_findings
from copydesk.checks.rules.secrets import secret_findings
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.ledger.progress import Share
from copydesk.posts.post import Post
from copydesk.posts.share_texts import expected_url, misplaced_texts, text_paths
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import command, decode

SHARE_TEXT = Rule(
    "share-text",
    "error",
    "A share text is empty, too long or unreadable.",
    waivable=False,
    revisable=True,
    adopted="never",
)
SHARE_FORMAT = Rule(
    "share-format",
    "error",
    "A network would refuse a share text, or show it wrongly.",
    revisable=True,
    adopted="never",
)
ARTICLE = Rule(
    "article",
    "error",
    "A channel that takes the whole post would refuse it, or show it wrongly.",
    adopted="never",
)
CHANNEL = Rule("channel", "error", "A channel's kind or option is unknown.", waivable=False, adopted="never")
NO_SHARE_TEXT = Rule("no-share-text", "warning", "A channel has no share text, so nothing will go there.")
MISPLACED_TEXT = Rule("misplaced-text", "warning", "A share text lies where no channel looks for one.")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def check_files(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    for path in filter(snapshot.has, text_paths(snapshot, settings, post.slug)):
        try:
            text = decode(snapshot.read(path), path)
        except BadInput as error:
            yield SHARE_TEXT.from_error(error, path)
            continue
        yield from secret_findings(path, text)
        yield from conflict_findings(path, text)
        if post.share or post.problem:
            yield from placeholder_findings(path, text, 1, text)
    for path in misplaced_texts(snapshot, settings, post.slug):
        places = ", ".join(settings.share_path(post.slug, name) for name in settings.all_channels)
        yield MISPLACED_TEXT.finding(path, 1, f"No channel sends this text. Theirs are at: {places}")


def check_shares(
    snapshot: Snapshot, settings: Settings, post: Post, shares: Sequence[Share]
) -> Iterator[Finding]:
    for share in shares:
        try:
            channel = channel_of(share, settings)
        except BadInput as error:
            if is_served(settings, share):
                yield CHANNEL.from_error(error, config.FILE)
            continue
        path = settings.share_path(post.slug, share.channel, share.number)
        if channel.takes == "article" or snapshot.has(path):
            yield from _findings(snapshot, settings, post, share, channel)
        elif not snapshot.is_link(path):
            fix = f"`{command('advance', post.slug)}` writes one."
            message = f"Nothing will be shared on {share.channel}: there is no {path}. {fix}"
            yield NO_SHARE_TEXT.finding(post.path, 1, message)


def _findings(
    snapshot: Snapshot, settings: Settings, post: Post, share: Share, channel: Channel
) -> list[Finding]:
    path = settings.share_path(post.slug, share.channel, share.number)
    try:
        content = content_of(snapshot, settings, post, share, expected_url(settings, post))
    except CopydeskError as error:
        # Other rules report a text or a cover that cannot be read.
        return [ARTICLE.from_error(error, post.path)] if channel.takes == "article" else []
    try:
        with channel_errors(channel):
            if channel.takes == "article":
                problems = channel.problems(content)
                return [ARTICLE.finding(post.path, 1, f"On {share.channel}: {one}") for one in problems]
            return list(_text_findings(share, channel, content, path, decode(snapshot.read(path), path)))
    except CopydeskError as error:
        return [CHANNEL.from_error(error, config.FILE)]


def _text_findings(
    share: Share, channel: Channel, content: Content, path: str, written: str
) -> Iterator[Finding]:
    if control := _CONTROL.search(written):
        message = f"The share text holds the control character U+{ord(control[0]):04X}. Remove it."
        yield SHARE_TEXT.at(path, written, control.span(), message)
    if not re.sub(r"-{3,}|\s", "", content.text):
        yield SHARE_TEXT.finding(path, 1, "The share text is empty. Write it, or remove the file.")
        return
    if content.verbatim and URL_FIELD in written:
        message = f"This text goes out as it is written, with `{URL_FIELD}` in it. Its link is a comment."
        start = written.find(URL_FIELD)
        yield SHARE_FORMAT.at(path, written, (start, start + len(URL_FIELD)), message, warn_only=True)
    parts = channel.texts(content)
    for number, part in enumerate(parts, 1):
        if channel.limit and (length := channel.length(part)) > channel.limit:
            place = f"in part {number}" if len(parts) > 1 and not content.verbatim else "here"
            link = ", with the link" if content.url in part else ""
            counted = f"{network_name(share)} counts {length:,} characters {place}{link}"
            line = _line_of(part.partition("\n")[0].partition(content.url)[0], written)
            yield SHARE_TEXT.finding(
                path, line, f"{counted}, and the limit is {channel.limit:,}. Shorten it."
            )
    for problem in channel.problems(content):
        yield SHARE_FORMAT.finding(path, 1, problem)


def _line_of(words: str, text: str) -> int:
    return text.count("\n", 0, max(text.find(words), 0)) + 1
