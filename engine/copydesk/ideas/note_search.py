"""Ranked search of what the writer already has: notes, earlier posts and scanned items."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ideas.articles import Article
from copydesk.ideas.briefing import excerpt_of
from copydesk.ideas.sanitize import without_secrets
from copydesk.ideas.seen import Item
from copydesk.posts.brief import parse_source, visible_files
from copydesk.posts.paths import find_posts
from copydesk.repo.snapshot import Snapshot
from copydesk.search.similarity import terms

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
