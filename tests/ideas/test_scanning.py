import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest

from copydesk.errors import BadInput
from copydesk.flows.ideas import scan
from copydesk.ideas import web
from copydesk.net import polite
from copydesk.net.loopback import Response
from copydesk.repo.git import open_repo
from copydesk.util import clock
from support.feeds import days_ago, item, opml, rss, served, settings_for
from support.git import git, write

KILNS, GLAZE = item("Kilns", "https://news.example/kilns"), item("Glaze", "https://news.example/glaze")


def titles(repo, *feeds, any_age=False):
    scanned = scan(repo, settings_for(*feeds), any_age=any_age)
    assert scanned.failures == []
    return [one.title for _, one in scanned.items]


def conditional(site, body, tag):
    answers = {True: Response(304), False: Response(200, body, {"ETag": tag})}
    return site.put("/feed", lambda request: answers[request.headers.get("If-None-Match") == tag])


def test_a_304_and_then_one_more_item(repo, site):
    url = conditional(site, rss(KILNS), '"1"')
    assert titles(repo, url) == ["Kilns"]
    head = repo.resolve("HEAD")
    assert titles(repo, url) == []
    assert (site.requests[-1].headers["If-None-Match"], repo.resolve("HEAD")) == ('"1"', head)
    assert titles(repo, conditional(site, rss(GLAZE, KILNS), '"2"')) == ["Glaze"]
    assert set(site.paths) == {"/feed"}


def test_a_304_hides_nothing_that_this_checkout_lacks(repo, site):
    url = conditional(site, rss(KILNS, item("Old", "https://news.example/old", date=days_ago(31))), '"1"')
    assert titles(repo, url) == ["Kilns"]
    assert titles(repo, url, any_age=True) == ["Old"]
    git(repo.root, "switch", "-c", "earlier", "HEAD~2")
    assert titles(repo, url) == ["Kilns"]
    assert site.requests[-1].headers["If-None-Match"] == '"1"'
    next((repo.state / "feeds").iterdir()).write_bytes(b"damaged")
    assert titles(repo, url, any_age=True) == ["Old"]


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1"])
def test_no_content_type(repo, site, encoding):
    assert titles(repo, site.put("/feed", rss(item("Crème brûlée"), encoding=encoding))) == ["Crème brûlée"]


def test_failing_feeds_are_named_and_the_others_go_on(repo, site, monkeypatch):
    monkeypatch.setattr(web, "SECONDS", 1.0)
    done = threading.Event()
    silent = site.put("/silent", lambda _: done.wait(20) and None)
    scanned = scan(repo, settings_for(silent, f"{site.url}/gone", "lost.xml", site.put("/feed", rss(KILNS))))
    done.set()
    assert [one.title for _, one in scanned.items] == ["Kilns"]
    assert [(failure.feed, failure.message[:23]) for failure in scanned.failures] == [
        (silent, "no whole answer came wi"),
        (f"{site.url}/gone", "the server answered 404"),
        ("lost.xml", "there is no such file, "),
    ]


def test_feeds_are_fetched_side_by_side_and_four_from_one_host(repo, site):
    meeting, under_way, most = threading.Barrier(8, timeout=10), [], []

    def answer(request):
        under_way.append(host := request.headers["Host"])
        most.append(under_way.count(host))
        meeting.wait()
        under_way.remove(host)
        return rss(item(f"No. {request.path[1:]}"))

    with served() as other:
        feeds = [(site if n < 8 else other).put(f"/{n}", answer) for n in range(16)]
        assert titles(repo, *feeds) == [f"No. {n}" for n in range(16)]
    assert max(most) == 4


