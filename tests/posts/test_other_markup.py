"""Posts in HTML, AsciiDoc, reStructuredText and the like."""

import pytest

from copydesk.net.loopback import serving
from copydesk.posts.other_markup import as_html
from copydesk.posts.post import parse_post
from support.blog import Host, post_text
from support.existing import HUGO, JEKYLL, build, live_site, refused
from support.posts import external

PAGE = post_text("By hand", "<p>Written in HTML.</p>", date="2019-01-02")
RST = (
    "Tide tables\n###########\n\n:date: 2024-01-02\n:slug: tables\n\n.. image:: /images/a.png\n\nLow water.\n"
)


@pytest.mark.parametrize(
    ("site", "files", "slugs"),
    [
        (
            HUGO,
            {
                **dict.fromkeys(
                    ("a.HtMl", "b.adoc", "c/index.rst", "d.org", "someday.html", "_index.html"), PAGE
                ),
                "hidden.html": post_text(draft="true"),
            },
            {"a", "b", "c", "d", "someday"},
        ),
        (JEKYLL, {"2024-01-02-a.html": PAGE, "undated.html": PAGE}, {"2024-01-02-a"}),
        (
            {".eleventy.js": "", "posts/kelp.md": PAGE},
            dict.fromkeys(("a.njk", "b.11ty.js", "posts.11tydata.js"), PAGE),
            {"a", "b"},
        ),
        (
            {"pelicanconf.py": "", "content/kelp.md": PAGE},
            {"a.rst": RST, "b.html": post_text(status="skip")},
            {"a", "b"},
        ),
    ],
    ids=["hugo", "jekyll", "eleventy", "pelican"],
)
def test_whatever_the_generator_builds_is_gated(tmp_path, site, files, slugs):
    blog = live_site(tmp_path, site)
    blog.ok("init")
    folder = next(path for path in site if path.endswith("kelp.md")).rpartition("/")[0]
    blog.commit({f"{folder}/{name}": text for name, text in files.items()})
    assert refused(blog) == slugs


@pytest.mark.ci
def test_a_post_in_html_is_adopted_approved_and_verified(tmp_path):
    config = HUGO["hugo.toml"] + '[security]\nallowContent = ["^text/(markdown|html)$"]\n'
    host, path = Host(tmp_path / "www"), "content/posts/by-hand.html"
    with serving(host) as url:
        site = live_site(tmp_path, HUGO | {"hugo.toml": config, path: PAGE}, url)
        site.ok("init")
        assert "by-hand" in site.ok("status") and site.stage("by-hand") == "published"
        site.configure(site={"verify_timeout": 0})
        site.ok("ledger", "init")
        build(tmp_path, ["hugo"], host.folder)
        # Indented lines and asterisks mean nothing here.
        site.write({path: PAGE + "\n    <p>Mended <em>by</em> *hand* [x](gone.png).</p>\n"})
        site.ok("approve", "by-hand", "--yes")
        site.git("push")
        assert "it lacks" in site.run("publish").output
        build(tmp_path, ["hugo"], host.folder)
        site.ok("publish")
        assert site.stage("by-hand") == "published"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", RST),
        ("a.adoc", "// A note\n= Tide tables\n:date: 2024-01-02\n:slug: tables\n\nimage::/images/a.png[]\n"),
        (
            "a.html",
            '<title>Tide tables</title><meta name="date" content="2024-01-02">'
            "<meta name='slug' content='tables'><img src=/images/a.png>",
        ),
    ],
)
def test_a_header_stands_in_for_front_matter(name, text):
    post = parse_post(external("pelican"), f"content/{name}", text.encode())
    assert (post.title, post.date.day, post.url_name, post.shown) == (
        "Tide tables",
        2,
        "tables",
        ("/images/a.png",),
    )


def test_only_plain_prose_must_be_on_the_page():
    source = (
        "= Title\nAda Marsh\n\n== A heading\na. Low water is *at* noon,\n// not shown\n"
        "see <<a,the table>> or `ask Ada`_ first.\n\n"
        "////\nNot shown.\n////\n\n.. note\n\n   Nor this.\n"
    )
    assert as_html(source, "a.adoc", "_") == "<p>_ _ Low water is _ noon, _ see _ or _ first.</p>"
