"""The share as a reader of the feed would first see it."""

import re
from typing import NamedTuple

from copydesk.channels.linkedin.text_format import LIMIT, length, share_text
from copydesk.errors import BadInput
from copydesk.history.revisions import PostHistory
from copydesk.posts.covered import cover_path
from copydesk.workspace import Workspace

# LinkedIn documents neither figure, and a phone folds sooner.
FOLD_LINES = 3
LINE_CHARACTERS = 70


class SharePreview(NamedTuple):
    above: str  # the fold
    below: str
    cover: str | None
    length: int
    limit: int = LIMIT


def share_preview(blog: Workspace, past: PostHistory) -> SharePreview | None:
    subject, path = past.state.subject, blog.settings.share_path(past.slug)
    if subject is None or subject.post is None or path not in past.present.hashes:
        return None
    try:
        text = share_text(past.present.read(path), path)
    except BadInput:  # a finding says why
        return None
    at, cover = fold(text), cover_path(past.present.files, blog.settings, subject.post)
    return SharePreview(text[:at], text[at:], cover, length(text))


def fold(text: str) -> int:
    """Where "…more" falls: after three lines, of which a blank one counts."""
    from rich.cells import chop_cells

    at = 0
    for _ in range(FOLD_LINES):
        line = text[at:].partition("\n")[0]
        fits = next(iter(chop_cells(line, LINE_CHARACTERS)), "")
        if fits == line:
            at += len(line) + 1
        else:
            at += len(re.sub(r"(?<= )\S{1,30}$", "", fits))
    return len(text) if at >= len(text) else len(text[:at].rstrip())
