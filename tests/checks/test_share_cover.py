"""A cover that a channel cannot take."""

import pytest

SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def draft(blog, slug="tides", **fields):
    blog.write({"content/posts/map.svg": SVG})
    return blog.draft(slug, cover="map.svg", **fields)


def test_an_svg_cover_stops_only_a_post_whose_cover_would_be_uploaded(blog):
    for command in (["check", draft(blog)], ["approve", "tides", "--yes"]):
        result = blog.run(*command)
        assert result.exit_code == 1 and "tides.md:3" in result.output and "[share-cover]" in result.output
    blog.ok("approve", draft(blog, "quiet", share="false"), "--yes")
    blog.write({"content/linkedin/tides.txt": None})
    blog.ok("approve", "tides", "--yes")
    blog.configure(linkedin={"mode": "paste"})
    blog.ok("check", draft(blog, "pasted"))
    blog.configure(linkedin={"mode": "local"})
    assert blog.run("approve", "pasted", "--yes").exit_code == 1


@pytest.mark.ci
def test_a_post_that_has_had_its_share_may_get_an_svg_cover(blog):
    blog.approved()
    blog.git("push")
    blog.ok("approve", draft(blog), "--yes")
    blog.git("push")
    assert blog.stage() == "published"
