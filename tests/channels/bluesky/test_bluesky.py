import os
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from copydesk.channels.bluesky.facets import facets_of
from copydesk.channels.bluesky.standin import DID
from copydesk.channels.protocol import Content, CoverImage
from copydesk.channels.standin_server import json_response
from copydesk.errors import BadInput, Held
from copydesk.net.loopback import Response
from copydesk.util import clock
from support.linkedin import picture
from support.social import connected, delivery, network, push_texts, share, states, use_channels

URL = "https://blog.example/tides/"
POST = Content("Tides", URL, "Low water.", description="When to go", cover=CoverImage(picture(), "A beach"))
FAMILY = "👨‍👩‍👧‍👦"


@pytest.fixture
def pds(tmp_path):
    with network("bluesky", tmp_path) as standin:
        yield standin


def marked(text):
    found = facets_of(text, URL, {"ada.example": "did:plc:ada"}.get)
    return [
        (
            text.encode()[f["index"]["byteStart"] : f["index"]["byteEnd"]].decode(),
            [*f["features"][0].values()][1],
        )
        for f in found
    ]


def test_links_tags_and_mentions_are_marked_by_their_bytes():
    assert marked(f"🌊 Ébb (@Ada.example), #größe! See {URL}. #潮 {URL}をご覧") == [
        ("@Ada.example", "did:plc:ada"),
        ("#größe", "größe"),
        (URL, URL),
        ("#潮", "潮"),
        (URL, URL),
    ]
    wiki, part = "https://w.example/Tide_(sea)", f"{URL}#part"
    assert marked(f"({wiki}), {part}?") == [(wiki, wiki), (part, part)]
    assert not marked(
        f"me@ada.example @ada.example@host.example @nobody.example #1 C# #️⃣ #{'x' * 65} https://."
    )


def test_a_thread_has_its_card_on_the_first_post_and_each_reply_names_root_and_parent(pds):
    text = "One @you.test\n---\nTwo\n --- \nThree: {url}"
    replies = share(connected("bluesky", pds), replace(POST, text=text, language="pt_BR"))
    posts = pds.posts()
    first, second, third = (post["value"] for post in posts)
    assert [first["text"], second["text"], third["text"]] == ["One @you.test", "Two", f"Three: {URL}"]
    card = first["embed"]["external"]
    assert (card["uri"], card["title"], card["description"]) == (URL, "Tides", "When to go")
    assert card["thumb"]["size"] == len(POST.cover.data) and "embed" not in second
    assert first["facets"][0]["features"][0]["did"] == DID and first["langs"] == ["pt-BR"]
    assert [third["reply"][role]["cid"] for role in ("root", "parent")] == [posts[0]["cid"], posts[1]["cid"]]
    assert replies[0].url == f"https://bsky.app/profile/{DID}/post/{posts[0]['uri'][-13:]}"


def test_a_heavy_cover_fits_a_card_and_as_an_image_has_its_alt_text_with_the_link_in_the_text(pds):
    noise = BytesIO()
    Image.frombytes("RGB", (800, 500), os.urandom(1_200_000)).save(noise, "PNG", compress_level=0)
    content = replace(POST, cover=CoverImage(noise.getvalue(), "A beach"), language="English (UK)")
    assert share(connected("bluesky", pds), content)[0].verdict == "confirmed"
    share(connected("bluesky", pds, cover="image"), content)
    (post,) = (post["value"] for post in pds.posts() if "images" in post["value"]["embed"])
    (image,) = post["embed"]["images"]
    assert (image["alt"], image["aspectRatio"]) == ("A beach", {"width": 800, "height": 500})
    assert post["text"] == f"Low water.\n\n{URL}" and "langs" not in post


def test_a_part_that_is_too_long_holds_the_whole_thread(pds):
    channel = connected("bluesky", pds)
    assert channel.length(f"🇵🇹e\u0301{FAMILY}क्षि") == 4
    assert len(channel.prepare(replace(POST, text="e\u0301" * 300))) == 1
    with pytest.raises(Held, match="Post 2 counts 301"):
        channel.prepare(replace(POST, text="Fine\n---\n" + "x" * 301))
    with pytest.raises(Held, match="3,025 bytes"):
        channel.prepare(replace(POST, text=FAMILY * 121))


