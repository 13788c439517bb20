"""When a page counts as published and as corrected, which orders the site and its feed."""

from collections import Counter
from datetime import datetime
from itertools import pairwise

from copydesk.approval.entry import PAGE
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.ledger.record import Event, Record
from copydesk.repo import history


def page_dates(run: PublishRun, jobs: list[Job]) -> dict[str, datetime]:
    """By id. Pages of one date are told apart by a microsecond each, in the order in which they go up."""
    dates, fresh = {}, []
    for job in jobs:
        old = run.record(job).page
        date = job.post.date or (old.date if old else job.approval.times.get(PAGE, job.approval.at))
        is_kept = old and _second(old.date) == _second(date)
        dates[job.id] = old.date if old and is_kept else date
        fresh += [] if is_kept or run.settings.site.kind == "external" else [job]
    pages = (record.page for record in run.ledger.view.records.values()) if fresh else ()
    latest = {_second(date): date.microsecond for date in sorted(page.date for page in pages if page)}
    tied = Counter(dates[job.id] for job in fresh)
    for job in _as_approved(run, fresh) if len(tied) < len(fresh) else fresh:
        second = _second(dates[job.id])
        latest[second] = latest.get(second, -1) + 1
        dates[job.id] = second.replace(microsecond=latest[second])
    return dates


def written_at(record: Record) -> datetime | None:
    return min((event.at for event in _writes(record)), default=None)


def corrected_at(record: Record) -> datetime | None:
    """A new address alone is no correction."""
    pairs = pairwise(_writes(record))
    return max((new.at for old, new in pairs if new.sha256 != old.sha256 or new.url == old.url), default=None)


def _writes(record: Record) -> list[Event]:
    return [event for event in record.events if event.what == "written"]


def _second(date: datetime) -> datetime:
    return date.replace(microsecond=0)


def _as_approved(run: PublishRun, jobs: list[Job]) -> list[Job]:
    """An approval's time is in whole seconds, so the order of the commits settles the rest."""
    settings = run.settings
    folders = [settings.on_desk("manifest"), *settings.post_folders.values()]
    changes = history.file_changes(run.repo, folders, [run.source.commit or ""])[::-1]
    number = {change.commit: at for at, change in enumerate(changes)}
    last = {change.path: number[change.commit] for change in changes}

    def order(job: Job) -> tuple[datetime, int, int]:
        return job.approval.at, last.get(settings.entry_path(job.state.slug), 0), last.get(job.post.path, 0)

    return sorted(jobs, key=order)
