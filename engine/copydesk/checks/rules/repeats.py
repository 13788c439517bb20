"""A warning for a draft that says again what the blog has published."""

import re
from contextlib import suppress
from weakref import WeakKeyDictionary

from copydesk.approval.entry import entry_slugs, read_entry
from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.paths import find_posts, split_language
from copydesk.posts.post import Post, body_of, read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.search.similarity import SimilarityIndex, Weights, editions_differ, weigh

REPEATS = Rule("repeats", "warning", "The blog has a post on this topic already.")
MIN_SIMILARITY = 0.45

# Raise this when the same post would be weighed differently.
_CACHE_VERSION = 1
_KEPT_WORDS = 30
# Parsing every published post would take ten times as long, and a bag of words needs no more than this.
_CODE = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)|<(script|style)\b.*?(?:</\2>|\Z)", re.DOTALL | re.MULTILINE)


_PUBLISHED: WeakKeyDictionary[Snapshot, tuple[list[Post], SimilarityIndex]] = WeakKeyDictionary()


def check_context(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    if post.problem or _is_published(snapshot, settings, post.slug):
        return []
    posts, index = _published_posts(snapshot, settings)
    for number, _ in index.nearest(topic_words(snapshot, post), MIN_SIMILARITY) if posts else ():
        earlier = posts[number]
        if not _is_translation(settings, post, earlier) and not editions_differ(post.title, earlier.title):
            message = (
                f"it covers the same ground as “{earlier.title}” ({earlier.path}); "
                "say what is new and link to that post, or update it instead"
            )
            return [REPEATS.finding(post.path, 1, message)]
    return []


def _published_posts(snapshot: Snapshot, settings: Settings) -> tuple[list[Post], SimilarityIndex]:
    """The posts that have an approval. They are gathered once for a snapshot."""
    if snapshot not in _PUBLISHED:
        paths = find_posts(snapshot, settings)
        slugs = (slug for slug in entry_slugs(snapshot, settings) if _is_published(snapshot, settings, slug))
        found = (read_post(snapshot, settings, paths[slug][0]) for slug in slugs if slug in paths)
        posts = [post for post in found if not post.problem]
        _PUBLISHED[snapshot] = posts, SimilarityIndex([topic_words(snapshot, post) for post in posts])
    return _PUBLISHED[snapshot]


def topic_words(snapshot: Snapshot, post: Post) -> Weights:
    """The words that a post is most about."""

    def weighed(data: bytes) -> Weights:
        prose = _CODE.sub(" ", body_of(post, data))
        return weigh(post.title, " ".join([post.description, *post.tags, prose]), _KEPT_WORDS)

    return snapshot.remember(f"subject {_CACHE_VERSION}", post.path, dict[str, float], weighed)


def _is_published(snapshot: Snapshot, settings: Settings, slug: str) -> bool:
    # A corrupt entry is reported where its own post is.
    with suppress(BadInput):
        entry = read_entry(snapshot, settings, slug)
        return bool(entry and entry.approval)
    return False


def _is_translation(settings: Settings, post: Post, other: Post) -> bool:
    languages = {(one.language or settings.site.language).lower() for one in (post, other)}
    return len(languages) > 1 or split_language(post.slug)[0] == split_language(other.slug)[0]
