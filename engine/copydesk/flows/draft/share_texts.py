"""Writing the share texts that a post lacks. One that exists is never touched here."""

import re
from collections.abc import Iterable
from dataclasses import replace

from copydesk.channels.connection import channel_errors
from copydesk.channels.content import content_of
from copydesk.channels.registry import channel_of
from copydesk.channels.wanted_shares import takes_text
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.flows.draft.commit_text import commit_step
from copydesk.flows.draft.context import DraftRun, for_channel
from copydesk.flows.draft.excerpt import excerpt
from copydesk.flows.draft.writer import write_share_text
from copydesk.ledger.progress import Share
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post, body_of
from copydesk.posts.share_texts import expected_url, read_share_text, share_slug
from copydesk.repo.commits import Message
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import count

_MENTION = re.compile(r"(?<!\w)@\w")


def write_missing_texts(run: DraftRun, shares: Iterable[Share]) -> None:
    """By the writer, each in a commit that names the model; or else from the post's own sentences."""
    excerpts = {}
    for share in filter(takes_text, shares):
        path = run.settings.share_path(run.slug, share.channel, share.number)
        # The text of a post that is called `a.again-2` would be taken for a second one of `a`.
        if run.snapshot.has(path) or run.snapshot.is_link(path) or share_slug(run.settings, path) != run.slug:
            continue
        try:
            channel_of(share, run.settings)
        except BadInput:  # a wrong option, which the check reports
            continue
        if role := run.settings.roles.writer:
            subject = f"Add a share text to {run.slug}" + for_channel(share)
            write_share_text(run, role, share, [], Message(subject, "share-text", run.slug))
        elif text := fitting_excerpt(run.snapshot, run.settings, run.post, share):
            excerpts[path] = f"{text}\n".encode()
        else:
            run.notes.append(f"none of its sentences will do for {share.channel}: write {path} yourself")
    if excerpts:
        texts = "a share text" if len(excerpts) == 1 else count(len(excerpts), "share text")
        commit_step(run, excerpts, Message(f"Add {texts} to {run.slug}", "share-text", run.slug))


def fitting_excerpt(snapshot: Snapshot, settings: Settings, post: Post, share: Share) -> str | None:
    channel = channel_of(share, settings)
    content = content_of(snapshot, settings, post, share, expected_url(settings, post))
    paths = (settings.share_path(post.slug, share.channel, number) for number in range(1, share.number))
    earlier = [read_share_text(snapshot, path) for path in paths if snapshot.has(path)]

    def fits(text: str) -> bool:
        # On most networks an `@name` of the post's would call whoever has that name there.
        if text in earlier or (_MENTION.search(text) and not content.verbatim):
            return False
        with channel_errors(channel):
            lengths = map(channel.length, channel.texts(replace(content, text=text)))
            return channel.limit is None or max(lengths) <= channel.limit

    body = body_of(post, snapshot.read(post.path)) if is_markdown(post.path) else ""
    return excerpt(post, body, settings.site.markdown, fits)
