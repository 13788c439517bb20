import re
import shutil

import pytest

from copydesk.net.loopback import Response, serving
from support.blog import Blog, post_text
from support.browser import browser, new_page, overflows, violations  # noqa: F401
from support.linkedin import picture
from support.review import COVER, POST, SHARE, served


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
    page.locator("#blocking").get_by_role("link", name="Read and approve").click()
    assert [page.locator(mark).first.inner_text() for mark in ("del", "ins")] == ["noon", "one"]
    preview = page.frame_locator("iframe")
    assert "Low water is at one." in preview.locator(".prose").inner_text()
    assert preview.locator(".cover").evaluate("cover => cover.decode().then(() => cover.naturalWidth)") == 40
    assert "Below the fold." not in page.locator("#share").inner_text()
    page.locator(".more summary").press("Enter")
    assert "Below the fold." in page.locator("#share").inner_text()

    blog.draft(body="Low water is at two. Bring boots.")
    page.get_by_role("button", name="Approve").click()
    assert page.locator("[role=alert] h2").inner_text() == "Nothing was approved"
    assert blog.stage() == "drafted"

    twin = Blog(shutil.copytree(blog.root, tmp_path / "twin"))
    assert unread(page) == ["two", "A few words on tides"]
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


def press(page, name, within="main"):
    """A button, by keyboard. Returns what the next page says of it."""
    with page.expect_navigation():
        page.locator(within).get_by_role("button", name=name, exact=True).press("Enter")
    return " ".join(page.locator(".banner").all_inner_texts())


def follow(page, name, within="body"):
    with page.expect_navigation():
        page.locator(within).get_by_role("link", name=name).press("Enter")


def unfold(page, words):
    page.locator("summary", has_text=words).first.press("Enter")


def unread(page):
    return page.locator("#changes ins").all_inner_texts()


@pytest.mark.ci
def test_nothing_unseen_is_approved_after_a_link_back_a_second_tab_or_a_moved_branch(public, browser):  # noqa: F811
    blog, author = public.blog, public.clone("author")

    def edit(who, hour):
        who.draft(body=f"Low water is at {hour}. Bring boots.")
        who.commit()

    edit(blog, "noon")
    edit(blog, "one")
    blog.ok("check", "tides")
    with served(blog) as desk, browser.new_context() as window:
        page, tab = window.new_page(), window.new_page()
        page.goto(f"{desk.url}/posts/tides")
        edit(blog, "two")
        follow(page, "What changed in revision 2")
        assert unread(page) == ["one"] and page.locator("[method=post]").count() == 0
        page.get_by_label("To", exact=True).select_option("3")
        press(page, "Compare")
        assert page.locator("#changes .text").inner_text().endswith("at noon two. Bring boots.")
        follow(page, "Back to the post")
        assert unread(page) == ["two"] and "Marked as read" in press(page, "Mark as read")

        follow(page, "Board")
        edit(blog, "three")
        page.go_back()
        # A browser may bring the old page back, and then its button must fail.
        if "at three" not in page.locator("#text").inner_text():
            assert "Nothing was approved" in press(page, "Approve")
        assert unread(page) == ["three"]

        tab.goto(page.url)
        unfold(tab, "Set a time")
        tab.get_by_label("When").fill("2099-01-01 09:00")
        assert "counts once it is approved" in press(tab, "Schedule")
        assert "Nothing was approved" in press(page, "Approve")
        assert "2099-01-01 09:00" in unread(page)[0] and blog.stage() == "drafted"

        author.git("switch", "--create", "sam/tides")
        edit(author, "five")
        author.git("push", "origin", "sam/tides")
        page.goto(desk.url)
        for _ in range(50):  # the board does not wait for a slow remote
            if page.locator("#branches").count():
                break
            page.reload()
        follow(page, "Read and approve", "#branches")
        assert "at five" in page.frame_locator("iframe").locator(".prose").inner_text()
        edit(author, "six")
        author.git("push", "origin", "sam/tides")
        assert "the branch has moved" in press(page, "Approve").lower() and unread(page) == ["six"]
        assert violations(page) == [] and "Approved." in press(page, "Approve")
    author.git("pull", "origin", "sam/tides")
    assert (author.stage(), blog.stage()) == ("approved", "drafted") and "six" in author.read(POST)


