"""The researcher's tools. A call that fails gives an error for the model to read, and never ends the run."""

import re
import threading
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from msgspec import Struct

from copydesk.config import Settings
from copydesk.ideas import addresses
from copydesk.ideas.articles import Article, read_page
from copydesk.ideas.note_search import RESULTS, search_notes
from copydesk.ideas.sanitize import safe_link, shortened, without_secrets
from copydesk.ideas.seen import Item
from copydesk.ideas.web import Unavailable, Web
from copydesk.models.answer import ToolCall
from copydesk.models.prompts import tagged
from copydesk.repo.snapshot import Snapshot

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
