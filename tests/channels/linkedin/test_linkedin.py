from datetime import date, timedelta
from io import BytesIO

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from copydesk.channels.cover import fit_cover
from copydesk.channels.linkedin import api, text_format
from copydesk.channels.linkedin.api import COVER
from copydesk.channels.linkedin.calls import comment_call, share_call
from copydesk.channels.linkedin.urns import post_url, urn_in
from copydesk.channels.standin_server import json_response
from copydesk.errors import BadInput, Held
from copydesk.util import clock
from support.linkedin import MEMBER, PAGE, VERSION, picture, running


def share(site, text, image=None):
    return site.client.send(share_call(site.author, VERSION, text, image, "A tide"), 5).id


def test_any_text_is_shown_whole(tmp_path):
    pieces = st.sampled_from(
        [*"\\|{}@[]()<>#*_~ \n＃aé9🚀", "#tag", "{hashtag|\\#|x}", "@[A](urn:li:person:1)"]
    )
    with running(tmp_path, duplicate_window=0) as site:

        @settings(max_examples=100)
        @given(st.lists(pieces | st.text(max_size=3), min_size=1).map("".join))
        @example("We cut builds (all of them) to 4 min [p95] with max_jobs.")
        def whole(text):
            share(site, text)
            stored = site.shares()[-1]
            assert (
                stored.text
                == text_format.plain(stored.commentary)
                == text_format.plain(text_format.escape(text))
                == text
            )

        whole()


def test_length_counts_utf16_units_and_escapes():
    assert text_format.length("a" * 2990 + "🚀" * 6) == 3002
    assert text_format.escape("#git C# (x)") == r"#git C\# \(x\)"
    assert text_format.length("(x)") == 5
    assert text_format.share_text(b"\xef\xbb\xbf\r\nOne\r\nTwo\r\n", "a.txt") == "One\nTwo"


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"])
def test_a_cover_of_any_format_reaches_the_feed(tmp_path, kind):
    with running(tmp_path) as site:
        share(site, "Tides", site.client.upload(picture(kind)))
        stored = site.store.image(site.shares()[0].image)
    assert Image.open(BytesIO(stored)).size == (40, 20)
    assert (stored == picture(kind)) == (kind in ("PNG", "JPEG", "GIF"))


def test_conversion_keeps_transparency_and_meets_the_limits():
    def converted(data):
        return Image.open(BytesIO(fit_cover(data, COVER)[0]))

    assert converted(picture("WEBP", "RGBA", colour=(0, 0, 0, 0))).getpixel((0, 0))[3] == 0
    assert converted(picture("TIFF", "I;16", colour=32768)).getpixel((0, 0)) == (128, 128, 128)
    assert converted(picture("PNG", "1", (36200, 1000), 1)).width == 4096
    frames = [Image.new("RGB", (40, 20), (n, 0, 0)) for n in range(251)]
    assert converted(picture("GIF", save_all=True, append_images=frames)).format != "GIF"


@pytest.mark.parametrize("data", [b"", b"<svg/>", picture()[:60]])
def test_a_cover_that_cannot_be_converted_is_held(data):
    with pytest.raises(Held, match="PNG or JPEG"):
        fit_cover(data, COVER)


@pytest.mark.parametrize("endpoint", ["upload", "image", "image_status"])
@pytest.mark.parametrize("fault", [500, "drop"])
def test_a_failed_image_step_is_held(tmp_path, endpoint, fault):
    with running(tmp_path) as site, pytest.raises(Held, match="cover"):
        site.fail(endpoint, fault)
        site.client.upload(picture())


@pytest.mark.parametrize("status", ["PROCESSING", "PROCESSING_FAILED"])
def test_an_image_that_never_gets_ready_is_held_unless_that_is_hidden(tmp_path, status):
    with running(tmp_path, image_status=status) as site:
        with pytest.raises(Held, match="process"):
            site.client.upload(picture())
        site.change(image_status_forbidden=True)
        assert site.store.image(site.client.upload(picture())) == picture()


def test_the_token_goes_to_no_other_host(tmp_path):
    with running(tmp_path / "a") as site, running(tmp_path / "b") as other:
        slot = {"image": "urn:li:image:D1", "uploadUrl": other.url.replace("127.0.0.1", "localhost")}
        site.fail("upload", json_response({"value": slot}))
        with pytest.raises(Held, match="not LinkedIn's"):
            site.client.upload(picture())
        assert other.log == []


def test_a_page_is_searched_through_short_pages(tmp_path):
    with running(tmp_path, page=PAGE, page_size=2) as site:
        urn = share(site, "Tides (all) #sea")
        for n in range(5):
            share(site, f"Other {n}")
            last = site.client.send(comment_call(PAGE, VERSION, urn, f"Link {n}"), 5)
        assert site.client.find_shares("Tides (all) #sea", clock.now()) == [urn]
        assert site.client.find_shares("Tides (all) #sea", clock.now() + timedelta(hours=1)) == []
        assert site.client.find_comment(urn, "Link 4") == str(last.id)
        assert site.client.find_comment(urn, "Link 5") is None
        site.change(finder_lag=60)
        assert site.client.find_shares("Other 1", clock.now()) == []


def test_a_person_cannot_read_back(tmp_path):
    with running(tmp_path) as site, pytest.raises(Held, match=f"{MEMBER} could not be read.*403"):
        site.client.find_shares("Tides", clock.now())


@pytest.mark.parametrize(
    ("link", "urn"),
    [
        (" urn:li:share:12\n", "share:12"),
        (post_url("urn:li:ugcPost:12"), "ugcPost:12"),
        ("linkedin.com/feed/update/urn%3Ali%3Aactivity%3A12?commentUrn=urn:li:share:9", "activity:12"),
        ("https://www.linkedin.com/posts/me_market-share-2026-up-activity-12-a_Bc?utm=x", "activity:12"),
        ("https://de.linkedin.com/posts/me_tides-ugcPost-12-Xy-z/", "ugcPost:12"),
        ("https://www.linkedin.com/posts/me_tides-share-12-xx", "share:12"),
    ],
)
def test_a_link_gives_the_urn_of_its_own_kind(link, urn):
    assert urn_in(link) == f"urn:li:{urn}"


@pytest.mark.parametrize(
    "link", ["", "12", "urn:li:person:1", "https://blog.example/posts/a-share-1-x", "//["]
)
def test_other_links_are_refused(link):
    with pytest.raises(BadInput):
        urn_in(link)


@pytest.mark.parametrize(
    "url", ["http://api.example", "http://127.0.0.1@api.example", "api.example", "https://["]
)
def test_an_unsafe_api_address_is_refused(monkeypatch, url):
    monkeypatch.setenv("COPYDESK_LINKEDIN_URL", url)
    with pytest.raises(BadInput):
        api.api_url()


def test_a_version_ages_by_months():
    assert api.version_age("202611.01", date(2027, 2, 1)) == 3


def test_a_hashtag_may_follow_an_emoji_or_punctuation_but_not_a_word_or_an_address():
    for text in ("🚀#harbour", "❤️#a,#b", "“#tides”", "満潮、#潮", "tides—#ebb", "#a/#b"):
        assert text_format.escape(text) == text
    assert text_format.escape("(#tides) _#a") == r"\(#tides\) \_#a"
    for text in (
        "C#5",
        "# a",
        "&#39;",
        "https://a.example/#top",
        "www.a.example/?a=#b",
        "https://a.example/a#b",
    ):
        assert text_format.escape(text) == text.replace("#", r"\#")
