"""Which groups of items are worth a post, and why."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from copydesk.checks.rules.repeats import topic_words
from copydesk.config import Settings
from copydesk.ideas.grouping import Story, mean_weights
from copydesk.ideas.seen import Item
from copydesk.ideas.style import Phrase, Topic
from copydesk.posts.paths import find_posts
from copydesk.posts.post import Post, read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.search.similarity import SimilarityIndex, cosine, editions_differ, terms
from copydesk.util.text import count

_COVERED = 0.38
_NEAR = 0.15
_SHORTLIST = 200  # only these are compared with each post, which is the slow part
_HALF_LIFE_DAYS = 14
_NO_STORY = re.compile(r"/commits?/[0-9a-f]{7}")
_STAMP = re.compile(r"^\d{1,4}[-/.]\d\d?[-/.]\d{2,4} \d\d?:\d\d [-–—|] (?=\w)")
_VERSION = re.compile(r"v?\d+\.\d\S*( \S+)?")
_ADVERT = re.compile(r"(?i)\W*(sponsor(ed)?|ad|advertisement|anzeige|(\w+-)?angebot)\s?[:\])]")


class Candidate(NamedTuple):
    stories: list[Story]
    score: float
    topics: list[str]
    near: Post | None = None
    covered: bool = False

    @property
    def title(self) -> str:
        """The leading headline. One that is little more than a version gets its feed's name."""
        lead = self.stories[0].item
        headline = _STAMP.sub("", lead.headline)
        is_bare = _VERSION.fullmatch(headline) or not re.search(r"[^\W\d]{2}", headline)
        return f"{lead.feed}: {headline}" if is_bare else headline

    @property
    def items(self) -> list[Item]:
        return [story.item for story in self.stories]


class OwnPosts:
    """The blog's own posts. Drafts count: an idea that is being written up is covered."""

    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        found = (read_post(snapshot, settings, paths[0]) for paths in find_posts(snapshot, settings).values())
        self.posts = [post for post in found if not post.problem]
        subjects = [topic_words(snapshot, post) for post in self.posts]
        self.index = SimilarityIndex(subjects)
        # Unscaled by rarity, since the words that a blog keeps coming back to are its subject.
        usual = {term: weight for term, weight in mean_weights(subjects).items() if not term[0].isdecimal()}
        length = math.hypot(*usual.values())
        self.usual = {term: weight / length for term, weight in usual.items()}


def rank(
    groups: Sequence[list[Story]], topics: Sequence[Topic], blog: OwnPosts, limit: int
) -> list[Candidate]:
    if not groups:
        return []
    newest = max(story.item.date for stories in groups for story in stories)
    scored = [_scored(stories, topics, blog, newest) for stories in groups]
    scored.sort(key=lambda one: -one.score)
    return _diversify([_compare_with_posts(candidate, blog) for candidate in scored[:_SHORTLIST]], limit)


def _scored(stories: list[Story], topics: Sequence[Topic], blog: OwnPosts, newest: datetime) -> Candidate:
    items = [story.item for story in stories]
    fits = _fits(stories[:5], topics)
    on_topic = sum(fit / (place + 1) ** 2 for place, fit in enumerate(fits.values()))
    breadth = math.log2(min(len(feeds_of(items)), 8)) + 0.3 * math.log2(min(len(items), 4))
    days = (newest - max(item.date for item in items)).days
    is_dated = not all(item.undated for item in items)
    freshness = 0.5 ** (days / _HALF_LIFE_DAYS) if is_dated else 0.3
    substance = max(map(_substance, stories[:5]))
    familiarity = min(10 * cosine(stories[0].vector, blog.usual), 2)
    score = 6 * on_topic + freshness + substance * (1.5 + breadth + familiarity)
    is_chore = all(_NO_STORY.search(item.link) or _ADVERT.match(item.title) for item in items)
    return Candidate(stories, score * (0.2 if is_chore else 1), list(fits))


