"""Giving each post a run of its own, under a lock. One that is broken or held does not stop the others."""

import hashlib
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from copydesk.approval.finding import Finding
from copydesk.approval.hide_post import restore_pictures
from copydesk.approval.moves import find_moves
from copydesk.approval.signing import committed_approvers, trusted_entry
from copydesk.approval.stage import Stage, stage_of
from copydesk.approval.status import PostState, page_address
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.flows.draft.commit_text import Uncommittable
from copydesk.flows.draft.context import DraftRun, Tell
from copydesk.flows.draft.requested_changes import step_before_approval
from copydesk.repo.commits import require_ready
from copydesk.repo.git import Repo
from copydesk.repo.locks import locked
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree

WORKERS = 4  # posts in parallel, when models are set


class DraftResult(NamedTuple):
    slug: str
    stage: Stage  # `approved` stands for every stage from there on
    passed: bool
    findings: Sequence[Finding] = ()
    by: tuple[str, ...] = ()  # who judged
    error: CopydeskError | None = None  # why there is no verdict
    commits: Sequence[str] = ()
    notes: Sequence[str] = ()
    tokens: int = 0
    seconds: float | None = None  # None unless a model answered
    url: str | None = None  # the address that its page will have
    first: str | None = None  # what a person must do before it can be approved

    @property
    def exit_code(self) -> int:
        return self.error.exit_code if self.error else int(not self.passed)


def run_all(
    repo: Repo, settings: Settings, slugs: Sequence[str], tell: Tell, job: Callable[[DraftRun], DraftResult]
) -> list[DraftResult]:
    require_ready(repo)
    results: dict[str, Future[DraftResult]] = {slug: Future() for slug in slugs}
    waiting = iter(results.items())
    moves = find_moves(Worktree(repo), snapshot_at(repo), settings)

    def unless_moved(run: DraftRun) -> DraftResult:
        if move := moves.get(run.slug):
            raise move.refusal
        if restore_pictures(run.snapshot, settings, run.slug):
            run.refresh()
        return job(run)

    def work() -> None:
        for slug, result in waiting:
            try:
                result.set_result(run_one(repo, settings, slug, tell, unless_moved))
            except Exception as error:
                result.set_exception(error)

    roles = settings.roles
    if len(results) > 1 and (roles.writer or roles.checker or roles.reviewer):
        # A pool's threads are joined at exit, which would make Ctrl-C wait for the models.
        for _ in range(WORKERS):
            threading.Thread(target=work, daemon=True).start()
    else:
        work()
    return [result.result() for result in results.values()]


def run_one(
    repo: Repo, settings: Settings, slug: str, tell: Tell, job: Callable[[DraftRun], DraftResult]
) -> DraftResult:
    name = hashlib.sha256(slug.encode(errors="replace")).hexdigest()[:16]
    with locked(repo, f"runs/{name}", lambda: tell(f"{slug}: waiting for another run")):
        run, started = DraftRun(repo, settings, slug, Worktree(repo), tell), time.monotonic()
        try:
            result = job(run)
            if result.passed and result.stage is Stage.CHECKED:
                result = result._replace(first=step_before_approval(run))
        except Uncommittable as unfit:
            run.notes.append("nothing is committed until this is mended")
            result = DraftResult(run.slug, Stage.DRAFTED, False, unfit.findings, ("rules",))
        except CopydeskError as error:
            result = DraftResult(run.slug, stage_now(run), False, error=error)
    tokens = sum(answer.tokens_in + answer.tokens_out for answer in run.answers)
    seconds = time.monotonic() - started if run.answers else None
    url = page_address(settings, PostState(run.slug, run.subject, None)) if run.hashes else None
    return result._replace(
        commits=run.commits, notes=list(dict.fromkeys(run.notes)), tokens=tokens, seconds=seconds, url=url
    )


def stage_now(run: DraftRun) -> Stage:
    """An approval that is only staged counts too, since a change to the post would spoil it."""
    approvers = committed_approvers(run.repo, run.settings)
    entry, _ = trusted_entry(run.snapshot, run.settings, run.slug, approvers)
    stage = stage_of(run.judged_hashes(entry), entry)
    return Stage.APPROVED if stage is Stage.PUBLISHED else stage
