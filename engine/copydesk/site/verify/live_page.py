"""Whether each page is live with the version that was published."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.includes import included_files
from copydesk.posts.paths import enclosing_bundle, markup_extension, precedence, slug_of
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build import layout
from copydesk.site.build.assets import assets_of
from copydesk.site.verify.compare import difference
from copydesk.site.verify.expected_text import ExpectedText
from copydesk.site.verify.fetch import NotLive
from copydesk.site.verify.listings import is_own_page
from copydesk.site.verify.live_images import LiveImages
from copydesk.site.verify.waiting import PageVisit, ServedPage, wait_for
from copydesk.site.verify.wordless_edits import stale_signs
from copydesk.util import clock, limits


@dataclass(frozen=True)
class Expected:
    url: str
    path: str
    files: Snapshot
    # What an external host may still be showing: the version that was live before, those that were approved
    # since, and those that were only committed, which it has seen only if they got round the gate.
    previous: Snapshot | None = None
    approved: Sequence[Snapshot] = ()
    committed: Sequence[Snapshot] = ()
    doubts_end: datetime | None = None  # until then, even an uncertain sign of one of them holds the page
    former_urls: Sequence[str] = ()


class Sighting(NamedTuple):
    url: str  # where the page was found, or else expected
    problem: str | None  # why it was not live when the time ran out


def verify(
    settings: Settings, base_url: str, pages: list[Expected], seconds: float, tell: Callable[[str], None]
) -> list[Sighting]:
    urls = [expected.url for expected in pages]

    def check(visit: PageVisit, number: int) -> None:
        urls[number] = _find(settings, visit, pages[number])

    problems = wait_for(base_url, range(len(pages)), check, seconds, tell)
    return list(map(Sighting, urls, problems))


def post_path(settings: Settings, files: Snapshot, path: str) -> str | None:
    """Where the post is among another version's covered files, since it may have been renamed."""
    if files.has(path):
        return path
    texts = [file for file in files.under(".") if markup_extension(settings, file)]
    included = {file for text in texts for file in included_files(files, settings, text)}

    def unlikeliness(text: str) -> tuple[bool, bool, int]:
        is_part = text in included or bool(enclosing_bundle(files, settings, text))
        return is_part, not slug_of(settings, text), precedence(text)

    return min(texts, key=unlikeliness, default=None)


def _find(settings: Settings, visit: PageVisit, expected: Expected) -> str:
    """The address that shows this version. Raises NotLive."""
    page = None
    try:
        page = visit.page(expected.url)
        _check(settings, visit, expected, page)
        return expected.url
    except NotLive as error:
        if settings.site.kind == "builtin" or not (page or error.is_refusal):
            raise
        new = ExpectedText(settings, expected.files, expected.path)
        if page and is_own_page(new.post, page.url, page.text):
            raise
        for url in _other_addresses(settings, visit, expected, new):
            with suppress(NotLive):
                if is_own_page(new.post, (page := visit.page(url)).url, page.text):
                    _check(settings, visit, expected, page)
                    return url
        raise


def _other_addresses(
    settings: Settings, visit: PageVisit, expected: Expected, new: ExpectedText
) -> list[str]:
    """If an edit moves the page, its old address is about to die, however well it shows the text."""
    listed = visit.listings.candidates(new.post)
    earlier: set[str] = set()
    for old in _versions(settings, expected, (expected.previous, *expected.approved)) if listed else ():
        with suppress(BadInput):
            if (address := url_path(settings, old.post)) != url_path(settings, new.post):
                earlier |= {page_url(visit.base_url, address), *expected.former_urls}
    passed_over = set(map(unquote, {expected.url, *earlier}))
    return [url for url in listed if unquote(url) not in passed_over]


def _check(settings: Settings, visit: PageVisit, expected: Expected, page: ServedPage) -> None:
    new = ExpectedText(settings, expected.files, expected.path)
    if settings.site.kind == "builtin":
        shown = [expected.path, *assets_of(settings, expected.files, new.post)]
        if layout.FINGERPRINT not in page.text.meta:
            raise NotLive(f"the page at {expected.url} is not this post's")
        if page.text.meta[layout.FINGERPRINT] != layout.fingerprint(expected.files, shown):
            raise NotLive(f"the page at {expected.url} shows another version")
    download = cache(lambda address, what: visit.get(address, what, limits.FILE_BYTES)[1])
    images = LiveImages(page.url, visit.base_url, page.text, download)
    earlier = list(_versions(settings, expected, (expected.previous, *expected.approved)))
    for old in earlier or (None,):
        # The fingerprint has already told a builtin page from the one before it.
        if reason := difference(page.text, page.html, new, None if settings.site.kind == "builtin" else old):
            raise NotLive(reason)
        images.check(new, old)
    if settings.site.kind == "external":
        _refuse_stale(settings, expected, page, new, earlier)


def _refuse_stale(
    settings: Settings, expected: Expected, page: ServedPage, new: ExpectedText, earlier: list[ExpectedText]
) -> None:
    signs = [sign for old in earlier for sign in stale_signs(page.text, page.html, new, old)]
    if certain := next((sign for sign in signs if sign.is_certain), None):
        raise NotLive(f"the page still shows an earlier version: {certain.reason}")
    if expected.doubts_end is None or clock.now() >= expected.doubts_end:
        return
    unapproved = _versions(settings, expected, expected.committed)
    reasons = [sign.reason for sign in signs] or (
        difference(page.text, page.html, new, old) for old in unapproved
    )
    if reason := next(filter(None, reasons), None):
        when = clock.format_time(expected.doubts_end.astimezone(settings.zone))
        raise NotLive(
            f"the page may be an earlier version ({reason}); from {when} that is put down to the theme"
        )


def _versions(
    settings: Settings, expected: Expected, snapshots: Iterable[Snapshot | None]
) -> Iterator[ExpectedText]:
    for files in filter(None, snapshots):
        if path := post_path(settings, files, expected.path):
            yield ExpectedText(settings, files, path)
