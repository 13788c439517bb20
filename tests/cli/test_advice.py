"""What a command advises can be run, and nothing else is printed beside it."""

import pytest

from copydesk.net import loopback
from copydesk.net.loopback import Response


def test_a_brief_with_no_writer_is_written_by_hand(blog):
    blog.ok("new", "--brief", "Spring tides")

    assert blog.status("spring-tides")["next"] == "copydesk new spring-tides"

    blog.ok("new", "spring-tides")
    status = blog.status("spring-tides")
    assert (status["stage"], status["title"]) == ("drafted", "Spring tides")


def test_a_deleted_post_is_not_taken_for_a_brief(blog):
    blog.approved()
    blog.commit({"content/posts/tides.md": None})
    for command in (["advance", "tides"], ["check", "tides"], ["approve", "tides", "--yes"]):
        said = blog.run(*command).output
        assert "brief" not in said and "  copydesk withdraw tides\n" in said


@pytest.mark.ci
def test_a_clone_that_is_behind_is_told_to_pull_before_it_pushes(public):
    other = public.clone("other")
    public.pushed()
    other.git("fetch")
    other.approved("ebb")
    assert other.status("ebb")["next"] == "git pull --no-rebase origin main && git push"


@pytest.mark.ci
def test_a_librarys_warnings_stay_off_the_terminal(blog):
    page = b"<html><title>Tides</title><body><article><p>Low water is at noon.</p></article></body></html>"
    blog.configure(research={"allow_private": True})
    with loopback.serving(lambda _: Response(200, page, {"Content-Type": "text/html"})) as url:
        blog.commit({"content/ideas/tides.md": f"# Tides\n\n{url}/tides\n"})
        said, _ = blog.spawn("brief", "tides").communicate()
    assert "Saved 1 new source" in said and "Warning" not in said
