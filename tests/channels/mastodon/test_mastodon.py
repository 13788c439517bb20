from dataclasses import replace
from datetime import timedelta

import httpx2
import pytest

from copydesk.channels.mastodon import text_format
from copydesk.channels.mastodon.api import SCOPES, Instance
from copydesk.channels.protocol import Content, CoverImage
from copydesk.channels.standin_server import json_response
from copydesk.errors import Held
from copydesk.util import clock
from support.linkedin import picture
from support.social import connected, delivery, network, push_texts, share, states, use_channels

URL = "https://blog.example/2026/12/a-long-address-about-tides/"
POST = Content("Tides", URL, "Low water.")
LENGTHS = {
    "See https://example.com/a/very/long/address/indeed?x=1.": 28,
    "(http://a.co/Tide_(sea)) and example.com": 41,
    "@ada@social.example.org, me@example.org": 20,
    "🇵🇹e\u0301👨‍👩‍👧‍👦": 3,
}


@pytest.fixture
def mastodon(tmp_path):
    with network("mastodon", tmp_path) as standin:
        yield standin


def test_a_link_counts_23_and_a_mentions_server_nothing():
    assert {text: text_format.length(text) for text in LENGTHS} == LENGTHS


def test_a_thread_has_its_cover_and_link_on_the_first_post(mastodon):
    cover = CoverImage(picture("WEBP"), "Ü" * 2000)
    content = replace(POST, text="One\n---\nTwo\n---\nThree", cover=cover, language="de-AT")
    # Some servers answer before they have processed an image.
    mastodon.media.put("7", {"id": "7", "url": "https://mastodon.test/7"})
    mastodon.fail("upload", json_response({"id": "7", "url": None}, 202))
    channel = connected("mastodon", mastodon)
    assert channel.prepare(content)[0].data["fields"]["media_ids"] == ["7"] and mastodon.requests(
        "processing"
    )
    replies = share(channel, content)
    first, second, third = posts = mastodon.posts()
    assert [post["text"] for post in posts] == [f"One\n\n{URL}", "Two", "Three"]
    assert [post["in_reply_to_id"] for post in posts] == [None, first["id"], second["id"]]
    assert first["media_attachments"][0]["description"] == "Ü" * 1500 and not second["media_attachments"]
    assert third["language"] == "de" and replies[0].url == first["url"]
    assert channel.texts(replace(POST, text="One\n---\nAt {url}")) == ["One", f"At {URL}"]


def test_the_servers_own_limit_decides_before_anything_is_sent(mastodon):
    long = replace(POST, text="Short\n---\n" + "x" * 501)
    mastodon.limit = 500
    with pytest.raises(Held, match="Post 2 counts 501 on Mastodon, which takes 500"):
        connected("mastodon", mastodon, limit=5000).prepare(long)
    mastodon.limit = 5000
    assert [reply.verdict for reply in share(connected("mastodon", mastodon), long)] == ["confirmed"] * 2


def test_a_lost_status_is_found_pages_back_and_an_older_one_of_the_same_words_is_not_it(mastodon):
    channel = connected("mastodon", mastodon)
    content = replace(POST, text="With @Ada@mastodon.test\n---\nMore")
    (older, _) = share(channel, content)
    first, second = channel.prepare(content)
    assert channel.look_up(delivery(first)) is None
    mastodon.fail("post", "drop", stored=True)
    assert channel.send(delivery(first)).verdict == "unknown"
    stored = mastodon.posts()[-1]
    mastodon.statuses.put(stored["id"], stored | {"text": f"With @ada\n\n{URL}"})
    for later in (str(int(stored["id"]) + step) for step in range(1, 46)):
        mastodon.statuses.put(later, stored | {"id": later, "in_reply_to_id": "1", "url": "", "uri": ""})
    found = channel.look_up(delivery(first))
    assert found.id == stored["id"] != older.id
    assert channel.look_up(delivery(second, found)) is None
    assert channel.send(delivery(second, channel.read_link(found.url))).verdict == "confirmed"
    assert mastodon.posts()[-1]["in_reply_to_id"] == found.id
    assert channel.send(delivery(second, channel.read_link("https://else.example/@x/5"))).verdict == "refused"


