"""One edit to many approved posts."""

import pytest

from support.blog import post_text

SLUGS = ["bay", "cove", "dune", "ebb", "firth"]


def write_posts(blog, host, slugs=SLUGS):
    for slug in slugs:
        body = f"Of the {slug}, see [the table](https://{host}.example/{slug})."
        blog.write({f"content/posts/{slug}.md": post_text(slug.title(), body, cover="false")})


@pytest.mark.ci
def test_the_gate_sums_up_and_one_command_shows_the_change_once_and_adds_no_share(public, tmp_path):
    blog, builds = public.blog, tmp_path / "builds"
    write_posts(blog, "old")
    blog.write({f"content/linkedin/{slug}.txt": f"On the {slug}." for slug in SLUGS})
    blog.configure(linkedin={"mode": "off"})
    blog.ok("approve", *SLUGS, "--yes")
    blog.configure(linkedin={"mode": "api"}, check={"build": ["sh", "-c", f"echo >> {builds}"]})
    blog.git("push", "--no-verify")
    write_posts(blog, "new")
    blog.write({"content/posts/firth.md": blog.read("content/posts/firth.md") + "\nAlso this.\n"})
    edited = blog.commit()

    refusal = blog.run("gate").output
    assert "refused 5 posts" in refusal and "copydesk approve --changed" in refusal
    assert len(refusal.splitlines()) < 8

    shown = blog.ok("approve", "--changed", "--yes")
    assert (
        shown.count("[-old-]{+new+}") == 2 and "in 3 more: cove, dune, ebb" in shown and "Also this" in shown
    )
    assert blog.git("rev-list", "--count", f"{edited}..HEAD") == "1" and builds.read_text() == "\n"
    blog.git("push")
    blog.ok("publish")
    assert "new.example" in public.page("dune") and public.sent() == (0, 0)
    assert "No approved post has changed" in blog.ok("approve", "--changed", "--yes")


@pytest.mark.ci
def test_a_post_that_fails_its_check_stops_no_other_and_a_draft_is_left_out(blog):
    write_posts(blog, "old", SLUGS[:3])
    blog.ok("approve", "bay", "cove", "--yes")
    write_posts(blog, "new", SLUGS[:3])
    blog.write({"content/posts/cove.md": post_text(body="TODO")})
    assert blog.run("approve", "--changed").exit_code == 2
    result = blog.run("approve", "--changed", "--yes")
    assert result.exit_code == 1 and "cove: not approved" in result.output
    assert [blog.stage(slug) for slug in SLUGS[:3]] == ["approved", "drafted", "drafted"]
