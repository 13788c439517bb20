import pytest

from copydesk.ideas.addresses import canonical
from copydesk.ideas.articles import links_in
from copydesk.ideas.sanitize import link
from copydesk.net.guard import is_public
from copydesk.util.redact import shown_url

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
    ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""


def test_only_addresses_of_the_open_internet_are_public():
    assert [ip for ip in PRIVATE.split() if is_public(ip)] == []
    assert all(
        map(is_public, ["93.184.215.14", "2606:2800::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"])
    )


@pytest.mark.parametrize(
    "other",
    ["http://WWW.a.example:80/é/?b=2&a=1", "https://a.example/%C3%A9/index.html?a=1&utm_source=x&b=2#top"],
)
def test_spellings_of_one_link(other):
    assert canonical(other) == canonical("https://a.example/é?a=1&b=2")


def test_links_that_only_look_alike():
    ends = ["?p=1", "?p=2", "log#v1.1", "log#v1.2", "A", "a"]
    assert len({canonical(f"https://a.example/{end}") for end in ends}) == len(ends)


@pytest.mark.parametrize(
    ("address", "printed"),
    [
        ("https://me:hunter2@a.example/feed", "https://a.example/feed"),
        ("https://a.example/feed?tag=clay&token=abc", "https://a.example/feed?tag=clay&token=***"),
        ("https://a.example/private/9f8e7d6c5b4a39281706.rss", "https://a.example/private/***.rss"),
        ("https://a.example/top-10-of-2026-in-clay/feed?author=ann", None),
        ("https://a.example/videos.xml?channel_id=UC7x9Kq2Lm4Np6Rs8Tv0Wy1Z", None),
    ],
)
def test_a_feeds_token_is_not_shown_url(address, printed):
    assert shown_url(address) == (printed or address)


def test_the_links_of_a_brief():
    wiki = "https://a.example/Kiln_(oven)"
    text = f"See https://b.example/x.\n{link('Not https://c.example/ [1]', wiki)} <!-- https://d.example/ -->"
    assert links_in(text) == ["https://b.example/x", wiki]
