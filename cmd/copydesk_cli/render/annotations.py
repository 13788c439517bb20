"""Findings in the forms that a forge shows beside the lines of a pull request."""

from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import quote

from msgspec.structs import replace

from copydesk import config
from copydesk.approval.finding import Finding
from copydesk.checks.catalogue import RULES
from copydesk.util.text import one_line
from copydesk_cli.render.output import say, say_json


def show_annotations(findings: Sequence[Finding], form: str) -> None:
    # Each form needs a file, and what holds a run without naming one is mended in the settings.
    findings = [replace(one, file=one.file or config.FILE) for one in findings]
    if form == "github":
        for finding in findings:
            say(_workflow_command(finding))
    else:
        say_json(_sarif(findings) if form == "sarif" else [*map(_code_quality, findings)])


def _workflow_command(one: Finding) -> str:
    place = {"file": one.file, "line": one.line, "col": one.column, "endColumn": one.end_column}
    fields = (f"{name}={_escaped(str(value), '%:,')}" for name, value in place.items() if value)
    return f"::{one.severity} {','.join(fields)},title={one.rule}::{_escaped(one.message, '%')}"


def _escaped(words: str, special: str) -> str:
    return one_line(words).translate({ord(mark): f"%{ord(mark):02X}" for mark in special})


def _sarif(findings: Sequence[Finding]) -> dict[str, object]:
    from importlib.metadata import version  # slow to load

    rules = [
        {"id": name, "shortDescription": {"text": RULES[name].description if name in RULES else name}}
        for name in sorted({one.rule for one in findings})
    ]
    run = {
        "tool": {"driver": {"name": "Copydesk", "version": version("copydesk"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [*map(_sarif_result, findings)],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_result(one: Finding) -> dict[str, object]:
    region = {"startLine": max(one.line, 1), "startColumn": one.column, "endColumn": one.end_column}
    place = {
        "artifactLocation": {"uri": quote(one.file, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {name: value for name, value in region.items() if value},
    }
    return {
        "ruleId": one.rule,
        "level": one.severity,
        # SARIF reads [text](address) in any message as a link.
        "message": {"text": one.message.replace("](", "\\](")},
        "locations": [{"physicalLocation": place}],
    }


def _code_quality(one: Finding) -> dict[str, object]:
    """GitLab's own format."""
    return {
        "description": one.message,
        "check_name": one.rule,
        "fingerprint": sha256(ascii(one).encode()).hexdigest(),
        "severity": "major" if one.severity == "error" else "minor",
        "location": {"path": one.file, "lines": {"begin": one.line}},
    }
