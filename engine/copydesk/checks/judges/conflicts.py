"""The judge `claims`: sentences that conflict with their sources, by an entailment model on this machine."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.checks.claims import Claim, SourcePassage, by_source, find_claims, quoted, room_to_quote
from copydesk.checks.judges.model import Draft
from copydesk.checks.rules.judged import CLAIMS
from copydesk.config import Settings
from copydesk.models.entailment import Odds, Pair
from copydesk.posts import markdown
from copydesk.posts.brief import Source
from copydesk.search.passages import PassageIndex
from copydesk.search.similarity import terms

Read = Callable[[Sequence[Pair]], list[Odds]]
Compare = Callable[[Sequence[str], Sequence[str]], list[list[int]]]  # as `MeaningModel.compare`

MOST_JUDGED = 300  # sentences of one post
MOST_READ_AGAIN = 12  # of those that their passage neither bears out nor contradicts. Most of a post is such.

_MOST_COMPARED = 2_000  # sentences of the sources. Later ones are found by their words only.
_WIDE = 1_500  # characters, which with a claim are near all that a model takes
_SURE = 0.99  # a contradiction that needs no second reading
_LIKELY = 0.5
_BY_ONE_WORD = 0.9  # the least that counts against a sentence whose passage may be about something else
_RETOLD = 2  # sentences. Any claim on a source's subject finds half its words among more of them.

# Past a sentence's first word, a capital marks a name.
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\d[\d,.]*\d|\d")


class _Reading(NamedTuple):
    sentences: list[int]  # of the sources, the best first
    odds: Odds


def find_conflicts(
    draft: Draft, sources: Sequence[Source], settings: Settings, read: Read, compare: Compare
) -> list[Finding]:
    index = PassageIndex([source.text for source in sources])
    nearest = {
        claim: found
        for claim in find_claims(draft, sources, index, settings.site.markdown)
        if (found := index.find(claim.text, room_to_quote(claim.text)))
    }
    facts = "\n".join(f"{source.title} {source.date} {source.text}" for source in sources).casefold()
    threshold = settings.check.claims_threshold

    def readings(found: dict[Claim, list[int]]) -> dict[Claim, _Reading]:
        pairs = [(markdown.plain(index.joined(numbers, "")), claim.text) for claim, numbers in found.items()]
        return {claim: _Reading(found[claim], odds) for claim, odds in zip(found, read(pairs), strict=True)}

    def conflicts(claim: Claim, reading: _Reading, least: float = 0) -> bool:
        if claim.passage is None:
            return reading.odds.contradiction >= max(threshold, _BY_ONE_WORD)
        retold = index.joined(reading.sentences[:_RETOLD], "")
        is_swap = reading.odds.entailment < _LIKELY and _has_another_name(claim.text, retold, facts)
        return is_swap or reading.odds.contradiction >= max(threshold, least)

    claims = list(nearest)
    first = readings(
        {one: index.find(one.text, 400 + 2 * len(one.text), fill=True) for one in claims[:MOST_JUDGED]}
    )
    suspects = {one: reading for one, reading in first.items() if conflicts(one, reading)}
    # A short passage, found by shared words, may leave out what makes a sentence true or false.
    # So a doubt gets a longer one, found by meaning too.
    doubted = [one for one, reading in suspects.items() if reading.odds.contradiction < _SURE]
    unproven = [one for one in first if one not in suspects and first[one].odds.entailment < _LIKELY]
    spoken = [f"{one.speaker} {one.text}".strip() for one in index.sentences[:_MOST_COMPARED]]
    rows = compare([one.text for one in doubted + unproven], spoken)
    closeness = dict(zip(doubted + unproven, rows, strict=True))
    closest = sorted(unproven, key=lambda one: -max(closeness[one]))[:MOST_READ_AGAIN]
    wide = readings(
        {one: index.find_by_meaning(one.text, closeness[one], _WIDE) for one in doubted + closest}
    )
    against = {one: reading for one, reading in suspects.items() if conflicts(one, wide.get(one, reading))}
    for claim in closest:
        if conflicts(claim, wide[claim], _LIKELY):
            against[claim] = wide[claim]
            nearest[claim] = index.find_by_meaning(claim.text, closeness[claim], room_to_quote(claim.text))

    # The nearest sentences are quoted alone only if the conflict lies in them. If not, all that was read is.
    findings = []
    quotable = {one: by_source(nearest[one], index)[0] for one in claims if one in against}
    for claim, short in readings(quotable).items():
        shown = by_source((short if conflicts(claim, short) else against[claim]).sentences, index)
        findings.append(_finding(claim, [quoted(numbers, sources, index) for numbers in shown]))
    if unread := claims[MOST_JUDGED:]:
        said = f"Only {MOST_JUDGED} sentences of a post are compared with its sources, and none from here on."
        findings.append(CLAIMS.finding(unread[0].file, unread[0].line, said))
    return findings


def _has_another_name(claim: str, passage: str, facts: str) -> bool:
    """Whether a claim retells a passage with a name or number that no source has, which models let pass."""
    wanted = set(terms(claim))
    retells = len(wanted & set(terms(passage))) >= len(wanted) / 2
    return retells and any(word.casefold() not in facts for word in _NAME_OR_NUMBER.findall(claim))


def _finding(claim: Claim, passages: Sequence[SourcePassage]) -> Finding:
    said = "This may conflict with " + " and ".join(
        f"{one.file}:{one.line}: “{one.text}”" for one in passages
    )
    end = claim.end_column if claim.end_line == claim.line else None
    return replace(CLAIMS.finding(claim.file, claim.line, said), column=claim.column, end_column=end)