def test_a_short_retry_after_is_waited_out_and_a_long_one_outlasts_the_scan(repo, site, monkeypatch):
    slept, answers = [], iter([Response(503, headers={"Retry-After": "3"}), rss(KILNS), rss(KILNS)])
    monkeypatch.setattr(polite, "time", SimpleNamespace(sleep=slept.append, monotonic=lambda: 0))
    busy = site.put("/busy", lambda _: next(answers))
    assert titles(repo, busy) == ["Kilns"] and slept == [0, 3]

    first, second = (site.put(f"/{n}", Response(429, headers={"Retry-After": "3600"})) for n in (1, 2))
    for feed in (first, first, busy, second, busy):
        scanned = scan(repo, settings_for(feed))
    assert site.paths[2:] == ["/1", "/busy", "/2"]
    assert [failure.message for failure in scanned.failures] == [
        "the server asks to be left alone for 60 min"
    ]
    later = clock.now() + timedelta(hours=2)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert titles(repo, site.put("/busy", rss(GLAZE))) == ["Glaze"]


def test_a_first_scan_takes_only_the_top_undated_items(repo, site):
    def feed(numbers):
        return site.put("/feed", rss(*(item(f"{n}", f"https://news.example/{n}") for n in numbers)))

    assert titles(repo, feed(range(60))) == ["0", "1", "2", "3", "4"]
    assert titles(repo, feed([60, *range(60)])) == ["60"]
    assert len(titles(repo, feed(range(100, 120)))) == 20
    assert len(titles(repo, feed(range(60)), any_age=True)) == 55


def test_a_list_leads_to_a_home_page_and_that_to_its_feed(repo, site):
    site.put("/feed", rss(KILNS))
    home = site.put("/", b'<html><link rel="alternate" type="application/rss+xml" href="feed">')
    write(repo.root, {"mes flux.opml": opml(home), "own.xml": rss(GLAZE)})
    assert titles(repo, "mes flux.opml", "own.xml") == ["Glaze", "Kilns"]
    assert git(repo.root, "status", "--short").count("??") == 2


def test_a_list_or_a_page_cannot_name_a_local_file(repo, site):
    own = repo.root / "own.xml"
    page = site.put("/", f'<link rel="alternate" type="application/rss+xml" href="file://{own}">'.encode())
    write(repo.root, {"own.xml": rss(KILNS), "list.opml": opml("own.xml", str(own))})
    scanned = scan(repo, settings_for("list.opml", page))
    assert scanned.items == []
    assert ["no web address" in failure.message for failure in scanned.failures] == [True] * 3


def test_a_feeds_token_is_neither_committed_nor_reported(repo, site):
    token = "members-only-pass"
    feed = rss(item("Kilns", f"https://news.example/kilns?token={token}", token), title=f"For {token}")
    url = site.put("/feed", feed).replace("://", "://me:opensesame@")
    scanned = scan(repo, settings_for(f"{url}?token={token}", f"{url}/gone?token={token}"))
    assert site.requests[0].query == {"token": token} and site.requests[0].headers["Authorization"]
    assert (scanned.items[0][1].link, len(scanned.failures)) == ("https://news.example/kilns", 1)
    everything = repr(scanned) + git(repo.root, "log", "--patch")
    assert token not in everything and "opensesame" not in everything


def test_two_clones_scan_and_merge(repo, site, tmp_path):
    git(tmp_path, "clone", repo.root, "other")
    other, url = open_repo(tmp_path / "other"), site.put("/feed", rss(KILNS))
    titles(repo, url)
    titles(other, site.put("/feed", rss(GLAZE)))
    git(other.root, "pull", "--no-rebase", "--no-edit")
    assert titles(other, site.put("/feed", rss(KILNS, GLAZE))) == []


def test_an_old_record_keeps_only_its_keys(repo, site, monkeypatch):
    titles(repo, site.put("/feed", rss(KILNS)))
    later = clock.now() + timedelta(days=61)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert titles(repo, site.put("/feed", rss(KILNS, GLAZE))) == ["Glaze"]
    assert min(repo.root.glob("content/ideas/seen/*")).stat().st_size < 100
    assert titles(repo, f"{site.url}/feed") == []


@pytest.mark.parametrize(("record", "said"), [('{"version": 2}', "Upgrade"), ("<<<<<<<", "damaged")])
def test_a_record_that_cannot_be_read(repo, record, said):
    write(repo.root, {"content/ideas/seen/x.json": record})
    with pytest.raises(BadInput, match=said):
        scan(repo, settings_for("feed.xml"))
