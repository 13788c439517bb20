"""What a run would write and send, worked out by the publisher's own steps and with no effect."""

from dataclasses import dataclass, field, replace

from copydesk.approval.advice import advise
from copydesk.approval.stage import Stage, due_audience
from copydesk.channels.linkedin import api, standin
from copydesk.channels.linkedin.calls import Call, comment_call, share_call, upload_call
from copydesk.errors import CopydeskError
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.page_records import changed_records, site_outputs
from copydesk.flows.publish.select import select_posts
from copydesk.flows.publish.share import require_sendable, text_of
from copydesk.flows.publish.write import known_post_ids
from copydesk.ledger.record import Record, confirmation
from copydesk.posts.covered import cover_path
from copydesk.repo.local_target import site_folder
from copydesk.repo.remote import Remote
from copydesk.site.deploy.branch import plan_branch
from copydesk.site.deploy.folder import plan_folder

# These two exist only once LinkedIn has answered.
IMAGE_URN = "urn:li:image:FROM-THE-UPLOAD"
SHARE_URN = "urn:li:share:FROM-THE-SHARE"


@dataclass
class PlannedPost:
    slug: str
    url: str | None = None
    requests: list[Call] = field(default_factory=list)
    paste: str | None = None
    note: str | None = None  # why it would go no further
    held: bool = False


@dataclass
class DryRun:
    site: str | None  # where the files would go; None for an external site
    api: str
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    posts: list[PlannedPost] = field(default_factory=list)


def dry_run(remote: Remote, branch: str, named: list[str]) -> DryRun:
    run = PublishRun(remote, branch, named, lambda _: None)
    run.read()
    selected = select_posts(run)
    changed = changed_records(run, selected)
    plan = _site_plan(run, changed)
    for state, refusal in selected.refused:
        plan.posts.append(PlannedPost(state.slug, note=f"refused: {refusal.summary}", held=True))
    plan.posts += [PlannedPost(s.slug, note="withdrawn") for s in selected.withdrawn]
    for state in selected.waiting:
        held = state.stage is Stage.UNCONFIRMED
        plan.posts.append(PlannedPost(state.slug, note=advise(state, run.settings).reason, held=held))
    for job in selected.jobs:
        record = changed.get(job.id) or run.record(job)
        if job.error or replace(job.state, record=record).stage is not Stage.PUBLISHED:
            plan.posts.append(_plan_post(run, job, record))
    return plan


def _site_plan(run: PublishRun, changed: dict[str, Record]) -> DryRun:
    site = run.settings.site
    server = api.api_url() if run.settings.linkedin.mode == "api" else "the local stand-in"
    if site.kind == "external":
        return DryRun(None, server)
    outputs, known = site_outputs(run, changed), known_post_ids(run, changed)
    if site.branch:
        files = plan_branch(run.repo, run.remote.fetch(site.branch)[0], outputs, known)
        return DryRun(f"the branch {site.branch}", server, files.write, files.remove)
    folder = site_folder(run.repo, run.settings)
    files = plan_folder(folder, outputs, known)
    return DryRun(str(folder), server, files.write, files.remove)


def _plan_post(run: PublishRun, job: Job, record: Record) -> PlannedPost:
    state = replace(job.state, record=record)
    if job.error or record.page is None or state.stage is Stage.UNCONFIRMED:
        why = job.error.summary if job.error else advise(state, run.settings).reason
        return PlannedPost(state.slug, note=why, held=True)
    planned, audience = PlannedPost(state.slug, record.page.url), due_audience(job.approval, record.page)
    if audience is None or confirmation(record, "comment", audience):
        return planned
    try:
        _add_requests(run, job, record, audience, planned)
    except CopydeskError as error:
        planned.note, planned.held = f"its share would be held: {error.summary}", True
    return planned


def _add_requests(run: PublishRun, job: Job, record: Record, audience: str, planned: PlannedPost) -> None:
    settings, share = run.settings.linkedin, confirmation(record, "share", audience)
    author, version = standin.AUTHOR if settings.mode == "local" else audience, settings.version
    if share is None:
        require_sendable(run, job, audience, run.ledger.view)
        if settings.mode == "paste":
            planned.paste = text_of(run, job)
            return
        image = IMAGE_URN if cover_path(run.source, run.settings, job.post) else None
        planned.requests += [upload_call(author, version)] if image else []
        planned.requests.append(share_call(author, version, text_of(run, job), image, job.post.title))
    if settings.mode != "paste":
        urn = (share and share.urn) or SHARE_URN
        planned.requests.append(comment_call(author, version, urn, planned.url or ""))