@pytest.mark.ci
def test_a_week_is_run_from_the_desk_by_keyboard(public, browser):  # noqa: F811
    blog = public.blog
    blog.configure(version=2, timezone="Asia/Tokyo", channels={"x": {"kind": "paste", "account": "ada"}})
    blog.draft(body="Low water is at *noon* today. Bring boots.")
    blog.write({SHARE: b"Low water.\r\nCome.\r\n", "content/shares/x/tides.txt": "Low water.\n"})
    with served(blog) as desk, new_page(browser) as page:
        page.goto(desk.url)
        assert "it passes" in press(page, "Check tides") and blog.stage() == "checked"

        page.get_by_role("group", name="The post’s text").focus()
        for key in ["ArrowDown"] * 2 + ["ArrowRight"] * 3 + ["Shift+ArrowRight"] * 2 + ["Enter"]:
            page.keyboard.press(key)
        page.keyboard.type("Which day?")
        assert page.get_by_label("Quoted words").input_value() == "at *noon* today"
        press(page, "Ask for changes")
        assert page.locator("mark.note").inner_text() == "at *noon* today"
        assert page.get_by_role("button", name="Approve").count() == 0
        press(page, "Resolve", ".margin")

        page.locator("#L6").dblclick(position={"x": 50, "y": 8})
        page.get_by_role("button", name="Comment on these words").click()
        assert page.get_by_label("Quoted words").input_value() == "water"
        page.get_by_label("Quoted words").fill("Bring sandals")
        page.get_by_label("Your note").fill("Or waders.")
        assert "not in the post" in press(page, "Comment")
        page.get_by_label("Quoted words").fill("Bring boots")
        press(page, "Comment")
        assert "Or waders." in page.locator(".margin .note").inner_text()
        press(page, "Resolve", ".margin")

        unfold(page, "Correct the text")
        page.get_by_label("The text for linkedin").fill("Low water at noon.\nCome.")
        press(page, "Save and commit")
        assert (blog.root / SHARE).read_bytes() == b"Low water at noon.\r\nCome.\r\n"
        assert blog.git("status", "--short") == "" and "24 of 3,000" in page.locator("#share").inner_text()

        page.get_by_label("Share on x").press("Space")
        press(page, "Approve")
        assert [share["channel"] for share in blog.status()["shares"]] == ["linkedin"]
        unfold(page, "Change its channels")
        page.get_by_label("Share on x").press("Space")
        press(page, "Approve these channels")
        follow(page, "Board")
        follow(page, "Schedule…")
        page.get_by_label("What", exact=True).select_option("x")
        page.get_by_label("When").fill("2099-03-01 00:30")
        assert "2099-03-01 00:30 JST" in press(page, "Schedule")
        page.goto(f"{desk.url}/calendar?month=2099-03&channel=x")
        assert "00:30 x, due" in page.locator(".day:has([datetime='2099-03-01'])").inner_text()

        blog.git("push", "--no-verify")
        for answer, stored in (("not posted", False), ("posted", True)):
            public.linkedin.fail("share", 504, stored=stored)
            assert blog.run("publish").exit_code == 1
            page.goto(desk.url)
            page.locator("#held").get_by_role("link", name="Settle it").press("Enter")
            if stored:
                assert violations(page) == [] and "still in doubt" in press(page, "Ask LinkedIn")
                page.get_by_label("the share’s link").fill(public.linkedin.shares()[0].urn)
            else:
                page.get_by_label("I looked").press("Space")
            assert f"Recorded the share as {answer}" in press(page, f"Record it as {answer}")
        assert blog.status()["shares"][0]["url"] and len(public.linkedin.shares()) == 1

        unfold(page, "Take the approval back")
        assert "Withdrawn" in press(page, "Withdraw") and "withdrawn" in blog.status()["reason"]


@pytest.mark.parametrize(
    "widths",
    [pytest.param([320, 1280], marks=pytest.mark.ci), pytest.param([900], marks=pytest.mark.slow)],
    ids=["on a phone and a desktop", "on a tablet"],
)
def test_every_kind_of_page_is_accessible_and_fits(blog, browser, widths):  # noqa: F811
    long = "long" * 25
    blog.draft("kelp", title=long)
    blog.ok("approve", "kelp", blog.draft(), "--yes")
    blog.git("push")
    blog.draft(body=f"Low water is at one. {long}\n\n![](tides.png)")
    blog.write({COVER: picture(size=(1200, 600)), SHARE: f"{long}\n" * 4})
    blog.write(
        {"content/briefs/kilns.md": "# Kilns\n", "content/sources/tides/a.md": "Low water is at one.\n"}
    )
    blog.write({"content/linkedin/ar.txt": "المد مرتين\n" * 4})
    blog.commit({"content/posts/ar.md": post_text("المد", "يأتي المد مرتين")})
    blog.commit({"content/posts/ar.md": post_text("المد", "يأتي المد يوميا. TODO")})
    blog.configure(roles={"writer": {"command": ["false"]}})
    blog.run("advance", "ar", "--budget", "0")
    assert blog.stage("ar") == "rejected"
    paths = ["/", "/?stage=drafted", "/calendar", "/no", "/feed/", "/posts/ar?from=1&to=2"]
    paths += [f"/posts/{slug}" for slug in ("tides", "kelp", "ar", "kilns")]
    objection = '{"verdict": "fail", "findings": [{"quote": "at one", "problem": "It is at two."}]}'
    with served(blog) as desk, new_page(browser) as page:
        assert desk.act("comment", "ar", text="متى؟", quote="يأتي", changes="yes").status == 303

        def faults():
            page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
            found = []
            for width in reversed(widths):
                page.set_viewport_size({"width": width, "height": 640})
                found += [*violations(page), *[f"overflows at {width}"] * overflows(page)]
            return found

        # A preview is a page of the site, whose theme has its own test.
        for path in paths:
            page.goto(desk.url + path)
            assert faults() == [], path
            if path == "/":
                assert page.locator("#blocking h3").bounding_box()["y"] < 400
            if path == "/posts/ar?from=1&to=2":
                assert page.locator("#changes .text").inner_text().count("مرتين يوميا") == 1
        blog.configure(roles={"checker": {"command": ["echo", objection]}})
        page.goto(f"{desk.url}/posts/tides")
        assert "The post fails its check" in press(page, "Approve")
        assert faults() == [] and page.get_by_role("button", name="Approve").count() == 0


