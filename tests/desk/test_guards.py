import pytest

from copydesk.desk.actions import ACTIONS
from support.review import COVER, POST, served

IMAGE = f"/images/tides/{COVER.replace('/', '%2F')}"
STRANGERS = [
    {"Host": "other.example"},
    {"Host": "127.0.0.1.other.example:8040"},
    {"Host": "other.example", "Origin": "http://other.example", "Sec-Fetch-Site": "same-origin"},
    {"Origin": "https://other.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
]


def test_another_origin_or_host_name_can_neither_read_nor_approve(desk):
    form = desk.form()
    for headers in STRANGERS:
        for path in ("/", "/posts/tides", IMAGE, "/feed/", "/calendar"):
            assert desk.ask(path, headers).status == 403, (path, headers)
        for query in ("", *(f"?do={action}" for action in ACTIONS)):
            assert desk.ask(f"/posts/tides{query}", headers, form).status == 403, (query, headers)
    assert desk.ask(desk.preview(), STRANGERS[0]).status == 403
    assert desk.blog.stage() == "drafted"
    assert desk.ask(IMAGE).status == 200
    assert desk.ask("/posts/tides", {"Origin": desk.url, "Sec-Fetch-Site": "same-origin"}, form).status == 303
    assert desk.blog.stage() == "approved"


def test_a_link_from_elsewhere_opens_a_page_that_its_opener_cannot_reach(desk):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    opened = desk.ask("/posts/tides", link)
    assert opened.status == 200 and opened.getheader("Cross-Origin-Opener-Policy") == "same-origin"
    assert "frame-ancestors 'none'" in opened.getheader("Content-Security-Policy")
    assert desk.ask("/posts/tides", link, desk.form()).status == 403


def test_the_button_needs_this_desks_token_and_a_preview_its_address(desk):
    form = desk.form()
    with served(desk.blog) as another:
        tokens, preview = ["", "é", another.form()["token"]], another.preview()
    for token in tokens:
        for query in ("", *(f"?do={action}" for action in ACTIONS)):
            assert desk.ask(f"/posts/tides{query}", form=form | {"token": token}).status == 403
    assert desk.ask(preview).status == 404
    assert desk.blog.stage() == "drafted"
    assert desk.ask(desk.preview()).status == 200
    desk.ask("/posts/tides", form=form)
    assert desk.blog.stage() == "approved"


def test_no_address_leads_to_a_file_that_is_not_the_posts(desk):
    desk.blog.write({"private.png": "PRIVATE", ".git/copydesk/site/index.html": "The site"})
    preview = desk.preview()
    for path in (
        "/images/tides/private.png",
        "/images/tides/..%2F..%2Fprivate.png",
        f"/images/tides/{POST.replace('/', '%2F')}",
        f"{preview}../../private.png",
        f"{preview}private.png",
        "/site/../../../private.png",
        "/site/%2e%2e/%2e%2e/%2e%2e/private.png",
        "/site/posts/tides/",
        "/posts/../../private.png",
        "/posts/%00",
        "/posts/%ff",
    ):
        answer = desk.ask(path)
        assert answer.status == 404 and "PRIVATE" not in answer.text, path


def test_whatever_could_hold_a_posts_script_is_sandboxed(desk):
    desk.blog.draft(body="![A chart](chart.svg)")
    desk.blog.write({"content/posts/chart.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'})
    preview = desk.preview()
    for path in ("/images/tides/content%2Fposts%2Fchart.svg", preview, f"{preview}chart.svg"):
        answer = desk.ask(path)
        policy = answer.getheader("Content-Security-Policy")
        assert answer.status == 200 and policy.startswith("sandbox") and "default-src 'none'" in policy
        assert "allow-scripts" not in policy and "allow-same-origin" not in policy
    desk.blog.write({".git/copydesk/site/index.html": "The site"})
    policy = desk.ask("/site/").getheader("Content-Security-Policy")
    assert policy.startswith("sandbox") and "script-src 'none'" in policy and "same-origin" not in policy


@pytest.mark.ci
def test_markup_in_a_title_tag_or_share_text_stays_text(blog):
    markup = '"><blink>&amp;'
    blog.draft(title=f"'Title {markup}'", tags=f"['Tag {markup}']")
    blog.write({"content/linkedin/tides.txt": f"Share {markup}\n"})
    blog.commit(message=f"Subject {markup}")
    blog.ok("approve", "tides", "--yes")
    blog.git("push")
    blog.write({"content/linkedin/tides.txt": f"Share {markup} TODO <blink>\n"})
    blog.write({"content/sources/tides/a.md": f"---\ntitle: 'Source {markup}'\n---\nLow water is at noon.\n"})
    with served(blog) as desk:
        assert desk.act("comment", text=f"Note {markup}").status == 303
        refused = desk.act("comment", text=f"Typed {markup}", quote=markup).text
        assert "<blink" not in refused and "Typed &#34;&gt;&lt;blink&gt;" in refused
        for path, places in {
            "/": ["Title"],
            "/?stage=drafted": ["Title"],
            "/?q=Query+%22%3E%3Cblink%3E": ["Query"],
            "/posts/tides": ["Title", "Tag", "Share", "Subject", "Note", "Source"],
            "/calendar": ["Title"],
            "/posts/tides?from=Name+%22%3E%3Cblink%3E": ["Name"],
            "/posts/Slug%20%22%3E%3Cblink%3E": ["Slug"],
            desk.preview(): ["Title", "Tag"],
            "/site/posts/tides/": ["Title", "Tag"],
            "/feed/": ["Share"],
        }.items():
            page = desk.ask(path).text
            assert "<blink" not in page, path
            assert [place for place in places if f"{place} &#34;&gt;&lt;blink&gt;" not in page] == [], path


def test_flasks_own_answers_are_guarded_and_quiet(desk, capfd):
    answers = [desk.ask("/nowhere"), desk.ask("/", form={}), desk.ask("/site"), desk.ask("/static/desk.css")]
    assert [answer.status for answer in answers] == [404, 405, 302, 404]
    assert all(answer.getheader("X-Frame-Options") == "DENY" for answer in answers)
    assert desk.ask("/posts/tides", {"Content-Length": str(10**12)}, {}).status == 413
    stylesheet = desk.ask("/desk.css", {"Sec-Fetch-Site": "cross-site"})
    assert (stylesheet.status, stylesheet.getheader("Content-Type")) == (200, "text/css; charset=utf-8")
    assert capfd.readouterr() == ("", "")


def test_a_slug_with_a_slash_or_a_percent_sign_keeps_its_addresses(desk):
    post = "---\ntitle: Marée\ncover: false\n---\n![A chart](a.svg)\n"
    svg = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    desk.blog.write({"content/posts/é/50%25.md": post, "content/posts/é/a.svg": svg})
    assert "Marée" in desk.page(desk.preview("/posts/%C3%A9/50%2525"))
    assert desk.page("/images/%C3%A9%2F50%2525/content%2Fposts%2F%C3%A9%2Fa.svg") == svg
