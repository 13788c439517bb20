"""Faults that users of other tools have met, and the ways in which LinkedIn is reported to vary."""

import json

import pytest

from copydesk.channels.linkedin import channel as sharing
from support.blog import post_text
from support.ledgers import once

SHARE, POST = "content/linkedin/tides.txt", "content/posts/tides.md"


def approve_again(blog, files, slug="tides"):
    blog.write(files)
    blog.ok("approve", slug, "--yes")
    blog.git("push", "--no-verify")


def held(blog, stage):
    result = blog.run("publish")
    assert result.exit_code == 1 and f"tides: {stage}" in result.output and blog.stage() == stage, (
        result.output
    )
    return result.output


def test_reserved_characters_reach_the_feed_whole_and_a_spelling_fix_shares_nothing(public):
    blog, text = public.blog, "We cut builds (all of them) to 4 min [p95] with max_jobs."
    blog.draft("max_jobs", body="Low water is at nooon.")
    approve_again(blog, {"content/linkedin/max_jobs.txt": text}, "max_jobs")
    blog.ok("publish")

    (share,), (request,) = public.linkedin.shares(), public.linkedin.requests("share")
    assert r"\(all of them\) to 4 min \[p95\] with max\_jobs" in json.loads(request.body)["commentary"]
    assert share.text == text == blog.read("content/linkedin/max_jobs.txt")
    assert [comment.text for comment in share.comments] == [f"{public.host.url}/posts/max_jobs/"]

    path = "content/posts/max_jobs.md"
    approve_again(blog, {path: blog.read(path).replace("nooon", "noon")}, "max_jobs")
    blog.ok("publish")
    assert "at noon." in public.page("max_jobs") and public.sent() == (1, 1)


def test_a_share_that_is_too_long_in_utf16_fails_the_check_and_is_not_cut(blog):
    text = "a" * 2990 + "\U0001f680" * 6
    blog.draft()
    blog.write({SHARE: text})
    result = blog.run("check", "tides", "--json")
    (error,) = [f for f in json.loads(result.stdout)["posts"][0]["findings"] if f["severity"] == "error"]
    assert result.exit_code == 1 and error["file"] == SHARE and blog.read(SHARE) == text
    assert "3,002" in error["message"] and "3,000" in error["message"]


def test_a_504_after_storing_is_held_on_every_machine_and_reconcile_says_what_to_look_for(public):
    public.pushed()
    public.linkedin.fail("share", 504, stored=True)
    held(public.blog, "unconfirmed")
    fresh = public.clone("fresh")
    assert "Next: copydesk reconcile tides" in held(fresh, "unconfirmed")
    requests = len(public.linkedin.log)

    asked = fresh.run("reconcile", "tides")

    assert asked.exit_code == 1 and fresh.stage() == "unconfirmed"
    for words in (
        "A few words on tides.",
        "UTC, from the machine",
        "504",
        "linkedin.com/in/me/",
        "--posted URL",
    ):
        assert words in asked.output
    assert public.sent() == (1, 0) and len(public.linkedin.log) == requests
    assert fresh.run("reconcile", "tides", "--posted", "https://blog.example/").exit_code == 2
    assert fresh.stage() == "unconfirmed"


@pytest.mark.ci
def test_a_comment_that_meets_404_is_tried_a_few_times_and_then_owed(public, monkeypatch):
    monkeypatch.setattr(sharing, "PROPAGATION_WAITS", (0, 0))
    public.linkedin.change(comment_delay=3600, urn_kind="ugcPost")
    public.pushed()
    assert "up to a minute" in held(public.blog, "comment-owed") and public.sent() == (1, 3)

    public.linkedin.change(comment_delay=0)
    before = len(public.linkedin.log)
    output = public.blog.ok("publish")

    (share,), (request,) = public.linkedin.shares(), public.linkedin.log[before:]
    assert json.loads(request.body)["object"] == share.urn and len(share.comments) == 1
    assert "/feed/update/urn:li:ugcPost:" in output and public.blog.stage() == "published"


@pytest.mark.parametrize("cover", [True, False], ids=["at the upload", "at the share"])
@pytest.mark.ci
def test_a_retired_version_and_an_expired_token_are_refusals_that_name_their_fix(public, cover):
    blog, linkedin = public.blog, public.linkedin
    blog.configure(linkedin={"version": "202501"})
    blog.draft()
    approve_again(blog, {} if cover else {POST: post_text()})
    linkedin.change(retired_versions=("202501",), token_state="expired")
    assert "copydesk login" in held(blog, "blog-only") and "copydesk login" in blog.status()["reason"]

    linkedin.change(token_state="active")
    assert "linkedin.version" in held(blog, "blog-only") and "linkedin.version" in blog.status()["reason"]

    blog.configure(linkedin={"version": "202611"})
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert [len(share.comments) for share in linkedin.shares()] == [1]


