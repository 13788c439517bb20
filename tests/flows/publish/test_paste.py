"""`linkedin.mode: paste`: a person posts, and the ledger still knows."""

import pytest

from copydesk.net.loopback import Response

LINK = "https://www.linkedin.com/posts/test-writer_tides-activity-7300000000000000001-AbCd?utm_source=share"


@pytest.fixture
def blog(public):
    public.blog.configure(linkedin={"mode": "paste"})
    public.pushed()
    return public.blog


def test_the_text_is_printed_once_the_page_is_verified_and_a_link_completes_the_post(public, blog):
    public.host.instead = lambda request: Response(404)
    assert "A few words" not in blog.run("publish").output

    public.host.instead = None
    for result in (blog.run("publish"), public.clone("fresh").run("publish")):
        assert result.exit_code == 1 and "Next: copydesk reconcile tides --posted URL" in result.output
        assert "\nA few words on tides.\n" in result.output and "content/posts/tides.png" in result.output
        assert f"first comment:\n\n{public.host.url}/posts/tides/\n" in result.output
    assert blog.stage() == "blog-only"

    assert "tides: published" in blog.ok("reconcile", "tides", "--posted", LINK)
    assert "Nothing is due" in blog.ok("publish") and public.linkedin.log == []
    assert "urn:li:activity:7300000000000000001" in blog.ok("log", "tides")


@pytest.mark.ci
def test_a_switch_to_the_api_does_not_send_what_may_have_been_pasted(public, blog):
    blog.run("publish")
    blog.configure(linkedin={"mode": "api"})
    blog.git("push", "--no-verify")
    result = blog.run("publish")
    assert result.exit_code == 1 and "may be on LinkedIn already" in result.output
    assert public.linkedin.log == [] and blog.status()["next"] == "copydesk reconcile tides"
    assert "handed out to be pasted" in blog.run("reconcile", "tides").output

    blog.ok("reconcile", "tides", "--not-posted")
    assert blog.status()["reason"] == "the share is due, and not made yet"
    blog.ok("publish")
    assert public.sent() == (1, 1)
