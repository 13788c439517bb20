import os
import pickle
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from urllib.parse import unquote, urljoin, urlsplit

import feedparser
import pytest
from lxml import etree, html

from copydesk.errors import BadInput
from copydesk.site.build import builder, lazy_files
from copydesk.site.build.direction import text_direction
from copydesk.site.build.language import language_of
from support.site import BASE, Blog, corpus_posts, image, post

NASTY = '<script>alert(1)</script> & "x" ]]>'


def page(files, path):
    return html.fromstring(files[path].decode())


def body(tmp_path, text, extra=None, **site):
    files = Blog(tmp_path, {"posts/a.md": post(body=text), **(extra or {})}, **site).files()
    return page(files, "posts/a/index.html").find_class("prose")[0]


@pytest.fixture
def blog(tmp_path):
    files = {
        f"posts/p{n}.md": post(f"Post {n}", "First.\n\nSecond.", date=f"2026-01-0{n}") for n in range(1, 5)
    }
    text = "![Buoy](buoy.png) ![Map](../../img/map%20é.png) [one](../p1.md#top) [tags](/tags/)"
    files["posts/sea/index.md"] = post(
        "Sea", text, date="2026-02-01", tags="[Sail, C++, C, 潮]", cover="c.png"
    )
    files |= {"posts/sea/buoy.png": image(), "posts/sea/c.png": image("red"), "img/map é.png": image("tan")}
    files |= {"linkedin/sea.txt": "SECRET share", "posts/sea/.env": "SECRET key"}
    return Blog(tmp_path, files, page_size=2, author="Ada", title="Notes")


def test_every_internal_link_is_relative_and_leads_to_a_file(blog):
    files = blog.files()
    assert {"page/3/index.html", "tags/c-plus-plus/index.html", "tags/潮/index.html", ".nojekyll"} <= set(
        files
    )
    for path in (path for path in files if path.endswith(".html") and path != "404.html"):
        document = page(files, path)
        assert document.xpath("//link[@type='application/atom+xml']") and not document.xpath("//script")
        for link in document.xpath("//@src | //*[not(@rel='canonical')]/@href"):
            target = urljoin(f"http://other/deep/{path}", link)
            file = unquote(urlsplit(target).path).removeprefix("/deep/")
            assert file in files or f"{file}index.html" in files, (path, link)


def test_a_page_has_its_metadata_and_its_images_have_sizes(blog):
    sea = page(blog.files(), "posts/sea/index.html")
    meta = {m.get("property"): m.get("content") for m in sea.xpath("//meta")}
    assert sea.xpath("//link[@rel='canonical']/@href") == [meta["og:url"]] == [f"{BASE}posts/sea/"]
    assert meta["og:image"] == f"{BASE}posts/sea/c.png"
    assert meta["article:published_time"] == "2026-02-01T00:00:00+00:00"
    assert [(i.get("width"), i.get("height")) for i in sea.xpath("//img")] == [("40", "20")] * 3
    assert sea.xpath("//a[.='one']/@href") == ["../../posts/p1/#top"]


def test_the_feed_and_the_sitemap_are_read_without_complaint(blog):
    files = blog.files()
    feed = feedparser.parse(files["feed.xml"])
    assert not feed.bozo and feed.version == "atom10"
    assert [entry.title for entry in feed.entries] == ["Sea", "Post 4", "Post 3", "Post 2", "Post 1"]
    assert f'src="{BASE}posts/sea/buoy.png"' in feed.entries[0].content[0].value
    assert f"{BASE}posts/p1/" in etree.fromstring(files["sitemap.xml"]).xpath(
        "//*[local-name()='loc']/text()"
    )


def test_a_site_with_no_posts_is_whole(blog):
    files = blog.files(without=blog.posts())
    assert b"Nothing is published yet" in files["index.html"]
    assert not feedparser.parse(files["feed.xml"]).bozo


