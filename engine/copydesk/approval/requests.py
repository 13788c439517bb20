"""Open requests for changes. One stops an approval, and holds an approved text that is not out yet."""

from dataclasses import replace

from copydesk.approval.notes import Note, NoteFiles
from copydesk.approval.status import PostState
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import command, count, one_line

_SHOWN = 80  # characters of a request, in a reason


class ChangesRequested(Held):
    def __init__(self, slug: str, requests: list[Note], flags: str) -> None:
        first = requests[0]
        words = one_line(first.text)
        words = words if len(words) <= _SHOWN else f"{words[:_SHOWN]}..."
        more = f", and {count(len(requests) - 1, 'more request')}" if requests[1:] else ""
        who = one_line(first.by.partition(" <")[0])
        self.requests, self.resolve = requests, command("resolve", slug, flags=flags)
        super().__init__(
            f'{who} asks for changes to `{slug}`: "{words}" (note {first.id}){more}',
            fix=f"Once that is dealt with, a person runs: {self.resolve}",
        )


def refuse_open_requests(snapshot: Snapshot, settings: Settings, slug: str, flags: str = "") -> None:
    """`flags` go into the command that the refusal offers."""
    if objection := objection_to(NoteFiles(snapshot, settings), slug, flags):
        raise objection


def objection_to(notes: NoteFiles, slug: str, flags: str = "") -> CopydeskError | None:
    """A note that cannot be read may be a request, so it counts as one."""
    try:
        requests = [note for note in notes.notes(slug) if note.is_open_request]
    except BadInput as corrupt:
        return corrupt
    return ChangesRequested(slug, requests, flags) if requests else None


def with_objections(
    states: list[PostState], snapshot: Snapshot, settings: Settings, flags: str = ""
) -> list[PostState]:
    notes = NoteFiles(snapshot, settings)
    found = (objection_to(notes, state.slug, flags) if state.subject else None for state in states)
    return [replace(state, objection=one) if one else state for state, one in zip(states, found, strict=True)]
