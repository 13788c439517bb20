"""A post with several channels, through the commands and the desk."""

import json
import re

import pytest
import yaml

from support.models import verdict
from support.review import COVER, served

CHANNELS = {"bluesky": {"account": "ada.example"}, "mastodon": {"account": "ada@social.example"}}
BLUESKY, MASTODON = (f"content/shares/{name}/tides.txt" for name in CHANNELS)
LINK = "http://127.0.0.1:8040/site/posts/tides/"


def approved_channels(blog, slug="tides"):
    return [share["channel"] for share in blog.status(slug)["shares"]]


def test_every_text_is_shown_rehearsed_logged_and_renamed(blog):
    blog.configure(version=2, channels=CHANNELS)
    blog.draft()
    blog.write({BLUESKY: "Low <b>water</b>.\n---\nBring boots. #tides\n", MASTODON: "See {url} today.\n"})
    shown = blog.ok("approve", "tides", "--yes")
    assert "Share on bluesky: a rehearsal that nobody else sees, once the page is live" in shown
    assert "(part 2 of 2, 19 of 300 characters)\n    Bring boots. #tides" in shown
    assert f"(34 of 500 characters)\n    See {LINK} today." in shown
    assert "share  mastodon: rehearsed" in blog.push().stdout
    assert "linkedin rehearsed, bluesky rehearsed, mastodon rehearsed" in blog.ok("status")
    sent = [{"channel": name, "state": "sent", "url": None} for name in ("linkedin", *CHANNELS)]
    assert blog.status()["shares"] == sent
    assert "Part 2 of the share on the local stand-in for bluesky: confirmed" in blog.ok("log", "tides")

    with served(blog) as desk:
        cards = dict(re.findall(r'(?s)<h2 class="author">(\w+)(.*?)</article>', desk.page("/feed/")))
        assert set(cards) == {"LinkedIn", "Bluesky", "Mastodon"}
        assert re.search(r"(?s)Low &lt;b&gt;water.*Reply 1.*Bring boots. <b>#tides", cards["Bluesky"])
        assert all('href="/site/posts/tides/"' in card for card in cards.values())
        cover = desk.ask(re.search('<img src="(.*?)"', cards["Mastodon"])[1])
        assert cover.body == (blog.root / COVER).read_bytes()
    assert not [file for file in blog.local_site.rglob("*.*") if b"#tides" in file.read_bytes()]

    blog.configure(channels={"letter": {"kind": "buttondown", "account": "ada"}})
    blog.write({MASTODON: "See {url} tomorrow.\n"})
    shown = blog.ok("approve", "tides", "--yes")
    assert "Share on mastodon: no second share, as it was rehearsed already" in shown
    assert re.search("Not on letter: .*\n  To add it: copydesk share tides --channel letter", shown)

    blog.ok("rename", "tides", "ebb")
    assert blog.read("content/shares/bluesky/ebb.txt").startswith("Low") and blog.stage("ebb") == "approved"
    changes = blog.ok("diff", "ebb", "published")
    assert "content/shares/mastodon/ebb.txt: share text changed" in changes and "{+tomorrow" in changes
    assert "bluesky" not in changes and "linkedin" not in changes
    assert blog.ok("withdraw", "ebb").count(": rehearsed") == 3


@pytest.mark.ci
def test_a_channel_that_is_left_out_stops_nothing_and_is_checked_when_it_is_added(blog, server):
    roles = yaml.safe_load(server.roles_yaml("checker"))
    channels = CHANNELS | {"mastodon": {"account": "ada@social.example", "delay": "90m"}}
    blog.configure(version=2, remote="origin", channels=channels, **roles)
    blog.draft()
    blog.write({BLUESKY: "a" * 301, MASTODON: "With a free video."})
    refused = blog.run("approve", "tides", "--yes", "--channel", "bluesky")
    assert refused.exit_code == 1 and "run `copydesk approve tides --channel bluesky`" in refused.output
    assert (
        "approve tides --channel linkedin --yes" in blog.run("approve", "tides", "--channel=linkedin").output
    )

    objection = verdict(("a free video", "The post has none."))
    server.queue("checker", objection, objection, objection)
    assert "In a text that will not be sent" in blog.ok("approve", "tides", "--yes", "--channel", "linkedin")
    assert approved_channels(blog) == ["linkedin"]
    for name, fault in {"bluesky": "the limit is 300", "mastodon": "The post has none."}.items():
        refused = blog.run("approve", "tides", "--yes", "--channel", name)
        assert refused.exit_code == 1 and fault in refused.output

    shown = blog.ok("approve", "tides", "--yes", "--channel", "mastodon", "--waive", "checker")
    assert "mastodon: in public, as ada@social.example, 1h 30m after the page is live" in shown
    assert "Not on linkedin" in shown and approved_channels(blog) == ["mastodon"]
    assert "approved already" in blog.ok("approve", "tides", "--yes")


@pytest.mark.ci
def test_the_desk_shows_and_approves_every_channel_and_no_channel_that_came_later(blog):
    blog.configure(version=2, channels=CHANNELS)
    blog.draft()
    blog.write({BLUESKY: "One.\n---\nTwo.\n"})
    with served(blog) as desk:
        page, stale = desk.page(), desk.form()
        assert "Share on bluesky:" in page and "4 of 300 characters" in page and "Two." in page
        assert "Not on mastodon:" in page and "copydesk share tides --channel mastodon" in page
        blog.configure(channels={"devto": {"account": "ada"}})
        assert desk.ask("/posts/tides", form=stale).status == 409
        assert desk.ask("/posts/tides", form=desk.form()).status == 303
    assert approved_channels(blog) == ["linkedin", "bluesky", "devto"]


@pytest.mark.ci
def test_advance_writes_the_text_that_an_old_post_is_waiting_for_and_a_rename_keeps_the_wish(blog):
    blog.approved()
    blog.configure(version=2, channels=CHANNELS)
    path = "content/manifest/tides.yaml"
    pending = {"shares": [{"channel": "bluesky", "kind": "bluesky", "account": "local"}]}
    blog.commit(
        {path: json.dumps(yaml.safe_load(blog.read(path)) | {"version": 2, "pending": pending}, default=str)}
    )
    blog.ok("rename", "tides", "ebb")
    blog.write({"content/posts/ebb.md": blog.read("content/posts/ebb.md").replace("noon", "one")})
    blog.ok("advance", "ebb")
    assert [file.parent.name for file in blog.root.glob("content/shares/*/*")] == ["bluesky"]
    blog.ok("approve", "ebb", "--yes")
    assert approved_channels(blog, "ebb") == ["linkedin", "bluesky"]
