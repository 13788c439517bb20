"""The researcher's tools. A call that fails gives an error for the model to read, and never ends the run."""

import heapq
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from msgspec import Struct

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ideas import addresses
from copydesk.ideas.articles import Article, read_page
from copydesk.ideas.briefing import excerpt_of
from copydesk.ideas.sanitize import safe_link, shortened, without_secrets
from copydesk.ideas.seen import Item
from copydesk.ideas.web import Unavailable, Web
from copydesk.models.answer import ToolCall
from copydesk.models.prompts import tagged
from copydesk.posts.brief import parse_source, visible_files
from copydesk.posts.paths import find_posts
from copydesk.repo.snapshot import Snapshot
from copydesk.search.similarity import terms

SHOWN_LETTERS = 8_000  # of a page; all of it is saved

# Each tool's one argument, and what the model is told of the tool.
_TOOLS = {
    "search_notes": ("query", "Search the writer's notes, earlier posts and feed items by key words."),
    "web_search": ("query", "Search the web. Gives titles, addresses and short excerpts."),
    "read_page": (
        "url",
        "Read a page whose address the brief or a search result gave, and save it as a source.",
    ),
}
RESULTS = 6
_PASSAGE_LETTERS = 1_200
_SATURATION, _LENGTH = 1.2, 0.75  # BM25's usual k1 and b


def search_notes(
    snapshot: Snapshot, settings: Settings, slug: str, items: list[Item], query: str
) -> list[Article]:
    """The best matches by BM25. The post that is being researched is no source for itself."""
    wanted = sorted(set(terms(query)))
    matches, lengths = [], []
    for found, counts in _counted(snapshot, settings, slug, items):
        lengths.append(sum(counts.values()))
        if hits := {term: counts[term] for term in wanted if term in counts}:
            matches.append((found, hits, lengths[-1]))
    holding = Counter(term for _, hits, _ in matches for term in hits)
    rarity = {term: math.log((len(lengths) + 1) / (number + 0.5)) for term, number in holding.items()}
    usual = sum(lengths) / max(len(lengths), 1)

    def score(match: tuple[str | Item, dict[str, int], int]) -> float:
        damping = _SATURATION * (1 - _LENGTH + _LENGTH * match[2] / usual)
        return sum(rarity[term] * times / (times + damping) for term, times in match[1].items())

    best = (found for found, _, _ in heapq.nlargest(RESULTS, matches, key=score))
    return [
        excerpt_of(one) if isinstance(one, Item) else _passages(snapshot, one, set(wanted)) for one in best
    ]


def _counted(
    snapshot: Snapshot, settings: Settings, slug: str, items: list[Item]
) -> Iterator[tuple[str | Item, dict[str, int]]]:
    posts = [paths[0] for other, paths in find_posts(snapshot, settings).items() if other != slug]
    for path in (*visible_files(snapshot, settings.on_desk("notes")), *posts):
        # Pictures lie among notes too.
        with suppress(BadInput):
            yield path, _counts(snapshot, path)
    for item in items:
        if item.link:
            yield item, Counter(terms(f"{item.title} {item.title} {item.summary}"))


def _counts(snapshot: Snapshot, path: str) -> dict[str, int]:
    def counted(data: bytes) -> dict[str, int]:
        note = parse_source(path, data)
        return dict(Counter(terms(f"{note.title} {note.title} {note.text}")))

    return snapshot.remember("word counts 1", path, dict[str, int], counted)


def _passages(snapshot: Snapshot, path: str, wanted: set[str]) -> Article:
    """The three paragraphs that best answer the query, in their own order."""
    note = parse_source(path, snapshot.read(path))
    paragraphs = [part.strip() for part in without_secrets(note.text).split("\n\n") if part.strip()]
    best = heapq.nlargest(
        3, range(len(paragraphs)), key=lambda at: len(wanted.intersection(terms(paragraphs[at])))
    )
    text = "\n\n".join(paragraphs[at][:_PASSAGE_LETTERS] for at in sorted(best))
    return Article(path, without_secrets(note.title), note.date, text, excerpt=True)


