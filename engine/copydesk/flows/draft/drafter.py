"""What `check`, `advance`, `share` and `approve` do with a draft."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import cast

from msgspec import convert

from copydesk.approval.entry import Check
from copydesk.approval.finding import Finding
from copydesk.approval.left_alone import is_left_alone, last_pushed
from copydesk.approval.signing import committed_approvers, trusted_entry
from copydesk.approval.stage import Stage, matching_approval, stage_of
from copydesk.approval.subject import subject_at
from copydesk.checks.evidence import evidence_files
from copydesk.checks.run import errors, rule_findings
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.flows.draft.check_nodes import check_of, judges_of, opinions
from copydesk.flows.draft.commit_nodes import commit_verdict
from copydesk.flows.draft.commit_text import commit_user_edits, rules_broken
from copydesk.flows.draft.context import Config, DraftRun, DraftState, Tell
from copydesk.flows.draft.cover_and_share import add_cover_and_share
from copydesk.flows.draft.follow_post import follow_post, steps_to_catch_up
from copydesk.flows.draft.from_brief import rename_to_site_slug
from copydesk.flows.draft.mend import fixable
from copydesk.flows.draft.requested_changes import requested_changes
from copydesk.flows.draft.route import draft_route, single_pass
from copydesk.flows.draft.runs import DraftResult, run_all, run_one, stage_now
from copydesk.flows.draft.share_texts import write_missing_texts
from copydesk.graph import CompiledStateGraph, FileSaver
from copydesk.ledger.progress import Share
from copydesk.posts.brief import find_briefs, read_brief
from copydesk.posts.paths import find_posts
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util.progress import counted


def examine(
    repo: Repo,
    settings: Settings,
    snapshot: Snapshot,
    slug: str,
    waived: Collection[str],
    tell: Tell,
    shares: Sequence[Share] | None = None,
) -> Check:
    """One pass of the rules and then the judges, which changes nothing. A judge that fails raises Held."""
    return check_of(_one_pass(DraftRun(repo, settings, slug, snapshot, tell, waived, shares)))


def check(
    repo: Repo, settings: Settings, slugs: Sequence[str], tell: Tell, *, commit: bool = True
) -> list[DraftResult]:
    """With no slugs, every post that is neither approved nor withdrawn."""
    slugs = slugs or _at_stages(repo, settings, (Stage.DRAFTED, Stage.CHECKED, Stage.REJECTED))
    if not commit:
        return [run_one(repo, settings, slug, tell, _look) for slug in slugs]
    return run_all(repo, settings, slugs, tell, _check)


def advance(
    repo: Repo, settings: Settings, slugs: Sequence[str], budget: int | None, tell: Tell
) -> list[DraftResult]:
    """With no slugs, every brief and draft. A rejected or withdrawn post gets a run only if named."""
    slugs = slugs or _at_stages(repo, settings, (Stage.BRIEFED, Stage.DRAFTED, Stage.CHECKED))
    return run_all(repo, settings, slugs, tell, lambda run: _advance(run, budget))


def write_texts(
    repo: Repo, settings: Settings, slug: str, shares: Sequence[Share], tell: Tell
) -> DraftResult:
    """Commit the user's edits, then a text for each of these shares that needs one. Nothing is checked."""

    def write(run: DraftRun) -> DraftResult:
        commit_user_edits(run)
        write_missing_texts(run, shares)
        return DraftResult(run.slug, stage_now(run), True)

    return run_all(repo, settings, [slug], tell, write)[0]


def update_generated(repo: Repo, settings: Settings, slugs: Sequence[str], tell: Tell) -> list[str]:
    """Before an approval, let share texts and title cards catch up. Returns what was done or could not be.

    Whatever stops a post here is left for its check to report.
    """

    def update(run: DraftRun) -> DraftResult:
        if run.hashes and stage_now(run) is not Stage.APPROVED:
            follow_post(run)
        return DraftResult(run.slug, Stage.DRAFTED, True)

    def is_behind(slug: str) -> bool:
        with suppress(CopydeskError):
            run = DraftRun(repo, settings, slug, worktree, tell)
            return bool(run.hashes and stage_now(run) is not Stage.APPROVED and steps_to_catch_up(run))
        return False

    # Few are, so one look at the working tree sorts them out before each gets a run of its own.
    worktree = Worktree(repo)
    behind = list(filter(is_behind, counted(slugs, "Looking at share texts")))
    results = run_all(repo, settings, behind, tell, update) if behind else []
    commits = [f"Committed: {subject}" for result in results for subject in result.commits]
    return commits + [note for result in results for note in result.notes]


