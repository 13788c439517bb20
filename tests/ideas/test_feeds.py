import csv
import json
import random
from contextlib import suppress

import pytest

from copydesk.ideas.feeds import read
from copydesk.ideas.web import Download, Unavailable
from support.feeds import TOKEN, item, opml, rss

LISTED = ("https://a.example/feed?x=1&copy=2", "https://例え.example/フィード")


def reading(data, url="", **more):
    return read(Download(url, data.encode() if isinstance(data, str) else data, **more))


def test_every_feed_of_the_corpus_gives_its_entries(corpus):
    with (corpus / "feeds/expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) == 26
    for row in rows:
        entries = reading((corpus / "feeds" / row["file"]).read_bytes()).entries
        assert [row["file"], str(len(entries)), entries[0].title, entries[0].link] == list(row.values())


def test_every_list_of_the_corpus_loads(corpus):
    found = {path.stem: len(reading(path.read_bytes()).leads_to) for path in corpus.glob("feeds/*/*.opml")}
    assert found == {"Japan": 8, "Iran": 7, "Programming": 50}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n\n  " + text,
        lambda text: text.replace("xmlUrl", "XMLURL").replace("opml", "OPML"),
        lambda text: text.replace("&amp;", "&").replace('"A feed"', '"Q&A <b class="x">"'),
        lambda text: text.replace('"', "'"),
        lambda text: text.replace("<body>", '<body><!-- <outline xmlUrl="https://off.example/"/> -->'),
    ],
)
def test_a_list_as_people_save_it(saved):
    assert reading(saved(opml(*LISTED))).leads_to == LISTED


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_a_feed_is_read_in_the_encoding_that_it_declares(encoding):
    assert reading(rss(item("Crème brûlée"), encoding=encoding)).entries[0].title == "Crème brûlée"


def test_a_feed_that_declares_nothing_is_read_in_the_servers_encoding():
    data = f"<rss><channel>{item('Первая')}</channel></rss>".encode("koi8-r")
    assert reading(data, charset="koi8-r").entries[0].title == "Первая"


def test_a_tag_in_a_title_is_text_unless_atom_calls_it_html():
    assert reading(rss(item("Why <dialog> &amp; <b>"))).entries[0].title == "Why <dialog> & <b>"
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="{}">&lt;b&gt;Hi</title></entry></feed>'
    )
    assert [reading(atom.format(kind)).entries[0].title for kind in ("text", "html")] == ["<b>Hi", "Hi"]


def test_links_are_resolved_and_only_web_links_are_kept():
    links = ["/kilns", "javascript:alert(1)", "file:///notes.txt", "https://a.example/x y"]
    found = reading(rss(*(item("T", link) for link in links)), "https://news.example/feed").entries
    assert [entry.link for entry in found] == [
        "https://news.example/kilns",
        "",
        "",
        "https://a.example/x%20y",
    ]


def test_a_json_feed_with_values_of_the_wrong_kind():
    items = [7, {"id": 3, "title": ["x"], "url": "/a", "date_published": "soon", "content_html": "<p>Hi</p>"}]
    (entry,) = reading("\ufeff" + json.dumps({"items": items}), "https://a.example/f").entries
    assert (entry.guid, entry.title, entry.link, entry.date) == ("3", "", "https://a.example/a", None)
    assert entry.summary == "Hi"


def test_a_key_is_left_out_even_where_the_summary_is_cut():
    for padding in (0, 75):
        summary = reading(rss(item("T", summary="word " * padding + TOKEN))).entries[0].summary
        assert summary == "[left out: a line that held a GitHub token]"


def test_a_home_page_gives_its_main_feed():
    page = """<!doctype html><link rel="alternate" type="application/json" href="/wp-json/">
        <link rel="alternate" type="application/rss+xml" href="/comments/feed/">
        <LINK REL="alternate" TYPE="application/atom+xml" HREF="atom.xml">"""
    assert reading(page, "https://a.example/blog/").leads_to == ("https://a.example/blog/atom.xml",)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"<html><p>Log in", "no feed"),
        (b'{"error": 1}', "no JSON Feed"),
        (b'{"items":' + b"[" * 100_000, "nested too deeply"),
        (b"<rss><channel><title>Cut", "cut off"),
        (b"<opml><body/></opml>", "names no feed"),
        (b'<!DOCTYPE rss [\n<!ENTITY a "' + b"x" * 50_000 + b'">\n]><rss>' + b"&a;" * 50_000, "entities"),
        (b"<rss><channel>" + b"<a>" * 100_000, "nested"),
    ],
    ids=range(8),
)
def test_what_is_no_usable_feed_names_the_cause(data, cause):
    with pytest.raises(Unavailable, match=cause):
        reading(data)


def test_entities_neither_multiply_nor_read_files(tmp_path):
    (tmp_path / "own.txt").write_text("private words")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for declared in (f'<!ENTITY e0 "ha">{laughs}', f'<!ENTITY e9 SYSTEM "file://{tmp_path}/own.txt">'):
        with suppress(Unavailable):
            feed = reading(
                f"<!DOCTYPE rss [{declared}]><rss><channel><item><title>&e9;</title></item></channel></rss>"
            )
            assert not [entry for entry in feed.entries if "haha" in entry.title or "private" in entry.title]


def test_damaged_input_is_read_or_refused():
    dice = random.Random(5)
    feed = rss(item("Kilns", "https://a.example/k", "1", "Mon, 04 May 2026 09:00:00 GMT", "<p>Hot</p>"))
    samples = [feed, opml(*LISTED).encode(), b'{"items": [{"id": "1", "title": "K", "url": "http://a/"}]}']
    read_count = 0
    for _ in range(300):
        data = bytearray(dice.choice(samples))
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(data))
            data[at : at + dice.randint(0, 4)] = dice.choice(
                [b"", b"<", b"&#27;", b"\0", b"\xff", b"[", b'"']
            )
        with suppress(Unavailable):
            assert all(entry.title.isprintable() for entry in reading(bytes(data)).entries)
            read_count += 1
    assert read_count > 100


@pytest.mark.parametrize(
    "warning",
    [b"<br />\n<b>Warning</b>: no key in <b>/feed.php</b> on line <b>3</b><br />\n", b"Deprecated: f()\n\n"],
)
def test_a_programs_warning_above_a_feed_is_passed_over(warning):
    as_json = json.dumps({"version": "1", "items": [{"title": "Crème"}]}).encode()
    for feed in (rss(item("Crème"), encoding="ISO-8859-1"), rss(item("Crème")).partition(b"\n")[2], as_json):
        assert [entry.title for entry in reading(warning + feed).entries] == ["Crème"]


def test_an_empty_file_and_a_crashed_program_are_named():
    for data, cause in {
        b"": "empty",
        b"\xef\xbb\xbf\r\n": "empty",
        b"<b>Fatal error</b>: x": "failed",
    }.items():
        with pytest.raises(Unavailable, match=cause):
            reading(data)
