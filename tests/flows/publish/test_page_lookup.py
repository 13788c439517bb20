"""A company Page can be read back, so `reconcile` looks for itself."""

import pytest

from copydesk.channels.linkedin.calls import comment_call, share_call
from support.blog import public_setup
from support.linkedin import PAGE, VERSION


@pytest.fixture
def public(tmp_path):
    with public_setup(tmp_path, page=PAGE, page_size=2) as setup:
        setup.pushed()
        yield setup


@pytest.mark.ci
def test_a_share_and_a_comment_are_found_on_the_last_page_of_results(public):
    blog, linkedin = public.blog, public.linkedin
    linkedin.fail("share", "drop", stored=True)
    blog.run("publish")
    (ours,) = linkedin.shares()
    for number in range(5):
        linkedin.client.send(share_call(PAGE, VERSION, f"Other news {number}", None, ""), 30)
        linkedin.client.send(comment_call(PAGE, VERSION, ours.urn, f"Remark {number}"), 30)

    assert ours.urn in blog.ok("reconcile", "tides") and blog.stage() == "comment-owed"
    linkedin.fail("comment", 504, stored=True)
    assert "tides: unconfirmed" in blog.run("publish").output
    assert "tides: published" in blog.ok("reconcile", "tides")

    assert len(linkedin.requests("shares")) == len(linkedin.requests("comments")) == 3
    assert public.sent() == (1 + 5, 1 + 5)


@pytest.mark.ci
def test_an_empty_failed_or_forbidden_lookup_settles_nothing(public):
    blog, linkedin = public.blog, public.linkedin
    linkedin.fail("share", 500, stored=True)
    blog.run("publish")
    linkedin.fail("shares", 503)
    for switches, said in [
        ({}, "503"),
        ({"finder_lag": 3600}, "proves nothing"),
        ({"finder_lag": 0, "page_reads": False}, "Not enough permissions"),
    ]:
        linkedin.change(**switches)
        asked = blog.run("reconcile", "tides")
        assert asked.exit_code == 1 and said in asked.output and "linkedin.com/company/4242/" in asked.output
        assert blog.stage() == "unconfirmed"
    assert public.sent() == (1, 0)
