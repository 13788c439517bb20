import pytest

from copydesk.ideas.feeds import read
from copydesk.ideas.gather import Feed
from copydesk.ideas.new_items import NewItems
from copydesk.ideas.seen import SeenRecord
from copydesk.ideas.web import Download
from copydesk.util import clock
from support.feeds import days_ago, item, rss

KILNS, HOME, TODAY = "https://news.example/kilns", "https://news.example/", days_ago(0)
HEADLINE = "Electric kilns get cheaper elements"


def scans(*rounds):
    """The new items of each scan. A round holds the items of each feed."""
    records = {}
    for number, feeds in enumerate(rounds):
        new_items = NewItems(records, clock.now(), any_age=False)
        for name, items in enumerate(feeds):
            new_items.add(Feed(f"https://{name}.example/feed", read(Download("", rss(*items, title="Blog")))))
        records[number] = SeenRecord(
            1, clock.now(), " ".join(new_items.keys), items=tuple(new_items.items.values())
        )
    return [list(record.items) for record in records.values()]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (item("Kilns", KILNS, "a"), item("Kilns", KILNS, "b")),
        (item("Kilns", KILNS, "a"), item("Kilns, updated", f"{KILNS}-updated", "a")),
        (item("Kilns", KILNS), item("Kilns, updated", "http://www.news.example/kilns/?utm_source=rss")),
        (item("Kilns", f"{KILNS}?s=1", "a", TODAY), item("Kilns", f"{KILNS}?s=2", "b", TODAY)),
        (item("Kilns", date=days_ago(1)), item("Kilns", date=TODAY)),
        (item(None, summary="Only words"), item(None, summary="Only words")),
    ],
    ids=["fresh guid", "same guid", "same link", "same time", "fresh date", "nothing to go by"],
)
def test_an_item_that_comes_again_is_listed_once(first, second):
    assert list(map(len, scans([[first]], [[second]]))) == [1, 0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (item("5.7", HOME, "a"), item("5.8", HOME, "b")),
        (item(HEADLINE, f"{KILNS}/1", date=days_ago(1)), item(HEADLINE, f"{KILNS}/2", date=TODAY)),
        (item(None, summary="One"), item(None, summary="Two")),
    ],
    ids=["link to the home page", "recurring title", "no title"],
)
def test_a_later_item_that_looks_like_an_earlier_one_is_new(first, second):
    assert list(map(len, scans([[first]], [[second]], [[second, first]]))) == [1, 1, 0]


def test_a_feed_that_gives_all_items_one_link_or_one_guid():
    for made in (lambda n: item(f"Part {n}", KILNS), lambda n: item(f"Part {n}", f"{KILNS}/{n}", "same")):
        found = scans([[made(1), made(2)]], [[made(1), made(2), made(3)]])
        assert [[one.title for one in items] for items in found] == [["Part 1", "Part 2"], ["Part 3"]]


@pytest.mark.parametrize(
    "retold", [item("Other words", f"{KILNS}?ref=x"), item(HEADLINE, "https://b.example/1")]
)
def test_the_same_story_in_two_feeds_counts_once(retold):
    ((story,),) = scans([[item(HEADLINE, KILNS)], [retold]])
    assert (story.feed, story.also) == ("Blog", ("Blog (2)",))
    assert list(map(len, scans([[item(HEADLINE, KILNS)], []], [[], [retold]]))) == [1, 0]


def test_two_feeds_with_the_same_guid_and_a_common_title():
    feeds = [[item("Weekly notes", f"https://{host}.example/notes", "1")] for host in "ab"]
    assert len(scans(feeds)[0]) == 2


def test_a_future_date_counts_as_the_time_first_seen():
    future = item("Future", f"{KILNS}/f", date="Thu, 01 Jan 2099 00:00:00 GMT")
    first, second = scans([[future]], [[future, item("Today", KILNS, date=TODAY)]])
    assert [one.title for one in first + second] == ["Future", "Today"]
    assert first[0].date <= clock.now()
