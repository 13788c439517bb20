"""A warning for a draft that says again what the blog has published."""

import re
from contextlib import suppress
from itertools import islice
from weakref import WeakKeyDictionary

from copydesk.approval.entry import read_entry
from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.paths import find_posts, split_language
from copydesk.posts.post import Post, body_of, parse_post, post_cache_kind, read_post
from copydesk.repo.git import Repo
from copydesk.repo.read_ahead import map_reading_ahead
from copydesk.repo.snapshot import Committed, Snapshot, snapshot_at
from copydesk.search.similarity import SimilarityIndex, Weights, editions_differ, weigh

REPEATS = Rule("repeats", "warning", "The blog has a post on this topic already.")
MIN_SIMILARITY = 0.45

# Raise this when the same post would be weighed differently.
_CACHE_VERSION = 3
_KEPT_WORDS = 30
# A post says early what it is about. Only the few whose openings are close to the draft's are read whole.
_OPENING_LETTERS, _LIKELY, _MOST_READ = 2_000, 0.35, 5
# Parsing every published post would take ten times as long, and a bag of words needs no more than this.
_CODE = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)|<(script|style)\b.*?(?:</\2>|\Z)", re.DOTALL | re.MULTILINE)

Published = tuple[list[str], SimilarityIndex]
_LATEST: WeakKeyDictionary[Repo, tuple[str | None, Settings, Published]] = WeakKeyDictionary()


def check_context(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    if post.problem or _is_published(snapshot, settings, post.slug):
        return []
    # Only a committed approval counts, and a commit's files are known without a look at the disk.
    committed = snapshot if isinstance(snapshot, Committed) else snapshot_at(snapshot.repo)
    paths, index = _published_posts(committed, settings)
    nearest = index.nearest(topic_words(snapshot, post), _LIKELY) if paths else []
    others = (read_post(committed, settings, paths[number]) for number, _ in nearest)
    likely = (
        one
        for one in others
        if not _is_translation(settings, post, one) and not editions_differ(post.title, one.title)
    )
    for earlier in islice(likely, _MOST_READ):
        whole = topic_words(snapshot, post, whole=True), topic_words(committed, earlier, whole=True)
        if index.alike(*whole) >= MIN_SIMILARITY:
            message = (
                f"it covers the same ground as “{earlier.title}” ({earlier.path}); "
                "say what is new and link to that post, or update it instead"
            )
            return [REPEATS.finding(post.path, 1, message)]
    return []


def _published_posts(files: Committed, settings: Settings) -> Published:
    """Only the latest is kept, since approving many posts makes one after another, and each is large."""
    known = _LATEST.get(files.repo)
    if known is None or known[:2] != (files.commit, settings):
        # The old index is let go before the new one is built, or both would be in memory at once.
        del known
        _LATEST.pop(files.repo, None)
        known = _LATEST[files.repo] = files.commit, settings, _read_published(files, settings)
    return known[2]


def _read_published(files: Snapshot, settings: Settings) -> Published:
    """The path of each post that has an approval. The index is made from one cached answer for each."""

    def words(slug: str, path: str) -> Weights:
        with suppress(BadInput):
            if _is_published(files, settings, slug):
                post = parse_post(settings, path, data := files.read(path), only_head=True)
                return {} if post.problem else _weighed(post, data, _OPENING_LETTERS)
        return {}

    def cached_words(slug: str) -> Weights:
        path = posts[slug][0]
        version = f"{files.blob(path)} {files.blob(settings.entry_path(slug))}"
        return files.repo.cache.get(kind, path, version, dict[str, float], lambda: words(slug, path))

    posts = find_posts(files, settings)
    kind = f"published {_CACHE_VERSION} {post_cache_kind(files, settings)}"
    weights = map_reading_ahead(files.repo.cache, cached_words, list(posts), "Reading published posts")
    found = {paths[0]: words for paths, words in zip(posts.values(), weights, strict=True) if words}
    return list(found), SimilarityIndex(list(found.values()))


def topic_words(snapshot: Snapshot, post: Post, *, whole: bool = False) -> Weights:
    """The words that a post is most about, going by its opening or by all of it."""

    def weighed(data: bytes) -> Weights:
        return _weighed(post, data, len(data) if whole else _OPENING_LETTERS)

    return snapshot.remember(f"subject {_CACHE_VERSION} {whole}", post.path, dict[str, float], weighed)


def _weighed(post: Post, data: bytes, letters: int) -> Weights:
    text = body_of(post, data)[: 2 * letters]
    prose = _CODE.sub(" ", text) if any(sign in text for sign in ("```", "~~~", "<s")) else text
    return weigh(post.title, " ".join([post.description, *post.tags, prose[:letters]]), _KEPT_WORDS)


def _is_published(snapshot: Snapshot, settings: Settings, slug: str) -> bool:
    # A corrupt entry is reported where its own post is.
    with suppress(BadInput):
        entry = read_entry(snapshot, settings, slug)
        return bool(entry and entry.approval)
    return False


def _is_translation(settings: Settings, post: Post, other: Post) -> bool:
    languages = {(one.language or settings.site.language).lower() for one in (post, other)}
    return len(languages) > 1 or split_language(post.slug)[0] == split_language(other.slug)[0]
