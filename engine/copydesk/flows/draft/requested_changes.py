"""What reviewers' notes mean for a run: findings for the writer role, and a step before any approval."""

from copydesk.approval.finding import Finding
from copydesk.approval.hide_post import would_be_built
from copydesk.approval.notes import NoteFiles, read_notes
from copydesk.approval.requests import ChangesRequested, objection_to
from copydesk.approval.signing import committed_approvers
from copydesk.approval.whom_to_ask import reviewers_of, whom_to_ask
from copydesk.flows.draft.context import DraftRun
from copydesk.posts.paths import is_markdown
from copydesk.util.text import command, decode, one_line


def requested_changes(run: DraftRun) -> list[Finding]:
    """The open requests, if there is a writer to hand them to. They are no part of a verdict."""
    if not (run.settings.roles.writer and run.hashes and is_markdown(run.post.path)):
        return []
    path, found = run.post.path, []
    for note in read_notes(run.snapshot, run.settings, run.slug):
        if note.is_open_request:
            place = note.place_in(decode(run.snapshot.read(path), path))
            gone = "" if place else " (no longer there)"
            about = f' about "{note.quote}"{gone}' if note.quote else ""
            message = one_line(f"A reviewer asks{about}: {note.text}")
            found.append(Finding("changes", "error", path, place.line if place else 1, message))
    return found


def step_before_approval(run: DraftRun) -> str | None:
    """What a person does next with a post that passed, where `approve` would refuse it."""
    settings, slug = run.settings, run.slug
    if objection := objection_to(NoteFiles(run.snapshot, settings), slug):
        run.notes.append(objection.summary)
        if isinstance(objection, ChangesRequested):
            return f"once what was asked for is done, run `{objection.resolve}`"
        return objection.fix
    if settings.site.kind == "external" and not would_be_built(settings, run.subject):
        return f"when it is ready, remove {run.post.hidden_by} and run `{command('advance', slug)}`"
    names = whom_to_ask(run.repo, settings, committed_approvers(run.repo, settings))
    if names or reviewers_of(settings):
        return f"run `{command('submit', slug)}`" + (f", and ask {names} to approve it" if names else "")
    return None