@pytest.mark.ci
def test_where_a_token_may_not_comment_the_way_out_is_a_comment_by_hand(public):
    public.linkedin.change(v2_comments=False)
    public.pushed()
    output = held(public.blog, "comment-owed")
    way_out = f"reconcile tides --posted {public.linkedin.shares()[0].urn}"
    assert "by hand" in output and way_out in output and way_out in public.blog.status()["reason"]

    assert "another post's link" in public.blog.run("reconcile", "tides", "--posted", "urn:li:share:7").output
    public.blog.ok(*way_out.split())
    assert "Nothing is due" in public.blog.ok("publish") and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_share_with_no_id_is_never_sent_again_and_its_link_frees_the_comment(public):
    public.pushed()
    public.linkedin.fail("share", "no-id")
    held(public.blog, "comment-owed")
    assert public.blog.status()["next"] == "copydesk reconcile tides --posted URL"
    assert public.blog.run("reconcile", "tides", "--not-posted").exit_code == 1

    public.blog.ok("reconcile", "tides", "--posted", public.linkedin.shares()[0].urn)
    assert public.blog.status()["reason"] == "the comment is due, and not made yet"
    public.blog.ok("publish")
    assert public.sent() == (1, 1)


@pytest.mark.ci
def test_the_post_that_a_duplicate_error_names_is_only_a_candidate(public):
    linkedin = public.linkedin
    linkedin.change(duplicate_window=600, duplicate_names_dead_urn=True)
    public.pushed()
    linkedin.fail("share", 504, stored=True)
    held(public.blog, "unconfirmed")
    public.blog.ok("reconcile", "tides", "--not-posted")

    held(public.blog, "unconfirmed")

    asked = public.blog.run("reconcile", "tides").output
    assert "which may be this one: https://www.linkedin.com/feed/update/urn:li:share:" in asked
    assert linkedin.shares()[0].urn not in asked and public.sent() == (2, 0)


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.ci
def test_the_same_text_is_not_shared_again_under_a_new_slug(public, by_hand):
    blog = public.blog
    public.pushed()
    if by_hand:
        public.linkedin.fail("upload", 500)
        assert "Next: copydesk publish" in held(blog, "blog-only")
        blog.ok("reconcile", "tides", "--posted", "urn:li:share:7")
    else:
        blog.ok("publish")
    sent = public.sent()
    blog.draft("moved")
    approve_again(blog, {"content/linkedin/moved.txt": "A few words\non tides."}, "moved")

    result = blog.run("publish", "moved")

    assert result.exit_code == 1 and "already shared for `tides`" in result.output
    assert public.sent() == sent and public.page("moved")


def test_a_withdrawal_pushed_while_the_page_is_verified_stops_the_share(public):
    public.pushed()
    runner = public.clone("runner")
    public.blog.ok("withdraw", "tides")
    public.host.instead = once("/posts/tides/", lambda: public.blog.git("push", "--no-verify"))
    result = runner.run("publish")
    assert result.exit_code == 1 and "changed on the remote during this run" in result.output
    runner.ok("publish")
    assert public.page() is None and public.sent() == (0, 0)


def test_a_post_approved_in_rehearsal_is_not_sent_to_the_real_account_until_approved_again(public):
    public.blog.configure(linkedin={"mode": "local"})
    public.blog.approved()
    public.blog.configure(linkedin={"mode": "api"})
    public.blog.git("push", "--no-verify")
    assert "not shared" in public.blog.ok("publish")
    assert public.page() and public.linkedin.log == []

    approve_again(public.blog, {})
    public.blog.ok("publish")
    assert public.sent() == (1, 1)


@pytest.mark.ci
def test_a_copied_link_names_the_feeds_item_and_a_wrong_one_can_be_corrected(public):
    blog, linkedin = public.blog, public.linkedin
    public.pushed()
    linkedin.fail("share", 504, stored=True)
    held(blog, "unconfirmed")

    for number in ("7", linkedin.shares()[0].activity.rpartition(":")[2]):
        link = f"https://www.linkedin.com/posts/test-writer_tides-activity-{number}-AbCd"
        assert "Recorded the share" in blog.ok("reconcile", "tides", "--posted", link)
    blog.ok("publish")

    assert [len(share.comments) for share in linkedin.shares()] == [1] and public.sent() == (1, 2)


@pytest.mark.ci
def test_an_attempt_outlives_its_post_and_is_settled_without_it(public):
    blog = public.blog
    public.pushed()
    public.linkedin.fail("comment", "drop")
    held(blog, "unconfirmed")
    blog.commit({POST: None, "content/manifest/tides.yaml": None})
    blog.git("push", "--no-verify")
    held(blog, "unconfirmed")
    assert "briefed" not in blog.ok("reconcile", "tides", "--not-posted")
    assert "Nothing is due" in blog.ok("publish")
