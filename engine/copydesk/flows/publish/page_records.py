"""What the ledger's pages become in this run, and the builtin site that they make."""

from msgspec.structs import replace

from copydesk.approval.gate.remedies import commit_with
from copydesk.approval.manifest import entry_versions
from copydesk.approval.shares import is_served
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
    """The records whose page changes, by id. A job whose page cannot be written gets its `error` set."""
    changed = {}
    for state in selected.withdrawn:
        if state.entry and (record := run.ledger.view.record(state.entry.id)):
            changed[record.id] = rewritten(record, state.slug, None)
    for job in selected.jobs:
        record = run.record(job)
        try:
            if (page := _page(run, job, record.page)) and page != record.page:
                # An LFS file that is missing holds this post here, rather than the whole site later.
                for path in page.files if run.settings.site.kind == "builtin" else ():
                    run.source.content(path)
                changed[job.id] = rewritten(record, job.state.slug, page)
        except CopydeskError as error:
            job.error = error
    clashes = _address_clashes(run, changed)
    for job in selected.jobs:
        job.error = clashes.get(job.id, job.error)
    return {key: record for key, record in changed.items() if key not in clashes}


def rewritten(record: Record, slug: str, page: Page | None) -> Record:
    """The record with this page, or with none, and with the event that says so."""
    old, events = record.page, []
    if page and not (old and (old.files, old.url) == (page.files, page.url)):
        events.append(Event("written", clock.now(), page.url, page.files[page.path]))
    elif old and not page:
        events.append(Event("withdrawn", clock.now(), old.url, old.files[old.path]))
    return appended(replace(record, slug=slug, page=page), *events)


def site_outputs(run: PublishRun, changed: dict[str, Record]) -> dict[str, builder.Output]:
    """The whole site. A post that this run did not select keeps its last published page."""
    posts = _live_posts(run, run.ledger.view.records | changed)
    return builder.outputs(run.settings, site_url(run.settings), posts, run.source)


def _live_posts(run: PublishRun, records: dict[str, Record]) -> list[builder.LivePost]:
    pages = {post_id: record.page for post_id, record in records.items() if record.page}
    live, posts = {page.address for page in pages.values()}, []
    for post_id, page in pages.items():
        former = tuple(address for address in page.former if address not in live)
        posts.append(builder.LivePost(post_id, page.path, run.files(page), page.date, page.address, former))
    return posts


def _address_clashes(run: PublishRun, changed: dict[str, Record]) -> dict[str, CopydeskError]:
    """By id, the posts that cannot have their address. A page that is live keeps its own."""
    records = run.ledger.view.records
    moved = {key: new for key, new in changed.items() if not new.page}
    holders = {record.page.address: record for record in (records | moved).values() if record.page}
    clashes: dict[str, CopydeskError] = {}
    for key, new in changed.items():
        if new.page is None:
            continue
        address, old = new.page.address, records[key].page if key in records else None
        if (holder := holders.get(address, new)).id != key:
            fix = f"{command('rename', new.slug, 'NEW-NAME')}, or {command('withdraw', holder.slug)}"
            clashes[key] = Held(f"its address, {address}, belongs to `{holder.slug}`", fix=fix)
            continue
        holders[address] = new
        if old is None or old.address != address:
            moved[key] = new
    if moved and run.settings.site.kind == "builtin":
        # The builtin site also reserves some addresses, and ignores letter case.
        staying = {key: record for key, record in records.items() if key not in moved}
        clashes |= builder.clashes(_live_posts(run, staying | moved))
    return clashes


def _page(run: PublishRun, job: Job, old: Page | None) -> Page | None:
    settings, hashes = run.settings, job.state.hashes
    external = settings.site.kind == "external"
    if external and job.approval.adopted:
        return None
    unchanged = old if old and old.files == hashes else None
    # An address that was verified on an external host is better known than any worked out again.
    address = unchanged.address if unchanged and unchanged.verified and external else _address(run, job)
    url, audience = page_url(site_url(settings), address), settings.linkedin.audience
    skipped = tuple(share.name for share in job.approval.shares if not is_served(settings, share))
    if unchanged and unchanged.url == url:
        problem = unchanged.problem if unchanged.audience == audience else None
        return replace(unchanged, audience=audience, problem=problem, skipped=skipped)
    former = dict.fromkeys((*old.former, old.address) if old else ())
    return Page(
        path=job.post.path,
        files=hashes,
        blobs={path: run.source.blob(path) or "" for path in hashes},
        date=job.post.date or (old.date if old else job.approval.at),
        address=address,
        url=url,
        audience=audience,
        skipped=skipped,
        former=tuple(earlier for earlier in former if earlier != address),
        previous=_previous_blobs(run, job, old) if external else {},
    )


def _address(run: PublishRun, job: Job) -> str:
    """Ask the generator where a page goes, if it can say and the working tree holds the approved post."""
    repo, post, site, generator = run.repo, job.post, run.settings.site, run.settings.generator
    can_ask = generator.can_be_asked and not repo.is_bare
    can_ask = can_ask and Worktree(repo).blob(post.path) == run.source.blob(post.path)
    answer = can_ask and generator.ask_address(repo.root, site.root, site.url, post.path)
    return answer or url_path(run.settings, post)


def _previous_blobs(run: PublishRun, job: Job, old: Page | None) -> dict[str, str]:
    """The version that the host may still show. For an adopted post, only history has it."""
    if old:
        return old.blobs if old.verified and old.files != job.state.hashes else old.previous
    path, entry = job.post.path, job.state.entry
    if not (entry and entry.never_share):
        return {}
    versions = entry_versions(run.repo, run.settings.entry_path(job.state.slug), [run.source.commit or ""])
    adopted = next((e.approval.files for _, e in versions if e.approval and e.approval.adopted), None)
    commit = commit_with(run.source, adopted, [path]) if adopted else None
    blob = Committed(run.repo, commit).blob(path)
    return {path: blob} if blob else {}
