"""What the gate refused, and what the rules find in the posts that it judged, for a pull request's lines."""

from copydesk.approval.finding import Finding
from copydesk.approval.gate.judge import GateResult, usable_settings
from copydesk.checks.run import rule_findings
from copydesk.config import Settings
from copydesk.posts.paths import locate
from copydesk.repo.snapshot import Committed

_MOST_POSTS = 50


def gate_findings(base: Committed, head: Committed, results: list[GateResult]) -> list[Finding]:
    """Only the rules run, under the remote's settings, so nothing that the change names is started."""
    settings, findings = usable_settings(base) or usable_settings(head) or Settings(), []
    for result in sorted(results, key=lambda result: not result.refused)[:_MOST_POSTS]:
        paths = locate(head, settings, result.slug)
        if result.refused:
            said = f"Refused {result.slug}: {result.said}"
            findings.append(Finding("gate", "error", paths[0] if paths else result.slug, 1, said))
        if paths:
            findings += rule_findings(head, settings, result.slug)
    return findings
