"""What stands beside a post's text: its findings, its open notes, and the evidence for its claims."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from copydesk.approval.finding import Finding
from copydesk.approval.notes import Note, read_notes
from copydesk.checks.claims import Claim, read_claims
from copydesk.checks.run import in_order, rule_findings
from copydesk.desk.manuscript import Remark
from copydesk.desk.post_view import PostView
from copydesk.errors import BadInput


class Margin(NamedTuple):
    findings: list[Finding]
    remarks: list[Remark]
    unplaced: list[Finding]  # in a file that is not one of the post's texts
    general: list[Note]  # on the whole post, or on words that are gone


def margin_of(view: PostView, texts: dict[str, str], judged: Iterable[Finding]) -> Margin:
    """`judged` are those of a check, which come with no columns. The rules are run again for theirs."""
    fresh = rule_findings(view.files, view.settings, view.slug)
    known = {one.as_stored() for one in fresh}
    findings = in_order([*fresh, *dict.fromkeys(one for one in judged if one.as_stored() not in known)])
    remarks = [_finding(one, texts[one.file]) for one in findings if one.file in texts]
    general, path = [], view.past.present.path
    with suppress(BadInput):  # a corrupt note stops the approval, which says so
        for note in read_notes(view.files, view.settings, view.slug):
            if note.resolved:
                continue
            if place := note.place_in(texts.get(path, "")):
                start, end = (place.line, place.column), (place.end_line, place.end_column)
                remarks.append(Remark("note", note, path, start, end))
            else:
                general.append(note)
    return Margin(findings, remarks, [one for one in findings if one.file not in texts], general)


def claims_of(view: PostView) -> tuple[list[Claim], str]:
    """Those that have sources to be held to; or why there are none to show."""
    try:
        sources, claims = read_claims(view.files, view.settings, view.post) if view.post else ([], [])
    except BadInput as error:
        return [], f"no evidence is shown: {error.summary}"
    if claims and not sources:
        folder = view.settings.sources_folder(view.slug)
        return [], f"to see each claim beside its evidence, save the post's sources in `{folder}/`."
    return claims, ""


def _finding(one: Finding, text: str) -> Remark:
    """A judge gives no column, but its message quotes the words."""
    start, end = one.column or 0, one.end_column or 0
    line = "".join(text.split("\n")[one.line - 1 : one.line])
    for quoted in () if start else re.findall(r'["“`]([^"”`]{2,})["”`]', one.message):
        if quoted in line:
            start = line.index(quoted) + 1
            end = start + len(quoted)
            break
    return Remark(one.severity, one, one.file, (one.line, start), (one.line, end))
