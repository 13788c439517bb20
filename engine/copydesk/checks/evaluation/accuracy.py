"""Measuring a judge on cases whose answers are known."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from copydesk.checks.evidence import Evidence
from copydesk.checks.judges.conflicts import Compare, Read, find_conflicts
from copydesk.checks.judges.model import Draft, Text, judge
from copydesk.checks.rules.grounding import ungrounded
from copydesk.config import Role, Settings
from copydesk.errors import BadInput
from copydesk.models.answer import Unreadable
from copydesk.posts.brief import Source
from copydesk.util.text import decode

_Z = 1.96  # for a 95% interval
_FORMAT = 'Write one case a line: {"id": "a", "source": "...", "text": "...", "supported": true}'

Says = Callable[[Evidence, Draft], bool | None]  # whether the text is supported; None if it would not say


class Case(Struct, frozen=True):
    source: str
    text: str
    supported: bool
    id: str | int | None = None


class Score(Struct, frozen=True):
    judge: str
    supported: int
    unsupported: int
    balanced_accuracy: float
    interval: tuple[float, float]
    misses: list[str]  # each is a list of ids
    false_alarms: list[str]
    unreadable: list[str]


def read_cases(data: bytes, file: str) -> list[Case]:
    cases = []
    for number, line in enumerate(decode(data, file).split("\n"), 1):
        if line.strip():
            try:
                case = msgspec.json.decode(line, type=Case, strict=False)
            except (ValueError, RecursionError) as error:
                raise BadInput(f"this is not a case: {error}", file=file, line=number, fix=_FORMAT) from None
            cases.append(msgspec.structs.replace(case, id=f"line {number}") if case.id is None else case)
    if len({case.supported for case in cases}) < 2:
        cause = "balanced accuracy needs at least one supported and one unsupported case"
        raise BadInput(cause, file=file, fix=_FORMAT)
    return cases


def rules_say(evidence: Evidence, draft: Draft) -> bool:
    return not ungrounded(draft, evidence.facts, "commonmark")


def claims_say(settings: Settings, read: Read, compare: Compare) -> Says:
    return lambda evidence, draft: not find_conflicts(draft, evidence.sources, settings, read, compare)


def model_says(name: str, role: Role, instructions: str) -> Says:
    def says(evidence: Evidence, draft: Draft) -> bool | None:
        with suppress(Unreadable):
            return all(one.severity != "error" for one in judge(name, role, instructions, evidence, draft)[0])
        return None

    return says


def measure(name: str, says: Says, cases: Sequence[Case], tell: Callable[[str], None]) -> Score:
    """An unreadable reply counts as a wrong one, so that a judge gains nothing by saying nothing."""
    answers = []
    for number, case in enumerate(cases, 1):
        tell(f"{name}: case {number} of {len(cases)}")
        evidence = Evidence(sources=(Source("source", "", None, None, case.source),))
        answers.append((case, says(evidence, Draft(Text("text", case.text)))))
    groups = [[said is label for case, said in answers if case.supported is label] for label in (True, False)]
    accuracy, interval = balanced_accuracy([(sum(right), len(right)) for right in groups])
    return Score(
        name,
        len(groups[0]),
        len(groups[1]),
        accuracy,
        interval,
        misses=[str(case.id) for case, said in answers if said and not case.supported],
        false_alarms=[str(case.id) for case, said in answers if said is False and case.supported],
        unreadable=[str(case.id) for case, said in answers if said is None],
    )


def balanced_accuracy(counts: Sequence[tuple[int, int]]) -> tuple[float, tuple[float, float]]:
    """The mean of two rates, each given as (right, all). Their Wilson intervals are joined as by Newcombe."""
    rates = [right / total for right, total in counts]
    bounds = [_wilson(rate, total) for rate, (_, total) in zip(rates, counts, strict=True)]
    mean = sum(rates) / 2
    below, above = (math.dist(rates, side) / 2 for side in zip(*bounds, strict=True))
    return round(mean, 4), (round(mean - below, 4), round(mean + above, 4))


def _wilson(rate: float, total: int) -> tuple[float, float]:
    centre = rate + _Z**2 / (2 * total)
    spread = _Z * math.sqrt(rate * (1 - rate) / total + _Z**2 / (4 * total**2))
    return (centre - spread) / (1 + _Z**2 / total), (centre + spread) / (1 + _Z**2 / total)
