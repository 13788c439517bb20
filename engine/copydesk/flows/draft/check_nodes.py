"""The nodes that check a post and change nothing."""

from collections.abc import Callable
from hashlib import sha256

from msgspec import convert, to_builtins

from copydesk.approval.entry import Check, read_entry
from copydesk.approval.finding import Finding
from copydesk.approval.stage import matching_approval
from copydesk.checks.adopted import relax_if_adopted
from copydesk.checks.catalogue import RULES
from copydesk.checks.evidence import read_evidence
from copydesk.checks.judges.linters import linter_findings
from copydesk.checks.judges.model import judge, read_draft
from copydesk.checks.judges.site_build import build_findings
from copydesk.checks.outdated import generated_files
from copydesk.checks.rules.external_links import outside_links
from copydesk.checks.run import errors, in_order, relax_unsent, rule_findings
from copydesk.checks.weights import require_known_rules, weighed
from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.flows.draft.context import Config, DraftRun, DraftState, Opinion, Update, hashes_in, run_of
from copydesk.models.answer import Answer
from copydesk.models.prompts import prompt
from copydesk.posts.brief import read_sources
from copydesk.posts.paths import is_markdown
from copydesk.repo import history
from copydesk.repo.snapshot import Committed, Snapshot
from copydesk.util.text import one_line

# Each judge, and the key of the state that takes its opinion.
JUDGES = {
    "checker": "checked",
    "reviewer": "reviewed",
    "claims": "compared",
    "browser": "seen",
    "build": "built",
}


def judges_of(settings: Settings) -> tuple[str, ...]:
    """What `Check.by` holds after every judge that these settings name has run."""
    roles, check = settings.roles, settings.check
    named = (roles.checker, roles.reviewer, check.claims, check.browser, check.build)
    first = ("rules", "linters") if settings.check.linters else ("rules",)
    return (*first, *(name for name, is_set in zip(JUDGES, named, strict=True) if is_set))


def rules(state: DraftState, config: Config) -> Update:
    run = run_of(config)
    require_known_rules(run.snapshot, run.settings)
    found = rule_findings(run.snapshot, run.settings, run.slug, run.chosen)
    if run.settings.check.links and not errors(found, run.waived):
        run.say("requesting outside links")
        dead = weighed(outside_links(run.snapshot, run.settings, run.post), run.snapshot, run.settings)
        found += relax_if_adopted(dead, run.snapshot, run.settings, run.subject)
    # Linters cost as little as rules, and one revision can mend what both find.
    linted = _lint(run) if run.settings.check.linters else None
    from_linters = convert(linted["findings"], list[Finding]) if linted else []
    post = None if run.subject.problem else run.subject.post
    return {
        "files": run.hashes,
        "covers": run.subject.covers,
        "generated": generated_files(run.snapshot, run.settings, post) if post else {},
        "ruled": to_builtins(found),
        "linted": linted,
        "may_judge": not errors([*found, *from_linters], run.waived),
        **dict.fromkeys(JUDGES.values()),  # the opinions of the last pass no longer count
    }


def checker(state: DraftState, config: Config) -> Update:
    return {"checked": _ask_model(run_of(config), "checker")}


def reviewer(state: DraftState, config: Config) -> Update:
    return {"reviewed": _ask_model(run_of(config), "reviewer")}


def claims(state: DraftState, config: Config) -> Update:
    run = run_of(config)
    if not run.settings.check.claims:
        return {"compared": None}
    return {"compared": _opinion(run, "claims", lambda: (_conflicts(run), None))}


def browser(state: DraftState, config: Config) -> Update:
    run = run_of(config)
    if not run.settings.check.browser or not is_markdown(run.post.path):
        return {"seen": None}
    return {"seen": _opinion(run, "browser", lambda: (_browser_findings(run), None))}


def build(state: DraftState, config: Config) -> Update:
    run = run_of(config)
    if not run.settings.check.build:
        return {"built": None}
    run.say("building the site")
    opinion = _opinion(run, "build", lambda: (build_findings(run.snapshot, run.settings, run.subject), None))
    return {"built": opinion}


def tally(state: DraftState, config: Config) -> Update:
    """The verdict of one pass."""
    judged = [finding for opinion in opinions(state).values() for finding in opinion["findings"]]
    found = in_order(convert([*state["ruled"], *judged], list[Finding]))
    verdict = "failed" if errors(found, run_of(config).waived) else "passed"
    return {"verdict": verdict, "findings": to_builtins(found)}


