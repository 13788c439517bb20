"""What a run would write and send, worked out by the publisher's own steps and with no effect."""

from dataclasses import dataclass, field, replace

from copydesk.approval.advice import advise, advise_share
from copydesk.approval.shares import due_shares, waits_until
from copydesk.approval.stage import Stage
from copydesk.channels.connection import channel_errors
from copydesk.channels.content import content_of
from copydesk.channels.linkedin import api
from copydesk.channels.protocol import Call
from copydesk.channels.registry import channel_of, replies_of
from copydesk.errors import CopydeskError
from copydesk.flows.ledger_home import needs_home
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.page_records import changed_records, site_outputs
from copydesk.flows.publish.select import select_posts
from copydesk.flows.publish.share_guards import is_pasted, require_sendable
from copydesk.flows.publish.write import known_post_ids
from copydesk.ledger.home import require_only_ledger
from copydesk.ledger.progress import Progress
from copydesk.ledger.record import Record
from copydesk.repo.local_target import site_folder
from copydesk.repo.remote import Remote
from copydesk.site.deploy.branch import plan_branch
from copydesk.site.deploy.folder import plan_folder


@dataclass
class PlannedShare:
    channel: str
    account: str
    texts: list[str] = field(default_factory=list)  # those that are still to be sent
    pasted: bool = False
    note: str | None = None  # why it would not go in this run


@dataclass
class PlannedPost:
    slug: str
    url: str | None = None
    requests: list[Call] = field(default_factory=list)
    paste: str | None = None
    note: str | None = None  # why it would go no further
    held: bool = False
    shares: list[PlannedShare] = field(default_factory=list)  # all but LinkedIn's first, which is above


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
    if needs_home(remote, run.settings, run.ledger.view):
        require_only_ledger(remote)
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
    if job.error or record.page is None:
        why = job.error.summary if job.error else advise(state, run.settings).reason
        return PlannedPost(state.slug, note=why, held=True)
    planned = PlannedPost(state.slug, record.page.url)
    if state.stage is Stage.UNCONFIRMED:
        planned.note, planned.held = advise(state, run.settings).reason, True
    for progress in due_shares(job.approval, record):
        if progress.state in ("sent", "unknown"):
            continue
        share = PlannedShare(progress.share.channel, progress.share.account)
        try:
            calls = _plan_share(run, job, progress, record.page.url, share)
        except CopydeskError as error:
            share.note, planned.held, calls = f"its share would be held: {error.summary}", True, []
        if not progress.share.is_version_1:
            planned.shares.append(share)
        elif share.note:
            planned.note = share.note
        else:
            planned.requests = calls
            planned.paste = share.texts[0] if share.pasted and not progress.confirmed else None
    return planned


def _plan_share(run: PublishRun, job: Job, progress: Progress, url: str, planned: PlannedShare) -> list[Call]:
    share, channel = progress.share, channel_of(progress.share, run.settings)
    content = content_of(run.source, run.settings, job.post, share, url)
    with channel_errors(channel):
        texts = [part.text for part in progress.parts] or channel.texts(content)
    planned.texts, planned.pasted = texts[len(progress.confirmed) :], is_pasted(run, share)
    if waits_until(run.settings, job.approval, progress):
        planned.note = advise_share(job.state.slug, run.settings, job.approval, progress).reason
    elif not progress.confirmed:
        require_sendable(run, job, progress, next(iter(texts), ""))
    return [] if planned.pasted else channel.planned_calls(content, replies_of(progress))
