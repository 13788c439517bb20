"""The judge `claims`: sentences that conflict with their sources, by an entailment model on this machine."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.checks.claims import Claim, find_claims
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
_SURE = 0.99
_WIDE = 1_500  # characters, which with a claim is near all that a model takes

# Past a sentence's first word, a capital marks a name.
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\d[\d,.]*\d|\d")


def find_conflicts(draft: Draft, sources: Sequence[Source], settings: Settings, read: Read) -> list[Finding]:
    index = PassageIndex([source.text for source in sources])
    claims = [claim for claim in find_claims(draft, sources, index, settings.site.markdown) if claim.passage]
    facts = "\n".join(f"{source.title} {source.date} {source.text}" for source in sources).casefold()

    def conflicting(claims: Sequence[Claim], room: Callable[[str], int]) -> dict[Claim, Odds]:
        found = (index.find(claim.text, room(claim.text), fill=True) for claim in claims)
        passages = [markdown.plain(index.joined(numbers, "")) for numbers in found]
        read_as = read([(passage, claim.text) for passage, claim in zip(passages, claims, strict=True)])
        return {
            claim: odds
            for claim, passage, odds in zip(claims, passages, read_as, strict=True)
            if odds.contradiction >= settings.check.claims_threshold
            or (odds.entailment < 0.5 and _swaps_a_name(claim.text, passage, facts))
        }

    suspects = conflicting(claims[:MOST_JUDGED], lambda text: 400 + 2 * len(text))
    # A short passage may leave out what makes a sentence true, so a doubt must survive a longer one.
    doubtful = [claim for claim, odds in suspects.items() if odds.contradiction < _SURE]
    cleared = set(doubtful) - conflicting(doubtful, lambda _: _WIDE).keys()
    found = [_finding(claim) for claim in suspects if claim not in cleared]
    for claim in claims[MOST_JUDGED:][:1]:
        said = f"Only {MOST_JUDGED} sentences of a post are compared with its sources, and none from here on."
        found.append(CLAIMS.finding(claim.file, claim.line, said))
    return found


def _swaps_a_name(claim: str, passage: str, facts: str) -> bool:
    """Whether a claim retells a passage with a name or number that no source has. A model calls that neutral."""
    wanted = set(terms(claim))
    retells = len(wanted & set(terms(passage))) >= len(wanted) / 2
    return retells and any(word.casefold() not in facts for word in _NAME_OR_NUMBER.findall(claim))


def _finding(claim: Claim) -> Finding:
    passage = claim.passage
    assert passage
    said = f"This may conflict with {passage.file}:{passage.line}: “{passage.text}”"
    end = claim.end_column if claim.end_line == claim.line else None
    return replace(CLAIMS.finding(claim.file, claim.line, said), column=claim.column, end_column=end)
