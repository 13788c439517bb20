import re
import threading
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from copydesk.net.loopback import Response, serving
from copydesk.site.deploy.static_server import site_app
from copydesk.site.verify import waiting as module
from copydesk.site.verify.live_page import Expected, verify
from copydesk.util import limits
from support.site import Blog, corpus_posts, image, post

PAGE = "posts/a/index.html"
TEXT = "Low water at noon. Ask ada@blog.example.\n\n## Two {#b}\n\n```sh\n$ ls {a,b}\n```\n\n![B](b.png)"


def reason(blog, app, previous=None, seconds=0, tell=print):
    now = blog.posts()["a"]
    with serving(site_app(app.get) if isinstance(app, dict) else app) as address:
        page = Expected(f"{address}/posts/a/", now.path, now.files, previous)
        return verify(blog.settings, address, [page], seconds, tell)[0].problem


@pytest.fixture
def blog(tmp_path):
    files = {
        "posts/a.md": post(body=TEXT, cover="c.png"),
        "posts/c.png": image(),
        "posts/b.png": image("red"),
    }
    return Blog(tmp_path, files)


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only in sleep."""
    slept = []
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append))
    return slept


def test_a_page_verifies_behind_a_cdn_that_minifies_and_injects(blog, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:1")
    files = blog.files()
    assert reason(blog, files) is None
    page = re.sub(rb'="([\w.-]+)"', rb"=\1", re.sub(rb">\s+<", b"><", files[PAGE]))
    page = page.replace(b"ada@blog.example", b"[email protected]").replace(
        b"<main>", b"<main><p>Cookies?</p>"
    )
    assert reason(blog, files | {PAGE: page, "posts/a/c.png": image(kind="WEBP")}) is None


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({PAGE: None}, "answers 404"),
        ({PAGE: b"<h1>Not found</h1>"}, "is not this post's"),
        ({PAGE: b""}, "is not this post's"),
        ({"posts/a/c.png": None}, "c.png answers 404"),
        ({"posts/a/c.png": b"<html><svg></svg>Oops</html>"}, "is not an image"),
        ({"posts/a/c.png": image()[:60]}, "is not an image"),
    ],
)
def test_a_missing_page_or_cover_is_named(blog, change, said):
    assert said in reason(blog, blog.files() | change)


def test_the_right_fingerprint_without_the_text_fails(blog):
    files = blog.files()
    assert "Low water at noon" in reason(blog, files | {PAGE: files[PAGE].replace(b"noon", b"dusk")})


def test_a_cached_page_or_image_fails(blog):
    old, previous = blog.files(), blog.posts()["a"].files
    blog.change({"posts/b.png": image("green"), "posts/c.png": image("gold")})
    new = blog.files()
    assert "another version" in reason(blog, old)
    assert "earlier version of the file b.png" in reason(
        blog, new | {"posts/a/b.png": image("red")}, previous
    )
    assert "earlier version of the cover" in reason(
        blog, new | {"posts/a/c.png": image(kind="JPEG")}, previous
    )
    assert reason(blog, new, previous) is None


def test_it_waits_for_the_host(blog, clock):
    site, told = site_app(blog.files().get), []
    assert (
        reason(blog, lambda r: site(r) if len(clock) > 2 else Response(503), None, 900, told.append) is None
    )
    assert len(clock) == 3 and clock == sorted(set(clock))
    assert len(told) == 1 and "answers 503" in told[0]


@pytest.mark.parametrize("seconds", [0, 7])
def test_it_never_sleeps_past_the_deadline(blog, clock, seconds):
    assert "answers 404" in reason(blog, {}, seconds=seconds)
    assert sum(clock) == pytest.approx(seconds)


def test_a_host_that_hangs_floods_loops_or_hangs_up_is_given_up_on(blog, monkeypatch):
    monkeypatch.setattr(limits, "FEED_BYTES", limits.MB)
    assert "larger than 1 MB" in reason(blog, lambda _: Response(200, b" " * 2 * limits.MB))
    assert "without end" in reason(blog, lambda _: Response(302, headers={"Location": "/again"}))
    assert "cannot be reached" in reason(blog, lambda _: None)
    monkeypatch.setattr(module, "REQUEST_SECONDS", 0.1)
    over = threading.Event()
    assert "in time" in reason(blog, lambda _: over.wait(30) and None)
    over.set()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("A {{ site.name }} b {% if x %}never{% endif %} c", "A Anything b c"),
        ("{% highlight rb %}\nputs 1\n{% endhighlight %}\n\nDone\n{: .note}", "<pre>1 puts 1</pre>Done"),
        ('import X from "./x";\n\nA <X a={{b: 1}}>inner</X> b {1 + 1}', "A widget b 2"),
        ("```js\nimport a from 'a';\n```\n\n1. Run `it`", "<pre>import a from 'a';</pre><li>Run it</li>"),
        ("See [it]({{ site.url }}/x) now", "See [it]({{ site.url }}/x) now"),
        (":::tip Title\nMind it\n:::", "<div>Hint</div>Mind it"),
        ("> [!NOTE]\n> Mind it", "Remark: Mind it"),
        ("So\n\n$$\n\\frac{a_1}{b_1}\n$$\n\nand \\(\\alpha\\) too", "So <math>½</math> and α too"),
        ("```mermaid\ngraph TD\n```\n\nAfter", "<svg></svg>After"),
        ("```js\n// highlight-next-line\ngo();\n```", "<pre><span class=ln>1</span>go();</pre>"),
        ("See [it](/x) now", 'See <a href="/x">it<span class="sr-only">opens a tab</span></a> now'),
        ("[it](https://x.example/a)", '<a href="https://x.example/a/?utm_source=blog">it</a>'),
        ("[it](https://x.example/a)", '<a href="https://go.example/?to=https%3A%2F%2Fx.example%2Fa">it</a>'),
    ],
)
def test_an_external_theme_may_expand_what_is_not_plain_markdown(tmp_path, written, shown):
    blog = Blog(tmp_path, {"posts/a.md": post(body=f"{written}\n\nThe end.")}, kind="external")
    assert reason(blog, {PAGE: f"<h1>TIDES</h1>{shown}<p>The end.".encode()}) is None
    assert "The end" in reason(blog, {PAGE: f"<h1>Tides</h1>{shown}<p>The start.".encode()})


@pytest.mark.parametrize(
    ("head", "served", "said"),
    [
        ("", "img/c.png", None),
        ('<meta property="og:image" content="/h/9f2.png">', "h/9f2.png", None),
        ('<img srcset="/_astro/c.Bx9_Z1.webp 1x">', "_astro/c.Bx9_Z1.webp", None),
        ('<img src="/img/c.png"><meta property="og:image" content="/logo.png">', "logo.png", "answers 404"),
        ("", "elsewhere.png", "answers 404"),
    ],
)
def test_an_external_cover_is_found(tmp_path, head, served, said):
    blog = Blog(tmp_path, {"posts/a.md": post(cover="/img/c.png")}, kind="external")
    found = reason(blog, {PAGE: f"{head}<h1>Tides</h1>Low water at noon.".encode(), served: image()})
    assert said in found if said else found is None


def test_what_left_the_body_but_is_in_the_theme_is_not_taken_for_an_old_page(tmp_path):
    body = "![C](c.png)\n\nLow water at noon. [About](/about/)"
    blog = Blog(
        tmp_path, {"posts/a.md": post(body=body, cover="c.png"), "posts/c.png": image()}, kind="external"
    )
    previous = blog.posts()["a"].files
    blog.change({"posts/a.md": post(cover="c.png")})
    page = b'<a href="/about/">About</a><h1>Tides</h1><img src="c.png"><p>Low water at noon.'
    assert reason(blog, {PAGE: page, "posts/a/c.png": image()}, previous) is None


def test_the_previous_version_may_lie_at_another_path(tmp_path):
    blog = Blog(tmp_path, {"posts/old.md": post(body="Low water at noon. Or so.")}, kind="external")
    previous = blog.posts()["old"].files
    blog.change({"posts/old.md": None, "posts/a.md": post()})
    assert "earlier version" in reason(blog, {PAGE: b"<h1>Tides</h1>Low water at noon. Or so."}, previous)


@pytest.mark.slow
@pytest.mark.parametrize("dialect", ["commonmark", "python-markdown"])
def test_every_corpus_post_verifies_on_the_builtin_site(tmp_path, corpus, dialect):
    blog = Blog(tmp_path, corpus_posts(corpus), markdown=dialect)
    with serving(site_app(blog.files().get)) as address:
        pages = [Expected(address + p.address, p.path, p.files) for p in blog.posts().values()]
        assert [found.problem for found in verify(blog.settings, address, pages, 0, print)] == [None] * 120


@pytest.mark.parametrize("kind", ["builtin", "external"])
def test_a_page_whose_text_a_browser_swallows_never_verifies(tmp_path, kind):
    tags = ["<title>", "<textarea>", "<plaintext>", "<template>", "<T>", "<your name>", "\n\n<!-- open"]
    for number, tag in enumerate([*tags, "`<title>`"]):
        body = f"Every page needs a {tag}\n\n## Then\n\nThe rest."
        blog = Blog(tmp_path / str(number), {"posts/a.md": post(body=body)})
        files = blog.files()
        blog.settings = replace(blog.settings, site=replace(blog.settings.site, kind=kind))
        problem = reason(blog, files)
        assert "for HTML" in problem if tag in tags else problem is None
