from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from copydesk.checks.judges import browser as module
from copydesk.checks.judges.browser import browser_findings, layout_changed
from copydesk.errors import Held
from copydesk.net.loopback import Response, serving
from support.browser import needs_chromium  # noqa: F401
from support.site import Blog, image, post

PATH = "content/posts/a.md"
BODY = "A *plain* [line](https://x.example).\n\n![B](b.png)\n\n|a|\n|-|\n|1|\n\n```\ncode\n```"


def blog_of(tmp_path, body):
    return Blog(
        tmp_path / "blog", {"posts/a.md": post(body=body), "posts/b.png": image(), "posts/bad.png": "no"}
    )


def findings(tmp_path, body):
    blog = blog_of(tmp_path, body)
    return browser_findings(blog.settings, blog.snapshot, PATH, tmp_path / "shots")


@pytest.mark.parametrize(
    ("change", "worth"),
    [
        ({"posts/a.md": post("New title", BODY.replace("*plain*", "**reworded**") + "\n\nMore.")}, False),
        ({"linkedin/a.txt": "Share"}, False),
        ({"posts/b.png": image("red")}, True),
        ({"posts/a.md": post(body=BODY.replace("|1|", "|2|"))}, True),
        ({"posts/a.md": post(body=BODY.replace("code", "more code"))}, True),
        ({"posts/a.md": post(body=f"{BODY}\n\n<div>x</div>")}, True),
        ({"posts/a.md": post(body=f'{BODY}\n\n<p style="width:9in">x</p>')}, True),
    ],
)
def test_only_a_change_of_layout_is_layout_changed(tmp_path, change, worth):
    blog = blog_of(tmp_path, BODY)
    before = blog.snapshot
    blog.change(change)
    assert layout_changed(blog.settings, blog.snapshot, before, PATH) is worth
    assert layout_changed(blog.settings, blog.snapshot, None, PATH)


@pytest.mark.usefixtures("needs_chromium")
@pytest.mark.ci
def test_planted_faults_are_found_at_their_lines_from_a_worker_thread(tmp_path):
    body = (
        'Text\n\n![A](bad.png)\n\n<div style="width:700px">wide</div>\n\n<script>throw Error("boom")</script>'
    )
    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(findings, tmp_path, body).result()
    assert [(f.rule, f.line) for f in found] == [("broken-image", 6), ("overflow", 8), ("console-error", 10)]
    assert "bad.png" in found[0].message and "phone" in found[1].message and "boom" in found[2].message
    assert Image.open(tmp_path / "shots/desktop.png").width == 1280
    assert Image.open(tmp_path / "shots/phone.png").width >= 700


@pytest.mark.usefixtures("needs_chromium")
@pytest.mark.ci
def test_another_server_is_not_asked_and_its_absence_is_no_finding(tmp_path):
    asked = []
    with serving(lambda request: asked.append(request.path) or Response(404)) as other:
        body = f'{BODY}\n\n![A]({other}/a.png)\n\n<script src="{other}/l.js"></script><script>L()</script>'
        assert findings(tmp_path, body) == []
    assert asked == []


@pytest.mark.slow
@pytest.mark.usefixtures("needs_chromium")
@pytest.mark.parametrize("script", ["for (;;);", "onload = () => setTimeout(() => { for (;;); })"])
def test_a_script_that_never_ends_is_a_finding(tmp_path, monkeypatch, script):
    monkeypatch.setattr(module, "PAGE_SECONDS", 2)
    assert "does not finish" in findings(tmp_path, f"<script>{script}</script>")[0].message


@pytest.mark.parametrize(
    ("program", "said"), [("/nowhere/chromium", "is no program"), ("false", "does not start")]
)
def test_without_a_browser_the_run_is_held(tmp_path, monkeypatch, program, said):
    pytest.importorskip("playwright")
    monkeypatch.setenv("COPYDESK_CHROMIUM", program)
    with pytest.raises(Held, match=said):
        findings(tmp_path, BODY)
