"""Reading a site once, and then setting aside whatever it has a right to show."""

import hashlib
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from copydesk import config
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ledger.store import LedgerView
from copydesk.posts.urls import page_url
from copydesk.repo.git import Repo
from copydesk.repo.local_target import site_folder, site_url
from copydesk.site.audit.inventory import DuePost, Inventory, Withheld, take_inventory
from copydesk.site.audit.sources import BuiltFolder, LiveSite, SiteFile
from copydesk.site.verify.phrases import (
    PageWording,
    Phrase,
    PhraseFinder,
    as_text,
    is_distinct,
    passages_in,
    phrases_of,
    text_in,
    words_of,
)

_PAGE = re.compile(r"(\.html?|/[^./]*)$")
_CODE = re.compile(r"\.(m?js|css|map|svg)$")
_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.IGNORECASE)
_LEFTOVER = re.compile(r"(~|\.(bak|orig|swp))$")
# A theme's own words stand on nearly every page.
_EVERYWHERE, _FEWEST_PAGES = 0.8, 3


class Leak(NamedTuple):
    slug: str
    where: str
    what: str  # some of the words, or the file's path in the repository


class MissingPage(NamedTuple):
    slug: str
    url: str


class AuditReport(NamedTuple):
    leaks: list[Leak]
    missing: list[MissingPage]
    unread: list[str]
    searched: int


@dataclass
class _Seen:
    phrases: dict[Phrase, list[str]] = field(default_factory=lambda: defaultdict(list))  # with where each is
    files: dict[bytes, list[str]] = field(default_factory=lambda: defaultdict(list))
    on_pages: Counter[Phrase] = field(default_factory=Counter)
    present: set[str] = field(default_factory=set)  # slugs
    pages: int = 0
    searched: int = 0


def audit(repo: Repo, settings: Settings, ledger: LedgerView, folder: Path | None) -> AuditReport:
    inventory = take_inventory(repo, settings, ledger)
    if folder is None and settings.site.url is None and settings.site.kind == "builtin":
        folder = site_folder(repo, settings)
    source = BuiltFolder(folder) if folder else _live_site(inventory)
    seen = _read(source, inventory)
    _drop_approved(seen, inventory)
    leaks = _leaks(seen, inventory, folder)
    absent = (post for post in inventory.due if post.version.subject.slug not in seen.present)
    missing = [
        MissingPage(p.version.subject.slug, page_url(site_url(settings), p.address or "")) for p in absent
    ]
    repo.cache.save()
    return AuditReport(leaks, missing, source.unread, seen.searched)


def _live_site(inventory: Inventory) -> LiveSite:
    url = inventory.settings.site.url
    if url is None:
        raise BadInput("`site.url` is not set", file=config.FILE, fix="Set it, or run: copydesk audit FOLDER")
    addresses = sorted(address for post in inventory.withheld for address in post.addresses)
    addresses += (post.address for post in inventory.due if post.address)
    return LiveSite(url, addresses, [path for post in inventory.withheld for path in post.files.values()])


def _read(source: Iterable[SiteFile], inventory: Inventory) -> _Seen:
    seen, due = _Seen(), _DuePages(inventory)
    finder = PhraseFinder(phrase for post in inventory.withheld for phrase in post.phrases)
    digests = {digest for post in inventory.withheld for digest in post.files}
    for file in source:
        seen.searched += 1
        if (digest := hashlib.sha256(file.data).digest()) in digests:
            seen.files[digest].append(file.where)
        wording = PageWording(as_text(file.data))
        found = finder.shown(wording)
        for phrase in filter(is_distinct, found) if _CODE.search(file.address) else found:
            seen.phrases[phrase].append(file.where)
        # A page that only redirects has no theme.
        if _PAGE.search(file.address) and not re.search("http-equiv=.?refresh", wording.source):
            seen.pages += 1
            seen.on_pages.update(found)
        if _PAGE.search(file.address) or file.address.endswith(inventory.settings.generator.copied):
            seen.present.update(due.shown_at(file.address, wording))
    return seen


