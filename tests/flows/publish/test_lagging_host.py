"""An external host that serves an earlier version, or serves the page at an address of its own."""

from datetime import timedelta

import pytest

from copydesk.util import clock
from support.blog import Blog, post_text
from support.git import git
from support.lagging import lagging_site

KEPT, CUT = "Low water is at *noon* on Sunday.", "The harbour master is a fool."


@pytest.fixture
def site(tmp_path):
    with lagging_site(tmp_path) as site:
        yield site


def test_a_page_with_a_paragraph_that_was_cut_since_is_not_shared(site, tmp_path):
    site.push_version(f"{KEPT}\n\n{CUT}")
    site.build()
    site.push_version(f"{KEPT}\n\nBring boots.")
    site.push_version(KEPT)
    git(tmp_path, "clone", "--quiet", "--depth=1", (tmp_path / "remote.git").as_uri(), "runner")
    runner = Blog(tmp_path / "runner")
    assert "earlier version" in runner.run("publish").output and site.shares() == 0
    site.build()
    assert runner.run("publish").exit_code == 0 and site.shares() == 1


@pytest.mark.ci
@pytest.mark.parametrize(
    "edit",
    [
        {"body": KEPT, "date": "2024-05-05"},
        {"body": KEPT.replace("*", "")},
        {"body": KEPT.replace("Sunday", "*Sunday*")},
    ],
    ids=["date", "emphasis-removed", "emphasis-added"],
)
def test_an_edit_that_changes_no_word_is_waited_for(site, edit, monkeypatch):
    site.push_version(KEPT)
    assert site.blog.run("publish").exit_code == 1
    site.build()
    site.push_version(**edit)
    assert "earlier version" in site.blog.run("publish").output and site.shares() == 0
    tomorrow = clock.now() + timedelta(days=1)
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: tomorrow)
        assert site.blog.run("publish").exit_code == 1 and site.shares() == 0
    site.build()
    assert site.blog.run("publish").exit_code == 0 and site.shares() == 1


@pytest.mark.ci
def test_an_edit_that_the_theme_may_never_show_holds_the_post_only_for_a_while(site, monkeypatch):
    site.push_version(CUT)
    site.build()
    site.push_version(CUT, weight=3)
    assert site.blog.run("publish").exit_code == 0 and site.shares() == 1
    site.push_version(CUT.replace("fool", "**fool**"))
    assert "may be an earlier version" in site.blog.run("publish").output
    later = clock.now() + timedelta(minutes=61)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert site.blog.run("publish").exit_code == 0


@pytest.mark.parametrize("kept", ["sitemap.xml", pytest.param("index.xml", marks=pytest.mark.ci)])
@pytest.mark.ci
def test_a_page_at_another_address_is_found_and_shared_there(site, kept):
    site.push_version(KEPT)
    site.build()
    www, found = site.host.folder, f"{site.host.url}/archives/7f3a/"
    (www / "archives").mkdir()
    (www / "posts/tides").rename(www / "archives/7f3a")
    listing = (www / kept).read_text().replace(f"{site.host.url}/posts/tides/", found)
    for file in www.rglob("*.xml"):
        file.unlink()
    assert "answers 404" in site.blog.run("publish").output and site.shares() == 0
    (www / kept).write_text(listing)
    assert site.blog.run("publish").exit_code == 0
    assert [found in str(request) for request in site.linkedin.requests("comment")] == [True]
    assert site.blog.status()["reason"] == found and "Nothing is due" in site.blog.ok("publish")


@pytest.mark.ci
def test_a_page_that_an_edit_moves_is_not_shared_at_the_address_that_it_leaves(site):
    site.push_version(KEPT)
    site.build()
    site.push_version(KEPT, slug="springs")
    assert "answers 404" in site.blog.run("publish").output and site.shares() == 0


@pytest.mark.ci
@pytest.mark.parametrize("post", ["tides/index.md", "tides.md"])
def test_a_renamed_post_is_not_compared_with_a_text_that_it_takes_in(site, post):
    blog, part = site.blog, "content/posts/tides/appendix.md" if "/" in post else "content/posts/appendix.md"
    body = f'{KEPT}\n\n{{{{< include "{part}" >}}}}' if "/" not in post else KEPT
    layout = '{{ .Title }}{{ .Content }}{{ range .Resources.ByType "page" }}{{ .Content }}{{ end }}'
    blog.commit(
        {
            "layouts/single.html": layout,
            "layouts/shortcodes/include.html": "{{ readFile (.Get 0) | markdownify }}",
            f"content/posts/{post}": post_text("Spring tides", body, date="2024-05-04", cover="false"),
            part: post_text(
                "Tables", "The tables come from the harbour office.", draft=str("/" not in post).lower()
            ),
            "_desk/linkedin/tides.txt": "A few words on tides.\n",
        }
    )
    for step in (("approve", "tides", "--yes"), ("rename", "tides", "ebb")):
        blog.ok(*step)
        blog.git("push")
        site.build()
        blog.ok("publish")
    assert blog.stage("ebb") == "published" and site.shares() == 1
