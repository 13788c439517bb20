import hashlib
import json

import pytest

from support.blog import Blog, post_text
from support.git import git, repo_of
from support.models import TOKENS_IN, TOKENS_OUT, scripted, verdict

POST, WRITER = "content/posts/tides.md", "Test Writer <writer@blog.example>"


def events(blog, *flags, slug="tides"):
    return json.loads(blog.run("log", slug, "--json", *flags).stdout)["events"]


def bare(body):
    return post_text(body=body, cover="false", share="false")


def test_a_revision_names_its_author_or_model_and_the_findings_that_caused_it(tmp_path):
    blog = Blog(tmp_path)
    with scripted() as server:
        repo_of(
            tmp_path, {"copydesk.yaml": server.roles_yaml("writer", "checker"), POST: bare("TODO: time.")}
        )
        blog.run("check", "tides")
        blog.commit({POST: bare("Low water is at one.")})
        server.queue("checker", verdict(("at one", "The table says two.")), verdict())
        server.queue("writer", bare("Low water is at two."))
        blog.ok("advance", "tides")
    first, second, third = (one for one in events(blog) if one["kind"] == "revision")
    assert (first["by"], first.get("findings"), second.get("model")) == (WRITER, None, None)
    assert [" placeholder: " in finding for finding in second["findings"]] == [True]
    assert (third["model"], third["tokens"]) == ("writer", {"input": TOKENS_IN, "output": TOKENS_OUT})
    output = blog.ok("log", "tides")
    assert f"because of {POST}:7 checker: “at one” The table says two." in output
    assert "by writer (100 tokens in, 20 out)" in output and "Revision 3 passed the rules" in output


def test_a_fresh_clone_tells_who_approved_what_when_it_went_live_and_where_it_was_shared(public):
    public.pushed()
    public.blog.ok("publish")
    clone = public.clone("fresh")
    story = {one["kind"]: one for one in events(clone, "--fetch")}
    assert list(story) == ["revision", "check", "approval", "written", "verified", "share", "comment"]
    digest = hashlib.sha256((clone.root / POST).read_bytes()).hexdigest()
    assert (story["approval"]["by"], story["approval"]["files"][POST]) == (WRITER, digest)
    assert (story["verified"]["revision"], story["verified"]["url"]) == (1, f"{public.host.url}/posts/tides/")
    assert story["share"]["url"].startswith("https://www.linkedin.com/feed/update/urn:li:share:")
    output = clone.ok("log", "tides")
    for fact in (digest[:12], story["verified"]["url"], story["share"]["url"], "Now published"):
        assert fact in output


@pytest.mark.ci
def test_a_later_approval_promises_no_second_share(public):
    public.pushed()
    public.linkedin.fail("share", "drop")
    public.blog.run("publish")
    public.blog.approved(body="Low water is at two.")
    output = public.blog.ok("log", "tides")
    assert "it may or may not have been posted" in output and "Now unconfirmed" in output
    assert f"Approved revision 2, for LinkedIn as {public.linkedin.author}\n" in output


def test_the_story_outlives_a_rename_a_withdrawal_and_the_post(tmp_path):
    blog = Blog(repo_of(tmp_path / "blog", {"copydesk.yaml": ""}).root)
    blog.ok("rename", blog.approved("first"), "tides")
    assert "renamed to `tides`" in blog.run("log", "first").output
    blog.ok("withdraw", "tides")
    blog.commit({POST: None})
    kinds = [one["kind"] for one in events(blog)]
    assert kinds == ["revision", "check", "approval", "rename", "withdrawal", "removal"]
    assert "no longer in the repository" in blog.ok("log", "tides")


def test_a_shallow_clone_says_that_it_knows_less(tmp_path):
    blog = Blog(repo_of(tmp_path / "blog", {"copydesk.yaml": "", POST: bare("One.")}).root)
    blog.commit({POST: bare("Two.")})
    git(tmp_path, "clone", "--depth=1", blog.root.as_uri(), "shallow")
    assert "git fetch --unshallow" in Blog(tmp_path / "shallow").ok("log", "tides")
