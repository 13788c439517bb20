"""What a share text or a title card still says, though its post no longer does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from copydesk.checks.rules.grounding import numbers_in, unsupported
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import markdown
from copydesk.posts.covered import cover_path
from copydesk.posts.paths import is_markdown, locate
from copydesk.posts.post import Post, body_of, parse_post
from copydesk.posts.prose import prose_of_share
from copydesk.repo.file_origin import edits_of, generating_edit
from copydesk.repo.snapshot import Snapshot
from copydesk.search.quotes import Searchable

_VERSIONS = 30  # how far back a post's history is read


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
    for old in _earlier_wordings(snapshot, settings, post) if lacking else ():
        for span in lacking.keys() - _lacking(text, old).keys():
            what = lacking.pop(span)
            found.append(Outdated(span, what, "“" in what or bool(numbers_in(now) - numbers_in(old))))
        if not lacking:
            break
    return sorted(found)


def outdated_card(snapshot: Snapshot, settings: Settings, post: Post) -> tuple[str, str] | None:
    """The path and the title of a cover that was drawn for another title, and that nobody has touched."""
    path = cover_path(snapshot, settings, post)
    edit = generating_edit(snapshot, path) if path and path.endswith(".png") and post.title else None
    trailers = edit.commit.trailers if edit else {}
    if not path or trailers.get("Title", post.title) == post.title:
        return None
    # A copy of a post may still show the first one's card.
    owner = trailers.get("Post", post.slug)
    return None if owner != post.slug and locate(snapshot, settings, owner) else (path, trailers["Title"])


def wording_of(settings: Settings, path: str, data: bytes) -> str:
    """All that a version of a post says, its code included, without markup, dates or addresses."""
    post = parse_post(settings, path, data)
    with suppress(BadInput):
        said = [body := body_of(post, data)]
        if is_markdown(path):
            body = re.sub(r"~~[^~\n]++~~|<(del|s)>[^<>]*+</\1>", "", body)
            said = [text for _, text in markdown.prose(body, settings.site.markdown)]
            blocks = (token for _, token in markdown.blocks(body, settings.site.markdown))
            said += [token.content for token in blocks if token.type in ("fence", "code_block")]
        return "\n".join([post.title, post.description, *said])
    return ""


def _earlier_wordings(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[str]:
    for edit in islice(edits_of(snapshot.repo, post.path), _VERSIONS):
        with suppress(BadInput):
            yield wording_of(settings, edit.path, snapshot.repo.objects.read(edit.blob, edit.path))


def _lacking(text: str, wording: str) -> dict[tuple[int, int], str]:
    return {found.span(): what for found, what in unsupported(text, numbers_in(wording), Searchable(wording))}
