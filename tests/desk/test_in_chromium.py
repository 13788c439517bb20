import re
import shutil

import pytest

from copydesk.net.loopback import Response, serving
from support.blog import Blog, post_text
from support.browser import browser, new_page, overflows, violations  # noqa: F401
from support.linkedin import picture
from support.review import COVER, SHARE, served


@pytest.fixture(scope="module")
def page(browser):  # noqa: F811
    with new_page(browser, "phone") as page:
        yield page


def commits(blog):
    """All that the last two hold, but for the time of the approval."""
    log = blog.git("log", "-2", "--patch", "--format=%an %ae %cn%n%B")
    return re.sub(r"(?m)^(index |[-+]  at: ).*", "", log)


def test_read_a_diff_meet_a_stale_page_and_approve_as_the_command_does(desk, page, tmp_path):
    blog = desk.blog
    blog.ok("approve", "tides", "--yes")
    blog.draft(body="Low water is at one. Bring boots.")
    blog.write({SHARE: "One.\nTwo.\nThree.\nBelow the fold.\n"})
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(desk.url)
    page.locator(".lane.drafted").get_by_role("link", name="About tides").click()
    assert [page.locator(mark).first.inner_text() for mark in ("del", "ins")] == ["noon", "one"]
    preview = page.frame_locator("iframe")
    assert "Low water is at one." in preview.locator(".prose").inner_text()
    assert preview.locator(".cover").evaluate("cover => cover.decode().then(() => cover.naturalWidth)") == 40
    assert "Below the fold." not in page.locator("#share").inner_text()
    page.get_by_label("…more").click()
    assert "Below the fold." in page.locator("#share").inner_text()

    blog.draft(body="Low water is at two. Bring boots.")
    page.get_by_role("button", name="Approve").click()
    assert page.locator(".notice h1").inner_text() == "Nothing was approved"
    assert blog.stage() == "drafted"

    twin = Blog(shutil.copytree(blog.root, tmp_path / "twin"))
    page.get_by_role("link", name="Open the post again").click()
    assert page.locator("ins").inner_text() == "two"
    page.get_by_role("button", name="Approve").click()
    page.locator(".stage.approved").wait_for()
    twin.ok("approve", "tides", "--yes")
    assert commits(blog) == commits(twin) and "Copydesk-Step: approve" in commits(blog)
    assert blog.git("status", "--short") == ""
    assert [url for url in asked if not url.startswith(desk.url)] == []


@pytest.mark.ci
def test_a_script_in_a_post_never_runs_on_the_desk(desk, page):
    heard, blog = [], desk.blog
    with serving(lambda request: heard.append(request.path) or Response(204)) as other:
        script = f"document.body.dataset.ran = 1; fetch('{other}/script'); top.document.forms[0].submit()"
        body = f'<p>Low water.</p>\n\n<script>{script}</script>\n\n<svg onload="{script}"></svg>'
        blog.write({".git/copydesk/site/index.html": body})
        blog.draft(body=f'{body}\n\n<img src="{other}/image" alt="Far">')
        for path in ("/posts/tides", desk.preview(), "/site/"):
            page.goto(desk.url + path)
            post = page.frames[-1]
            assert post.locator("script").count() == 1
            assert post.evaluate("[origin, 'ran' in document.body.dataset]") == ["null", False]
    assert heard == [] and blog.stage() == "drafted"


@pytest.mark.ci
def test_another_site_can_neither_read_a_draft_nor_press_the_button(desk, page):
    post, preview = f"{desk.url}/posts/tides", desk.url + desk.preview()
    fields = "".join(f'<input name="{name}" value="{value}">' for name, value in desk.form().items())
    html = (
        f'<iframe src="{post}"></iframe><iframe src="{preview}"></iframe>'
        f'<img src="{desk.url}/images/tides/{COVER.replace("/", "%2F")}">'
        f'<form method="post" action="{post}">{fields}<button>Go</button></form>'
    )
    site = Response(200, html.encode(), {"Content-Type": "text/html"})
    with serving(lambda _: site) as other:
        page.goto(other)
        for url in (post, preview):
            assert page.evaluate("url => fetch(url).then(r => r.text(), () => 'refused')", url) == "refused"
        assert ["About tides" in frame.content() for frame in page.frames] == [False] * 3
        assert page.evaluate("document.images[0].naturalWidth") == 0
        with page.expect_response(post) as pressed:
            page.click("button")
        assert pressed.value.status == 403
    assert desk.blog.stage() == "drafted"


@pytest.mark.ci
def test_every_kind_of_page_is_accessible_and_fits_a_phone(blog, page):
    long = "long" * 25
    blog.draft("kelp", title=long)
    blog.ok("approve", "kelp", blog.draft(), "--yes")
    blog.git("push")
    blog.draft(body=f"Low water is at one. {long}\n\n![](tides.png)")
    blog.write({COVER: picture(size=(1200, 600)), SHARE: f"{long}\n" * 4})
    blog.write(
        {
            "content/briefs/kilns.md": "# Kilns\n",
            "content/posts/ar.md": post_text("المد", "TODO المد", share="false"),
        }
    )
    blog.configure(roles={"writer": {"command": ["false"]}})
    blog.run("advance", "ar", "--budget", "0")
    assert blog.stage("ar") == "rejected"
    paths = [
        "/",
        "/?stage=drafted",
        "/posts/tides",
        "/posts/kelp",
        "/posts/ar",
        "/posts/kilns",
        "/no",
        "/feed/",
    ]
    with served(blog) as desk:

        def faults():
            page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
            return [*violations(page), *["overflows"] * overflows(page)]

        # A preview is a page of the site, whose theme has its own test.
        for path in paths:
            page.goto(desk.url + path)
            assert faults() == [], path
        objection = '{"verdict": "fail", "findings": [{"quote": "at one", "problem": "It is at two."}]}'
        blog.configure(roles={"checker": {"command": ["echo", objection]}})
        page.goto(f"{desk.url}/posts/tides")
        page.get_by_role("button", name="Approve").click()
        page.get_by_text("The post fails its check.").wait_for()
        page.wait_for_load_state()
        assert faults() == []
