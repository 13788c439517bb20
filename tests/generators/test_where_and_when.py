"""Where the publisher looks for a page, and from when, with no generator installed."""

import json
import shutil

import pytest

from support.blog import post_text
from support.small_sites import HEXO, HUGO, JEKYLL, adopted

pytestmark = pytest.mark.ci

PAST, AHEAD = "2025-03-04", "2999-03-04"
DATE_FIRST = {"date": PAST, "publishDate": AHEAD}
DATE_LAST = {"date": AHEAD, "publishDate": PAST}


@pytest.fixture(autouse=True)
def no_hugo(monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, **more: None if name == "hugo" else which(name, **more))


def planned(blog, posts):
    """Approve and push these. By slug: the address that `publish` would look at, or why it would not."""
    blog.commit(posts)
    blog.ok("approve", "--yes", *posts)
    blog.git("push", "--no-verify", "--quiet", "origin", "main")
    blog.ok("ledger", "init")
    plan = json.loads(blog.run("publish", "--dry-run", "--json").stdout)["posts"]
    return {post["slug"]: (post["url"] or post["note"]).removeprefix("https://sea.example") for post in plan}


def settings(site, more):
    name = next(iter(site))
    return site | {name: site[name] + more}


def test_hugo_is_due_by_its_publish_date(tmp_path):
    blog = adopted(tmp_path, settings(HUGO, '[permalinks]\nposts = "/:year/:filename/"'))
    posts = {"held.md": post_text("Held", **DATE_FIRST), "due.md": post_text("Due", **DATE_LAST)}
    plan = planned(blog, {f"content/posts/{name}": text for name, text in posts.items()})
    assert plan["due"] == "/2999/due/"
    assert "waits for its date" in plan["held"] and "2999" in plan["held"]


def test_the_builtin_site_is_due_by_its_publish_date(blog):
    blog.approved("held", **DATE_FIRST)
    blog.approved("due", **DATE_LAST)
    blog.git("push", "--no-verify", "--quiet")
    blog.ok("publish")
    assert (blog.stage("held"), blog.stage("due")) == ("approved", "published")
    assert not (blog.local_site / "posts/held").exists()


def test_hugo_takes_a_date_and_a_slug_from_the_name_if_told_to(tmp_path):
    blog = adopted(tmp_path, settings(HUGO, '[frontmatter]\ndate = [":filename", ":default"]'))
    assert planned(blog, {f"content/posts/{PAST}-tides.md": post_text()}) == {
        f"{PAST}-tides": "/posts/tides/"
    }


def test_hugo_reads_front_matter_below_six_dashes(tmp_path):
    blog = adopted(tmp_path, HUGO)
    blog.commit({"content/posts/draft.md": "---" + post_text(draft="true")})
    assert blog.run("gate", "HEAD^").exit_code == 0
    assert planned(blog, {"content/posts/a.md": "---" + post_text(slug="tides")}) == {"a": "/posts/tides/"}


def test_a_post_with_no_page_of_its_own_is_not_waited_for(tmp_path):
    plan = planned(adopted(tmp_path, HUGO), {"content/posts/part.md": post_text(headless="true")})
    assert plan == {"part": "it has no page of its own, because of `headless: true`"}


@pytest.mark.parametrize(
    ("setting", "advice"), [("", "as soon as it is pushed"), ("future: false", "build again")]
)
def test_jekyll_holds_a_future_post_only_if_told_to(tmp_path, setting, advice):
    plan = planned(adopted(tmp_path, settings(JEKYLL, setting)), {f"_posts/{AHEAD}-tides.md": post_text()})
    assert advice in plan[f"{AHEAD}-tides"]


def test_hexo_addresses_are_those_of_a_build_in_utc(tmp_path):
    blog = adopted(tmp_path, settings(HEXO, "timezone: Asia/Shanghai\npermalink: :category/:day/:title/"))
    posts = {
        "early.md": post_text("Early", date="2025-03-04 03:00:00"),
        "moved.md": post_text("Moved", permalink="my-link"),
        "nested.md": post_text("Nested", date="2025-03-04 12:00:00", categories="[[Sea Life, Eels]]"),
    }
    assert planned(blog, {f"source/_posts/{name}": text for name, text in posts.items()}) == {
        "early": "/uncategorized/03/early/",
        "moved": "/my-link",
        "nested": "/Sea-Life/Eels/04/nested/",
    }