def test_no_share_text_source_comment_or_draft_reaches_the_site(blog):
    blog.change({"posts/p2.md": post(body="<!-- SECRET -->\n\n[soon](SECRET.md) [it](../linkedin/p2.txt)")})
    blog.change({"linkedin/p2.txt": "SECRET", "posts/SECRET.md": post("SECRET", "![a](SECRET.png)")})
    blog.change({"posts/SECRET.png": image()})
    files = blog.files(without=["SECRET"])
    assert b"soon" in files["posts/p2/index.html"]
    assert [path for path, data in files.items() if b"SECRET" in data or "SECRET" in path] == []
    assert not [path for path in files if path.endswith((".md", ".txt"))]


def test_markup_in_titles_tags_and_settings_stays_text(tmp_path):
    quoted = f"'{NASTY}'"
    text = post(quoted, "A\x0cform feed.", tags=f"[{quoted}, '../..']", description=quoted)
    files = Blog(tmp_path, {"posts/a.md": text}, title=NASTY, author=NASTY, description=NASTY).files()
    assert not [path for path, data in files.items() if b"<script" in data or ".." in path]
    assert page(files, "posts/a/index.html").findtext(".//h1") == NASTY
    assert etree.fromstring(files["feed.xml"]).findtext("{*}entry/{*}title") == NASTY


def test_an_edit_changes_only_the_keys_of_what_it_touches(blog):
    before = blog.outputs()
    blog.change({"posts/p3.md": post("Post 3", "First.\n\nThird.", date="2026-01-03")})
    after = blog.outputs()
    assert {path for path in after if after[path].key != before[path].key} == {
        "posts/p3/index.html",
        "feed.xml",
    }


@pytest.mark.parametrize(
    "change",
    [
        {"posts/p1.md": None},
        {"posts/p3.md": post("Renamed", tags="[sail]")},
        {"posts/sea/buoy.png": image(size=(9, 9))},
        {"templates/post.html": "Mine"},
    ],
)
def test_a_file_whose_bytes_change_has_a_new_key(blog, change):
    keys, files = blog.outputs(), blog.files()
    blog.change(change)
    new_keys, new_files = blog.outputs(), blog.files()
    changed = [path for path in new_files if path in files and files[path] != new_files[path]]
    assert changed and all(keys[path].key != new_keys[path].key for path in changed)