def test_an_expired_session_is_renewed_and_a_rate_limit_says_how_long_it_lasts(pds):
    channel = connected("bluesky", pds)
    (part,) = channel.prepare(POST)
    reset = {"RateLimit-Reset": str(int(clock.now().timestamp()) + 900)}
    pds.fail("post", json_response({"error": "RateLimitExceeded"}, 429, reset))
    limited = channel.send(delivery(part))
    assert limited.verdict == "refused" and 890 < limited.retry_after <= 900
    pds.expire_sessions()
    pds.fail("session", 500)
    assert channel.send(delivery(part)).verdict == "refused" and not pds.posts()
    assert channel.send(delivery(part)).verdict == "confirmed" and len(pds.posts()) == 1


def test_a_post_is_found_by_its_key_and_sending_it_again_changes_nothing(pds):
    channel = connected("bluesky", pds)
    first, second = channel.prepare(replace(POST, text="One\n---\nTwo"))
    assert channel.look_up(delivery(first)) is None
    pds.fail("post", Response(200, b"<p>Welcome to the hotel</p>"), stored=True)
    assert channel.send(delivery(first)).verdict == "unknown"
    found = channel.look_up(delivery(first))
    assert found == channel.send(delivery(first)) and len(pds.posts()) == 1
    # A person's link names the handle, and has no hash.
    by_hand = channel.read_link(f"<{found.url.replace(DID, 'you.test')}?ref=share>")
    assert not channel.is_other_post(by_hand.id, found.id)
    assert channel.send(delivery(second, by_hand)).verdict == "confirmed"
    with pytest.raises(BadInput):
        channel.read_link("https://bsky.app/profile/you.test")


def test_a_pasted_text_carries_the_link_that_a_card_would(pds):
    channel, pasted = connected("bluesky", pds), replace(POST, pasted=True)
    assert channel.texts(pasted) == [f"Low water.\n\n{URL}"]
    assert channel.paste_link(pasted).endswith("text=Low%20water.%0A%0Ahttps%3A%2F%2Fblog.example%2Ftides%2F")


def test_lost_answers_settle_themselves_and_a_new_handle_sends_nothing_again(public, pds):
    use_channels(public, bluesky="@You.test")
    push_texts(public, bluesky="One\n---\nTwo")
    pds.fail("post", "drop")
    pds.fail("post", 502, stored=True)
    pds.fail("find", 503, times=2)
    public.blog.ok("publish")
    assert [post["value"]["text"] for post in pds.posts()] == ["One", "Two"]
    pds.handle = "renamed.test"
    use_channels(public, bluesky="renamed.test")
    public.blog.write({"content/shares/bluesky/tides.txt": "One, mended\n---\nTwo"})
    public.pushed()
    public.blog.ok("publish")
    assert len(pds.posts()) == 2 and states(public.blog) == {"bluesky": "sent"}


@pytest.mark.ci
def test_the_networks_own_client_reads_what_is_sent_and_is_understood_by_the_stand_in(pds):
    from atproto import Client, exceptions, models

    content = replace(POST, text="Hi @you.test #tides {url}\n---\nMore")
    replies = [
        *share(connected("bluesky", pds), content),
        *share(connected("bluesky", pds, cover="image"), POST),
    ]
    client = Client(pds.url)
    client.login(pds.account, pds.secret, fetch_bsky_profile=False)
    first, second, third = (client.get_post(reply.id[-13:], DID).value for reply in replies)
    features = [type(facet.features[0]) for facet in first.facets]
    facet = models.AppBskyRichtextFacet
    assert features == [facet.Mention, facet.Tag, facet.Link]
    assert first.embed.external.thumb.mime_type == "image/png" and third.embed.images[0].alt == "A beach"
    assert second.reply.parent.uri == replies[0].id
    for post in pds.posts():
        models.AppBskyFeedPost.Record.model_validate(post["value"], context={"strict_string_format": True})

    card = first.embed.model_copy(deep=True)
    card.external.thumb = client.upload_blob(picture()).blob.model_copy(update={"mime_type": "text/plain"})
    record = models.AppBskyFeedPost.Record(text="Its own", created_at=client.get_current_time_iso())
    put = {"repo": DID, "collection": "app.bsky.feed.post", "rkey": "3mabcdefghijk", "record": record}
    assert client.com.atproto.repo.put_record(put).uri.endswith("/3mabcdefghijk")
    with pytest.raises(exceptions.BadRequestError, match="BlobNotFound"):
        client.com.atproto.repo.put_record(put | {"record": record.model_copy(update={"embed": card})})


def test_a_tag_may_follow_an_emoji_or_a_bracket():
    assert marked("🚀#harbour (#tides) #a,#b") == [(f"#{tag}", tag) for tag in ("harbour", "tides", "a", "b")]
