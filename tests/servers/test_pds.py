"""Against Bluesky's own server."""

import base64
import hmac
import json
import os
from io import BytesIO

import httpx2
import pytest
from PIL import Image

from copydesk.channels.protocol import Content, CoverImage
from support import servers
from support.social import connected, delivery, push_texts, share, states, use_channels

pytestmark = pytest.mark.slow

URL = "https://blog.example/tides/"
FAULTS = [
    *((error, "before") for error in servers.ERRORS),
    *((error, "never") for error in ("drop", "500", "502", "slow")),
    *((error, "late") for error in ("drop", "502")),
]


@pytest.fixture(scope="module")
def pds(tmp_path_factory):
    with servers.pds(tmp_path_factory.mktemp("pds")) as running:
        yield running


def posts_of(pds, start):
    query = {"repo": pds.did, "collection": "app.bsky.feed.post", "limit": 100, "reverse": True}
    page = httpx2.get(f"{pds.url}/xrpc/com.atproto.repo.listRecords", params=query).json()["records"]
    assert len(page) < 100
    return [post for post in page if post["value"]["text"].startswith(start)]


@pytest.mark.parametrize("blind", [False, True], ids=["look-ups work", "look-ups fail too"])
def test_whatever_becomes_of_the_answers_each_part_appears_once_with_no_help(public, pds, monkeypatch, blind):
    blog = public.blog
    with servers.faulty_proxy(pds.url, monkeypatch) as proxy:
        login = ("login", "bluesky", "--server", proxy.url, "--account", pds.account)
        assert blog.run(*login, stdin="aaaa-bbbb-cccc-dddd\n").exit_code == 1
        assert f"Signed in as {pds.account}" in blog.run(*login, stdin=pds.secret).output
        use_channels(public, bluesky=pds.account)
        threads, proxy.blind = {}, blind
        for error, stored in FAULTS:
            slug = f"{'blind' if blind else 'seeing'}-{error}-{stored}"
            threads[slug] = [f"{slug}/{part}" for part in "abc"]
            proxy.faults |= dict.fromkeys(threads[slug], (error, stored))
            push_texts(public, slug, bluesky="\n---\n".join(threads[slug]))
        # One run repeats only so often.
        blog.run("publish")
        blog.ok("publish")
        assert not proxy.faults and proxy.deliver_late() == [200] * 6
        sent = len(proxy.sent)
        blog.ok("publish")
        assert len(proxy.sent) == sent
    for slug, texts in threads.items():
        posts = posts_of(pds, f"{slug}/")
        assert [post["value"]["text"] for post in posts] == texts and states(blog, slug) == {
            "bluesky": "sent"
        }
        first, second, _ = ({"uri": post["uri"], "cid": post["cid"]} for post in posts)
        assert posts[2]["value"]["reply"] == {"root": first, "parent": second}
        assert posts[0]["value"]["embed"]["external"]["uri"] == f"{public.host.url}/posts/{slug}/"


def test_the_server_takes_the_facets_and_a_heavy_cover_as_card_and_as_image(pds):
    noise = BytesIO()
    Image.frombytes("RGB", (2400, 1600), os.urandom(2400 * 1600 * 3)).save(noise, "PNG", compress_level=0)
    text = "Covers 🌊 for @writer.test and @nobody.test #größe {url}"
    content = Content("Tides", URL, text, language="pt_BR", cover=CoverImage(noise.getvalue(), "A beach"))
    for cover in ("card", "image"):
        (reply,) = share(connected("bluesky", pds, cover=cover), content)
        assert reply.verdict == "confirmed", reply
    card, image = (post["value"] for post in posts_of(pds, "Covers"))
    assert [[*facet["features"][0].values()].count(pds.did) for facet in card["facets"]] == [1, 0, 0]
    assert card["embed"]["external"]["thumb"]["size"] <= 1_000_000
    assert image["embed"]["images"][0]["alt"] == "A beach"


@pytest.mark.parametrize("letter", ["e\u0301", "🇵🇹", "क्षि", "👍🏽", "한"])
def test_the_server_counts_as_the_channel_does(pds, letter):
    channel = connected("bluesky", pds)
    text = letter * 100 + "x" * 200
    (part,) = channel.prepare(Content("Tides", URL, text))
    assert channel.length(text) == 300
    assert channel.send(delivery(type(part)(text + "x", part.data))).verdict == "refused"
    assert channel.send(delivery(part)).verdict == "confirmed"


def test_a_session_that_has_expired_is_renewed(pds):
    def encoded(data):
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    channel = connected("bluesky", pds)
    head, claims, _ = channel.pds.token.split(".")
    old = json.loads(base64.urlsafe_b64decode(f"{claims}==")) | {"iat": 1, "exp": 2}
    signed = f"{head}.{encoded(json.dumps(old).encode())}"
    channel.pds.token = (
        f"{signed}.{encoded(hmac.digest(servers.JWT_SECRET.encode(), signed.encode(), 'sha256'))}"
    )
    (reply,) = share(channel, Content("Tides", URL, "Renewed"))
    assert reply.verdict == "confirmed" and len(posts_of(pds, "Renewed")) == 1
