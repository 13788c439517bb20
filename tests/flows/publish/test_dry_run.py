"""`publish --dry-run` shows what the real run then does, and does none of it."""

import json

import pytest

from copydesk.channels.linkedin.channel import IMAGE_URN, SHARE_URN
from support.git import git
from support.ledgers import use_site_branch


def site_files(public):
    if git(public.remote, "branch", "--list", "gh-pages"):
        return set(git(public.remote, "ls-tree", "-r", "--name-only", "gh-pages").split())
    folder = public.host.folder
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "branch", [False, pytest.param(True, marks=pytest.mark.ci)], ids=["folder", "branch"]
)
def test_it_writes_nothing_and_shows_the_pages_and_requests_of_the_real_run(public, branch):
    blog, linkedin = public.blog, public.linkedin
    if branch:
        use_site_branch(public)
    public.pushed()
    stored = sorted(public.remote.rglob("*")), git(public.remote, "for-each-ref")

    shown, plan = blog.ok("publish", "--dry-run"), json.loads(blog.ok("publish", "--dry-run", "--json"))

    assert (sorted(public.remote.rglob("*")), git(public.remote, "for-each-ref")) == stored
    assert not public.host.folder.exists() and linkedin.log == public.host.log == []
    assert blog.stage() == "approved" and blog.git("status", "--short") == ""
    assert "posts/tides/index.html" in shown and "POST /rest/posts" in shown and "A few words" in shown

    blog.ok("publish")
    (share,), (post,) = linkedin.shares(), plan["posts"]
    assert set(plan["written"]) == site_files(public) - {".copydesk-site.json"}
    planned = json.dumps([call["body"] for call in post["requests"]])
    sent = [json.loads(request.body) for request in linkedin.log if request.method == "POST"]
    assert json.loads(planned.replace(IMAGE_URN, share.image).replace(SHARE_URN, share.urn)) == sent
    again = json.loads(blog.ok("publish", "--dry-run", "--json"))
    assert again["posts"] == again["written"] == []


@pytest.mark.ci
def test_it_shows_what_would_be_held_or_removed(public):
    blog = public.blog
    public.pushed("old")
    blog.ok("publish")
    public.pushed()
    public.linkedin.fail("share", 504)
    blog.run("publish")
    blog.ok("withdraw", "old")
    blog.git("push", "--no-verify")

    result = blog.run("publish", "--dry-run")

    assert result.exit_code == 1 and "may or may not have been posted" in result.output
    assert "remove  posts/old/index.html" in result.output and "POST" not in result.output
    assert public.page("old")
