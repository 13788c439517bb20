"""The quick fixes of a finding: its certain one, those that its message suggests, and silencing it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.approval.finding import Finding
from copydesk.checks.catalogue import RULES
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
        yield QuickFix(f"Change to “{certain}”" if certain else "Remove it", start, end, certain, True)
    if RULES[finding.rule].waivable and finding.rule != "secret" and not finding.file.endswith(".txt"):
        yield _silencing(finding, lines)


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
