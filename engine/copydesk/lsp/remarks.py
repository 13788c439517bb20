"""All that the editor shows in one file: findings, review notes, a share text's count, and the stage."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.approval.notes import read_notes
from copydesk.approval.stage import UNAPPROVED
from copydesk.approval.subject import Subject, find_subject
from copydesk.channels.wanted_shares import first_shares
from copydesk.checks.run import rule_findings
from copydesk.config import Settings
from copydesk.flows.share_previews import text_parts
from copydesk.lsp.open_blog import OpenBlog
from copydesk.posts.share_texts import parse_text_path
from copydesk.repo.overlay import Overlay
from copydesk.util.text import command, decode, one_line

VOID = "approval-void"

Place = tuple[int, int | None]  # a line and a column, from 1; with no column, the line's start or end


class Remark(NamedTuple):
    code: str
    weight: Literal["error", "warning", "information", "hint"]
    message: str
    start: Place = (1, None)
    end: Place = (1, None)
    finding: Finding | None = None


def remarks_on(blog: OpenBlog, files: Overlay, path: str) -> Iterator[Remark]:
    slug, settings = blog.slug_of(path), blog.settings
    subject = find_subject(files, settings, slug) if slug else None
    if subject is None:
        return
    for one in rule_findings(files, settings, subject.slug):
        if one.file == path:
            start, end = (one.line, one.column), (one.line, one.end_column)
            yield Remark(one.rule, one.severity, one.message, start, end, one)
        elif path == subject.path and not parse_text_path(settings, one.file):
            yield Remark(one.rule, one.severity, f"{one.place}: {one.message}")  # such as a picture's
    yield from _stage(blog, files, subject)
    yield from _count(files, settings, subject, path)
    if path == subject.path:
        yield from _notes(files, settings, subject)


def _stage(blog: OpenBlog, files: Overlay, subject: Subject) -> Iterator[Remark]:
    status, approve = blog.saved_status(subject.slug), command("approve", subject.slug)
    if status is None:
        return
    is_edited = not files.files.keys().isdisjoint([subject.path, *subject.hashes])
    if is_edited and status.stage not in UNAPPROVED:
        yield Remark(
            VOID, "warning", f"This edit voids the approval. Undo it, or save it and run `{approve}`."
        )
    elif is_edited:
        yield Remark("stage", "hint", f"drafted. Next: save it, and run `{command('advance', subject.slug)}`")
    else:
        step = f" Next: {status.next}" if status.next else ""
        yield Remark("stage", "hint", one_line(f"{status.stage}: {status.reason}.{step}"))


def _notes(files: Overlay, settings: Settings, subject: Subject) -> Iterator[Remark]:
    text = decode(files.read(subject.path), subject.path)
    for note in (note for note in read_notes(files, settings, subject.slug) if not note.resolved):
        place, name = note.place_in(text), note.by.partition(" <")[0]
        gone = f" (on “{note.quote}”, which is gone)" if note.quote and not place else ""
        done = f"{command('resolve', subject.slug)} {note.id}"
        said = f"{name}{' asks for changes' * note.changes}{gone}: {note.text} When it is done: {done}"
        span = ((place.line, place.column), (place.end_line, place.end_column)) if place else ()
        yield Remark("note", "warning" if note.changes else "information", one_line(said), *span)


def _count(files: Overlay, settings: Settings, subject: Subject, path: str) -> Iterator[Remark]:
    place, post = parse_text_path(settings, path), subject.post
    if place and post and not subject.problem and (share := first_shares(settings).get(place[1])):
        sizes = [part.size for part in text_parts(files, settings, post, replace(share, number=place[2]))]
        yield Remark("count", "information", f"{share.channel}: {'; '.join(sizes) or 'nothing to send'}")
