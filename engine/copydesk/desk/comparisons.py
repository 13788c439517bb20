"""What changed in a post: since it was read, since its approval, or between two chosen versions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from copydesk.desk.post_view import PostView
from copydesk.desk.readings import Reading
from copydesk.errors import CopydeskError, Held
from copydesk.history.file_diff import Change, changes_between
from copydesk.history.versions import Version


class Comparison(NamedTuple):
    heading: str
    old: Version | None = None
    new: Version | None = None
    changes: Sequence[Change] = ()
    error: CopydeskError | None = None
    read_at: datetime | None = None
    dropped: Sequence[str] = ()  # destinations
    added: Sequence[str] = ()

    def lines_in(self, path: str) -> Iterator[int]:
        """Those of the newer text that a change touches."""
        for passage in (one for change in self.changes if change.path == path for one in change.passages):
            breaks = sum(text.count("\n") for kind, text in passage.pieces if kind != "removed")
            yield from range(passage.line, max(passage.line, passage.top + breaks) + 1)


def chosen(view: PostView, old: str | None, new: str | None) -> Comparison:
    try:
        before, after = view.past.pair(old, new)
        changes = (
            [] if before is view.past.nothing else changes_between(view.repo, view.settings, before, after)
        )
    except CopydeskError as error:
        return Comparison("Changes", error=error)
    heading = "Changed since the approval" if before.name == "approved" else "The latest change"
    return Comparison(heading, before, after, changes)


def unread(view: PostView, earlier: list[Reading], destinations: list[str]) -> list[Comparison]:
    """Since each earlier reading, then since the approval, unless that says the same."""
    found = [
        _since(view, reading, f"Changed since you {which} read it", destinations)
        for reading, which in zip(earlier, ("last", "first"), strict=False)
    ]
    usual = chosen(view, None, None)
    is_repeat = any(one.old and usual.old and one.old.hashes == usual.old.hashes for one in found)
    is_news = bool(usual.changes)
    if usual.old and usual.old.name != "approved":
        # Before a first approval, a cover or a share text that was just added is no news.
        is_news = not found and any(one.role == "post" for one in usual.changes)
    return [*found, usual] if usual.error or (is_news and not is_repeat) else found


def version_names(view: PostView) -> dict[str, str]:
    """Those that can be compared, each with its label."""
    names = {one.name: one.label for one in view.past.revisions}
    for name in ("checked", "approved", "published"):
        with suppress(CopydeskError):
            names[name] = view.past.version(name).label
    return {name: label.capitalize() for name, label in (names | {"": view.past.present.label}).items()}


def _since(view: PostView, reading: Reading, heading: str, destinations: list[str]) -> Comparison:
    old, new = reading.version(view.repo), view.past.present
    found = Comparison(
        heading,
        old,
        new,
        read_at=reading.at,
        dropped=[line for line in reading.destinations if line not in destinations],
        added=[line for line in destinations if line not in reading.destinations],
    )
    try:
        return found._replace(changes=changes_between(view.repo, view.settings, old, new))
    except CopydeskError:
        lost = Held("Git no longer has the text that you read", fix="Read all of it again.")
        return found._replace(error=lost)
