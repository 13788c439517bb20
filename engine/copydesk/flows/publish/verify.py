"""Looking at the live pages, and recording what was seen."""

from msgspec.structs import replace

from copydesk.errors import Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.record import Event, Page, Record, appended
from copydesk.ledger.store import LedgerView
from copydesk.net import loopback
from copydesk.posts.urls import page_url
from copydesk.repo.local_target import site_folder
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.site.deploy.static_server import folder_app
from copydesk.site.verify.live_page import Expected, verify
from copydesk.util import clock
from copydesk.util.text import count


def verify_pages(run: PublishRun, jobs: list[Job]) -> None:
    """A job whose page is not live as approved gets its `error` set."""
    pages: list[tuple[Job, Page]] = []
    for job in jobs:
        try:
            pages.append((job, run.page(job)))
        except Held as error:
            job.error = error
    run.tell(f"Verifying {count(len(pages), 'page')}")
    problems = _fetch_problems(run, [page for _, page in pages])
    seen = [(job, page, problem) for (job, page), problem in zip(pages, problems, strict=True)]

    def decide(view: LedgerView) -> list[Record]:
        current = ((view.record(job.id), page, problem) for job, page, problem in seen)
        return [_with_result(record, page, problem) for record, page, problem in current if record]

    run.ledger.update(decide, f"Verify {count(len(pages), 'page')}")
    for job, _, problem in seen:
        if problem:
            job.error = Held(f"the page is not verified: {problem}", fix="copydesk publish")


def _fetch_problems(run: PublishRun, pages: list[Page]) -> list[str | None]:
    site = run.settings.site
    base, seconds = site.url, site.verify_timeout
    if base is None:
        # The local site is served straight from its folder, so waiting would change nothing.
        app = folder_app(site_folder(run.repo, run.settings))
        base, seconds = run.servers.enter_context(loopback.serving(app)) + "/", 0
    expected = []
    for page in pages:
        previous = BlobSnapshot(run.repo, page.previous) if page.previous else None
        expected.append(Expected(page_url(base, page.address), page.path, run.files(page), previous))
    return verify(run.settings, base, expected, seconds, run.tell)


def _with_result(record: Record, checked: Page, problem: str | None) -> Record:
    page = record.page
    if page is None or (page.files, page.url) != (checked.files, checked.url):
        return record
    if problem:
        return replace(record, page=replace(page, verified=False, problem=problem))
    if page.verified:
        return record
    verified = replace(record, page=replace(page, verified=True, problem=None, previous={}))
    return appended(verified, Event("verified", clock.now(), page.url, page.files[page.path]))