def opinions(state: DraftState) -> dict[str, Opinion]:
    given = (state["checked"], state["reviewed"], state.get("compared"), state["seen"], state["built"])
    named = {"linters": state.get("linted"), **dict(zip(JUDGES, given, strict=True))}
    return {name: opinion for name, opinion in named.items() if opinion}


def check_of(state: DraftState) -> Check:
    """The rules' warnings are left out, since they cost nothing to find again."""
    found, ruled = convert(state["findings"], list[Finding]), convert(state["ruled"], set[Finding])
    return Check(
        verdict="passed" if state["verdict"] == "passed" else "failed",
        by=("rules", *opinions(state)),
        covers=state.get("covers", 1),
        files=state["files"],
        generated=state.get("generated", {}),
        findings=tuple(one.as_stored() for one in found if one.severity == "error" or one not in ruled),
    )


def _lint(run: DraftRun) -> Opinion:
    run.say("running the linters")
    # The rule whose waiver lets a post pass though the linters give no verdict.
    name = "linter" if all(one.command for one in run.settings.check.linters) else "vale"
    return _opinion(run, name, lambda: (linter_findings(run.snapshot, run.settings, run.post), None))


def _ask_model(run: DraftRun, name: str) -> Opinion | None:
    if (role := getattr(run.settings.roles, name)) is None:
        return None
    run.say(f"asking the {name}")
    instructions = prompt(run.snapshot, run.settings, name)
    evidence = read_evidence(run.snapshot, run.settings, run.slug)
    draft = read_draft(run.snapshot, run.settings, run.post)
    return _opinion(run, name, lambda: judge(name, role, instructions, evidence, draft))


def _opinion(run: DraftRun, name: str, find: Callable[[], tuple[list[Finding], Answer | None]]) -> Opinion:
    try:
        found, answer = find()
    except Held as failure:
        if name not in run.waived:
            raise
        # A person who waives a judge does not need its answer.
        found = [RULES[name].finding(run.post.path, 1, f"No verdict: {one_line(failure.cause)}")]
        answer = None
    found = relax_unsent(weighed(found, run.snapshot, run.settings), run.settings, run.slug, run.shares)
    findings = to_builtins(relax_if_adopted(found, run.snapshot, run.settings, run.subject))
    if answer is None:
        return Opinion(findings=findings, model="", tokens_in=0, tokens_out=0)
    run.answers.append(answer)
    return Opinion(
        findings=findings, model=answer.model, tokens_in=answer.tokens_in, tokens_out=answer.tokens_out
    )


def _conflicts(run: DraftRun) -> list[Finding]:
    from copydesk.checks.english import english_lead
    from copydesk.checks.judges.conflicts import find_conflicts
    from copydesk.models.entailment import EntailmentModel
    from copydesk.models.meaning import MeaningModel

    model = EntailmentModel(run.settings.check.claims_model, run.repo.root, run.repo.cache, run.say)
    sources = read_sources(run.snapshot, run.settings, run.slug)
    if not sources:
        run.notes.append(f"no claim was compared: {run.settings.sources_folder(run.slug)}/ has no source")
        return []
    draft = read_draft(run.snapshot, run.settings, run.post)
    if run.settings.check.claims_model == Settings().check.claims_model and english_lead(draft.post.text) < 0:
        run.notes.append(
            "the model of `check.claims` was trained on English, so trust it little on this post"
        )
    search = MeaningModel(run.settings.check.claims_search_model, run.repo.root, run.repo.cache, run.say)
    return find_conflicts(draft, sources, run.settings, model.read, search.compare)


def _browser_findings(run: DraftRun) -> list[Finding]:
    from copydesk.checks.judges.browser import browser_findings, layout_changed

    if not layout_changed(run.settings, run.snapshot, _last_good_version(run), run.post.path):
        return []
    run.say("looking at the page in a browser")
    shots = run.repo.state / "shots" / sha256(run.slug.encode()).hexdigest()[:16]
    found = browser_findings(run.settings, run.snapshot, run.post.path, shots)
    run.notes.append(f"screenshots are in {shots}")
    return found


def _last_good_version(run: DraftRun) -> Snapshot | None:
    """The post as its entry was last committed, if those bytes were approved or had passed the browser."""
    commits = history.log(run.repo, [run.settings.entry_path(run.slug)]) if run.entry else []
    if not commits:
        return None
    before = Committed(run.repo, commits[0].id)
    entry, hashes = read_entry(before, run.settings, run.slug), hashes_in(before, run.settings, run.slug)
    check = entry.check if entry else None
    passed = check and check.verdict == "passed" and "browser" in check.by and check.files == hashes
    return before if passed or matching_approval(hashes, entry) else None
