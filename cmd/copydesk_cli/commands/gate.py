"""`copydesk gate`."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from copydesk.approval.gate.judge import GateResult, judge
from copydesk.approval.gate.pushes import Update, publishing_settings, span
from copydesk.repo.git import open_repo
from copydesk.repo.history import is_shallow
from copydesk.repo.remote import named
from copydesk.repo.snapshot import Committed
from copydesk_cli.hook import pre_push
from copydesk_cli.options import format_option, json_option
from copydesk_cli.render.gate_report import say_how_to_publish, show_gate_results
from copydesk_cli.render.output import next_step, say, say_json, warn


@click.command()
@click.argument("base", required=False)
@click.argument("head", default="HEAD")
@click.option("--pre-commit", is_flag=True, help="Judge the push that pre-commit's pre-push stage describes.")
@format_option
@json_option
def gate(base: str | None, head: str, pre_commit: bool, form: str | None, as_json: bool) -> None:
    """Judge the posts that differ between two commits, as the hook does.

    BASE is what the remote has, and its settings apply. It defaults to the remote's publishing branch as last
    fetched. If there is no such commit, or it is HEAD itself, every post is judged.
    """
    if form and as_json:
        raise click.UsageError("Choose one of --format and --json.")
    if pre_commit:
        if base or as_json or form:
            raise click.UsageError("--pre-commit takes no commits, --format or --json.")
        sys.exit(0 if _passes_under_pre_commit() else 1)
    repo = open_repo(Path.cwd())
    remote, older, newer = span(repo, base, head)
    results = judge(repo, older, newer)
    passed = not any(result.refused for result in results)
    if is_shallow(repo) and any(result.approved for result in results):
        warn(
            "this clone is shallow, so an approval that was withdrawn since may pass;"
            " run `git fetch --unshallow`, or set `fetch-depth: 0` in the workflow"
        )
    if form:
        _annotate(Committed(repo, older), Committed(repo, newer), results, form)
    elif as_json:
        posts = [
            {
                "slug": r.slug,
                "passed": not r.refused,
                "reason": r.said,
                "next": [remedy.how for remedy in r.remedies],
            }
            for r in results
        ]
        say_json({"passed": passed, "posts": posts})
    elif show_gate_results(results):
        say("The gate passes." if results else "The gate passes: no post is touched.", colour="green")
        next_step("push or merge")
        say_how_to_publish(results, Committed(repo, newer), remote)
    sys.exit(0 if passed else 1)


def _annotate(base: Committed, head: Committed, results: list[GateResult], form: str) -> None:
    from copydesk.checks.gate_findings import gate_findings
    from copydesk_cli.render.annotations import show_annotations

    with redirect_stdout(sys.stderr):
        show_gate_results(results)
    show_annotations(gate_findings(base, head, results), form)


def _passes_under_pre_commit() -> bool:
    def env(name: str) -> str:
        return os.environ.get(f"PRE_COMMIT_{name}", "")

    ref, name = env("REMOTE_BRANCH"), env("REMOTE_NAME")
    if not ref:
        raise click.UsageError("--pre-commit works only during a push. By hand, run `copydesk gate`.")
    if not ref.startswith("refs/heads/"):
        return True
    repo = open_repo(Path.cwd())
    # For a push that includes the first commit, pre-commit names only the local branch.
    new = repo.resolve(env("TO_REF") or env("LOCAL_BRANCH"))
    update = Update(ref.removeprefix("refs/heads/"), env("FROM_REF") or None, new)
    if publishing_settings(repo, update) and (remote := named(repo, name)):
        # Where this clone lacks the remote's tip, pre-commit's base is a guess.
        update = update._replace(old=remote.fetch(update.branch)[0])
    return pre_push([update], name, env("REMOTE_URL"))
