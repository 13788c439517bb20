"""The gate's way out works where a post has lost its approval, and another post has taken its slug."""

import json

import pytest

from support.world import commands_in


@pytest.mark.ci
@pytest.mark.parametrize(("fate", "way"), [("renamed", 0), ("renamed", 1), ("deleted", 0)])
def test_the_way_out_names_the_post_that_lost_its_approval(public, fate, way):
    blog = public.blog
    blog.ok("check", blog.draft("tides"))
    checked = blog.read("content/manifest/tides.yaml")
    public.pushed("tides")
    public.pushed("ebb")
    blog.commit({"content/manifest/tides.yaml": checked})
    if fate == "renamed":
        blog.ok("rename", "tides", "flood")
    else:
        blog.git("rm", "content/*/tides.*")
        blog.commit()
    blog.ok("rename", "ebb", "tides")

    (refused,) = (
        post for post in json.loads(blog.run("gate", "--json").stdout)["posts"] if not post["passed"]
    )
    for _, *words in commands_in(refused["next"][way]):
        blog.ok(*words, *(["--yes"] if words[0] == "approve" else []))

    assert blog.run("gate").exit_code == 0
