"""The proof that a withdrawn post is no longer shown."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from copydesk.config import Settings
from copydesk.posts.post import read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.site.verify.fetch import NotLive
from copydesk.site.verify.html_text import letters
from copydesk.site.verify.listings import is_own_page
from copydesk.site.verify.phrases import PageWording, Phrase, PhraseFinder, passages_in, phrases_of
from copydesk.site.verify.waiting import PageVisit, ServedPage, wait_for

StoredPost = tuple[Snapshot, str]  # the files, and the post's path among them


class Unwanted(NamedTuple):
    url: str
    versions: list[StoredPost]  # any of which the host may still show
    is_guess: bool  # the page was never seen at this address


def verify_removed(
    settings: Settings,
    base_url: str,
    pages: Sequence[Unwanted],
    successors: Mapping[str, StoredPost],
    seconds: float,
    tell: Callable[[str], None],
) -> list[str | None]:
    """For each page, None if it is gone, or else why not.

    `successors` has the approved posts by their URL: one may have taken over an address and its text.
    """

    def phrases(post: StoredPost | None) -> set[Phrase]:
        return phrases_of(passages_in(settings, *post)) if post else set()

    def shows(page: ServedPage, version: StoredPost) -> bool:
        own, successor = phrases(version), successors.get(page.url)
        found = PhraseFinder(own - phrases(successor)).anywhere(PageWording(page.html).words)
        title = letters(read_post(version[0], settings, version[1]).title)
        # A notice may keep the title, and a theme may share a sentence; both together are the post.
        if title and title in letters(" ".join(page.text.titles)) and (found or not (own or successor)):
            return True
        return bool(found) and 2 * len(found) >= len(own)

    def check(visit: PageVisit, unwanted: Unwanted) -> None:
        post = read_post(unwanted.versions[0][0], settings, unwanted.versions[0][1])
        for url in (unwanted.url, *(visit.listings.candidates(post) if unwanted.is_guess else ())):
            page = _served(visit, url)
            is_its_page = page and (url == unwanted.url or is_own_page(post, url, page.text))
            if page and is_its_page and any(shows(page, version) for version in unwanted.versions):
                raise NotLive(f"{url} still shows it")

    return wait_for(base_url, pages, check, seconds, tell)


def _served(visit: PageVisit, url: str) -> ServedPage | None:
    """None only if the server says that nothing is there: one that is down proves nothing."""
    try:
        return visit.page(url)
    except NotLive as error:
        if not error.is_refusal:
            raise
        if error.status not in (404, 410):
            # Some hosts answer 403 for a missing file, and others to every robot.
            visit.page(visit.base_url)
        return None
