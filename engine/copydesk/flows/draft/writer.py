"""Asking the writer for one file's text. Code alone decides which file that is, and what of it may change."""

import posixpath

from copydesk.approval.finding import Finding
from copydesk.channels.connection import channel_errors
from copydesk.channels.protocol import URL_FIELD
from copydesk.channels.registry import channel_of
from copydesk.channels.share_status import network_name
from copydesk.checks.evidence import Evidence, conversation, read_evidence
from copydesk.checks.judges.model import read_draft
from copydesk.config import Role
from copydesk.errors import Held
from copydesk.flows.draft.commit_text import commit_step
from copydesk.flows.draft.context import DraftRun, for_channel, listed, trailers
from copydesk.flows.draft.from_brief import new_file
from copydesk.ledger.progress import Share
from copydesk.models.answer import Answer
from copydesk.models.prompts import prompt, tagged
from copydesk.models.replies import WriterReply, read_written, unwrapped
from copydesk.models.roles import ask
from copydesk.posts import frontmatter
from copydesk.posts.brief import Brief
from copydesk.posts.covered import covered_files
from copydesk.posts.paths import bundle_of
from copydesk.posts.post import parse_post
from copydesk.posts.share_texts import expected_url, text_paths
from copydesk.repo.commits import Message
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode

_LONG = 600  # characters of a body, of which a revision must keep at least a third
_SHARE_LENGTH = 1000  # characters that the writer may use, however many a network allows


def write_draft(run: DraftRun, role: Role, brief: Brief) -> None:
    """A post that has a file but no text yet keeps its front matter."""
    run.say("asking the writer for a draft")
    evidence = read_evidence(run.snapshot, run.settings, run.slug)
    answer = _ask(run, role, "writer", [*evidence.for_prompt(), "Write the post."])
    written = read_written(answer.text)
    if run.hashes:
        path, data = run.post.path, run.snapshot.read(run.post.path)
    else:
        path, data = new_file(run, brief, written)
    notes = frontmatter.split(decode(data, path), path).body.rstrip()
    data = frontmatter.with_body(data, path, _body(written, notes, "\n"))
    message = Message(f"Draft {run.slug}", "draft", run.slug)
    _commit_post(run, path, data, evidence, _with_model(message, answer))


def revise_post(run: DraftRun, role: Role, findings: list[Finding], message: Message) -> None:
    """The front matter stays as it is, but for a title or a description that is itself at fault."""
    run.say("asking the writer for a revision")
    evidence, post = read_evidence(run.snapshot, run.settings, run.slug), run.post
    draft = read_draft(run.snapshot, run.settings, post).post
    material = [*evidence.for_prompt(), tagged("draft", draft.text), tagged("findings", listed(findings))]
    answer = _ask(run, role, "revise", [*material, "Write the revised post."])
    written, before = read_written(answer.text), frontmatter.split(draft.text, post.path)
    if len(before.body) > _LONG and len(written.body) < len(before.body) / 3:
        raise _dropped("leaves out most of the post")
    gap = "\n" * (len(before.body) - len(before.body.lstrip("\n")))
    data = frontmatter.with_body(run.snapshot.read(post.path), post.path, _body(written, "", gap))
    at_fault = {finding.line for finding in findings if finding.line > 1}
    for key, value in (("title", written.title), ("description", written.description)):
        if value and before.get(key) not in (None, value) and before.line(key) in at_fault:
            data = frontmatter.with_field(data, post.path, key, value)
    if (title := post.title or written.title) and not parse_post(run.settings, post.path, data).title:
        data = frontmatter.with_field(data, post.path, "title", title)
    _commit_post(run, post.path, data, evidence, _with_model(message, answer))


def write_share_text(
    run: DraftRun, role: Role, share: Share, findings: list[Finding], message: Message
) -> None:
    snapshot, settings = run.snapshot, run.settings
    run.say("asking the writer for a share text" + for_channel(share))
    style = Evidence(style=read_evidence(snapshot, settings, run.slug).style)
    *earlier, path = (settings.share_path(run.slug, share.channel, n + 1) for n in range(share.number))
    post, texts = read_draft(snapshot, settings, run.post)
    material = [*style.for_prompt(), tagged("draft", post.text)]
    material += [tagged("earlier", one.text) for one in texts if one.path in earlier]
    material += [tagged("share", one.text) for one in texts if one.path == path]
    material += [tagged("findings", listed(findings))] if findings else []
    answer = _ask(run, role, "share", [*material, _share_request(run, share)])
    commit_step(run, {path: f"{unwrapped(answer.text)}\n".encode()}, _with_model(message, answer))


def _share_request(run: DraftRun, share: Share) -> str:
    channel, url = channel_of(share, run.settings), expected_url(run.settings, run.post)
    with channel_errors(channel):
        link = 0 if share.is_version_1 else channel.length(f"\n\n{url}")
    limit = f" Its limit is {channel.limit:,} characters, with the link." if channel.limit and link else ""
    room = min(channel.limit - link, _SHARE_LENGTH) if channel.limit else _SHARE_LENGTH
    about_link = (
        f"Write {URL_FIELD} where the link should stand, or leave it out to have it added."
        if link
        else "Leave the link out, since it goes in the first comment."
    )
    return (
        f"Write the share text for {network_name(share)}.{limit} Stay under {room:,} characters. {about_link}"
    )


def _ask(run: DraftRun, role: Role, task: str, material: list[str]) -> Answer:
    answer = ask("writer", role, conversation(prompt(run.snapshot, run.settings, task), material))
    run.answers.append(answer)
    run.require_unchanged()
    if secrets_in(answer.text):
        raise _dropped("holds what looks like a secret")
    return answer


def _body(written: WriterReply, notes: str, gap: str) -> str:
    """`notes` is what the user had there: comments, or a heading that gives the title."""
    if not written.body.strip():
        raise _dropped("holds no text")
    return f"{notes}\n\n{written.body}\n" if notes else f"{gap}{written.body}\n"


def _commit_post(run: DraftRun, path: str, data: bytes, evidence: Evidence, message: Message) -> None:
    post = parse_post(run.settings, path, data)
    if post.problem and not (run.hashes and run.post.problem):
        raise _dropped(f"cannot be read as a post ({post.problem.cause})")
    before = run.snapshot.read(path) if run.hashes else b""
    if data.count(b"copydesk-ignore") > before.count(b"copydesk-ignore"):
        raise _dropped("silences a finding, which only a person may do")
    # A file that a post shows is committed and published with it.
    bundle, texts = bundle_of(run.settings, path), text_paths(run.snapshot, run.settings, run.slug)
    for file in set(covered_files(run.snapshot, run.settings, post)) - {path, *texts, *run.hashes}:
        if posixpath.basename(file) not in evidence.brief and not file.startswith(f"{bundle}/"):
            raise _dropped(f"would publish {file}, which the brief does not name")
    commit_step(run, {path: data}, message)


def _with_model(message: Message, answer: Answer) -> Message:
    return message._replace(trailers=trailers([answer.model], answer.tokens_in, answer.tokens_out))


def _dropped(why: str) -> Held:
    return Held(f"the writer's reply {why}, so it was dropped", fix="Try again, or use another model.")
