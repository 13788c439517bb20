"""What a command advises can be run, and nothing else is printed beside it."""

import subprocess
from datetime import timedelta

import pytest

from copydesk import Workspace
from copydesk.net import loopback
from copydesk.net.loopback import Response
from copydesk.util import clock
from support.blog import post_text
from support.small_sites import HUGO, adopted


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


def follow(blog, step):
    subprocess.run(step, shell=True, cwd=blog.root, check=True, capture_output=True)


@pytest.mark.ci
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_channel_that_the_remote_lacks_is_pushed_before_anything_is_published(blog, is_committed):
    channel = "channels: {bluesky: {account: ada.example}}\n"
    blog.write({"copydesk.yaml": blog.read("copydesk.yaml") + channel})
    blog.write({"content/shares/bluesky/tides.txt": "Low water. {url}\n"})
    *_, advised = blog.run("approve", blog.draft(), "--yes").stdout.splitlines()
    assert advised.endswith(":/copydesk.yaml && git push")
    blog.git("push")
    if is_committed:
        blog.commit()
    status = blog.status()
    assert "copydesk.yaml" in status["reason"] and status["next"].startswith("git commit") != is_committed
    follow(blog, status["next"])
    status = blog.status()
    assert ([share["state"] for share in status["shares"]], status["next"]) == (["sent", "sent"], "")


@pytest.fixture
def scheduled(tmp_path):
    """A Hugo site with a draft whose page is to wait, though its date would not hold it."""
    site = adopted(tmp_path, HUGO)
    site.git("push", "--no-verify")
    site.write({"content/posts/tides.md": post_text(date="2021-01-01", share="false")})
    site.ok("schedule", "tides", "2099-01-01 09:00")
    return site


@pytest.mark.ci
def test_no_push_is_advised_that_would_show_a_scheduled_page_early(scheduled):
    site = scheduled
    site.write({"content/posts/ebb.md": post_text("Ebb", "It goes out by six.", share="false")})
    assert "git commit, then copydesk status tides" in site.ok("approve", "tides", "--yes", "--no-commit")
    site.git("commit", "--message=Approve")
    said = site.ok("approve", "ebb", "tides", "--yes")
    assert "git push" not in said and "Next: set the post's date to 2099-01-01T09:00:00+00:00" in said
    steps = {row.slug: row.next for row in Workspace(site.root).status(["ebb", "tides"])}
    assert steps == {"ebb": "copydesk status tides", "tides": ""}
    assert "the gate refuses it" in site.status()["reason"] and site.push().returncode

    site.write({"content/posts/tides.md": post_text(date="2099-01-01T09:00:00+00:00", share="false")})
    assert "Next: git push" in site.ok("approve", "tides", "--yes") and site.push().returncode == 0


@pytest.mark.ci
def test_the_queue_offers_to_merge_a_scheduled_page_once_its_time_has_come(scheduled, monkeypatch):
    scheduled.git("switch", "--create", "tides")
    scheduled.ok("approve", "tides", "--yes")
    scheduled.git("push", "origin", "tides")
    assert "git push" not in scheduled.ok("queue", "--json")
    then = clock.now() + timedelta(days=100 * 365)
    monkeypatch.setattr(clock, "now", lambda: then)
    assert "git push origin main" in scheduled.ok("queue", "--json")
