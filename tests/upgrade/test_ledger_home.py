"""The release and this version take turns at one ledger."""

import pytest

from support.blog import post_text
from support.git import git
from support.world import essay

pytestmark = pytest.mark.ci


def test_a_ledger_gains_its_home_and_the_release_goes_on_with_it(old_public, installation, released):
    blog = old_public.blog
    old_public.pushed("tides", body=essay("tides"))
    blog.ok("publish")
    installation.upgrade()

    old_public.pushed("ebb")
    blog.write({"content/posts/again.md": post_text("Again", essay("tides"))})
    blog.write({"content/linkedin/again.txt": "Other words."})
    blog.ok("approve", "again", "--yes")
    blog.git("push")
    assert "closely resembles `tides`" in blog.run("publish").output and old_public.sent() == (2, 2)
    blog.ok("approve", "again", "--yes", "--waive", "resembles")
    blog.git("push")
    home = git(old_public.remote, "show", "copydesk-ledger:home.json")

    runner = released.open(old_public.clone("runner").root)
    runner.ok("publish")
    assert set(runner.stages().values()) == {"published"} and old_public.sent() == (3, 3)
    assert git(old_public.remote, "show", "copydesk-ledger:home.json") == home