@pytest.mark.ci
def test_what_she_types_is_neither_lost_nor_taken_for_approved(desk, browser):  # noqa: F811
    blog, other = desk.blog, "content/shares/x/tides.txt"
    channels = "version: 2\nremote: origin\nchannels: {x: {kind: paste, account: ada}}\n"
    blog.draft(body="The tide is low. Later the tide is high. Bring boots.")
    blog.commit({"copydesk.yaml": channels, other: "Low water.\n"})
    with new_page(browser) as page:
        page.goto(f"{desk.url}/posts/tides")
        first, second = (page.get_by_label(f"The text for {name}") for name in ("linkedin", "x"))
        note = page.get_by_label("Your note")
        for summary in page.locator("summary", has_text="Correct the text").all():
            summary.press("Enter")
        first.fill("First words.")
        second.fill("Second words.")
        page.get_by_role("group", name="The post’s text").focus()
        for key in ["ArrowDown"] * 2 + ["ArrowRight"] * 6 + ["Enter"]:
            page.keyboard.press(key)
        page.keyboard.type("Which one?")
        assert violations(page) == []
        page.get_by_role("button", name="Approve").press("Enter")
        assert page.locator(":focus").get_attribute("name") == "wording" and blog.stage() == "drafted"

        follow(page, "Board")
        page.go_back()
        assert "saved and committed" in press(page, "Save and commit", ".on-linkedin")
        assert [one.input_value() for one in (second, note)] == ["Second words.", "Which one?"]
        press(page, "Comment")
        assert note.input_value() == "" and 'Later the <mark class="note">tide<' in page.content()

        blog.write({other: "Sam's words.\n"})
        page.reload()
        assert "changed since it was shown" in press(page, "Save and commit", ".on-paste")
        assert (second.input_value(), blog.read(other)) == ("Second words.", "Sam's words.\n")
        page.locator(".on-paste").get_by_role("button", name="Discard").press("Enter")
        assert second.input_value() == "Sam's words."

        for change, marked in (
            ({SHARE: "Newer words.\n"}, "Share text changed"),
            ({COVER: picture(colour="red")}, "Image changed"),
            ({"copydesk.yaml": channels.replace("ada", "sam")}, "as sam"),
            ({"copydesk.yaml": channels.replace("ada", "sam, delay: 3h")}, "3h after"),
        ):
            blog.write(change)
            assert "Nothing was approved" in press(page, "Approve")
            assert marked in page.locator("#changes").inner_text()
        assert "Approved." in press(page, "Approve") and blog.read(SHARE) == "Newer words.\n"


@pytest.mark.ci
def test_on_any_port_a_file_downloads_and_a_moved_post_opens_at_its_section(blog, browser):  # noqa: F811
    body = "Get [the data](data.zip).\n\n## Depths\n\nDeep."
    blog.write({"content/posts/kelp/index.md": post_text(body=body), "content/posts/kelp/data.zip": b"PK\0"})
    blog.ok("approve", "kelp", "--yes")
    blog.git("push")
    blog.ok("rename", "kelp", "wrack")
    blog.git("push")
    with served(blog) as desk, new_page(browser) as page:
        page.goto(f"{desk.url}/site/posts/kelp/#depths", wait_until="commit")
        page.wait_for_url(f"{desk.url}/site/posts/wrack/#depths")
        with page.expect_download() as from_site:
            page.get_by_role("link", name="the data").press("Enter")
        page.goto(f"{desk.url}/posts/wrack")
        with page.expect_download() as from_preview:
            page.frame_locator("iframe").get_by_role("link", name="the data").press("Enter")
        assert [one.value.path().read_bytes() for one in (from_site, from_preview)] == [b"PK\0"] * 2
