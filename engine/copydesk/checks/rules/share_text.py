"""Whether a post's share text can be sent."""

import re
from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.channels.linkedin.text_format import LIMIT, length, share_text
from copydesk.checks.rule import Rule
from copydesk.checks.rules.placeholders import conflict_findings, placeholder_findings
from copydesk.checks.rules.secrets import secret_findings
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import command, decode

SHARE_TEXT = Rule(
    "share-text", "error", "The share text is empty, too long or unreadable.", waivable=False, revisable=True
)
NO_SHARE_TEXT = Rule(
    "no-share-text", "warning", "There is no share text, so nothing will be shared.", adopted="skip"
)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def check_files(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    path = settings.share_path(post.slug)
    if not snapshot.has(path):
        if post.share and settings.linkedin.audience and not snapshot.is_link(path):
            fix = f"`{command('advance', post.slug)}` writes one."
            yield NO_SHARE_TEXT.finding(post.path, 1, f"Nothing will be shared: there is no {path}. {fix}")
        return
    try:
        data = snapshot.read(path)
        text, shared = decode(data, path), share_text(data, path)
    except BadInput as error:
        yield SHARE_TEXT.from_error(error, path)
        return
    yield from secret_findings(path, text)
    yield from conflict_findings(path, text)
    if not post.share and not post.problem:
        return
    yield from placeholder_findings(path, 1, text)
    if control := _CONTROL.search(text):
        message = f"The share text holds the control character U+{ord(control[0]):04X}. Remove it."
        yield SHARE_TEXT.finding(path, text.count("\n", 0, control.start()) + 1, message)
    if not shared:
        yield SHARE_TEXT.finding(path, 1, "The share text is empty. Write it, or remove the file.")
    elif length(shared) > LIMIT:
        message = f"LinkedIn counts {length(shared):,} characters here, and the limit is {LIMIT:,}."
        yield SHARE_TEXT.finding(path, 1, f"{message} Shorten it.")
