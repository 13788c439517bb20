"""A post's sentences of fact, each with the passage of its sources that bears on it. It takes no model."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from copydesk.checks.judges.model import Draft, Text, read_draft
from copydesk.config import Dialect, Settings
from copydesk.posts import markdown
from copydesk.posts.brief import Source, read_sources
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.search.passages import PassageIndex
from copydesk.search.sentences import sentence_spans
from copydesk.search.similarity import terms
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import line_and_column, line_starts, one_line

MOST_CLAIMS = 1_000
_LONGEST = 700  # characters in one claim

_NO_FACT = re.compile(
    r"[?？؟]\W*$|^\W*(?:let['’]s|let us|please|thanks|thank you|imagine|suppose|read (?:more|on)"
    r"|(?:I|we) (?:think|believe|feel|hope|wish|love|guess))\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"https?://\S+|\{url\}")
# What stands between two words of a sentence in its file, and is not read.
_MARKUP = r"\]\([^()\n]*\)|\]\[[^\[\]\n]*\]|</?[A-Za-z][^<>\n]*>"


class SourcePassage(Struct, frozen=True):
    file: str
    line: int
    text: str
    title: str  # of its source
    url: str | None


class Claim(Struct, frozen=True):
    """Columns count as a finding's do."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str  # as it is read, without markup
    passage: SourcePassage | None


class PostClaims(NamedTuple):
    sources: list[str]  # their paths
    claims: list[Claim]


def read_claims(snapshot: Snapshot, settings: Settings, post: Post) -> PostClaims:
    """Raises BadInput for a post or a source that cannot be read."""
    sources = read_sources(snapshot, settings, post.slug)
    index = PassageIndex([source.text for source in sources])
    claims = find_claims(read_draft(snapshot, settings, post), sources, index, settings.site.markdown)
    return PostClaims([source.path for source in sources], claims)


def find_claims(
    draft: Draft, sources: Sequence[Source], index: PassageIndex, dialect: Dialect
) -> list[Claim]:
    """Those of the post, then those that only a share text makes."""
    claims: list[Claim] = []
    for text in (draft.post, *draft.shares):
        made = {claim.text for claim in claims}
        for said, start, end in _sentences(text, dialect):
            if len(claims) == MOST_CLAIMS:
                return claims
            if said not in made and _states_a_fact(said):
                place = (*line_and_column(text.text, start), *line_and_column(text.text, end))
                claims.append(Claim(text.path, *place, _shown(said), best_passage(said, sources, index)))
    return claims


def best_passage(claim: str, sources: Sequence[Source], index: PassageIndex) -> SourcePassage | None:
    """None if the sources have too few of the claim's words to be speaking of the same thing."""
    found = index.find(claim, room_to_quote(claim))
    wanted = set(terms(claim))
    if len(wanted & set(terms(index.joined(found, "")))) < max(2, len(wanted) / 8):
        return None
    return quoted(by_source(found, index)[0], sources, index)


def room_to_quote(claim: str) -> int:
    return 100 + 2 * len(claim)


def by_source(found: Sequence[int], index: PassageIndex) -> list[list[int]]:
    """The sentences of each source, beginning with the source of the first."""
    groups: dict[int, list[int]] = {}
    for number in found:
        groups.setdefault(index.sentences[number].source, []).append(number)
    return list(groups.values())


def quoted(found: Sequence[int], sources: Sequence[Source], index: PassageIndex) -> SourcePassage:
    """The sentences are those of one source."""
    source = index.sentences[found[0]].source
    path, title, url, *_ = sources[source]
    line = sources[source].line - 1 + index.sentences[min(found)].line
    return SourcePassage(path, line, _shown(markdown.plain(index.joined(found, "…"))), title, url)


def _states_a_fact(sentence: str) -> bool:
    is_lead_in = sentence.endswith((":", "：")) and not re.search(r"\d", sentence)
    return len(terms(sentence)) >= 2 and not is_lead_in and not _NO_FACT.search(sentence)


def _sentences(text: Text, dialect: Dialect) -> Iterator[tuple[str, int, int]]:
    """Each sentence as it is read, with its offsets in the file."""
    written = re.sub(_MARKUP, lambda markup: " " * len(markup[0]), text.text)
    starts, at = line_starts(written), 0
    for line, paragraph in _paragraphs(text, dialect):
        at = max(at, starts[line - 1])
        limit = starts[min(line + paragraph.count("\n") + 1, len(starts) - 1)]
        for start, end in sentence_spans(paragraph, _LONGEST):
            found = []
            for word in re.findall(r"\w+|[.!?。%]$", paragraph[start:end]):
                if (offset := written.find(word, at, min(limit, at + 2_000))) >= 0:
                    found.append(offset)
                    at = offset + len(word)
            if found:
                yield one_line(_ADDRESS.sub("", paragraph[start:end])), found[0], at


def _paragraphs(text: Text, dialect: Dialect) -> Iterator[tuple[int, str]]:
    """Headings are left out. A share text, or a post in another markup, is read as it is written."""
    body, above = text.text.split("\n", text.body_line - 1)[-1], text.body_line - 1
    if not is_markdown(text.path):
        line, counted = text.body_line, 0
        for paragraph in re.finditer(r"\S.*(?:\n.*\S.*)*", body):
            line += body.count("\n", counted, paragraph.start())
            counted = paragraph.start()
            yield line, re.sub(_MARKUP, "", paragraph[0])
        return
    headings = {line for line, token in markdown.blocks(body, dialect) if token.type == "heading_open"}
    for line, said in markdown.passages(body, dialect, code_spans=True):
        if line not in headings:
            yield above + line, said


def _shown(words: str) -> str:
    return "[a secret]" if secrets_in(words) else one_line(words)
