"""Printing findings, and what became of each post in `check` and `advance`."""

from collections.abc import Iterable, Mapping, Sequence

from copydesk.approval.finding import Finding
from copydesk.approval.stage import Stage
from copydesk.checks.claims import PostClaims
from copydesk.config import Settings
from copydesk.flows.draft.runs import DraftResult
from copydesk.util.text import command, count, one_line
from copydesk_cli.render.claim_list import show_claims
from copydesk_cli.render.output import fail, next_step, say, say_json

_NAMED = 5  # posts in a command to paste


def show_findings(findings: Iterable[Finding]) -> None:
    for one in findings:
        line = one_line(f"{one.place}: {one.severity}: {one.message} [{one.rule}]")
        say(f"  {line}", colour="red" if one.severity == "error" else "yellow")


def show_results(
    results: Sequence[DraftResult], settings: Settings, verb: str, claims: Mapping[str, PostClaims] = {}
) -> None:
    for result in results:
        _show(result, settings)
        if result.slug in claims:
            show_claims(result.slug, claims[result.slug], settings)
    reads_claims = settings.roles.checker or settings.roles.reviewer or settings.check.claims
    if not reads_claims and any(result.by for result in results):
        say("\nNo checker is set, so only the rules decided: no model has read the claims.")
    next_step(_next(results, verb))


def say_results_as_json(
    results: Sequence[DraftResult], *, stages: bool = False, claims: Mapping[str, PostClaims] = {}
) -> None:
    posts = []
    for result in results:
        findings = findings_or_cause(result)
        post = {"slug": result.slug, "passed": result.passed, "findings": findings, "url": result.url}
        if found := claims.get(result.slug):
            post |= {"sources": found.sources, "evidence": found.claims}
        posts.append({**post, "stage": result.stage} if stages else post)
    say_json({"posts": posts})


def findings_or_cause(result: DraftResult) -> list[Finding]:
    """A post with no verdict gets one finding that says why, under the rule `held`. That is printed too."""
    if not (error := result.error):
        return list(result.findings)
    fail(error)
    return [*result.findings, Finding("held", "error", error.file or "", error.line or 1, error.cause)]


def _show(result: DraftResult, settings: Settings) -> None:
    say(f"{one_line(result.slug)}: {_outcome(result)}", colour="green" if result.passed else "red", bold=True)
    if result.url:
        say(f"  address: {result.url}")
    for subject in result.commits:
        say(f"  committed: {subject}")
    show_findings(result.findings)
    for note in result.notes:
        say(f"  {note}")
    if result.stage is Stage.REJECTED:
        say(f"  each round's findings are in {settings.report_path(result.slug)}")
    if result.seconds is not None:
        say(f"  {count(result.tokens, 'token') + ', ' if result.tokens else ''}{result.seconds:.1f} s")
    if result.error:
        fail(result.error)


def _outcome(result: DraftResult) -> str:
    if result.error:
        return "held, with no verdict"
    if not result.by:
        return "approved already, and left alone"
    if result.passed:
        return f"{result.stage}, passed the {', the '.join(result.by)}"
    errors = sum(one.severity == "error" for one in result.findings)
    return f"{result.stage}, failed with {count(errors, 'error')}"


def _next(results: Sequence[DraftResult], verb: str) -> str:
    ready = [one.slug for one in results if one.passed and one.stage is Stage.CHECKED and not one.first]
    failed = [result.slug for result in results if not result.passed]
    steps = [result.first for result in results if result.first][:_NAMED]
    if ready:
        more = f" (`copydesk status` lists {len(ready) - _NAMED} more)" if ready[_NAMED:] else ""
        steps.append(f"read it over, then run `{command('approve', *ready[:_NAMED])}`{more}")
    if failed:
        again = command(verb, *failed) if len(failed) <= _NAMED else command(verb)
        steps.append(f"mend what is named above, then run `{again}`")
    return "\n      ".join(steps) or "see where each post stands with `copydesk status`"
