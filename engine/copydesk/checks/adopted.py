"""An adopted post was live before Copydesk, so it fails only on what has changed since its approval."""

import hashlib
from difflib import SequenceMatcher

from msgspec.structs import replace

from copydesk.approval.entry import Approval, read_entry
from copydesk.approval.finding import Finding
from copydesk.approval.stage import differences
from copydesk.approval.subject import Subject
from copydesk.checks.catalogue import RULES
from copydesk.checks.judges.model import UNVERIFIED
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.post import Post, body_of, parse_post
from copydesk.repo import history
from copydesk.repo.snapshot import Snapshot


def relax_if_adopted(
    findings: list[Finding], snapshot: Snapshot, settings: Settings, subject: Subject
) -> list[Finding]:
    """Errors on an adopted post's unchanged lines become warnings. Other posts' findings stay as they are."""
    try:
        entry = read_entry(snapshot, settings, subject.slug)
    except BadInput:
        return findings
    if entry is None or not entry.never_share:
        return findings
    findings = [finding for finding in findings if RULES[finding.rule].adopted != "skip"]
    approval = entry.approval
    if not approval or subject.problem or not subject.post or all(f.severity != "error" for f in findings):
        return findings
    old = _approved_bytes(snapshot, subject.path, approval)
    if old is None:
        return findings
    changed = differences(subject.hashes, approval.files)
    strict = ("strict", "by-files") if changed.keys() - {subject.path} else ("strict",)
    new_rules = {name for name, rule in RULES.items() if rule.adopted in strict}
    new_rules.update(_new_faults(parse_post(settings, subject.path, old), old, subject.post))
    lines = _unchanged_lines(old, snapshot.read(subject.path))

    def is_old(finding: Finding) -> bool:
        in_place = finding.line in lines if finding.file == subject.path else finding.file not in changed
        return in_place and finding.rule not in new_rules and not finding.message.startswith(UNVERIFIED)

    def is_relaxed(finding: Finding) -> bool:
        return RULES[finding.rule].adopted != "never" and (not changed or is_old(finding))

    return [replace(one, severity="warning") if is_relaxed(one) else one for one in findings]


def _approved_bytes(snapshot: Snapshot, path: str, approval: Approval) -> bytes | None:
    repo = snapshot.repo
    versions = (repo.objects.read(blob, path) for _, blob in history.versions(repo, path, ["HEAD"]))
    return next(
        (data for data in versions if hashlib.sha256(data).hexdigest() == approval.files.get(path)), None
    )


def _new_faults(before: Post, old: bytes, now: Post) -> list[str]:
    """Removing a line can break a post, and leaves no changed line behind."""
    same_problem = before.problem and now.problem and before.problem.cause == now.problem.cause
    had = {
        "title": before.title,
        "body": before.problem or body_of(before, old).strip(),
        "front-matter": not same_problem,
    }
    return [rule for rule, was_sound in had.items() if was_sound]


def _unchanged_lines(old: bytes, new: bytes) -> set[int]:
    sides = [data.removeprefix(b"\xef\xbb\xbf").splitlines() for data in (old, new)]
    blocks = SequenceMatcher(None, sides[0], sides[1]).get_matching_blocks()
    return {line + 1 for _, start, size in blocks for line in range(start, start + size)}