class ToolResult(NamedTuple):
    said: str
    pages: list[Article]


class _Hit(Struct, rename="camel"):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published_date: str | None = None


class _Hits(Struct):
    results: list[_Hit]


class Toolbox:
    def __init__(
        self, snapshot: Snapshot, settings: Settings, slug: str, items: list[Item], links: list[str]
    ) -> None:
        self._snapshot, self._settings, self._slug, self._items = snapshot, settings, slug, items
        self._links = {addresses.canonical(url): url for url in (*(item.link for item in items), *links)}
        self._web = Web(allow_private=settings.research.allow_private)
        self._searching = threading.Lock()
        self._offered = {
            name: tool for name, tool in _TOOLS.items() if name != "web_search" or settings.research.searxng
        }

    def definitions(self) -> list[dict[str, Any]]:
        return [
            {
                "type": "function",
                "function": {
                    "name": name,
                    "description": description,
                    "parameters": {
                        "type": "object",
                        "properties": {argument: {"type": "string"}},
                        "required": [argument],
                    },
                },
            }
            for name, (argument, description) in self._offered.items()
        ]

    def run(self, call: ToolCall, returned: list[Article]) -> ToolResult:
        """`returned` is what the tools gave in earlier steps."""
        try:
            given = self._argument(call)
            if call.name == "read_page":
                pages = [self._read_page(given, returned)]
            else:
                pages = self._web_search(given) if call.name == "web_search" else self._search_notes(given)
        except Unavailable as error:
            return ToolResult(f"Error: {error.cause}.", [])
        return ToolResult("\n\n".join(map(_for_model, pages)) or "Nothing was found. Try other words.", pages)

    def _argument(self, call: ToolCall) -> str:
        if call.name not in self._offered:
            raise Unavailable(f"there is no such tool; the tools are {', '.join(self._offered)}")
        name = self._offered[call.name][0]
        try:
            given = msgspec.json.decode(call.arguments, type=dict[str, Any]).get(name)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            given = None
        if not isinstance(given, str) or not given.strip():
            raise Unavailable(f'the arguments must be a JSON object such as {{"{name}": "..."}}')
        return given.strip()

    def _read_page(self, url: str, returned: list[Article]) -> Article:
        # Fetch the address as we know it: the model's version could leak data in an added parameter.
        wanted = addresses.canonical(url)
        found = (page.url for page in returned if addresses.canonical(page.url) == wanted)
        known = self._links.get(wanted) or next(found, "")
        if not addresses.is_web(known):
            raise Unavailable("only a web address from the brief, a feed or a search result can be read")
        return read_page(self._web, known)

    def _search_notes(self, query: str) -> list[Article]:
        with self._searching:
            return search_notes(self._snapshot, self._settings, self._slug, self._items, query)

    def _web_search(self, query: str) -> list[Article]:
        address = (self._settings.research.searxng or "").rstrip("/").removesuffix("/search")
        asked = urlencode({"q": without_secrets(query)[:400], "format": "json"})
        try:
            # The user named this server, and it usually runs on their own network.
            answer = Web(allow_private=True).get(f"{address}/search?{asked}")
            hits = msgspec.json.decode(answer.body, type=_Hits).results
        except (Unavailable, msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise Unavailable(
                f"SearXNG gave no results ({error}); its `search.formats` must list json"
            ) from None
        return [page for page in map(_hit_page, hits[: 3 * RESULTS]) if addresses.is_web(page.url)][:RESULTS]


def _hit_page(hit: _Hit) -> Article:
    url = safe_link(hit.url or "")
    title, text = (shortened(without_secrets(part or ""), 500) for part in (hit.title, hit.content))
    date = re.match(r"\d{4}-\d\d-\d\d", hit.published_date or "")
    return Article(
        url, title or addresses.host_of(url), date[0] if date else None, text or title, excerpt=True
    )


def _for_model(page: Article) -> str:
    text = page.text[:SHOWN_LETTERS] + "\n[The page goes on.]" * (len(page.text) > SHOWN_LETTERS)
    return tagged("source", text, address=page.url, title=page.title, date=page.date)