@pytest.mark.parametrize("python", ["works", "is missing"])
def test_workers_give_the_same_bytes_in_the_same_order(blog, monkeypatch, python):
    alone = blog.files()
    monkeypatch.setattr(lazy_files, "_PAGES_PER_WORKER", 1)
    monkeypatch.setattr(lazy_files, "_BATCH", 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    if python == "works":
        monkeypatch.setattr(lazy_files.Portable, "__call__", lambda _: pytest.fail("made in the parent"))
    else:
        monkeypatch.setattr("sys.executable", "/nowhere/python")
    assert list(blog.files().items()) == list(alone.items())


def test_code_tables_footnotes_and_headings_are_dressed(tmp_path):
    text = "# One\n\n#### Two {#mine}\n\nA[^n]\n\n| |b|\n|-|-|\n|1|2|\n\n"
    text += "```py\nif a < 1: '<img>'\n```\n\n[^n]: Note."
    prose = body(tmp_path, text)
    assert [(h.tag, h.text, h[0].get("href")) for h in prose.xpath("h2|h3")] == [
        ("h2", "One", "#one"),
        ("h3", "Two", "#mine"),
    ]
    assert prose.xpath("div[@class='scrolls']/table") and prose.xpath("//li[@id='fn1']")
    assert prose.xpath("//span[@class='k']/text()") == ["if"]
    assert prose.find("pre").text_content() == "if a < 1: '<img>'\n"


def test_raw_html_is_kept_and_its_files_are_found(tmp_path):
    script = "if (a<b) x = '<!-- <img src=q> -->'"
    text = f"<script>{script}</script>\n\n<IMG SRC=i.png srcset='i.png 1x, ../j.png 2x' width=5>"
    prose = body(tmp_path, text, {"posts/i.png": image(), "j.png": image()})
    assert prose.findtext("script") == script
    assert dict(prose.find(".//img").attrib) == {
        "src": "i.png",
        "srcset": "i.png 1x, j.png 2x",
        "width": "5",
        "alt": "",
    }


def test_addresses_reach_the_page_and_the_feed_unharmed(tmp_path):
    outside = "https://cdn.example/w_400,c_fill/p.jpg 400w,https://cdn.example/w_8,c_fill/p.jpg?a&copy=1 8w"
    text = f'<img alt="" srcset="{outside}"> <img alt="" srcset="data:image/gif;base64,AA 1x, a,b.png 2x">'
    files = Blog(tmp_path, {"posts/a.md": post(body=text), "posts/a,b.png": image()}).files()
    in_feed = html.fromstring(etree.fromstring(files["feed.xml"]).findtext("{*}entry/{*}content"))
    for shown, folder in ((page(files, "posts/a/index.html"), ""), (in_feed, f"{BASE}posts/a/")):
        assert shown.xpath("//@srcset") == [outside, f"data:image/gif;base64,AA 1x, {folder}a,b.png 2x"]


def test_a_passage_in_the_other_direction_gets_its_own(tmp_path):
    arabic = "يأتي المد مرتين في اليوم"
    text = f"{arabic * 9}\n\nReact {arabic}\n\n> Time and tide!\n\n- {arabic}\n- Ebb.\n\n`code` 12"
    english = f"The tide comes in twice a day, or {arabic}. {'So it does. ' * 9}\n\n> {arabic} Git!"
    files = Blog(tmp_path, {"posts/a.md": post(arabic, text), "posts/b.md": post(body=english)}).files()

    def turned(slug):
        found = page(files, f"posts/{slug}/index.html").xpath("//div//*[@dir]")
        return [(one.tag, one.get("dir")) for one in found]

    assert turned("a") == [("blockquote", "ltr"), ("li", "ltr")] and turned("b") == [("blockquote", "rtl")]
    assert page(files, "index.html").xpath("//article[@dir='rtl']/h2/@dir") == ["rtl"]
    assert text_direction("<Ebb> and flood.", "rtl") == "ltr"
    assert files["feed.xml"].count(b"&lt;div dir=&#34;rtl&#34;&gt;") == 1


def test_a_later_page_of_a_list_says_which_it_is(blog):
    second = page(blog.files(), "page/2/index.html")
    assert "Page 2" in second.find(".//h1").text_content()
    assert "Page 2 / 3" in second.find_class("pager")[0].text_content()


def test_two_files_of_one_name_are_both_served(tmp_path):
    files = {
        "posts/a.md": post(body="![a](x.png) ![b](../x.png) [c](index.html)"),
        "posts/index.html": "mine",
    }
    site = Blog(tmp_path, files | {"posts/x.png": image("red"), "x.png": image("blue")}).files()
    links = page(site, "posts/a/index.html").xpath("//div//@src | //div//@href")
    served = [site[urljoin("/posts/a/", link)[1:]] for link in links]
    assert served == [image("red"), image("blue"), b"mine"]


def test_a_former_address_redirects_unless_it_is_taken(blog):
    posts = blog.posts()
    posts["p1"] = replace(posts["p1"], former=("/old/one/", "/posts/p2/", "/tags/", "/../out/"))
    files = dict(builder.render(builder.outputs(blog.settings, BASE, list(posts.values()), blog.snapshot)))
    assert set(files) - set(blog.files()) == {"old/one/index.html"}
    assert b"url=../../posts/p1/" in files["old/one/index.html"] and b"Post 2" in files["posts/p2/index.html"]


@pytest.mark.parametrize(
    "address", ["/", "/tags/x/", "/page/2/", "/Feed.xml", "/../x/", "/a/.git/", "/posts/p2/"]
)
def test_an_address_that_cannot_be_had_is_refused(blog, address):
    posts = [blog.posts()["p2"], replace(blog.posts()["p1"], address=address)]
    assert list(builder.clashes(posts)) == ["p1"]
    with pytest.raises(BadInput, match=r"p1\.md: its address"):
        builder.outputs(blog.settings, BASE, posts, blog.snapshot)


def test_a_post_that_cannot_be_rendered_shows_as_text_and_stops_no_other(blog):
    blog.change({"posts/p1.md": post(body=">" * 99 + " deep")})
    assert b"&gt;&gt; deep" in blog.files()["posts/p1/index.html"]
    assert b"Second." in blog.files()["posts/p2/index.html"]


def test_a_template_can_extend_the_one_that_it_replaces(blog):
    blog.change(
        {"templates/base.html": '{% extends "theme/base.html" %}{% block footer %}Ahoy{% endblock %}'}
    )
    assert b"Ahoy" in blog.files()["posts/p1/index.html"]


@pytest.mark.parametrize(
    "line",
    ["{% if %}", "{{ nothing }}", "{{ post.__class__.__mro__ }}", "{% include '../../x' %}", "{{ 1 / 0 }}"],
)
def test_a_broken_template_is_named_with_its_line(blog, line):
    blog.change({"templates/post.html": f"fine\n{line}\n"})
    with pytest.raises(BadInput, match=r"content/templates/post\.html:2: the template fails"):
        blog.files()


@pytest.mark.parametrize(
    ("given", "text", "usual", "language"),
    [
        ("pt_BR", "Olá", "en", "pt-BR"),
        (None, "Crème brûlée", "fr", "fr"),
        (None, "Git で潮を読みます", "en", "ja"),
        (None, "潮汐每天两次", "en", "zh"),
        (None, "المد والجزر", "en", "ar"),
        (None, "المد والجزر", "ur", "ur"),
        ('"><b>', "The word 潮 means a tide in Japanese", "en", "en"),
    ],
)
def test_language_comes_from_the_post_then_its_script(given, text, usual, language):
    assert language_of(given, text, usual) == language


def test_a_preview_is_self_contained(blog):
    blog.change({"posts/sea/style.css": "theirs"})
    files = builder.preview(blog.settings, blog.snapshot, "content/posts/sea/index.md", BASE)
    needed = page(files, "index.html").xpath("//@src | //link[@rel='stylesheet']/@href")
    assert len(needed) == 4 and {unquote(link).removeprefix("./") for link in needed} <= set(files)
    assert files["style.css"] != b"theirs" and not any(b"SECRET" in data for data in files.values())


@pytest.mark.slow
@pytest.mark.parametrize("dialect", ["commonmark", "python-markdown"])
def test_every_corpus_post_gets_a_page(tmp_path, corpus, dialect):
    blog = Blog(tmp_path, corpus_posts(corpus), markdown=dialect)
    files = blog.files()
    assert all(f"{published.address[1:]}index.html" in files for published in blog.posts().values())
    assert b'<html lang="ar" dir="rtl">' in files["posts/react-ar/2023/05/03/react-canaries/index.html"]
    assert not feedparser.parse(files["feed.xml"]).bozo


def test_a_worker_that_is_stopped_in_the_middle_of_its_answer_loses_none_of_it():
    command = [sys.executable, "-u", "-c", "from copydesk.site.build.lazy_files import work; work()"]
    tasks = pickle.dumps([partial(bytes, 5_000_000)])
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdin.write(tasks)
        worker.stdin.close()
        start = worker.stdout.read(100_000)
        worker.send_signal(signal.SIGSTOP)
        os.waitpid(worker.pid, os.WUNTRACED)
        worker.send_signal(signal.SIGCONT)
        assert pickle.loads(start + worker.stdout.read()) == [bytes(5_000_000)]
