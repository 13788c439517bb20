"""Asking an external host to build again, once a page that its generator held back has come due."""

import os

from msgspec.structs import replace

from copydesk.approval.shares import page_time
from copydesk.channels.credentials import checked_server
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.record import Record
from copydesk.ledger.store import LedgerView
from copydesk.net import client
from copydesk.util import log
from copydesk.util.redact import redacted

VARIABLE = "COPYDESK_DEPLOY_URL"


def needs_a_build(run: PublishRun, job: Job) -> bool:
    """Its time lay ahead when it was approved, so the build that its push started may have left it out."""
    page, due = run.record(job).page, page_time(job.post, job.approval.times)
    is_new = page is not None and not (page.verified or page.build_requested)
    return run.settings.site.kind == "external" and is_new and due is not None and due > job.approval.at


def request_build(run: PublishRun, jobs: list[Job]) -> None:
    """One call serves all the jobs. The host may have built by itself, so a failure holds none of them."""
    try:
        _call_hook(run)
        run.ledger.update(lambda view: _requested(view, jobs), "Note that a build was requested")
    except CopydeskError as error:
        for job in jobs:
            job.hint = " ".join(filter(None, [f"{error.summary.rstrip('.')}.", error.fix]))


def _call_hook(run: PublishRun) -> None:
    if not (given := os.environ.get(VARIABLE, "").strip()):
        raise Held("The host must build again", fix=f"To have it asked, set {VARIABLE} to its deploy hook.")
    url = checked_server(given, VARIABLE)
    log.hide(url)
    run.tell("Asking the host to build")
    answer = client.send("POST", given, {})
    if isinstance(answer, client.NoResponse) or not 200 <= answer.status < 300:
        said = answer.kind if isinstance(answer, client.NoResponse) else f"it answered {answer.status}"
        raise Held(f"The deploy hook failed: {redacted(said, url)}", fix=f"Check {VARIABLE}.")


def _requested(view: LedgerView, jobs: list[Job]) -> list[Record]:
    records = (record for job in jobs if (record := view.record(job.id)))
    return [replace(one, page=replace(one.page, build_requested=True)) for one in records if one.page]
