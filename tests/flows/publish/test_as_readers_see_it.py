"""The order, the feed and the links of the builtin site, through corrections and renames."""

from datetime import timedelta

import feedparser
import pytest
from lxml import html

from copydesk.util import clock


@pytest.mark.ci
def test_posts_of_one_day_keep_their_order_and_links_through_a_correction_and_renames(public, monkeypatch):
    blog, now = public.blog, [clock.now()]
    monkeypatch.setattr(clock, "now", lambda: now[0])

    def published(where=blog):
        now[0] += timedelta(minutes=1)
        blog.git("push", "--no-verify")
        said, feed = where.ok("publish"), feedparser.parse(public.host.folder / "feed.xml")
        assert feed.feed.updated == max(entry.updated for entry in feed.entries)
        return said, {entry.link.split("/")[-2]: entry.updated for entry in feed.entries}

    links = "[One](tides.md#top), [two](/content/posts/tides.md) and [three](/posts/tides.md)."
    blog.approved("tides", date="2026-01-05")
    blog.approved("buoys", date="2026-01-05", title="Buoys", body=links, share="false")
    published()
    blog.approved("moor", date="2026-01-05", title="Moor", body="Tie up well.", share="false")
    _, first = published()
    assert list(first) == ["moor", "buoys", "tides"] and set(first.values()) == {"2026-01-05T00:00:00+00:00"}

    blog.write({"content/linkedin/tides.txt": "Other words."})
    blog.ok("approve", "tides", "--yes")
    assert published()[1] == first

    blog.write({"content/posts/tides.md": blog.read("content/posts/tides.md") + "\nAnd a hat.\n"})
    blog.ok("approve", "tides", "--yes")
    said, corrected = published()
    assert list(corrected.items()) == list((first | {"tides": now[0].isoformat()}).items())
    assert "(earlier; not sent again)" in said and said.count("share  ") == 1 and public.sent() == (1, 1)
    assert f"<lastmod>{now[0].isoformat()}" in (public.host.folder / "sitemap.xml").read_text()

    for old, new in [("tides", "sea/tides"), ("sea/tides", "ebb"), ("buoys", "sea/buoys")]:
        blog.ok("rename", old, new)
    blog.git("push", "--no-verify")
    assert list(published(public.clone("runner", "--depth=1"))[1].values()) == list(corrected.values())
    found = html.fromstring(public.page("sea/buoys")).xpath("//div[@class='prose']//@href")
    assert found == ["../../../posts/ebb/#top", "../../../posts/ebb/", "../../../posts/ebb/"]
    said = blog.ok("check", "sea/buoys", "--no-commit")
    assert "broken-link" not in said and "missing-page" not in said
