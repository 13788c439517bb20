"""All that can be found in a post with no model, network or build."""

from collections.abc import Collection

from copydesk.approval.entry import read_entry
from copydesk.approval.finding import Finding
from copydesk.approval.subject import Subject, find_subject
from copydesk.checks import adopted
from copydesk.checks.evidence import read_evidence
from copydesk.checks.judges import site_build
from copydesk.checks.judges.model import read_draft
from copydesk.checks.rules import grounding
from copydesk.checks.rules.basic import UNWAIVABLE, run_rules
from copydesk.checks.rules.local_files import sentences
from copydesk.checks.rules.repeats import repeats
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.posts.post import Post
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot

UNREADABLE = "unreadable"  # the post cannot be hashed, so nothing can waive it

# Beside `checks.rules.RULES`.
MORE_RULES = {
    "checker": "The checker found a claim that the brief and the sources do not bear out.",
    "reviewer": "The reviewer objects.",
    "browser": "No browser could be started. Needs `check.browser`, as do the next three.",
    "broken-image": "An image does not load in the browser.",
    "console-error": "The page logs an error in the browser.",
    "overflow": "The page is wider than the screen.",
    site_build.RULE: "The site's own build fails. Needs `check.build`.",
    "repeats": "Warning: the blog has a post on this topic already.",
    grounding.RULE: "Warning: a number or a quotation is in neither the brief nor a source.",
}


def rule_findings(repo: Repo, settings: Settings, snapshot: Snapshot, slug: str) -> list[Finding]:
    """Errors first. A slug with no draft has none."""
    subject = find_subject(snapshot, settings, slug)
    if subject is None:
        return []
    found = run_rules(snapshot, settings, subject.post) if subject.post else []
    if subject.problem:
        explained = any(one.severity == "error" and one.rule in UNWAIVABLE for one in found)
        return found if explained else [_as_finding(UNREADABLE, subject, subject.problem), *found]
    if subject.post and not any(one.rule in ("front-matter", "markdown", "secret") for one in errors(found)):
        found += [*repeats(snapshot, settings, subject.post), *_ungrounded(snapshot, settings, subject.post)]
    return in_order(excusing(found, snapshot, settings, subject))


def excusing(
    findings: list[Finding], snapshot: Snapshot, settings: Settings, subject: Subject
) -> list[Finding]:
    """What an adopted post is let off. A corrupt entry lets it off nothing."""
    try:
        entry = read_entry(snapshot, settings, subject.slug)
    except BadInput:
        return findings
    if entry is None or not entry.never_share:
        return findings
    findings = [finding for finding in findings if finding.rule not in adopted.NAGGING]
    return (
        adopted.excused(findings, snapshot, settings, subject, entry.approval) if entry.approval else findings
    )


def errors(findings: list[Finding], waived: Collection[str] = ()) -> list[Finding]:
    """The findings that fail a post."""
    let_off = set(waived) - UNWAIVABLE
    return [finding for finding in findings if finding.severity == "error" and finding.rule not in let_off]


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.severity, finding.file, finding.line))


def _ungrounded(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    try:
        facts = read_evidence(snapshot, settings, post.slug).facts
        return grounding.ungrounded(read_draft(snapshot, settings, post), facts, settings.site.markdown)
    except BadInput as error:
        message = sentences(f"Numbers and quotations were not looked up, since {error.cause}", error.fix)
        return [Finding(grounding.RULE, "warning", error.file or post.path, error.line or 1, message)]


def _as_finding(rule: str, subject: Subject, problem: CopydeskError) -> Finding:
    message = sentences(problem.cause, problem.fix)
    return Finding(rule, "error", problem.file or subject.path, problem.line or 1, message)
