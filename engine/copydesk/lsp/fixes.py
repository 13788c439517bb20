"""The quick fixes of a finding: its certain one, its suggestions, and silencing it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.approval.finding import Finding
from copydesk.checks.catalogue import RULES
from copydesk.checks.rules.spelling import SPELLING
from copydesk.checks.rules.swallowed_text import SWALLOWED
from copydesk.lsp.remarks import Place


class QuickFix(NamedTuple):
    title: str
    start: Place
    end: Place
    text: str
    is_certain: bool = False


def quick_fixes(finding: Finding, lines: list[str]) -> Iterator[QuickFix]:
    start, end = (finding.line, finding.column), (finding.line, finding.end_column)
    if (certain := finding.replacement) is not None:
        yield QuickFix(_title(certain), start, end, certain, True)
    yield from (QuickFix(_title(one), start, end, one) for one in finding.suggestions)
    # A page with swallowed text never verifies, silenced or not.
    is_futile = (finding.rule, finding.severity) == (SWALLOWED.name, "error")
    if RULES[finding.rule].is_adjustable and not (is_futile or finding.file.endswith(".txt")):
        yield _silencing(finding, lines)


def unaccepted_word(finding: Finding, lines: list[str]) -> str | None:
    if finding.rule != SPELLING.name or not (finding.column and finding.end_column):
        return None
    return lines[finding.line - 1].removeprefix("\ufeff")[finding.column - 1 : finding.end_column - 1]


def _title(text: str) -> str:
    return {"": "Remove it", " ": "Change to a plain space"}.get(text, f"Change to “{text}”")


def _silencing(finding: Finding, lines: list[str]) -> QuickFix:
    title, words = f"Ignore `{finding.rule}` here", f"copydesk-ignore {finding.rule}"
    line, above = lines[min(finding.line, len(lines)) - 1], lines[: finding.line - 1]
    comment = f"{{/* {words} */}}" if finding.file.lower().endswith(".mdx") else f"<!-- {words} -->"
    marks = [one.strip("\ufeff \t") for one in above if one.strip("\ufeff \t")]
    is_field = marks[:1] in (["---"], ["+++"]) and marks.count(marks[0]) == 1
    # A comment on a line of its own would part a paragraph, and one in a heading might change its id.
    if is_field or re.match(r" {0,3}(#|```|~~~)", line):
        start = (finding.line, 1)
        return QuickFix(title, start, start, f"# {words}\n" if is_field else f"{comment}\n")
    end = (finding.line, len(line.rstrip(" \t\\|")) + 1)
    return QuickFix(title, end, end, f" {comment}")
