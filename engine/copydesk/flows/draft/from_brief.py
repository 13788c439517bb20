"""From a brief to the file that its draft goes into."""

from contextlib import suppress
from secrets import token_hex

from copydesk.checks.evidence import evidence_files
from copydesk.errors import BadInput, Held
from copydesk.flows.draft.context import DraftRun
from copydesk.models.replies import WriterReply
from copydesk.posts import frontmatter
from copydesk.posts.brief import Brief, field, read_brief
from copydesk.posts.dates import DATED_NAME
from copydesk.posts.frontmatter_edit import quoted
from copydesk.posts.new import new_post
from copydesk.posts.paths import bundle_of, locate, slug_of, stems_of
from copydesk.posts.post import parse_post
from copydesk.repo.commits import CopyOf, Message, commit_edits, commit_files
from copydesk.repo.snapshot import snapshot_at
from copydesk.util import clock
from copydesk.util.secret_patterns import secrets_in


def rename_to_site_slug(run: DraftRun) -> None:
    """Where the site dates its file names, the brief and its sources move to the slug of the post."""
    settings, old = run.settings, run.slug
    brief = read_brief(run.snapshot, settings, old) if not run.hashes else None
    if brief is None or "/" in old or DATED_NAME.match(old):
        return
    new = slug_of(settings, _new_post_file(run, old)[0]) or old
    if new == old or locate(run.snapshot, settings, new) or evidence_files(run.snapshot, settings, new):
        return
    save_evidence(run)
    moves = {
        path: path.replace(settings.sources_folder(old), settings.sources_folder(new), 1)
        for path in evidence_files(run.snapshot, settings, old)
    } | {brief.path: settings.brief_path(new)}
    files = {target: CopyOf(path) for path, target in moves.items()}
    message = Message(f"Name {old} as the site does: {new}", "brief", new)
    commit_files(run.repo, {**files, **dict.fromkeys(moves)}, message)
    run.commits.append(message.subject)
    run.slug = new
    run.refresh()


def empty_draft(run: DraftRun) -> tuple[str, bytes]:
    """The file in which a person writes a brief's post."""
    rename_to_site_slug(run)
    brief = read_brief(run.snapshot, run.settings, run.slug)
    assert brief is not None
    return new_file(run, brief, WriterReply("", "", (), ""))


def save_evidence(run: DraftRun) -> None:
    """History should show what a draft was written from."""
    head, paths = snapshot_at(run.repo), evidence_files(run.snapshot, run.settings, run.slug)
    changed = [path for path in paths if run.snapshot.blob(path) != head.blob(path)]
    for path in changed:
        for line, kind in secrets_in(run.snapshot.read(path).decode(errors="replace")):
            fix = "Remove it, and revoke it if it is real. If it is not, commit the file yourself."
            raise Held(f"this looks like {kind}", file=path, line=line, fix=fix)
    with run.committing():
        if commit_edits(run.repo, changed, Message(f"Edit the brief of {run.slug}", "brief", run.slug)):
            run.commits.append("Your brief and sources")


def new_file(run: DraftRun, brief: Brief, written: WriterReply) -> tuple[str, bytes]:
    """Front matter in the site's own format, at the path that keeps the brief's slug."""
    settings, (usual, data) = run.settings, _new_post_file(run, "post")
    path = stems_of(settings, run.slug)[0] + ("/index.md" if bundle_of(settings, usual) else ".md")
    heading = parse_post(settings, path, written.body.encode()).title
    fields = {"title": written.title or heading or brief.title, "description": written.description}
    with suppress(BadInput):
        fields["share"] = field(frontmatter.split(brief.text, brief.path), "share") or ""
    for key, value in fields.items():
        data = frontmatter.with_field(data, path, key, value) if value else data
    if written.tags and data.startswith(b"---\n"):
        data = data.replace(b"\n---\n", f"\ntags: {quoted(written.tags)}\n---\n".encode(), 1)
    return path, data


def _new_post_file(run: DraftRun, name: str) -> tuple[str, bytes]:
    """What `new` would make, under a stand-in title whose slug cannot be taken."""
    title = f"x{token_hex()}"
    path, data = new_post(run.snapshot, run.settings, title, clock.now())
    return path.replace(title, name), data