class _DuePages:
    """A post is there if its address shows it, or if a page elsewhere has its title and most of its text."""

    def __init__(self, inventory: Inventory) -> None:
        self.settings = inventory.settings
        self.by_address: dict[str, list[DuePost]] = defaultdict(list)
        self.by_title: dict[Phrase, list[DuePost]] = defaultdict(list)
        for post in inventory.due:
            self.by_address[_page_key(post.address) if post.address else ""].append(post)
            self.by_title[_title(post)].append(post)
        self.titles = PhraseFinder(filter(None, self.by_title))
        self.found: set[str] = set()

    def shown_at(self, address: str, wording: PageWording) -> set[str]:
        here = self.by_address.get(_page_key(address), [])
        slugs = {post.version.subject.slug for post in here if self._has_title(post, wording)}
        heading = (
            PageWording(found[1]).words if (found := _TITLE.search(wording.source)) and not slugs else ()
        )
        for post in (
            *here,
            *(post for title in self.titles.anywhere(heading) for post in self.by_title[title]),
        ):
            slug = post.version.subject.slug
            if slug not in slugs and slug not in self.found and self._has_text(post, wording):
                slugs.add(slug)
        self.found |= slugs
        return slugs

    def _has_title(self, post: DuePost, wording: PageWording) -> bool:
        return not _title(post) or bool(PhraseFinder([_title(post)]).anywhere(wording.words))

    def _has_text(self, post: DuePost, wording: PageWording) -> bool:
        own = phrases_of(passages_in(self.settings, post.version.files, post.version.subject.path))
        return 2 * len(PhraseFinder(own).anywhere(wording.words)) >= len(own)


def _title(post: DuePost) -> Phrase:
    return words_of(post.version.subject.post.title) if post.version.subject.post else ()


def _page_key(address: str) -> str:
    """The same for each way in which a host may spell a page's address."""
    return re.sub(r"(/index)?\.html?$", "", address).rstrip("/") + "/"


def _drop_approved(seen: _Seen, inventory: Inventory) -> None:
    """Approved posts are read only for as long as something is left to account for."""
    finder = PhraseFinder(seen.phrases)
    for version in inventory.allowed:
        for digest in version.digests() if seen.files else ():
            seen.files.pop(digest, None)
        if not seen.phrases:
            continue
        # The source too, for its front matter and the arguments of its shortcodes.
        texts = [text_in(version.files, path) for path in version.subject.hashes]
        texts += map("\n".join, version.passages(inventory.settings))
        for phrase in finder.anywhere(words_of("\n".join(texts))):
            seen.phrases.pop(phrase, None)


def _leaks(seen: _Seen, inventory: Inventory, folder: Path | None) -> list[Leak]:
    suspects = [
        p for p in inventory.withheld if p.phrases & seen.phrases.keys() or p.files.keys() & seen.files.keys()
    ]
    own_phrases, own_names = _sites_own(seen, inventory, suspects, folder) if suspects else (set(), set())
    leaks: dict[tuple[str, str], str] = {}
    for post in suspects:
        shown = {phrase for phrase in post.phrases if phrase in seen.phrases} - own_phrases
        for phrase in sorted(shown - _boilerplate(seen, post, shown), key=lambda one: (len(one), one)):
            leaks |= {(post.slug, where): f"“{' '.join(phrase)}”" for where in seen.phrases[phrase]}
        for digest, path in post.files.items():
            if not (path in post.shared and posixpath.basename(path) in own_names):
                leaks |= {(post.slug, where): path for where in seen.files.get(digest, ())}
    return [Leak(*place, what) for place, what in sorted(leaks.items())]


def _sites_own(
    seen: _Seen, inventory: Inventory, suspects: list[Withheld], folder: Path | None
) -> tuple[set[Phrase], set[str]]:
    """The phrases that the repository's other files hold too, and the file names that they use."""
    finder, root = PhraseFinder(seen.phrases), inventory.worktree.repo.root.resolve()
    built = folder.resolve() if folder else None
    names = {posixpath.basename(path) for post in suspects for path in post.shared}
    titled = {title: post for post in suspects for title in post.title}
    phrases: set[Phrase] = set()
    used: set[str] = set()
    for path in inventory.other_files():
        if _LEFTOVER.search(path) or (built and (root / path).is_relative_to(built)):
            continue
        text = text_in(inventory.worktree, path)
        held = finder.anywhere(words_of(text)) | finder.anywhere(PageWording(text).words)
        # A copy of the post, such as a build that was committed, excuses nothing.
        if not any(_is_most_of(held, titled[title]) for title in held if title in titled):
            phrases |= held
            used |= names.intersection(re.findall(r"""[^\s"'=/()<>,\[\]?#]+""", text))
    return phrases, used


def _boilerplate(seen: _Seen, post: Withheld, shown: set[Phrase]) -> set[Phrase]:
    """What a theme from outside the repository says too. A list of recent posts is everywhere as well."""
    least = max(_FEWEST_PAGES, _EVERYWHERE * seen.pages)
    everywhere = {phrase for phrase in shown if seen.on_pages[phrase] >= least}
    return set() if everywhere & post.title or _is_most_of(everywhere, post) else everywhere


def _is_most_of(phrases: set[Phrase], post: Withheld) -> bool:
    return 3 * len(phrases & post.phrases) > 2 * len(post.phrases)
