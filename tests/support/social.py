"""The stand-ins for Bluesky and Mastodon on loopback, and posts that are shared on them."""

import os
from contextlib import contextmanager
from unittest import mock

from copydesk.channels.protocol import Delivery
from copydesk.channels.registry import kind_named, make_channel
from copydesk.config import ChannelSettings, channel_variable
from copydesk.net import loopback
from copydesk.util import clock


@contextmanager
def network(kind, folder):
    """The stand-in, with the environment that the channel of this name reads."""
    standin, account, secret = kind_named(kind).rehearsal(folder / kind)
    with loopback.serving(standin) as standin.url:
        standin.account, standin.secret = account, secret
        variables = {channel_variable(kind, "URL"): standin.url, channel_variable(kind, "TOKEN"): secret}
        with mock.patch.dict(os.environ, variables):
            try:
                yield standin
            finally:
                standin.release()


def connected(kind, standin, **options):
    channel = make_channel(
        kind, ChannelSettings(kind, standin.account, options=options), standin.url, standin.secret
    )
    channel.connect()
    return channel


def delivery(part, *earlier):
    return Delivery(part, earlier, "nonce", clock.now(), 20)


def share(channel, content):
    replies = []
    for part in channel.prepare(content):
        replies.append(channel.send(delivery(part, *replies)))
    return replies


def use_channels(public, **accounts):
    """These channels, in place of LinkedIn."""
    channels = {name: {"account": account} for name, account in accounts.items()}
    public.blog.configure(version=2, linkedin={"mode": "off"}, channels=channels)


def push_texts(public, slug="tides", **texts):
    public.blog.write({f"content/shares/{name}/{slug}.txt": text for name, text in texts.items()})
    return public.pushed(slug)


def states(blog, slug="tides"):
    return {share["channel"]: share["state"] for share in blog.status(slug)["shares"]}
