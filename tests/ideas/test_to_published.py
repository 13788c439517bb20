"""The whole job by its commands, from a feed or from one's own brief, and the routes that it takes."""

import json
import re
from itertools import pairwise

import pytest

from copydesk.graph import END, START, runner
from support.blog import post_text
from support.feeds import article, days_ago, item, rss
from support.models import calls, scripted, verdict

FACT = "The new elements last for 400 firings, which is twice as long as the old ones did in the same test."
OWN_WORDS = "Fit the new elements, and expect 400 firings from them."
SHARE = "Kiln elements now last twice as long."
SLUG = "kiln-elements-last-longer"


@pytest.fixture
def models(blog):
    with scripted() as server:
        roles = {
            name: {"model": name, "base_url": server.url} for name in ("writer", "checker", "researcher")
        }
        blog.configure(roles=roles, research={"allow_private": True})
        yield server


@pytest.fixture
def page(site):
    return site.put("/elements", article("Kiln elements last longer", FACT))


def follow_a_feed(blog, site, page, title="Kiln elements last longer"):
    blog.configure(feeds=[site.put("/feed", rss(item(title, page, None, days_ago(1), "A maker's test.")))])


def publish(blog, models):
    """The first draft misquotes its source, and the checker sends it back."""
    right = post_text("Longer lives", OWN_WORDS)
    models.queue("writer", right.replace("400", "900"), SHARE, right)
    models.queue("checker", verdict(("expect 900 firings", "The source says 400.")), verdict(), verdict())
    assert blog.stage(SLUG) == "briefed"
    blog.ok("advance", SLUG)
    assert blog.stage(SLUG) == "checked" and FACT in models.prompts("checker")[0]
    blog.ok("approve", SLUG, "--yes")
    blog.git("push")
    assert blog.stage(SLUG) == "published" and blog.git("status", "--porcelain") == ""
    assert OWN_WORDS in (blog.local_site / "posts" / SLUG / "index.html").read_text()
    assert len(blog.local_shares()) == 1 and blog.read(f"content/linkedin/{SLUG}.txt") == f"{SHARE}\n"
    served = b"".join(file.read_bytes() for file in blog.local_site.rglob("*") if file.is_file())
    assert FACT.encode() not in served


@pytest.mark.ci
def test_from_a_feed_to_published(blog, site, page, models):
    follow_a_feed(blog, site, page)
    assert [one["link"] for one in json.loads(blog.ok("scan", "--json"))["items"]] == [page]
    assert site.paths == ["/feed"]
    models.queue("writer", "What longer lives mean for a small studio.")
    assert f"Next: copydesk brief {SLUG}" in blog.ok("ideas")
    assert "Saved 1 new source" in blog.ok("brief", SLUG)

    relays = site.put("/relays", article("Relays", "The relay fails long before any element does. " * 4))
    site.put("/search", json.dumps({"results": [{"url": relays, "title": "Relays"}]}).encode())
    blog.configure(research={"searxng": site.url})
    models.queue(
        "researcher",
        calls(
            ("web_search", {"query": "kiln relays"}), ("search_notes", {"query": "kiln"}), ("read_page", "{")
        ),
        calls(("read_page", {"url": relays})),
        f"- Relays fail first. {relays}",
    )
    assert "1 new source and 1 finding" in blog.ok("research", SLUG)

    publish(blog, models)
    for words in ("a small studio", "Relays fail first", "long before any element"):
        assert words in models.prompts("writer")[1]


@pytest.mark.ci
def test_from_ones_own_brief_to_published(blog, site, page, models):
    path = blog.ok("new", "Kiln elements last longer", "--brief").split()[1]
    blog.write({path: f"{blog.read(path)}\nTell potters to wait for the sales. See {page}\n"})
    assert "Saved 1 new source" in blog.ok("brief", SLUG)
    publish(blog, models)
    assert "wait for the sales" in models.prompts("writer")[0]
    assert site.paths == ["/elements"] and not (blog.root / "content/ideas").exists()


def test_graph_prints_the_routes_that_the_commands_take(blog, site, page, models, monkeypatch):
    ran, run_node = [], runner.run_node
    monkeypatch.setattr(runner, "run_node", lambda *args: ran.append(args[-1]) or run_node(*args))

    def taken(*command):
        ran.clear()
        blog.ok(*command)
        return list(ran)

    def printed(route):
        return set(re.findall(r"(\w+) -\.?->(?:\|.*\|)? (\w+)", blog.ok("graph", route)))

    follow_a_feed(blog, site, page)
    models.queue("writer", "An angle.")
    runs = [taken("scan"), taken("ideas"), taken("brief", SLUG)]
    # Each command enters at its own step and pauses after it; together they walk the line.
    line = [*(node for _, node in runs), END]
    assert printed("ideas") == {*map(tuple, runs), *pairwise(line)}

    blog.configure(research={"steps": 2})
    search = calls(("search_notes", {"query": "kiln"}))
    models.queue("researcher", search, "Nothing more.", search, search)
    runs = [[*taken("research", SLUG), END] for _ in ("it stops", "it never stops")]
    assert runs[0] == [START, "model", "tools", "model", END]
    assert printed("research") == {edge for run in runs for edge in pairwise(run)}


def test_a_title_stays_text_on_the_terminal_and_in_files(blog, site, page):
    title = "Kilns \x1b[2J\x9b31m\u202e [bold]now[/bold] <script>x</script>"
    feed = {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [{"id": "1", "url": page, "title": title}],
    }
    blog.configure(feeds=[site.put("/feed", json.dumps(feed).encode())])
    said = [blog.ok("scan"), blog.ok("ideas")]
    assert all("[bold]now[/bold] <script>x</script>" in text for text in said)
    blog.ok("brief", "kilns")
    files = [file.read_text() for file in blog.root.glob("content/*/kilns*.md")]
    assert len(files) == 2 and not any("<script>" in text.split("---\n", 2)[2] for text in files)
    assert not set("\x1b\x9b\u202e") & set("".join([*said, *files, blog.ok("status"), blog.git("log")]))
