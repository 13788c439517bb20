"""The publisher's own gate. It trusts no hook, and judges the tip of the remote's branch for itself."""

from collections import Counter
from dataclasses import dataclass, field

from copydesk.approval.advice import changes_in, waits_for
from copydesk.approval.entry import entry_slugs
from copydesk.approval.signing import approvers_in, trusted_entry
from copydesk.approval.status import Standing, record_of
from copydesk.approval.subject import subject_at
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, Run
from copydesk.posts.paths import find_posts
from copydesk.util.text import command

Refusal = tuple[Standing, CopydeskError]


@dataclass
class Admitted:
    jobs: list[Job] = field(default_factory=list)
    withdrawn: list[Standing] = field(default_factory=list)  # and their pages are still up
    waiting: list[Standing] = field(default_factory=list)  # for a date, or for `reconcile`
    refused: list[Refusal] = field(default_factory=list)


def admit(run: Run) -> Admitted:
    standings = _standings(run)
    ids = Counter(s.entry.id for s in standings if s.entry and (s.approval or s.entry.withdrawal))
    admitted = Admitted()
    held = {record.id for record in run.ledger.view.held.values()}
    for standing in standings:
        if run.named and standing.slug not in run.named:
            continue
        entry, record, approval = standing.entry, standing.record, standing.approval
        post = standing.subject.post if standing.subject else None
        if entry and ids[entry.id] > 1:
            admitted.refused.append((standing, _shared_id(run, standing)))
        elif entry and entry.withdrawal and record and record.page:
            admitted.withdrawn.append(standing)
        elif entry and approval and post and not waits_for(post, run.settings):
            admitted.jobs.append(Job(entry.id, standing, post, approval))
        elif approval or (record and record.id in held):
            admitted.waiting.append(standing)
        elif refusal := _refusal(run, standing):
            admitted.refused.append((standing, refusal))
    return admitted


def _standings(run: Run) -> list[Standing]:
    source, settings, ledger = run.source, run.settings, run.ledger.view
    posts, approvers = find_posts(source, settings), approvers_in(source, settings)
    standings = []
    # A post with no entry is a draft, and is not even read.
    for slug in sorted({*entry_slugs(source, settings), *run.named}):
        entry, doubt = trusted_entry(source, settings, slug, approvers)
        subject = subject_at(source, settings, slug, posts[slug]) if slug in posts else None
        standings.append(Standing(slug, subject, entry, record_of(ledger, slug, entry), doubt))
    listed = {standing.record.id for standing in standings if standing.record}
    gone = (record for record in ledger.held.values() if record.id not in listed)
    return [*standings, *(Standing(record.slug, None, None, record) for record in gone)]


def _refusal(run: Run, standing: Standing) -> CopydeskError | None:
    """Why a post that is not approved counts as refused; a plain draft does not, unless it was named."""
    slug, subject = standing.slug, standing.subject
    approve = f"{command('approve', slug)}, then push"
    if standing.doubt:
        return standing.doubt
    if standing.entry and standing.entry.approval:
        withdraw = f"{command('withdraw', slug)}, then push"
        return Held(f"{changes_in(standing)}", fix=approve if subject else withdraw)
    if run.named:
        return Held(f"`{run.branch}` on the remote `{run.remote.name}` has no approval of it", fix=approve)
    return None


def _shared_id(run: Run, standing: Standing) -> Held:
    return Held(
        "another post's entry has the same id, so the ledger cannot tell them apart",
        file=run.settings.entry_path(standing.slug),
        fix="Remove the entry that was copied, and approve its post again.",
    )
