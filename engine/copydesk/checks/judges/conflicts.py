"""The judge `claims`: sentences that conflict with their sources, by an entailment model on this machine."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.checks.claims import Claim, SourcePassage, find_claims, quoted, room_to_quote
from copydesk.checks.judges.model import Draft
from copydesk.checks.rules.judged import CLAIMS
from copydesk.config import Settings
from copydesk.models.entailment import Odds, Pair
from copydesk.posts import markdown
from copydesk.posts.brief import Source
from copydesk.search.passages import PassageIndex
from copydesk.search.similarity import terms

Read = Callable[[Sequence[Pair]], list[Odds]]

MOST_JUDGED = 300  # sentences of one post

_WIDE = 1_500  # characters, which with a claim are near all that a model takes
_SURE = 0.99  # a contradiction that needs no second reading
_BY_ONE_WORD = 0.9  # the least that counts against a sentence whose passage may be about something else

# Past a sentence's first word, a capital marks a name.
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\d[\d,.]*\d|\d")


def find_conflicts(draft: Draft, sources: Sequence[Source], settings: Settings, read: Read) -> list[Finding]:
    index = PassageIndex([source.text for source in sources])
    nearest = {
        claim: found
        for claim in find_claims(draft, sources, index, settings.site.markdown)
        if (found := index.find(claim.text, room_to_quote(claim.text)))
    }
    facts = "\n".join(f"{source.title} {source.date} {source.text}" for source in sources).casefold()

    def conflicts(claim: Claim, passage: str, odds: Odds) -> bool:
        threshold = settings.check.claims_threshold
        if claim.passage is None:
            return odds.contradiction >= max(threshold, _BY_ONE_WORD)
        is_swap = odds.entailment < 0.5 and _has_another_name(claim.text, passage, facts)
        return is_swap or odds.contradiction >= threshold

    def conflicting(claims: Sequence[Claim], room: Callable[[str], int]) -> dict[Claim, Odds]:
        found = (index.find(claim.text, room(claim.text), fill=True) for claim in claims)
        passages = [markdown.plain(index.joined(numbers, "")) for numbers in found]
        answers = read([(passage, claim.text) for passage, claim in zip(passages, claims, strict=True)])
        return {one[0]: one[2] for one in zip(claims, passages, answers, strict=True) if conflicts(*one)}

    claims = list(nearest)
    suspects = conflicting(claims[:MOST_JUDGED], lambda text: 400 + 2 * len(text))
    # A short passage may leave out what makes a sentence true, so a doubt must survive a longer one.
    doubtful = [claim for claim, odds in suspects.items() if odds.contradiction < _SURE]
    cleared = set(doubtful) - conflicting(doubtful, lambda _: _WIDE).keys()
    findings = [_finding(one, quoted(nearest[one], sources, index)) for one in suspects if one not in cleared]
    if unread := claims[MOST_JUDGED:]:
        said = f"Only {MOST_JUDGED} sentences of a post are compared with its sources, and none from here on."
        findings.append(CLAIMS.finding(unread[0].file, unread[0].line, said))
    return findings


def _has_another_name(claim: str, passage: str, facts: str) -> bool:
    """Whether a claim retells a passage with a name or number that no source has, which models let pass."""
    wanted = set(terms(claim))
    retells = len(wanted & set(terms(passage))) >= len(wanted) / 2
    return retells and any(word.casefold() not in facts for word in _NAME_OR_NUMBER.findall(claim))


def _finding(claim: Claim, passage: SourcePassage) -> Finding:
    said = f"This may conflict with {passage.file}:{passage.line}: “{passage.text}”"
    end = claim.end_column if claim.end_line == claim.line else None
    return replace(CLAIMS.finding(claim.file, claim.line, said), column=claim.column, end_column=end)
