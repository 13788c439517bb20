"""A post's page. It runs the rules, which cost nothing, and never a model."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from flask import Response

from copydesk.approval.advice import waits_for
from copydesk.approval.finding import Finding
from copydesk.checks.run import errors, in_order, rule_findings
from copydesk.desk.approve_form import approve_form, waive_command
from copydesk.desk.lookup import Missing, state_of
from copydesk.desk.preview import Previews
from copydesk.desk.render import page
from copydesk.desk.route_diagram import diagrams_for
from copydesk.desk.share_fold import fold
from copydesk.desk.wsgi import forward
from copydesk.errors import BadInput, CopydeskError
from copydesk.history.file_diff import Change, changes_between
from copydesk.history.revisions import PostHistory
from copydesk.history.timeline import timeline_of
from copydesk.history.versions import Version
from copydesk.posts.brief import read_brief
from copydesk.posts.covered import cover_path
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build import pictures
from copydesk.site.deploy.static_server import site_app
from copydesk.util.text import decode
from copydesk.workspace import Workspace

_LONGEST_LINE = 600  # characters of one line that are shown beside a finding


class Comparison(NamedTuple):
    old: Version
    new: Version
    changes: list[Change]


class LineFindings(NamedTuple):
    file: str
    line: int
    text: str
    findings: list[Finding]


def post_page(
    blog: Workspace, slug: str, query: Mapping[str, str], token: str, previews: Previews
) -> Response:
    state = state_of(blog, slug)
    past, subject = PostHistory(blog.repo, blog.settings, state, blog.ledger()), state.subject
    files, post = past.present.files, subject.post if subject else None
    offer = approve_form(blog, state)
    found_now = rule_findings(files, blog.settings, state.slug)
    check = state.entry.check if state.entry else None
    stored = check.findings if check and check.files == state.hashes else ()
    problem = subject and (subject.problem or (post and post.problem))
    brief = None if subject else read_brief(files, blog.settings, state.slug)
    return page(
        "post.html",
        200,
        row=blog.status([state.slug])[0],
        state=state,
        post=post,
        settings=blog.settings,
        token=token,
        offer=offer,
        blocked=errors(found_now),
        waive_command=waive_command(state.slug, found_now),
        waits=waits_for(post, blog.settings, state.approval),
        preview=previews.href(state) if subject and not problem else None,
        source=_text(files, subject.path) if subject else brief and brief.text,
        comparison=_comparison(past, query),
        asked="from" in query,
        spots=_by_line(files, [*found_now, *stored]),
        to_send=[preview for preview in offer.plan.previews if preview.parts],
        cover=cover_path(files, blog.settings, post) if post else None,
        fold=fold,
        story=timeline_of(past),
        uncommitted=past.uncommitted,
        routes=diagrams_for(state.stage),
    )


def image(blog: Workspace, slug: str, path: str, revision: str | None) -> Response:
    past = PostHistory(blog.repo, blog.settings, state_of(blog, slug), blog.ledger())
    version = past.version(revision) if revision else past.present
    if path not in version.hashes or not path.lower().endswith(pictures.SUFFIXES):
        raise Missing("the post has no such image")
    reply = forward(site_app(lambda _: version.files.content(path)), f"image.{path.rpartition('.')[2]}")
    # An SVG that is opened on its own is a page, and may hold a script.
    reply.headers["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    return reply


def _comparison(past: PostHistory, query: Mapping[str, str]) -> Comparison | CopydeskError | None:
    subject = past.state.subject
    if "from" not in query and (subject is None or subject.problem):
        return None
    try:
        old, new = past.pair(query.get("from"), query.get("to"))
        if old is past.nothing:
            return None
        return Comparison(old, new, changes_between(past.repo, past.settings, old, new))
    except CopydeskError as error:
        return error


def _by_line(files: Snapshot, findings: list[Finding]) -> list[LineFindings]:
    ordered = in_order(list(dict.fromkeys(findings)))
    lines = {file: _text(files, file).split("\n") for file in {finding.file for finding in ordered}}
    spots = []
    for (file, line), found in groupby(ordered, lambda finding: (finding.file, finding.line)):
        text = lines[file][line - 1] if 0 < line <= len(lines[file]) else ""
        # The fence of the front matter is where a finding about the whole post stands.
        shown = "" if text in ("---", "+++") else text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE)
        spots.append(LineFindings(file, line, shown, list(found)))
    return spots


def _text(files: Snapshot, path: str) -> str:
    with suppress(BadInput):
        return decode(files.read(path), path)
    return ""
