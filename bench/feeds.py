"""Scanning beside a plain feedparser loop, and how `ideas` grows from 1,000 items to 10,000."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from itertools import accumulate, cycle
from pathlib import Path

from copydesk.config import Settings
from copydesk.ideas.seen import Item, SeenRecord, key, record_file
from copydesk.net.loopback import Request, Response, serving
from copydesk.util import clock

FEEDS, ITEMS_A_FEED, DELAY = 200, 20, 0.2
HOSTS = 20  # since `scan` asks one host for only a few feeds at once
RUNS = 3

_dice = random.Random(1)
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
_WORDS = ["".join(_dice.choices(_SYLLABLES, k=_dice.randint(2, 4))) for _ in range(20_000)]
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(_WORDS))))


def _text(seed: object, words: int) -> str:
    """Made-up words, a few of them common and most rare, as in real text."""
    return " ".join(random.Random(str(seed)).choices(_WORDS, cum_weights=_ZIPF, k=words))


def _feed(number: int) -> bytes:
    items = "".join(
        f"<item><title>{_text((number, n), 8)}</title><link>https://news.example/{number}/{n}</link>"
        f"<pubDate>{clock.now():%a, %d %b %Y %H:%M:%S} GMT</pubDate>"
        f"<description>{_text((n, number, 'summary'), 40)}</description></item>"
        for n in range(ITEMS_A_FEED)
    )
    return f'<rss version="2.0"><channel><title>Feed {number}</title>{items}</channel></rss>'.encode()


def _seconds(files: dict[str, bytes], command: str, expected: str) -> float:
    """The whole command, start-up and commit included, in a new repository with these files."""
    with tempfile.TemporaryDirectory() as folder:
        for path, data in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(data)
        for step in (
            "init -qb main",
            "config user.name B",
            "config user.email b@b.example",
            "add .",
            "commit -qm B",
        ):
            subprocess.run(["git", *step.split()], cwd=folder, check=True)
        started = time.perf_counter()
        said = subprocess.check_output([sys.executable, "-m", "copydesk_cli", command], cwd=folder, text=True)
        spent = time.perf_counter() - started
    assert expected in said, said[-500:]
    return spent


def _scanning() -> tuple[float, float]:
    import feedparser

    bodies = {f"/{number}": _feed(number) for number in range(FEEDS)}

    def slowly(request: Request) -> Response:
        time.sleep(DELAY)
        return Response(200, bodies[request.path], {"Content-Type": "application/rss+xml"})

    with ExitStack() as servers:
        hosts = [servers.enter_context(serving(slowly)) for _ in range(HOSTS)]
        urls = [host + path for host, path in zip(cycle(hosts), bodies)]
        files = {"copydesk.yaml": f"feeds: [{', '.join(urls)}]\n".encode()}
        ours = [_seconds(files, "scan", f"{FEEDS * ITEMS_A_FEED:,} new items") for _ in range(RUNS)]
        started = time.perf_counter()
        assert sum(len(feedparser.parse(url).entries) for url in urls) == FEEDS * ITEMS_A_FEED
        return statistics.median(ours), time.perf_counter() - started


def _ideas(size: int) -> float:
    """About three items tell each story, sharing some of their words."""
    now, dice, items = clock.now(), random.Random(size), []
    for n in range(size):
        story = dice.randrange(size // 3)
        title = f"{_text(story, 5)} {_text((n, 'title'), 3)}"
        summary = f"{_text(story, 15)} {_text((n, 'summary'), 25)}"
        date = now - timedelta(days=story % 30)
        items.append(Item(key(n), f"Feed {n % 50}", date, title, f"https://news.example/{n}", summary))
    files = record_file(Settings(), SeenRecord(version=1, at=now, items=tuple(items)))
    files["copydesk.yaml"] = b"version: 1\n"
    files["content/style.md"] = ("## Topics\n" + "".join(f"- {word}\n" for word in _WORDS[200:210])).encode()
    files |= {
        f"content/posts/{n}.md": f"# {_text(-n, 6)}\n\n{_text(-n, 600)}\n".encode() for n in range(1, 51)
    }
    return statistics.median(_seconds(files, "ideas", "10 new ideas") for _ in range(RUNS))


def measure() -> dict[str, float]:
    """Wall seconds, and the two ratios: at most 0.2 for the scan, and 12 for ideas."""
    (scan, loop), small, large = _scanning(), _ideas(1_000), _ideas(10_000)
    return {
        "scan": scan,
        "feedparser_loop": loop,
        "scan_ratio": scan / loop,
        "ideas_1000": small,
        "ideas_10000": large,
        "ideas_ratio": large / small,
    }
