"""What a module in `rules/` is written with: the declaration of a rule, and the parsed post."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, NamedTuple

from markdown_it.token import Token
from msgspec.structs import replace

from copydesk.approval.finding import Finding, Severity
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.frontmatter import Document
from copydesk.posts.post import Post
from copydesk.posts.references import Reference
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import line_starts


class Doubt(Finding, frozen=True):
    """A finding that stays a warning, whatever weight `check.rules` gives its rule."""


class Rule(NamedTuple):
    name: str
    weight: Severity
    description: str
    waivable: bool = True  # False where the post could not be published at all
    revisable: bool = False  # whether the writer role may revise for it, or it takes a person
    # In an edited adopted post, an error is only a warning if its line is unchanged (`by-line`), if the
    # post's other files are unchanged too (`by-files`), or only if nothing at all has changed (`strict`).
    # `never` keeps the error, and `skip` drops the finding.
    adopted: Literal["by-line", "by-files", "strict", "never", "skip"] = "by-line"

    @property
    def is_adjustable(self) -> bool:
        """Whether a setting or a comment may weaken it. Only an error keeps a secret out of a commit."""
        return self.waivable and self.name != "secret"

    def finding(self, file: str, line: int, message: str, *, warn_only: bool = False) -> Finding:
        if warn_only:
            return Doubt(self.name, "warning", file, line, message)
        return Finding(self.name, self.weight, file, line, message)

    def at(
        self,
        file: str,
        text: str,
        span: tuple[int, int],
        message: str,
        *,
        replacement: str | None = None,
        suggestions: Iterable[str | None] = (),
        warn_only: bool = False,
    ) -> Finding:
        """A finding at offsets in the file's decoded text, or in a masked copy of it.

        A span that runs past its line is cut there, and loses its fixes.
        """
        starts, (start, end) = line_starts(text), span
        line = bisect_right(starts, start)
        before, line_end = starts[line - 1] - 1, starts[line] - 1
        return replace(
            self.finding(file, line, message, warn_only=warn_only),
            column=start - before,
            end_column=min(end, line_end) - before,
            replacement=replacement if end <= line_end else None,
            suggestions=tuple(one for one in suggestions if one is not None and end <= line_end),
        )

    def from_error(self, error: CopydeskError, file: str, line: int | None = None) -> Finding:
        return self.finding(file, line or error.line or 1, sentences(error.cause, error.fix))


class ParsedPost(NamedTuple):
    """Its lists pair each item with its line in the file."""

    snapshot: Snapshot
    settings: Settings
    post: Post
    text: str
    document: Document
    references: list[tuple[int, Reference]]  # links and images
    passages: list[tuple[int, str]]  # prose, without code
    blocks: list[tuple[int, Token]]
    # Both are `text` with parts masked, so their offsets are its own: see `posts/prose.py`.
    without_code: str  # the body, with its HTML, comments, template tags and addresses
    prose: str  # only what a reader reads, the title and description included


def at_words(finding: Finding, text: str, words: str, nth: int = 0, instead: str | None = None) -> Finding:
    """With the columns of these words, if its line of the file's text spells them so. `nth` may be -1."""
    starts = line_starts(text)
    line = text[slice(*starts[finding.line - 1 : finding.line + 1])] if finding.line < len(starts) else ""
    spans = [found.span() for found in re.finditer(re.escape(words), line)] if words else []
    if not spans:
        return finding
    start, end = spans[min(nth, len(spans) - 1)]
    return replace(finding, column=start + 1, end_column=end + 1, suggestions=(instead,) if instead else ())


def nearest(written: str, known: Iterable[str]) -> str | None:
    spellings = {one.casefold(): one for one in known}
    close = get_close_matches(written.casefold(), spellings, 1, 0.75)
    return spellings[close[0]] if close else None


def did_you_mean(meant: str | None) -> str:
    return f"Did you mean `{meant}`?" if meant else ""


def sentences(cause: str, fix: str | None) -> str:
    return f"{cause[:1].upper()}{cause[1:]}. {fix or ''}".strip()
