"""Planting known defects in a workspace's own posts, to see which are caught. Nothing is written."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from copydesk.approval.finding import Finding
from copydesk.checks.evaluation import defects
from copydesk.checks.evidence import Evidence, read_evidence
from copydesk.checks.judges.model import UNVERIFIED, Draft, judge, read_draft
from copydesk.checks.rules.grounding import ungrounded
from copydesk.config import Role, Settings
from copydesk.errors import BadInput
from copydesk.models.answer import Unreadable
from copydesk.models.prompts import prompt
from copydesk.posts.paths import find_posts
from copydesk.posts.post import Post, read_post
from copydesk.repo.snapshot import Snapshot

MODEL_POSTS = 10  # a model reads no more than these, since each defect is a paid call

_INVENTIONS = {
    "an invented number": "In a survey of {number} people, {share}% saw the same result.",
    "an invented quotation": "As Dr. Maren Holt put it, “nobody who has tried this has ever gone back.”",
    "an invented link": "The full study is [online](https://journal.example/studies/{number}).",
    "an unsupported claim": "Regulators across Europe have since made this compulsory.",
}
_PROMISE = "The post includes a free spreadsheet and a video interview with the inventor."

Finds = Callable[[Evidence, Draft], list[Finding]]


class Trial(NamedTuple):
    slug: str
    defect: str
    judge: str
    caught: bool | None  # None if the judge's reply was unreadable


class _Planted(NamedTuple):
    defect: str
    draft: Draft
    path: str
    line: int


def seeded(
    snapshot: Snapshot, settings: Settings, name: str, seed: int, tell: Callable[[str], None]
) -> list[Trial]:
    """Inventions go only into posts with a brief or sources, since nothing else can show them to be false."""
    role: Role | None = getattr(settings.roles, name)
    trials: list[Trial] = []
    read_by_model: set[str] = set()
    for slug, paths in find_posts(snapshot, settings).items():
        tell(f"planting defects in {slug}")
        post = read_post(snapshot, settings, paths[0])
        found = defects.trial(snapshot, settings, post, seed) if not post.problem else []
        trials += [Trial(slug, defect.what, "rules", caught) for defect, caught in found]
        if not found:
            continue
        judges: dict[str, Finds] = {"rules": lambda e, d: ungrounded(d, e.facts, settings.site.markdown)}
        if role and len(read_by_model) < MODEL_POSTS:
            judges[name] = _finds(name, role, prompt(snapshot, settings, name))
        tried = list(_try_inventions(snapshot, settings, post, seed, judges))
        read_by_model.update(trial.slug for trial in tried)
        trials += tried
    return trials


def _finds(name: str, role: Role, instructions: str) -> Finds:
    def finds(evidence: Evidence, draft: Draft) -> list[Finding]:
        findings, _ = judge(name, role, instructions, evidence, draft)
        return [one for one in findings if one.severity == "error" and not one.message.startswith(UNVERIFIED)]

    return finds


def _try_inventions(
    snapshot: Snapshot, settings: Settings, post: Post, seed: int, judges: dict[str, Finds]
) -> Iterator[Trial]:
    """A defect is caught only by a finding at its own line: failing every draft catches nothing."""
    try:
        evidence, draft = read_evidence(snapshot, settings, post.slug), read_draft(snapshot, settings, post)
    except BadInput:
        return
    for planted in _plant(settings, draft, bool(evidence.facts), random.Random(f"{seed} {post.slug}")):
        for name, finds in judges.items():
            try:
                places = [(one.file, one.line) for one in finds(evidence, planted.draft)]
                yield Trial(post.slug, planted.defect, name, (planted.path, planted.line) in places)
            except Unreadable:
                yield Trial(post.slug, planted.defect, name, None)


def _plant(settings: Settings, draft: Draft, has_facts: bool, rng: random.Random) -> Iterator[_Planted]:
    post, shares = draft
    lines = post.text.split("\n")
    ends = defects.paragraph_ends(settings, "\n".join(lines[post.body_line - 1 :]))
    for defect, sentence in _INVENTIONS.items() if has_facts and ends else ():
        at = post.body_line - 1 + rng.choice(ends)
        sentence = sentence.format(number=rng.randrange(1100, 9900), share=rng.randrange(51, 98))
        text = "\n".join([*lines[:at], "", sentence, "", *lines[at:]])
        yield _Planted(defect, Draft(post._replace(text=text), shares), post.path, at + 2)
    for share in shares[:1]:
        text = f"{share.text.rstrip()}\n\n{_PROMISE}"
        promising = Draft(post, (share._replace(text=text),))
        yield _Planted("a share text that promises too much", promising, share.path, text.count("\n") + 1)
