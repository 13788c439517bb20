"""Committing a post's text: first the user's edits, and then each step."""

from collections.abc import Mapping

from copydesk.approval.finding import Finding
from copydesk.approval.manifest import save_edits
from copydesk.checks.run import errors, rule_findings, run_rules
from copydesk.errors import Held
from copydesk.flows.draft.context import DraftRun, hashes_in
from copydesk.repo.commits import Message, commit_files, on_disk
from copydesk.repo.snapshot import snapshot_at
from copydesk.util.text import argument


class Uncommittable(Exception):
    """The post must stay out of history as it is."""

    def __init__(self, findings: list[Finding]) -> None:
        self.findings = findings


def commit_user_edits(run: DraftRun) -> None:
    """Commit the user's edits, so that what the run looks at is what a commit holds."""
    if not run.hashes:
        return
    # Only the post's own files can keep it out, so the rules that read other posts wait until one has.
    post = run.subject.post
    found = errors(run_rules(run.snapshot, run.settings, post)) if post else []
    if run.subject.problem or any(_keeps_out(run, finding) for finding in found):
        found = rule_findings(run.snapshot, run.settings, run.slug)
        if run.subject.problem or any(_keeps_out(run, finding) for finding in errors(found)):
            raise Uncommittable(found)
    if run.hashes == hashes_in(snapshot_at(run.repo), run.settings, run.slug):
        return
    with run.committing():
        if save_edits(run.repo, run.settings, run.slug):
            run.commits.append("Your edits")
    run.refresh()
    if run.hashes != hashes_in(snapshot_at(run.repo), run.settings, run.slug):
        raise Held(
            "the post changed while it was being committed, perhaps by a hook", fix="Run the command again."
        )


def _keeps_out(run: DraftRun, finding: Finding) -> bool:
    if finding.rule == "photo-position":
        # History is forever, and is often public.
        return run.snapshot.blob(finding.file) != snapshot_at(run.repo).blob(finding.file)
    return finding.rule in ("front-matter", "secret")


def commit_step(run: DraftRun, files: Mapping[str, bytes], message: Message) -> None:
    with run.committing():
        for path in files:
            if not run.snapshot.has(path) and on_disk(run.repo, path).exists():
                fix = f"Move it away, or add it: git add -f -- {argument(path)}"
                raise Held("a file that Git does not list is in the way", file=path, fix=fix)
        if commit_files(run.repo, files, message):
            run.commits.append(message.subject)
    run.refresh()
    commit_user_edits(run)


def rules_broken(run: DraftRun) -> set[str]:
    return {one.rule for one in errors(rule_findings(run.snapshot, run.settings, run.slug))}
