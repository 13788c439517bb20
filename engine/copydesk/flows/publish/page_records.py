"""What the ledger's pages become in this run, and the builtin site that they make."""

from datetime import datetime

from msgspec.structs import replace

from copydesk.approval.past import approved_versions
from copydesk.approval.shares import is_served
from copydesk.approval.status import PostState
from copydesk.approval.withdrawals import post_id
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.page_dates import corrected_at, page_dates, written_at
from copydesk.flows.publish.select import Selection
from copydesk.ledger.record import Event, Page, Record, appended
from copydesk.posts.share_texts import share_slug
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.index import is_sparse
from copydesk.repo.local_target import site_url
from copydesk.repo.worktree import Worktree
from copydesk.site.build import builder
from copydesk.util import clock
from copydesk.util.text import command


def changed_records(run: PublishRun, selected: Selection) -> dict[str, Record]:
    """The records whose page changes, by id. A job whose page cannot be written gets its `error` set."""
    changed = {}
    for state in selected.withdrawn:
        record = state.record or Record(id=post_id(state), slug=state.slug)
        if not record.removing and (page := _page_to_remove(run, state, record.page)):
            changed[record.id] = rewritten(run, record, state.slug, None, page)
    dates = page_dates(run, selected.jobs)
    for job in selected.jobs:
        record = run.record(job)
        try:
            if (page := _page(run, job, record.page, dates[job.id])) and page != record.page:
                # An LFS file that is missing holds this post here, rather than the whole site later.
                for path in page.files if run.settings.site.kind == "builtin" else ():
                    run.source.content(path)
                changed[job.id] = rewritten(run, record, job.state.slug, page)
            elif record.removing:
                changed[job.id] = rewritten(run, record, job.state.slug, None)
        except CopydeskError as error:
            job.error = error
    clashes = _address_clashes(run, changed)
    for job in selected.jobs:
        job.error = clashes.get(job.id, job.error)
    return {key: record for key, record in changed.items() if key not in clashes}


def rewritten(
    run: PublishRun, record: Record, slug: str, page: Page | None, removing: Page | None = None
) -> Record:
    """The record with this page and the event that says so, or with none."""
    old, events = record.page, []
    if page and not (old and (_shown(run, old), old.url) == (_shown(run, page), page.url)):
        events.append(Event("written", run.read_at, page.url, page.files[page.path]))
    return appended(replace(record, slug=slug, page=page, removing=removing), *events)


def _shown(run: PublishRun, page: Page) -> dict[str, str]:
    """A new share text changes nothing on the builtin site, but an external host builds again."""
    is_external = run.settings.site.kind == "external"
    return {
        path: sha for path, sha in page.files.items() if is_external or not share_slug(run.settings, path)
    }


def site_outputs(run: PublishRun, changed: dict[str, Record]) -> dict[str, builder.Output]:
    """The whole site. A post that this run did not select keeps its last published page."""
    posts = _live_posts(run, run.ledger.view.records | changed)
    return builder.outputs(run.settings, site_url(run.settings), posts, run.source, run.require_history)


def _live_posts(run: PublishRun, records: dict[str, Record]) -> list[builder.LivePost]:
    pages = {key: record.page for key, record in records.items() if record.page}
    live, posts = {page.address for page in pages.values()}, []
    for key, page in pages.items():
        former = tuple(address for address in page.former if address not in live)
        times = written_at(records[key]), corrected_at(records[key])
        posts.append(
            builder.LivePost(key, page.path, run.files(page), page.date, page.address, former, *times)
        )
    return posts


def _address_clashes(run: PublishRun, changed: dict[str, Record]) -> dict[str, CopydeskError]:
    """By id, the posts that cannot have their address. One that cannot move stays, and may block another."""
    clashes: dict[str, CopydeskError] = {}
    while more := _first_clashes(run, {key: new for key, new in changed.items() if key not in clashes}):
        if more.keys() <= clashes.keys():
            break
        clashes = more | clashes
    return clashes


def _first_clashes(run: PublishRun, changed: dict[str, Record]) -> dict[str, CopydeskError]:
    """A page that is live keeps its address, unless it leaves it in this run."""
    records = run.ledger.view.records

    def address_of(record: Record | None) -> str | None:
        return record.page.address if record and record.page else None

    moved = {key: new for key, new in changed.items() if address_of(new) != address_of(records.get(key))}
    staying = {key: record for key, record in records.items() if key not in moved}
    holders = {record.page.address: record for record in staying.values() if record.page}
    clashes: dict[str, CopydeskError] = {}
    for key, new in moved.items():
        if new.page and (holder := holders.setdefault(new.page.address, new)).id != key:
            fix = f"{command('rename', new.slug, 'NEW-NAME')}, or {command('withdraw', holder.slug)}"
            clashes[key] = Held(f"its address, {new.page.address}, belongs to `{holder.slug}`", fix=fix)
    if moved and not clashes and run.settings.site.kind == "builtin":
        # The builtin site also reserves some addresses, and ignores letter case.
        return dict(builder.clashes(_live_posts(run, staying | moved)))
    return clashes


def _page(run: PublishRun, job: Job, old: Page | None, date: datetime) -> Page | None:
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
        date=date,
        address=address,
        url=url,
        audience=audience,
        skipped=skipped,
        former=tuple(earlier for earlier in former if earlier != address),
        # History knows the versions in between, unless it was rewritten.
        previous=(old.previous or ({} if unchanged else old.blobs)) if old and external else {},
    )


def _address(run: PublishRun, job: Job) -> str:
    """Ask the generator where a page goes, if it can say and the working tree holds the approved post."""
    repo, post, site, generator = run.repo, job.post, run.settings.site, run.settings.generator
    # A sparse checkout may lack the generator's own settings.
    can_ask = generator.can_be_asked and not repo.is_bare and not is_sparse(repo)
    can_ask = can_ask and Worktree(repo).blob(post.path) == run.source.blob(post.path)
    answer = can_ask and generator.ask_address(repo.root, site.root, site.url, post.path)
    return answer or url_path(run.settings, post)


def _page_to_remove(run: PublishRun, state: PostState, page: Page | None) -> Page | None:
    """An external host may show a version that the ledger never had: one that was adopted, or only pushed."""
    settings = run.settings
    versions = approved_versions(run.source, settings, state.slug) if settings.site.kind == "external" else ()
    files, subject = next(iter(versions), (run.source, None if page else state.subject))
    if subject is None or subject.post is None or subject.problem or (page and page.files == subject.hashes):
        return page and replace(page, problem=None)
    path = subject.path
    blobs = {path: files.blob(path) or ""}
    if page:
        return replace(page, previous=blobs, verified=False, problem=None)
    try:
        address = url_path(settings, subject.post)
    except BadInput:
        address = "/"  # The sitemap and the feeds may still lead to it.
    url, date = page_url(site_url(settings), address), subject.post.date or clock.now()
    return Page(path, {path: subject.hashes[path]}, blobs, date, address, url, audience=None)
