"""Waiting until each page is live with the version that was published."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.paths import is_markdown, slug_of
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build import layout
from copydesk.site.build.assets import assets_of
from copydesk.site.verify.compare import difference
from copydesk.site.verify.expected_text import ExpectedText
from copydesk.site.verify.fetch import Fetcher, NotLive
from copydesk.site.verify.html_text import read_html
from copydesk.site.verify.live_images import LiveImages
from copydesk.util import limits
from copydesk.util.text import count

REQUEST_SECONDS = 20.0
SHORTEST_REQUEST = 3.0  # the last try, made at the deadline, still gets this long

_THREADS = 8
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 20.0
_TELL_EVERY = 60


@dataclass(frozen=True)
class Expected:
    url: str
    path: str
    files: Snapshot
    previous: Snapshot | None = None  # the covered files of the version that was live before


def verify(
    settings: Settings, base_url: str, pages: list[Expected], seconds: float, tell: Callable[[str], None]
) -> list[str | None]:
    """For each page, None if it is live, or else why it was not when the time ran out."""
    deadline = time.monotonic() + seconds
    reasons: list[str | None] = [None] * len(pages)
    fetcher = Fetcher()

    def get(url: str, what: str, max_bytes: int) -> tuple[str, bytes]:
        left = max(deadline - time.monotonic(), SHORTEST_REQUEST) if seconds else REQUEST_SECONDS
        return fetcher.get(url, what, min(left, REQUEST_SECONDS), max_bytes)

    def attempt(number: int) -> None:
        try:
            _check(settings, base_url, pages[number], get)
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
            list(pool.map(attempt, waiting))
            waiting = [number for number in waiting if reasons[number]]
            left = deadline - time.monotonic()
            if not waiting or left <= 0:
                return reasons
            if time.monotonic() >= tell_at:
                tell(f"Waiting up to {left:.0f} s for {count(len(waiting), 'page')}: {reasons[waiting[0]]}")
                tell_at = time.monotonic() + _TELL_EVERY
            time.sleep(min(pause, left))
            pause = min(pause * 1.6, _LONGEST_PAUSE)


def _check(
    settings: Settings, base_url: str, expected: Expected, get: Callable[[str, str, int], tuple[str, bytes]]
) -> None:
    url, data = get(expected.url, "the page", limits.FEED_BYTES)
    html = data.decode("utf-8-sig", errors="replace")
    page = read_html(html)
    new, old = ExpectedText(settings, expected.files, expected.path), _previous(settings, expected)
    builtin = settings.site.kind == "builtin"
    if builtin:
        shown = [expected.path, *assets_of(settings, expected.files, new.post)]
        if layout.FINGERPRINT not in page.meta:
            raise NotLive(f"the page at {expected.url} is not this post's")
        if page.meta[layout.FINGERPRINT] != layout.fingerprint(expected.files, shown):
            raise NotLive(f"the page at {expected.url} shows another version")
    # The fingerprint has already told a builtin page from the one before it.
    if reason := difference(page, html, new, None if builtin else old):
        raise NotLive(reason)
    LiveImages(url, base_url, page, lambda address, what: get(address, what, limits.FILE_BYTES)[1]).check(
        new, old
    )


def _previous(settings: Settings, expected: Expected) -> ExpectedText | None:
    files = expected.previous
    if files is None:
        return None
    written = [path for path in files.under(".") if is_markdown(path)]
    posts = [path for path in written if slug_of(settings, path)] or written
    path = expected.path if files.has(expected.path) else next(iter(posts), None)
    return ExpectedText(settings, files, path) if path else None
