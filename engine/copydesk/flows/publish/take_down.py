"""Looking at the addresses of withdrawn posts. A withdrawal is done only once its page is seen to be gone."""

from msgspec.structs import replace

from copydesk.approval.status import PostState
from copydesk.approval.withdrawals import may_be_up, post_id
from copydesk.flows.publish.context import PublishRun
from copydesk.flows.publish.verify import served_site
from copydesk.ledger.record import Event, Page, Record, appended
from copydesk.ledger.store import LedgerView
from copydesk.posts.urls import page_url
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.site.verify.live_page import post_path
from copydesk.site.verify.removal import StoredPost, Unwanted, verify_removed
from copydesk.util import clock
from copydesk.util.text import count


def verify_taken_down(run: PublishRun, withdrawn: list[PostState]) -> None:
    records = run.ledger.view.records
    states = {post_id(state): state for state in withdrawn if may_be_up(run.reread(state), run.settings)}
    pages = {key: page for key in states if key in records and (page := records[key].removing)}
    problems = dict(zip(pages, _fetch_problems(run, list(pages.values())), strict=True)) if pages else {}

    def decide(view: LedgerView) -> list[Record]:
        current = (
            (view.record(key) or Record(id=key, slug=state.slug), state) for key, state in states.items()
        )
        # Another publisher may have been quicker, or have put the page up again.
        return [
            _with_result(record, state, problems.get(record.id))
            for record, state in current
            if record.page is None and record.removing == pages.get(record.id)
        ]

    run.ledger.update(decide, f"Look for {count(len(states), 'withdrawn page')}")


def _fetch_problems(run: PublishRun, pages: list[Page]) -> list[str | None]:
    run.tell(f"Looking for {count(len(pages), 'withdrawn page')}")
    base, seconds = served_site(run)
    live = (record.page for record in run.ledger.view.records.values() if record.page)
    successors = {page_url(base, page.address): (run.files(page), page.path) for page in live}
    unwanted = [
        Unwanted(page_url(base, page.address), _versions(run, page), _is_guess(run, page)) for page in pages
    ]
    # One that an earlier run waited for in vain must not slow every run after it.
    seconds = 0 if all(page.problem for page in pages) else seconds
    return verify_removed(run.settings, base, unwanted, successors, seconds, run.tell)


def _is_guess(run: PublishRun, page: Page) -> bool:
    return run.settings.site.kind == "external" and not page.verified


def _versions(run: PublishRun, page: Page) -> list[StoredPost]:
    other = BlobSnapshot(run.repo, page.previous)
    path = post_path(run.settings, other, page.path)
    return [(run.files(page), page.path), *([(other, path)] if path else [])]


def _with_result(record: Record, state: PostState, problem: str | None) -> Record:
    page, withdrawal = record.removing, state.entry.withdrawal if state.entry else None
    if page and problem:
        return replace(record, removing=replace(page, problem=problem))
    # This event is what shows the withdrawal done, so it must not seem the older, whoever's clock is wrong.
    at = max(clock.now(), withdrawal.at) if withdrawal else clock.now()
    event = Event("withdrawn", at, page.url if page else "", page.files[page.path] if page else "")
    return appended(replace(record, removing=None), event)
