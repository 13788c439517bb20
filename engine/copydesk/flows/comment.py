"""Adding and resolving review notes, here or on a colleague's branch. Only a person does either."""

from secrets import token_hex

from copydesk import config
from copydesk.approval.branches import ReviewBranch, commit_to_branch
from copydesk.approval.notes import (
    Note,
    Resolution,
    StoredNote,
    encode_note,
    notes_folder,
    packed_sample,
    read_notes,
)
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.fingerprints import fingerprint_at
from copydesk.posts.paths import locate
from copydesk.repo.commits import Message, commit_files, identity, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.search.quote_places import lead_of, quote_places
from copydesk.util import clock
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import command, count, decode, one_line, printable, some_of

LONGEST_NOTE = 10_000  # characters, and as many for its quote


def add_note(
    repo: Repo,
    settings: Settings,
    slug: str,
    text: str,
    *,
    quote: str = "",
    after: str = "",
    changes: bool = False,
    branch: ReviewBranch | None = None,
) -> Note:
    """Commit a note on the working tree's post; or, given `branch` and its settings, push one to that.

    BadInput for an empty text, a secret, and a quote that is not in the post exactly once, unless
    `after` gives the words before it.
    """
    snapshot = branch.files if branch else Worktree(repo)
    paths = locate(snapshot, settings, slug)
    if not paths:
        raise BadInput(f"`{slug}` has no draft to comment on", fix="copydesk status")
    text, quote = printable(text.replace("\r\n", "\n").strip()), one_line(quote)
    if not text:
        raise BadInput("the note is empty", fix="Say what you mean, in quotation marks after the slug.")
    if max(len(text), len(quote)) > LONGEST_NOTE:
        raise BadInput(f"a note or its quote may have {LONGEST_NOTE:,} characters", fix="Write several.")
    if secrets := secrets_in(f"{text}\n{quote}"):
        raise BadInput(f"the note holds what looks like {secrets[0][1]}", fix="Describe it in other words.")
    lead = _lead(snapshot, paths[0], quote, after) if quote else ""
    digest, sample = snapshot.sha256(paths[0]), packed_sample(fingerprint_at(snapshot, paths[0]))
    stored = StoredNote(1, identity(repo), clock.now(), text, changes, quote, lead, digest, sample)
    note_id = token_hex(4)
    path = f"{notes_folder(settings, slug)}/{_unpublished_prefix(settings)}{note_id}.yaml"
    subject = f"Ask for changes to {slug}" if changes else f"Comment on {slug}"
    _commit(repo, branch, {path: encode_note(stored)}, Message(subject, "comment", slug))
    return Note(note_id, path, stored.by, stored.at, text, changes, quote, lead, digest, None)


def resolve_notes(
    repo: Repo,
    settings: Settings,
    slug: str,
    note_id: str | None = None,
    *,
    branch: ReviewBranch | None = None,
) -> list[Note]:
    """Resolve the note whose id starts so, or every open one. Returns those that were open."""
    notes = read_notes(branch.files if branch else Worktree(repo), settings, slug)
    if note_id is not None:
        notes = [note for note in notes if note_id and note.id.startswith(note_id)]
        if len(notes) != 1:
            raise BadInput(
                f"`{slug}` has {'more than one' if notes else 'no'} note `{one_line(note_id)}`",
                fix=f"List them: {command('log', slug, flags=branch.flag if branch else '')}",
            )
    notes = [note for note in notes if note.resolved is None]
    if notes:
        data = encode_note(Resolution(1, identity(repo), clock.now()))
        files = {f"{note.path.removesuffix('.yaml')}.resolved-{token_hex(4)}.yaml": data for note in notes}
        _commit(
            repo, branch, files, Message(f"Resolve {count(len(notes), 'note')} on {slug}", "resolve", slug)
        )
    return notes


def _unpublished_prefix(settings: Settings) -> str:
    """A generator copies what lies in its content folder to the site, but for names that start with a dot."""
    if settings.site.kind == "builtin":
        return ""
    if any(f"{settings.desk}/".startswith(f"{folder}/") for folder in settings.static_folders):
        cause = f"the site serves all of `{settings.desk}`, so a note there would be published"
        raise BadInput(cause, file=config.FILE, fix="Move that folder to `_desk`, and set `desk: _desk`.")
    return "" if settings.desk == "_desk" else "."


def _lead(snapshot: Snapshot, path: str, quote: str, after: str) -> str:
    """Raises unless the quote has one place. Near a secret, none of the post's words are copied."""
    post = decode(snapshot.read(path), path)
    places = quote_places(post, quote)
    if not places:
        raise BadInput("the quote is not in the post", file=path, fix="Copy its words as they stand there.")
    if places[1:] and not after:
        lines = some_of([str(line) for line in dict.fromkeys(place.line for place in places)])
        cause = f"the quote is there {len(places):,} times (line {lines})"
        raise BadInput(cause, file=path, fix="Quote more words, so that it has one place.")
    return "" if secrets_in(post) else lead_of(post, quote, after)


def _commit(repo: Repo, branch: ReviewBranch | None, files: dict[str, bytes], message: Message) -> None:
    if branch:
        commit_to_branch(branch, files, message)
    else:
        require_ready(repo)
        commit_files(repo, files, message)
