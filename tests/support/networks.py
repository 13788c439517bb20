"""Every kind of channel behind one face: its stand-in on loopback, its settings, and what readers got."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

from copydesk.channels.bluesky import standin as bluesky
from copydesk.channels.mastodon import standin as mastodon
from copydesk.config import channel_variable
from copydesk.net import loopback
from support.article_services import Buttondown, Devto, Listmonk
from support.message_services import Discord, Noticeboard, Receiver, Slack

PLUGIN = Path(__file__).parents[1] / "channels/plugin"
THREADS, ARTICLES = ("bluesky", "mastodon"), ("devto", "buttondown", "listmonk")
MESSAGES = ("slack", "discord", "webhook")
BUILT_IN = (*THREADS, *ARTICLES, *MESSAGES)
EVERY_KIND = (*BUILT_IN, "noticeboard")
_SERVICES = dict(
    zip(EVERY_KIND[2:], (Devto, Buttondown, Listmonk, Slack, Discord, Receiver, Noticeboard), strict=True)
)


class Network:
    """`meanwhile` sees each request before it is answered."""

    def __init__(self, kind, folder):
        self.kind, self.account, self.meanwhile = kind, "ada", None
        self._delayed, self._on_the_way = [], []
        if kind == "bluesky":
            self.server, self.account, self.secret = (
                bluesky.BlueskyStandIn(folder),
                bluesky.HANDLE,
                bluesky.PASSWORD,
            )
        elif kind == "mastodon":
            self.server, self.account, self.secret = (
                mastodon.MastodonStandIn(folder),
                mastodon.HANDLE,
                mastodon.TOKEN,
            )
        else:
            self.server = _SERVICES[kind]()
            self.secret = self.server.secret
        # The endpoint that takes each part.
        self.steps = ("draft", "publish") if kind in ARTICLES else ("post",) * (1 + (kind in THREADS))
        self.settles_itself = kind in (*THREADS, *ARTICLES)

    def __call__(self, request):
        if self.meanwhile:
            self.meanwhile(request)
        endpoint = self.server.route(request)[0]
        if endpoint in self._delayed:
            self._delayed.remove(endpoint)
            self._on_the_way.append(request)
            return None
        response = self.server(request)
        if endpoint in self.steps:
            self.let_arrive()
        return response

    def delay(self, endpoint):
        """The next request there gets no answer, and arrives only after a later one."""
        self._delayed.append(endpoint)

    def let_arrive(self):
        while self._on_the_way:
            self.server(self._on_the_way.pop(0))

    def variables(self, name):
        address = self.url + getattr(self.server, "path", "")
        return {channel_variable(name, "URL"): address, channel_variable(name, "TOKEN"): self.secret}

    def seen(self):
        """The first line of everything that readers got, in order."""
        items = self.server.posts() if self.kind in THREADS else self.server.delivered
        fields = (item.get("value", item) for item in items)
        return [(one.get("text") or one.get("title") or one["subject"]).splitlines()[0] for one in fields]

    def expected(self, slug="tides"):
        if self.kind in ARTICLES:
            return [f"About {slug}"]
        return [f"On {slug}.", f"More on {slug}."][: len(self.steps)]

    def writes(self):
        return [request for request in self.server.log if self.server.route(request)[0] in self.steps]


@contextmanager
def serving_networks(public, kinds):
    """Each is a channel of the blog under its kind's name. LinkedIn is off."""
    networks = {kind: Network(kind, public.remote.parent / kind) for kind in kinds}
    with ExitStack() as stack:
        for kind, network in networks.items():
            network.url = stack.enter_context(loopback.serving(network))
            stack.callback(network.server.release)
            stack.enter_context(mock.patch.dict(os.environ, network.variables(kind)))
        if "noticeboard" in kinds:
            stack.enter_context(mock.patch.object(sys, "path", [*sys.path, installed_plugin().name]))
        channels = {kind: {"account": network.account} for kind, network in networks.items()}
        public.blog.configure(linkedin={"mode": "off"}, channels=channels)
        yield networks


def write_texts(blog, networks, slug="tides"):
    takes_text = {name: network for name, network in networks.items() if network.kind not in ARTICLES}
    blog.write(
        {
            f"content/shares/{name}/{slug}.txt": "\n---\n".join(n.expected(slug))
            for name, n in takes_text.items()
        }
    )


def pushed_to(public, networks, slug="tides", **fields):
    write_texts(public.blog, networks, slug)
    return public.pushed(slug, **fields)


def seen_on(networks):
    return {name: network.seen() for name, network in networks.items()}


def once_each(networks, slug="tides"):
    return {name: network.expected(slug) for name, network in networks.items()}


@cache
def installed_plugin():
    folder = tempfile.TemporaryDirectory()
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", folder.name]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, PLUGIN], check=True, capture_output=True
    )
    return folder
