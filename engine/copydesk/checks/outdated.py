"""What a share text or a title card still says, though its post no longer does."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from copydesk.approval.entry import read_entry
from copydesk.checks.rules.grounding import numbers_in, unsupported
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import markdown
from copydesk.posts.covered import cover_path
from copydesk.posts.paths import is_markdown, locate
from copydesk.posts.post import Post, body_of, parse_post
from copydesk.posts.prose import prose_of_share
from copydesk.posts.share_texts import text_paths
from copydesk.repo.file_origin import edits_of, last_edit
from copydesk.repo.history import is_shallow
from copydesk.repo.snapshot import Snapshot, snapshot_at
from copydesk.search.quotes import Searchable
from copydesk.search.sentences import sentence_spans
from copydesk.util.text import one_line

_VERSIONS = 30  # how far back a post's history is read
_HASH_LENGTH = 16


class Outdated(NamedTuple):
    span: tuple[int, int]
    what: str  # such as "the number 900"
    was_corrected: bool  # the post has another number in its place, and did not just drop it


def outdated_in(text: str, snapshot: Snapshot, settings: Settings, post: Post) -> list[Outdated]:
    """The numbers and quotations of a text that an earlier version of the post had, and this one lacks."""
    text = prose_of_share(text)
    if post.problem or not re.search(r'[\d"“„«「]', text):
        return []
    now = wording_of(settings, post.path, snapshot.read(post.path))
    lacking, found = _lacking(text, now), []
    for version in _versions(snapshot, post) if lacking else ():
        old = wording_of(settings, *version)
        for span in lacking.keys() - _lacking(text, old).keys():
            what = lacking.pop(span)
            found.append(Outdated(span, what, "“" in what or bool(numbers_in(now) - numbers_in(old))))
        if not lacking:
            break
    return sorted(found)


def outdated_since(text: str, sha256: str, snapshot: Snapshot, settings: Settings, post: Post) -> list[str]:
    """What a share took from the version with this hash, and the post no longer has."""
    lost = [one.what for one in outdated_in(text, snapshot, settings, post)]
    if lost or snapshot.sha256(post.path) == sha256:
        return list(dict.fromkeys(lost))
    versions = (one for one in _versions(snapshot, post) if hashlib.sha256(one[1]).hexdigest() == sha256)
    if (then := next(versions, None)) is None:
        return []
    before = one_line(wording_of(settings, *then))
    now = one_line(wording_of(settings, post.path, snapshot.read(post.path)))
    said = (line[slice(*span)] for line in text.split("\n") for span in sentence_spans(line, 1_000))
    lost = [f"“{sentence}”" for sentence in said if sentence in before and sentence not in now]
    title = parse_post(settings, *then).title
    has_old_card = title != post.title and _card(snapshot, settings, post)
    return lost or ([f"the title on its cover, “{title}”"] if has_old_card else [])


def outdated_card(snapshot: Snapshot, settings: Settings, post: Post) -> tuple[str, str] | None:
    """The path and the title of a cover that was drawn for another title, and that nobody has touched."""
    card = _card(snapshot, settings, post)
    return card if card and post.title not in ("", card[1]) else None


def _card(snapshot: Snapshot, settings: Settings, post: Post) -> tuple[str, str] | None:
    path = cover_path(snapshot, settings, post)
    if not (path and path.endswith(".png") and snapshot.has(path)):
        return None

    def trailers(_: bytes) -> dict[str, str]:
        edit = last_edit(snapshot, path)
        return edit.commit.trailers if edit and edit.commit.trailers.get("Step") == "cover" else {}

    try:
        is_committed = snapshot_at(snapshot.repo).blob(path) == snapshot.blob(path)
    except BadInput:  # too large to be a card, which the rule for covers reports
        return None
    kind = f"card {is_committed} {is_shallow(snapshot.repo)}"
    drawn = snapshot.remember(kind, path, dict[str, str], trailers)
    # A copy of a post may still show the first one's card.
    is_borrowed = drawn.get("Post", post.slug) != post.slug and locate(snapshot, settings, drawn["Post"])
    title = drawn.get("Title") or _as_checked(snapshot, settings, post, path)
    return (path, title) if title and not is_borrowed else None


def is_the_writers(snapshot: Snapshot, settings: Settings, post: Post, path: str) -> bool:
    """Whether a share text is as the writer role left it."""
    if _as_checked(snapshot, settings, post, path) is not None:
        return True
    trailers = edit.commit.trailers if (edit := last_edit(snapshot, path)) else {}
    return trailers.get("Step") in ("share-text", "revise") and "Model" in trailers


def generated_files(snapshot: Snapshot, settings: Settings, post: Post) -> dict[str, str]:
    """What `Check.generated` holds."""
    texts = filter(snapshot.has, text_paths(snapshot, settings, post.slug) if settings.roles.writer else ())
    files = {path: "" for path in texts if is_the_writers(snapshot, settings, post, path)}
    files.update(filter(None, [_card(snapshot, settings, post)]))
    return {snapshot.sha256(path)[:_HASH_LENGTH]: title for path, title in files.items()}


def _as_checked(snapshot: Snapshot, settings: Settings, post: Post, path: str) -> str | None:
    with suppress(BadInput):  # a corrupt entry is reported elsewhere
        if (entry := read_entry(snapshot, settings, post.slug)) and entry.check and entry.check.generated:
            return entry.check.generated.get(snapshot.sha256(path)[:_HASH_LENGTH])
    return None


def wording_of(settings: Settings, path: str, data: bytes) -> str:
    """All that a version of a post says, its code included, without markup, dates or addresses."""
    post = parse_post(settings, path, data)
    with suppress(BadInput):
        body = body_of(post, data)
        said = [body]
        if is_markdown(path):
            body = re.sub(r"~~[^~\n]++~~|<(del|s)>[^<>]*+</\1>", "", body)
            said = [text for _, text in markdown.prose(body, settings.site.markdown)]
            blocks = (token for _, token in markdown.blocks(body, settings.site.markdown))
            said += [token.content for token in blocks if token.type in ("fence", "code_block")]
        return "\n".join([post.title, post.description, *said])
    return ""


def _versions(snapshot: Snapshot, post: Post) -> Iterator[tuple[str, bytes]]:
    for edit in islice(edits_of(snapshot, post.path), _VERSIONS):
        with suppress(BadInput):
            yield edit.path, snapshot.repo.objects.read(edit.blob, edit.path)


def _lacking(text: str, wording: str) -> dict[tuple[int, int], str]:
    return {found.span(): what for found, what in unsupported(text, numbers_in(wording), Searchable(wording))}
