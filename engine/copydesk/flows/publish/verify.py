"""Looking at the live pages, and recording what was seen."""

from datetime import timedelta
from itertools import islice
from urllib.parse import unquote

from msgspec.structs import replace

from copydesk.approval.past import committed_versions
from copydesk.errors import Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.record import Event, Page, Record, appended
from copydesk.ledger.store import LedgerView
from copydesk.net import loopback
from copydesk.posts.urls import page_url
from copydesk.repo.local_target import site_folder, site_url
from copydesk.repo.snapshot import BlobSnapshot, Snapshot
from copydesk.site.deploy.static_server import folder_app
from copydesk.site.verify.live_page import Expected, Sighting, verify
from copydesk.util import clock
from copydesk.util.text import count

DOUBTS_LAST = timedelta(hours=1)  # far longer than any host takes to build
MOST_VERSIONS = 30


def verify_pages(run: PublishRun, jobs: list[Job]) -> None:
    """A job whose page is not live as approved gets its `error` set."""
    pages: list[tuple[Job, Page]] = []
    for job in jobs:
        try:
            pages.append((job, run.page(job)))
        except Held as error:
            job.error = error
    run.tell(f"Verifying {count(len(pages), 'page')}")
    seen = [(job, page, found) for (job, page), found in zip(pages, _look_at(run, pages), strict=True)]

    def decide(view: LedgerView) -> list[Record]:
        current = ((view.record(job.id), page, found) for job, page, found in seen)
        return [_with_result(run, record, page, found) for record, page, found in current if record]

    run.ledger.update(decide, f"Verify {count(len(pages), 'page')}")
    for job, _, (_, problem) in seen:
        if problem:
            job.error = Held(f"the page is not verified: {problem}", fix="copydesk publish")


def served_site(run: PublishRun) -> tuple[str, float]:
    """The site's address, and how long to wait for it."""
    site = run.settings.site
    if site.url:
        return site.url, site.verify_timeout
    # The local site is served straight from its folder, so waiting would change nothing.
    app = folder_app(site_folder(run.repo, run.settings))
    return run.servers.enter_context(loopback.serving(app)) + "/", 0


def _look_at(run: PublishRun, pages: list[tuple[Job, Page]]) -> list[Sighting]:
    base, seconds = served_site(run)
    expected = [_expected(run, base, job, page) for job, page in pages]
    return verify(run.settings, base, expected, seconds, run.tell)


def _expected(run: PublishRun, base: str, job: Job, page: Page) -> Expected:
    written = [event.at for event in run.record(job).events if event.what == "written"]
    is_external = run.settings.site.kind == "external"
    return Expected(
        page_url(base, page.address),
        page.path,
        run.files(page),
        BlobSnapshot(run.repo, page.previous) if page.previous else None,
        *(_earlier_versions(run, job, page) if is_external else ([], [])),
        doubts_end=max(written) + DOUBTS_LAST if written else None,
        former_urls=[page_url(base, address) for address in page.former],
    )


def _earlier_versions(run: PublishRun, job: Job, page: Page) -> tuple[list[Snapshot], list[Snapshot]]:
    """Those that were approved and those that were not, back to the last that is known to have been live.

    The host builds every push, so it may show one that no run of the publisher ever saw.
    """
    assert job.state.subject is not None
    was_live = {event.sha256 for event in run.record(job).events if event.what == "verified"}
    approved: list[Snapshot] = []
    others: list[Snapshot] = []
    for files, approval in islice(
        committed_versions(run.source, run.settings, job.state.subject), MOST_VERSIONS
    ):
        if any(files.blob(path) != blob for path, blob in page.blobs.items()):
            paths = {*page.blobs, *(approval.files if approval else ())}
            blobs = {path: blob for path in paths if (blob := files.blob(path))}
            (approved if approval else others).append(BlobSnapshot(run.repo, blobs))
            if files.sha256(page.path) in was_live or (approval and approval.adopted):
                break
    return approved, others


def _with_result(run: PublishRun, record: Record, checked: Page, found: Sighting) -> Record:
    page = record.page
    if page is None or (page.files, page.url) != (checked.files, checked.url):
        return record
    if found.problem:
        return replace(record, page=replace(page, verified=False, problem=found.problem))
    if run.settings.site.kind == "external" and found.url != page.url:
        base = site_url(run.settings)
        address = "/" + unquote(found.url).removeprefix(unquote(base))
        page = replace(page, address=address, url=page_url(base, address), verified=False)
    if page.verified:
        return record
    verified = replace(record, page=replace(page, verified=True, problem=None, previous={}))
    return appended(verified, Event("verified", clock.now(), page.url, page.files[page.path]))
