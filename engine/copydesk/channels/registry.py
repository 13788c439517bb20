"""Finding a kind of channel by its name, and making the channel that the settings describe.

Another package adds a kind through the entry point `copydesk.channels`. The gate never comes here.
"""

from functools import cache
from pkgutil import resolve_name

import msgspec

from copydesk import config
from copydesk.channels.protocol import Channel, Delivery, Reply
from copydesk.config import ChannelSettings
from copydesk.errors import BadInput
from copydesk.ledger.progress import Progress, Share
from copydesk.ledger.record import Attempt, Outcome, Part
from copydesk.util import clock

ENTRY_POINT = "copydesk.channels"
LOOK_UP_SECONDS = 30
BUILT_IN = {
    "linkedin": "linkedin.channel:LinkedInChannel",
    "bluesky": "bluesky.channel:BlueskyChannel",
    "mastodon": "mastodon.channel:MastodonChannel",
    "devto": "devto:DevtoChannel",
    "buttondown": "buttondown:ButtondownChannel",
    "listmonk": "listmonk:ListmonkChannel",
    "slack": "slack:SlackChannel",
    "discord": "discord:DiscordChannel",
    "webhook": "webhook:WebhookChannel",
    "paste": "paste:PasteChannel",
}


@cache
def kind_named(kind: str) -> type[Channel]:
    found = resolve_name(f"copydesk.channels.{BUILT_IN[kind]}") if kind in BUILT_IN else _plug_in(kind)
    if not (isinstance(found, type) and issubclass(found, Channel)):
        raise BadInput(f"the plug-in for `{kind}` is not a Channel", fix="Upgrade or remove its package.")
    return found


def make_channel(name: str, settings: ChannelSettings, server: str = "", secret: str = "") -> Channel:
    """With no server and secret, it can still count, check and preview a text."""
    kind = kind_named(settings.kind)
    try:
        options = msgspec.convert(kind.default_options(name) | settings.options, kind.Options, strict=False)
    except msgspec.ValidationError as error:
        known = ", ".join(kind.Options.__struct_fields__) or "none"
        raise BadInput(
            f"`channels.{name}` has a wrong option: {error}",
            file=config.FILE,
            fix=f"Beside kind, account, mode and delay, the options of {settings.kind} are: {known}.",
        ) from None
    # Paths are added to a server's address. A webhook's is used as it is, and its last slash may matter.
    channel = kind(settings.account, options, server if kind.server_is_secret else server.rstrip("/"), secret)
    channel.name = name
    return channel


def channel_of(share: Share, settings: config.Settings) -> Channel:
    """With no network, and also for a share whose channel has left the settings."""
    found = settings.all_channels.get(share.channel)
    options = found.options if found and found.kind == share.kind else {}
    return make_channel(share.channel, ChannelSettings(share.kind, share.account, options=options))


def replies_of(progress: Progress) -> tuple[Reply, ...]:
    """The confirmation of each part so far, as its channel gave it."""
    return tuple(Reply("confirmed", o.urn, o.detail, url=o.url, data=o.data) for o in progress.confirmed)


def delivery_of(progress: Progress, attempts: list[Attempt], parts: tuple[Part, ...] = ()) -> Delivery:
    """For the latest of these attempts at one part."""
    attempt, page = attempts[-1], progress.record.page
    # A repaired ledger may not know a comment's text.
    known = Part(attempt.text or (page.url if page and attempt.index else ""))
    part = all_parts[attempt.index] if (all_parts := parts or progress.parts) else known
    return Delivery(part, replies_of(progress), attempt.nonce, attempts[0].at, LOOK_UP_SECONDS)


def outcome_from(attempt: Attempt, reply: Reply) -> Outcome:
    """A plug-in's reply is checked, since a wrong type would damage the record."""
    data = reply.data if reply.verdict == "confirmed" else {}
    fields = Outcome(
        attempt.nonce, reply.verdict, clock.now(), reply.id, reply.detail, reply.fix, reply.url, data
    )
    return msgspec.convert(msgspec.to_builtins(fields), Outcome)


def link_of(kind: str, outcome: Outcome) -> str | None:
    if outcome.url or not outcome.urn or kind not in BUILT_IN:
        return outcome.url
    return kind_named(kind).link_to(outcome.urn)


def share_link(progress: Progress) -> str | None:
    """Where readers see a share. Nobody sees a rehearsal."""
    links = (link_of(progress.share.kind, outcome) for outcome in progress.confirmed)
    return None if progress.share.is_rehearsal else next(filter(None, links), None)


def _plug_in(kind: str) -> object:
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT)
    if kind not in points.names:
        known = ", ".join([*BUILT_IN, *points.names])
        raise BadInput(
            f"there is no kind of channel `{kind}`",
            file=config.FILE,
            fix=f"Install the package that adds it, or set `kind` to one of: {known}.",
        )
    try:
        return points[kind].load()
    except Exception as error:  # Another package's fault must hold only its own channel.
        cause = f"the plug-in for `{kind}` cannot be loaded: {error}"
        raise BadInput(cause, fix="Upgrade or remove its package.") from None
