"""Writing pages to the site's folder or branch, and then recording them in the ledger."""

from copydesk.errors import Held
from copydesk.flows.publish.context import PublishRun
from copydesk.flows.publish.page_records import changed_records, rewritten, site_outputs
from copydesk.flows.publish.select import Selection
from copydesk.ledger.record import Record
from copydesk.ledger.store import LedgerView
from copydesk.repo.local_target import site_folder
from copydesk.repo.locks import folder_locked
from copydesk.site.deploy.branch import site_commit
from copydesk.site.deploy.folder import write_folder
from copydesk.util.text import count

PUSH_TRIES = 3


def write_pages(run: PublishRun, selected: Selection) -> bool:
    """False if the remote moved on, and must be judged again."""
    site = run.settings.site
    if site.kind == "external":
        # The host builds the site from the pushed commit, so there is nothing to write.
        _record(run, changed_records(run, selected))
        return True
    return _to_branch(run, selected, site.branch) if site.branch else _to_folder(run, selected)


def known_post_ids(run: PublishRun, changed: dict[str, Record]) -> set[str]:
    """The posts whose files this run may remove. A page that the ledger has lost stays up."""
    return {*run.ledger.view.records, *changed}


def _to_folder(run: PublishRun, selected: Selection) -> bool:
    folder = site_folder(run.repo, run.settings)
    with folder_locked(folder):
        # Checked inside the lock, or a slow publisher would write its older pages over newer ones.
        if run.source_moved():
            return False
        changed = changed_records(run, selected)
        write_folder(folder, site_outputs(run, changed), known_post_ids(run, changed))
        _record(run, changed)
    return True


def _to_branch(run: PublishRun, selected: Selection, branch: str) -> bool:
    # The site's tip is read before the source, so a lease on it proves that nothing newer was written.
    (tip,) = run.remote.fetch(branch)
    if run.source_moved():
        return False
    changed = changed_records(run, selected)
    outputs, known = site_outputs(run, changed), known_post_ids(run, changed)
    commit = site_commit(run.repo, tip, outputs, known, run.source.commit or "")
    if commit and not _push_site(run, commit, branch, tip):
        return False
    _record(run, changed)
    return True


def _push_site(run: PublishRun, commit: str, branch: str, tip: str | None) -> bool:
    """False if the branch has moved. A push that broke off is made again, as one to the ledger is."""
    for _ in range(PUSH_TRIES):
        if (pushed := run.remote.push(commit, branch, tip)).moved:
            return True
        if run.remote.fetch(branch) != [tip]:
            return False
    raise Held(
        f"the site cannot be pushed to `{branch}`. Git said:\n{pushed.output}",
        fix=f"{pushed.remedy(branch)}, then run `copydesk publish`.",
    )


def _record(run: PublishRun, changed: dict[str, Record]) -> None:
    read = run.ledger.view

    def decide(view: LedgerView) -> list[Record]:
        records = []
        for post_id, new in changed.items():
            before, now = read.record(post_id), view.record(post_id)
            # A page that another publisher recorded meanwhile is at least as new as ours.
            if (now and now.page) == (before and before.page):
                records.append(
                    rewritten(run, now or Record(id=post_id, slug=new.slug), new.slug, new.page, new.removing)
                )
        return records

    run.ledger.update(decide, f"Record {count(len(changed), 'page')}")