def _substance(story: Story) -> float:
    """Up to 1. A bare version, or a headline with nothing behind it, gives a writer little to go on."""
    headline = {term for term in terms(story.item.title) if not term[0].isdecimal()}
    return min(len(headline) + 1, 4) / 4 * min(len(story.weights.keys() - headline) + 3, 15) / 15


def _fits(stories: list[Story], topics: Sequence[Topic]) -> dict[str, float]:
    """How well each topic fits, up to 1, the best first. A headline says more than a summary."""
    said = [(story.item, _spaced(terms(story.item.headline)), _spaced(story.weights)) for story in stories]
    fits = {}
    for topic in topics:
        each = [max(_fit(phrase, *one) for phrase in topic.phrases) for one in said]
        if any(each):
            fits[topic.name] = (max(each) + sum(each) / len(each)) / 2
    return dict(sorted(fits.items(), key=lambda pair: -pair[1]))


def _spaced(stems: Iterable[str]) -> str:
    return f" {' '.join(stems)} "


def _fit(phrase: Phrase, item: Item, headline: str, whole: str) -> float:
    if phrase.name_pattern and not phrase.name_pattern.search(f"{item.headline}\n{item.summary}"):
        return 0
    # A long stem may begin a longer word, as Postgres does PostgreSQL.
    sought = [f" {stem}" if len(stem) >= 6 else f" {stem} " for stem in phrase.stems]
    found = sum(stem in whole for stem in sought)
    if found == len(sought):
        return 0.5 + 0.5 * sum(stem in headline for stem in sought) / len(sought)
    # A topic that is written as a sentence never matches whole, so half of its words will do.
    return 0.6 * found / len(sought) if found >= 2 and 2 * found >= len(sought) else 0


def _compare_with_posts(candidate: Candidate, blog: OwnPosts) -> Candidate:
    nearest = blog.index.nearest(mean_weights([story.weights for story in candidate.stories[:5]]), _NEAR)
    if not nearest:
        return candidate
    title = candidate.items[0].headline
    for number, likeness in nearest:
        if likeness >= _COVERED and not editions_differ(title, blog.posts[number].title):
            return candidate._replace(score=0.4 * candidate.score, near=blog.posts[number], covered=True)
    number, likeness = nearest[0]
    return candidate._replace(score=candidate.score + 3 * min(likeness, _COVERED), near=blog.posts[number])


def _diversify(candidates: list[Candidate], limit: int) -> list[Candidate]:
    """Pick the best, then lower the scores of others from its feed or on its topic, and repeat."""
    chosen: list[Candidate] = []
    while candidates and len(chosen) < limit:
        best = max(candidates, key=lambda candidate: candidate.score)
        chosen.append(best)
        candidates = [
            one._replace(score=one.score * _novelty(one, best)) for one in candidates if one is not best
        ]
    return chosen


def _novelty(one: Candidate, chosen: Candidate) -> float:
    same_feed = one.stories[0].item.feed == chosen.stories[0].item.feed
    same_topic = bool(one.topics) and one.topics[:1] == chosen.topics[:1]
    return 0.9**same_feed * 0.93**same_topic


def feeds_of(items: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(feed for item in items for feed in (item.feed, *item.also)))


def reason(candidate: Candidate) -> str:
    items, feeds, said = candidate.items, feeds_of(candidate.items), []
    if candidate.near and candidate.covered:
        said.append(f"Already covered by “{candidate.near.title}”.")
    if topics := candidate.topics[:3]:
        said.append(f"Fits your topic{'s' * (len(topics) > 1)} {', '.join(f'“{one}”' for one in topics)}.")
    if candidate.near and not candidate.covered:
        said.append(f"Close to your post “{candidate.near.title}”.")
    dates = [item.date for item in items if not item.undated]
    when = f", {'the latest ' * (len(items) > 1)}on {max(dates):%Y-%m-%d}" if dates else ""
    where = feeds[0] if len(feeds) == 1 else count(len(feeds), "feed")
    return " ".join([*said, f"{count(len(items), 'item')} in {where}{when}."])
