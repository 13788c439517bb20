"""Making the fixes that findings carry, and changing no other byte."""

import codecs
from contextlib import suppress

from copydesk.approval.finding import Finding
from copydesk.checks.verbatim import quotations, verbatim_spans
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.paths import slug_of
from copydesk.posts.post import document_of, parse_post
from copydesk.posts.urls import url_path
from copydesk.util.text import decode, line_starts


def with_fixes(
    settings: Settings, path: str, data: bytes, findings: list[Finding]
) -> tuple[bytes, list[Finding]]:
    """The file as mended, and the findings that were. A fix that would move the page is not made."""
    offered = [one for one in findings if one.file == path and one.replacement is not None]
    if not offered:
        return data, []
    text, is_post = decode(data, path), bool(slug_of(settings, path))
    starts, body_line = line_starts(text), document_of(settings, path, text).body_line if is_post else 1
    spared = list(verbatim_spans(settings, path, text) if is_post else quotations(text))
    made: list[Finding] = []
    # From the end, so that no fix moves the place of another.
    for one in sorted(offered, key=lambda one: (one.line, one.column or 0), reverse=True):
        start, end = (starts[one.line - 1] + (column or 1) - 1 for column in (one.column, one.end_column))
        if not any(left < end and start < right for left, right in spared):
            mended = _fixed(data, one)
            if one.line >= body_line or _address(settings, path, mended) == _address(settings, path, data):
                data, made = mended, [one, *made]
                spared.append((start, end))
    return data, made


def _fixed(data: bytes, finding: Finding) -> bytes:
    assert finding.column and finding.end_column and finding.replacement is not None
    mark = codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8)
    lines = data.removeprefix(mark).splitlines(keepends=True)
    line = lines[finding.line - 1].decode()
    fix = finding.replacement.replace("\n", line[len(line.rstrip("\r\n")) :] or "\n")
    lines[finding.line - 1] = (line[: finding.column - 1] + fix + line[finding.end_column - 1 :]).encode()
    return mark + b"".join(lines)


def _address(settings: Settings, path: str, data: bytes) -> str | None:
    """None too for a post that cannot be read, as when a fix puts an apostrophe between single quotes."""
    post = parse_post(settings, path, data)
    with suppress(BadInput):
        return None if post.problem else url_path(settings, post)
    return None
