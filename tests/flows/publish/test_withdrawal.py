"""A withdrawal is done when the page is seen to be gone, and not before."""

import json

import pytest

from copydesk.net.loopback import Response
from support.blog import post_text
from support.existing import live_site
from support.lagging import lagging_site


def record_versions(blog):
    found = blog.git("--git-dir=../remote.git", "grep", "-h", '"version"', "copydesk-ledger", "--", "posts")
    return {line.strip(" ,")[-1] for line in found.splitlines()}


def is_logged_as_down(blog, slug):
    return "taken-down" in [event["kind"] for event in json.loads(blog.ok("log", "--json", slug))["events"]]


def test_the_page_comes_down_though_the_post_and_its_entry_were_deleted_after_the_withdrawal(public):
    blog = public.blog
    public.pushed()
    public.pushed("eels", body="They travel far.")
    blog.ok("publish")
    blog.ok("withdraw", "tides")
    blog.git("push", "--no-verify")
    # The eels go too, but nobody withdrew them.
    blog.git("rm", "content/posts/*.md", "content/manifest/*.yaml")
    blog.commit()
    blog.git("push", "--no-verify")
    public.clone("runner", "--depth=1").ok("publish")
    assert public.page() is None and public.page("eels")
    assert record_versions(blog) == {"1"} and "Nothing is due" in blog.ok("publish")


@pytest.mark.ci
def test_a_withdrawn_post_says_so_and_is_down_only_when_the_host_stops_showing_it(public):
    blog = public.blog
    public.pushed()
    blog.ok("publish")
    cached = Response(200, public.page().encode())
    blog.ok("withdraw", "tides")
    blog.git("push", "--no-verify")
    for answer, reason in ((cached, "still shows it"), (Response(503), "answers 503")):
        public.host.instead = lambda request, answer=answer: answer
        result = blog.run("publish")
        assert result.exit_code == 1 and reason in result.output
        assert reason in blog.status()["reason"] and blog.status()["next"] == "copydesk publish"
    assert not is_logged_as_down(blog, "tides")
    public.host.instead = None
    assert "its page is down" in blog.ok("publish") and is_logged_as_down(blog, "tides")

    head = blog.commit({"content/posts/tides.md": post_text(body="Second thoughts.")})
    assert blog.status()["reason"].startswith("withdrawn") and blog.status()["next"] == ""
    blog.ok("advance")
    assert blog.git("rev-parse", "HEAD") == head


@pytest.mark.ci
def test_on_an_external_site_withdraw_hides_the_post_and_publish_waits_for_the_host(tmp_path):
    with lagging_site(tmp_path) as site:
        blog = site.blog
        site.build()
        blog.write({"content/posts/kelp.md": blog.read("content/posts/kelp.md") + "A late thought.\n"})
        blog.ok("withdraw", "kelp")
        assert blog.push().returncode == 0
        assert "A late thought." in blog.git("show", "HEAD:content/posts/kelp.md")
        assert blog.status("kelp")["next"] == "copydesk publish"
        assert "still shows it" in blog.run("publish").output and not is_logged_as_down(blog, "kelp")

        blog.commit({"content/posts/kelp.md": None, "_desk/manifest/kelp.yaml": None})
        assert "still shows it" in blog.ok("status")
        site.build()
        assert "its page is down" in blog.ok("publish") and is_logged_as_down(blog, "kelp")
        assert record_versions(blog) == {"1"} and "Nothing is due" in blog.ok("publish")


@pytest.mark.parametrize(
    ("marker", "path", "fields", "hidden_by"),
    [
        ("hugo.toml", "content/posts/a.md", {"draft": "false"}, "draft: true"),
        (".eleventy.js", "posts/a.md", {}, "eleventyExcludeFromCollections: true"),
        (".eleventy.js", "posts/a.md", {"permalink": "/mine/"}, None),
        pytest.param("astro.config.mjs", "src/content/blog/a/index.md", {}, None, marks=pytest.mark.ci),
        pytest.param("pelicanconf.py", "content/a.md", {}, "Status: skip", marks=pytest.mark.ci),
    ],
)
def test_withdraw_hides_a_post_as_its_generator_does_or_else_moves_it(
    tmp_path, marker, path, fields, hidden_by
):
    text = post_text(date="2021-03-04", **fields).replace("\n", "\r\n")
    site = live_site(tmp_path, {marker: "", path: text})
    site.ok("init")
    site.git("push", "--no-verify")
    site.ok("withdraw", "a")
    assert site.run("gate", "origin/main", "HEAD").exit_code == 0 and site.git("status", "--short") == ""
    kept = (site.root / (path if hidden_by else f"_desk/withdrawn/{path}")).read_bytes().decode()
    assert (f"{hidden_by}\r\n" in kept and "Bring boots.\r\n" in kept) if hidden_by else kept == text


@pytest.mark.ci
def test_no_cover_is_served_while_its_post_is_hidden_or_ahead_or_withdrawn(tmp_path):
    with lagging_site(tmp_path) as site:
        blog, post, cover = site.blog, "content/posts/tides.md", "static/images/tides-cover.png"

        def push_and_audit():
            blog.git("push")
            site.build()
            blog.ok("audit", str(site.host.folder))

        blog.write({post: post_text(date="2999-01-02")})
        assert "before the post's date" in blog.ok("advance", "tides")
        blog.write({post: post_text(date="2024-05-04", draft="true")})
        assert "while the post is hidden" in blog.ok("advance", "tides")
        assert blog.status()["next"] == "" and "unhide it" in blog.status()["reason"]
        push_and_audit()

        logo = '<img src="/logo.svg" alt="Our logo">'
        blog.commit({"static/logo.svg": "<svg>a logo, also the theme's</svg>", "layouts/404.html": logo})
        blog.write({post: post_text(body="Bring boots.\n\n![Our logo](/logo.svg)", date="2024-05-04")})
        blog.ok("advance", "tides")
        approved = blog.read(post)
        hidden = approved.replace("---", "---\ndraft: true", 1)
        for left_as in (approved, hidden, None):
            blog.write({post: approved})
            blog.ok("approve", "tides", "--yes")
            assert (blog.root / cover).exists() and not blog.git("ls-files", "_desk/withdrawn")
            if left_as != approved:
                blog.commit({post: left_as})
            assert cover in blog.ok("withdraw", "tides") and (blog.root / "static/logo.svg").exists()
        push_and_audit()


@pytest.mark.ci
def test_withdraw_names_the_posts_that_include_the_text(tmp_path):
    including = post_text("Whole", '{{< include "content/posts/part.md" >}}')
    files = {"hugo.toml": "", "content/posts/part.md": post_text(), "content/posts/whole.md": including}
    site = live_site(tmp_path, files)
    site.ok("init")
    said = site.ok("withdraw", "part")
    assert "also on the page of whole" in said and "Next: copydesk approve whole, then git push" in said
