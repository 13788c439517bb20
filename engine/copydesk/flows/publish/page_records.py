"""What the ledger's pages become in this run, and the builtin site that they make."""

from collections.abc import Iterator

from msgspec.structs import replace

from copydesk.approval.gate.remedies import commit_with
from copydesk.approval.manifest import entry_versions
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.select import Selection
from copydesk.ledger.record import Event, Page, Record, appended
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.local_target import site_url
from copydesk.repo.snapshot import Committed
from copydesk.repo.worktree import Worktree
from copydesk.site.build import builder
from copydesk.util import clock
from copydesk.util.text import command


def changed_records(run: PublishRun, selected: Selection) -> dict[str, Record]:
    """The records whose page changes, by id. A job that cannot have its page gets its `trouble`."""
    records = run.ledger.view.records
    changed = {record.id: record for record in _taken_down(records, selected)}
    taken = {record.page.address: record for record in (records | changed).values() if record.page}
    for job in selected.jobs:
        record = records.get(job.id) or run.record(job)
        try:
            page = _page(run, job, record.page)
            if page and page != record.page:
                _require_room(run, job, page, taken.get(page.address))
                changed[job.id] = taken[page.address] = rewritten(record, job.state.slug, page)
        except CopydeskError as error:
            job.error = error
    return _without_clashes(run, selected, changed)


def rewritten(record: Record, slug: str, page: Page | None) -> Record:
    """The record with this page, or with none, and with the event that says so."""
    old, events = record.page, []
    if page and not (old and (old.files, old.url) == (page.files, page.url)):
        events.append(Event("written", clock.now(), page.url, page.files[page.path]))
    elif old and not page:
        events.append(Event("withdrawn", clock.now(), old.url, old.files[old.path]))
    return appended(replace(record, slug=slug, page=page), *events)


def site_outputs(run: PublishRun, changed: dict[str, Record]) -> dict[str, builder.Output]:
    """The whole site. A post that this run did not admit keeps its last published page."""
    posts = _published(run, run.ledger.view.records | changed)
    return builder.outputs(run.settings, site_url(run.settings), posts, run.source)


def _published(run: PublishRun, records: dict[str, Record]) -> list[builder.LivePost]:
    pages = {post_id: record.page for post_id, record in records.items() if record.page}
    live = {page.address for page in pages.values()}
    return [
        builder.LivePost(
            post_id,
            page.path,
            run.files(page),
            page.date,
            page.address,
            tuple(a for a in page.former if a not in live),
        )
        for post_id, page in pages.items()
    ]


def _without_clashes(run: PublishRun, selected: Selection, changed: dict[str, Record]) -> dict[str, Record]:
    """A new address that the builtin site has no room for holds its own post, and no other."""
    records = run.ledger.view.records
    moved = {key: new for key, new in changed.items() if _address_in(new) != _address_in(records.get(key))}
    if run.settings.site.kind != "builtin" or not moved:
        return changed
    staying = {key: record for key, record in records.items() if key not in moved}
    clashes = builder.clashes(_published(run, staying | moved))
    for job in selected.jobs:
        job.error = clashes.get(job.id, job.error)
    return {key: record for key, record in changed.items() if key not in clashes}


def _address_in(record: Record | None) -> str | None:
    return record.page.address if record and record.page else None


def _taken_down(records: dict[str, Record], selected: Selection) -> Iterator[Record]:
    for state in selected.withdrawn:
        if state.entry and (record := records.get(state.entry.id)):
            yield rewritten(record, state.slug, None)


def _page(run: PublishRun, job: Job, old: Page | None) -> Page | None:
    settings, hashes = run.settings, job.state.hashes
    external = settings.site.kind == "external"
    if external and job.approval.adopted:
        return None
    kept = old if old and old.files == hashes else None
    # An address that was verified on an external host is better known than any worked out again.
    address = kept.address if kept and kept.verified and external else _address(run, job)
    url, audience = page_url(site_url(settings), address), settings.linkedin.audience
    if kept and kept.url == url:
        return kept if kept.audience == audience else replace(kept, audience=audience, problem=None)
    former = dict.fromkeys((*old.former, old.address) if old else ())
    return Page(
        path=job.post.path,
        files=hashes,
        blobs={path: run.source.blob(path) or "" for path in hashes},
        date=job.post.date or (old.date if old else job.approval.at),
        address=address,
        url=url,
        audience=audience,
        former=tuple(earlier for earlier in former if earlier != address),
        previous=_previous(run, job, old) if external else {},
    )


def _address(run: PublishRun, job: Job) -> str:
    """Ask the generator where a page goes, if it can say and the working tree holds the approved post."""
    repo, post, site, generator = run.repo, job.post, run.settings.site, run.settings.generator
    can_ask = generator.can_be_asked and not repo.is_bare
    can_ask = can_ask and Worktree(repo).blob(post.path) == run.source.blob(post.path)
    answer = can_ask and generator.ask_address(repo.root, site.root, site.url, post.path)
    return answer or url_path(run.settings, post)


def _previous(run: PublishRun, job: Job, old: Page | None) -> dict[str, str]:
    """The version that the host may still show. For an adopted post, only history has it."""
    if old:
        return old.blobs if old.verified and old.files != job.state.hashes else old.previous
    path, entry = job.post.path, job.state.entry
    if not (entry and entry.never_share):
        return {}
    past = entry_versions(run.repo, run.settings.entry_path(job.state.slug), [run.source.commit or ""])
    adopted = next((e.approval.files for _, e in past if e.approval and e.approval.adopted), None)
    commit = commit_with(run.source, adopted, [path]) if adopted else None
    blob = Committed(run.repo, commit).blob(path)
    return {path: blob} if blob else {}


def _require_room(run: PublishRun, job: Job, page: Page, holder: Record | None) -> None:
    if holder and holder.id != job.id:
        fix = f"{command('rename', job.state.slug, 'NEW-NAME')}, or {command('withdraw', holder.slug)}"
        raise Held(f"its address, {page.address}, belongs to `{holder.slug}`", fix=fix)
    if run.settings.site.kind == "builtin":
        for path in page.files:
            # An LFS file that is missing holds this post here, rather than the whole site later.
            run.source.content(path)
