"""Finding the post that an address names, and the digest that tells whether it has changed."""

import hashlib

from copydesk.approval.status import PostState
from copydesk.errors import BadInput
from copydesk.ledger.record import Hashes
from copydesk.workspace import Workspace


class Missing(BadInput):
    """The address leads nowhere."""


def state_of(blog: Workspace, slug: str) -> PostState:
    if not slug or "\0" in slug:
        raise Missing("the address names no post")
    try:
        found = blog.slugs([slug])
    except BadInput as error:
        raise Missing(error.cause, fix=error.fix) from None
    return blog.standings(found)[0]


def digest_of(hashes: Hashes, audience: str | None = None) -> str:
    return hashlib.sha256(ascii((sorted(hashes.items()), audience)).encode()).hexdigest()


def files_of(state: PostState) -> dict[str, str]:
    """What a new approval would cover."""
    return state.subject.hashes if state.subject else {}
