"""Looking at a site again and again, until it shows what is expected or the time runs out."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple, TypeVar

from copydesk.errors import CopydeskError
from copydesk.site.verify.fetch import REQUEST_SECONDS, Fetcher, NotLive
from copydesk.site.verify.html_text import PageText, read_html
from copydesk.site.verify.listings import Listings
from copydesk.util import limits
from copydesk.util.progress import counted
from copydesk.util.text import count

T = TypeVar("T")

SHORTEST_REQUEST = 3.0  # the last try, made at the deadline, still gets this long

_THREADS = 8
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 20.0
_TELL_EVERY = 60


class ServedPage(NamedTuple):
    url: str  # after redirects
    html: str
    text: PageText


class PageVisit:
    """One look at a site, shared by all the pages that are waited for."""

    def __init__(self, base_url: str, fetcher: Fetcher, deadline: float | None) -> None:
        self.base_url, self._fetcher, self._deadline = base_url, fetcher, deadline
        self.listings = Listings(base_url, lambda url: self.get(url, "the list", limits.FEED_BYTES)[1])

    def get(self, url: str, what: str, max_bytes: int) -> tuple[str, bytes]:
        left = max(self._deadline - time.monotonic(), SHORTEST_REQUEST) if self._deadline else REQUEST_SECONDS
        return self._fetcher.get(url, what, min(left, REQUEST_SECONDS), max_bytes)

    def page(self, url: str) -> ServedPage:
        url, data = self.get(url, "the page", limits.FEED_BYTES)
        html = data.decode("utf-8-sig", errors="replace")
        return ServedPage(url, html, read_html(html))


def wait_for(
    base_url: str,
    pages: Sequence[T],
    check: Callable[[PageVisit, T], None],
    seconds: float,
    tell: Callable[[str], None],
) -> list[str | None]:
    """For each page, None if `check` came to accept it, or else why it had not when the time ran out."""
    deadline = time.monotonic() + seconds
    reasons: list[str | None] = [None] * len(pages)
    fetcher = Fetcher()

    def attempt(visit: PageVisit, number: int) -> None:
        try:
            check(visit, pages[number])
            reasons[number] = None
        except NotLive as reason:
            reasons[number] = str(reason)
        except CopydeskError as error:
            reasons[number] = error.summary

    waiting, pause, tell_at = list(range(len(pages))), _FIRST_PAUSE, 0.0
    with ExitStack() as stack:
        stack.callback(fetcher.session.close)
        pool = ThreadPoolExecutor(_THREADS)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        while True:
            visit = PageVisit(base_url, fetcher, deadline if seconds else None)
            looks = [pool.submit(attempt, visit, number) for number in waiting]
            for look in counted(looks, "Looking at pages"):
                look.result()
            waiting = [number for number in waiting if reasons[number]]
            left = deadline - time.monotonic()
            if not waiting or left <= 0:
                return reasons
            if time.monotonic() >= tell_at:
                tell(f"Waiting up to {left:.0f} s for {count(len(waiting), 'page')}: {reasons[waiting[0]]}")
                tell_at = time.monotonic() + _TELL_EVERY
            time.sleep(min(pause, left))
            pause = min(pause * 1.6, _LONGEST_PAUSE)
