"""Clustering items by subject, in linear time."""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from copydesk.ideas.seen import Item
from copydesk.search.similarity import TfIdf, Weights, cosine, share_words, terms, weigh

_ALIKE = 0.25
_KEY_WORDS = 8  # an item is looked up by its highest-weighted words,
_LATEST = 20  # among the latest items that had each of them,
_TRIED = 5  # and compared in full with the best of those


class Story(NamedTuple):
    item: Item
    weights: Weights
    vector: Weights


def group(items: Sequence[Item]) -> list[list[Story]]:
    """Groups of stories, each with the one that best stands for it first."""
    stories = _stories(sorted(items, key=lambda item: item.date))
    holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_LATEST))
    group_of: list[list[Story]] = []
    groups: list[list[Story]] = []
    for number, story in enumerate(stories):
        key_words = heapq.nlargest(_KEY_WORDS, story.vector, key=story.vector.__getitem__)
        shared: dict[int, float] = defaultdict(float)
        for term in key_words:
            for other in holders[term]:
                shared[other] += story.vector[term] * stories[other].vector[term]
            holders[term].append(number)
        tried = heapq.nlargest(_TRIED, shared, key=shared.__getitem__)
        home = next((group_of[one] for one in tried if _belongs(story, stories[one], group_of[one][0])), [])
        if not home:
            groups.append(home)
        home.append(story)
        group_of.append(home)
    return [_central_first(members) for members in groups]


def _belongs(story: Story, neighbour: Story, first: Story) -> bool:
    """A story must also resemble the group's first, or a chain of neighbours could change the subject."""
    return (
        share_words(story.vector, neighbour.vector)
        and cosine(story.vector, neighbour.vector) >= _ALIKE
        and cosine(story.vector, first.vector) >= _ALIKE / 2
    )


def _stories(items: Sequence[Item]) -> list[Story]:
    boilerplate = _boilerplate(items)
    weights = []
    for item in items:
        ignored = boilerplate[item.feed].difference(terms(item.title))
        weighed = weigh(item.headline, item.summary)
        weights.append({term: weight for term, weight in weighed.items() if term not in ignored})
    rarity = TfIdf(weights)
    return [Story(item, one, rarity.vector(one)) for item, one in zip(items, weights, strict=True)]


def _boilerplate(items: Sequence[Item]) -> dict[str, set[str]]:
    """The words that a feed puts in nearly every summary, such as "submitted by" or "read more"."""
    sizes = Counter(item.feed for item in items)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for item in items:
        counts[item.feed].update(set(terms(item.summary)))
    return {
        feed: {term for term, times in counts[feed].items() if times >= max(4, 0.8 * size)}
        for feed, size in sizes.items()
    }


def mean_weights(texts: Sequence[Weights]) -> Weights:
    total: Weights = defaultdict(float)
    for weights in texts:
        for term, weight in weights.items():
            total[term] += weight / len(texts)
    return dict(total)


def _central_first(members: list[Story]) -> list[Story]:
    if len(members) == 1:
        return members
    centre = mean_weights([story.vector for story in members])
    # Of stories that are about as central, the newest leads.
    return sorted(
        members, key=lambda one: (round(cosine(one.vector, centre), 1), one.item.date), reverse=True
    )