def _one_pass(run: DraftRun) -> DraftState:
    return cast(DraftState, single_pass().invoke({}, {"configurable": {"run": run}}))


def _look(run: DraftRun) -> DraftResult:
    approval = matching_approval(run.judged_hashes(run.entry), run.entry)
    if approval and stage_now(run) is Stage.APPROVED:
        run.waived = approval.waived
    return _result(run, _one_pass(run))


def _check(run: DraftRun) -> DraftResult:
    if run.entry and stage_now(run) is Stage.APPROVED:
        # No verdict bears on approved bytes, so none is committed.
        return _look(run)
    commit_user_edits(run)
    follow_post(run)
    state = _one_pass(run)
    commit_verdict(run, state)
    return _result(run, state)


def _advance(run: DraftRun, budget: int | None) -> DraftResult:
    entry = run.entry  # a corrupt one stops the post before anything is committed
    is_asked_for = bool(requested_changes(run))
    if stage_now(run) is Stage.APPROVED and not is_asked_for:
        return DraftResult(run.slug, Stage.APPROVED, True)
    if not (run.hashes or read_brief(run.snapshot, run.settings, run.slug)):
        raise run.no_draft()
    if run.settings.roles.writer:
        rename_to_site_slug(run)
    commit_user_edits(run)
    if entry and entry.check and not is_asked_for and _check_is_current(run, entry.check):
        found = rule_findings(run.snapshot, run.settings, run.slug)
        return DraftResult(run.slug, Stage.CHECKED, True, [*entry.check.findings, *found], entry.check.by)
    saver = FileSaver(run.repo.state / "runs")
    route, config = draft_route(saver), {"configurable": {"thread_id": run.slug, "run": run}}
    given: dict[str, object] = {"basis": _evidence_digest(run), "files": run.hashes}
    if budget is not None:
        given["budget"] = budget
    if _can_resume(route, config, given):
        run.notes.append("went on with an interrupted run")
        state = route.invoke(None, config)
    else:
        saver.delete_thread(run.slug)
        budget = run.settings.check.budget if budget is None else budget
        state = route.invoke({**given, "budget": budget, "left": budget}, config)
    saver.delete_thread(run.slug)
    return _result(run, cast(DraftState, state))


def _can_resume(route: CompiledStateGraph[DraftState], config: Config, given: Mapping[str, object]) -> bool:
    """A damaged checkpoint counts as a lost one."""
    try:
        saved = route.get_state(config)
    except BadInput as unusable:
        if unusable.__cause__ is None:  # it is undamaged, but of a newer format
            raise
        return False
    # A run that stopped at its first node has nothing to go on from.
    return saved.next not in ((), ("draft",), ("approve",)) and given.items() <= saved.values.items()


def _check_is_current(run: DraftRun, earlier: Check) -> bool:
    """Whether a run would only pay the same models to read the same bytes again."""
    asks_models = run.settings.roles.checker or run.settings.roles.reviewer
    if not asks_models or stage_now(run) is not Stage.CHECKED or earlier.by != judges_of(run.settings):
        return False
    add_cover_and_share(run)
    if earlier.files != run.hashes or errors(list(earlier.findings)):
        return False
    return not (rules_broken(run) or fixable(run))


def _evidence_digest(run: DraftRun) -> str:
    """A checkpoint is resumed only while the sources and the judges are the same."""
    paths = evidence_files(run.snapshot, run.settings, run.slug)
    facts = [judges_of(run.settings), bool(run.settings.roles.writer), list(map(run.snapshot.blob, paths))]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _result(run: DraftRun, state: DraftState) -> DraftResult:
    run.refresh()
    by = ("rules", *opinions(state))
    return DraftResult(
        run.slug, stage_now(run), state["verdict"] == "passed", convert(state["findings"], list[Finding]), by
    )


def _at_stages(repo: Repo, settings: Settings, stages: Collection[Stage]) -> list[str]:
    worktree, approvers = Worktree(repo), committed_approvers(repo, settings)
    posts, live = find_posts(worktree, settings), last_pushed(repo, settings)

    def stage(slug: str) -> Stage | None:
        entry, _ = trusted_entry(worktree, settings, slug, approvers)
        if entry and entry.withdrawal:
            return None
        if slug not in posts:
            return stage_of({}, entry)
        subject = subject_at(worktree, settings, slug, posts[slug]).since(live, worktree)
        is_exempt = is_left_alone(worktree, live, settings, subject)
        return None if is_exempt else stage_of(subject.judged_hashes(entry), entry)

    return [slug for slug in sorted({*posts, *find_briefs(worktree, settings)}) if stage(slug) in stages]