def test_a_repeat_needs_a_whole_search_a_fresh_key_and_a_server_that_honours_it(mastodon):
    channel = connected("mastodon", mastodon)
    lost = delivery(channel.prepare(POST)[0])
    assert channel.look_up(lost) is None and channel.can_repeat(lost)
    assert not channel.can_repeat(replace(lost, since=clock.now() - timedelta(minutes=55)))
    mastodon.fail("find", 503)
    with pytest.raises(Held):
        channel.look_up(lost)
    assert not channel.can_repeat(lost)
    assert channel.send(lost) == channel.send(lost) and len(mastodon.posts()) == 1

    source = "https://github.com/mastodon/mastodon"
    versions = ("4.6.0", "4.10.1-nightly.2027-01-02", "4.5.9", "4.6.0 (compatible; Other 1.0)", "")
    assert [Instance(version=one, source_url=source).honours_keys for one in versions] == [1, 1, 0, 0, 0]
    assert not Instance(version="4.6.0", source_url="https://other.example").honours_keys


@pytest.mark.ci
def test_an_old_server_is_not_sent_a_lost_status_again_and_one_that_arrives_late_is_found(public, mastodon):
    use_channels(public, mastodon=f"@{mastodon.account}")
    mastodon.version = "4.3.0"
    push_texts(public, mastodon="A new post\n---\nAbout tides: {url}")
    mastodon.fail("post", 504)
    assert public.blog.run("publish").exit_code == 1 and len(mastodon.requests("post")) == 1
    assert public.blog.run("publish").exit_code == 1 and states(public.blog) == {"mastodon": "unknown"}
    (held_up,) = mastodon.requests("post")
    mastodon(held_up)
    public.blog.ok("publish")
    late, reply = mastodon.posts()
    assert reply["in_reply_to_id"] == late["id"]


@pytest.mark.ci
def test_a_server_that_honours_the_key_is_sent_a_lost_status_again_and_shows_it_once(public, mastodon):
    use_channels(public, mastodon=mastodon.account)
    push_texts(public, mastodon="\ufeffOne\r\n---\r\nTwo\r\n")
    mastodon.fail("post", 401)
    assert "`copydesk login mastodon`" in public.blog.run("publish").output
    mastodon.fail("post", "drop")
    public.blog.ok("publish")
    mastodon(mastodon.requests("post")[1])  # the dropped request arrives after all
    assert [post["text"].split()[0] for post in mastodon.posts()] == ["One", "Two"]


@pytest.mark.ci
def test_the_networks_own_client_counts_alike_and_is_understood_by_the_stand_in(mastodon):
    from mastodon import Mastodon, MastodonAPIError

    assert {text: Mastodon.get_status_length(text) for text in LENGTHS} == LENGTHS
    mastodon.limit, scopes = 500, SCOPES.split()
    app = Mastodon.create_app("Test", scopes=scopes, api_base_url=mastodon.url)
    client = Mastodon(*app, api_base_url=mastodon.url)
    code = httpx2.get(client.auth_request_url(scopes=scopes, allow_http=True)).text
    client.log_in(code=code, scopes=scopes, allow_http=True)
    assert client.instance_v2().configuration.statuses.max_characters == 500
    media = client.media_post(picture(), "image/png", description="A beach")
    status = client.status_post("Hi <you>", media_ids=[media], idempotency_key="k", language="en")
    assert client.status_post("Other words", idempotency_key="k").id == status.id
    assert client.status_source(status).text == "Hi <you>"
    (ours,) = share(connected("mastodon", mastodon), POST)
    listed = client.account_statuses(client.account_verify_credentials())
    assert [one.url for one in listed] == [ours.url, status.url]
    assert listed[1].media_attachments[0].description == "A beach"
    with pytest.raises(MastodonAPIError, match="already attached"):
        client.status_post("Again", media_ids=[media])
