"""The checker and the reviewer: a model's opinion of a draft, as findings."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from copydesk.approval.finding import Finding, Severity
from copydesk.checks.evidence import Evidence, conversation
from copydesk.checks.rule import at_words
from copydesk.config import Role, Settings
from copydesk.models.answer import Answer, Unreadable
from copydesk.models.prompts import tagged
from copydesk.models.roles import ask
from copydesk.posts import frontmatter
from copydesk.posts.post import Post
from copydesk.posts.share_texts import parse_text_path, text_paths
from copydesk.repo.snapshot import Snapshot
from copydesk.search.quotes import Searchable
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode, one_line

UNVERIFIED = "Unverified, since the draft does not hold this quote:"

_MOST_FINDINGS = 20
_MOST_OBJECTS = 500
_PASSES = {"pass": True, "passed": True, "true": True, "fail": False, "failed": False, "false": False}


class Text(NamedTuple):
    path: str
    text: str
    body_line: int = 1
    channel: str = ""  # of a share text


class Draft(NamedTuple):
    post: Text
    shares: tuple[Text, ...] = ()

    def for_prompt(self) -> list[str]:
        shares = (tagged("share", one.text, channel=one.channel) for one in self.shares)
        return [tagged("draft", self.post.text), *shares]


class Verdict(NamedTuple):
    passed: bool
    objections: list[dict[str, Any]]


def read_draft(snapshot: Snapshot, settings: Settings, post: Post) -> Draft:
    text = decode(snapshot.read(post.path), post.path)
    shares = tuple(
        Text(path, decode(snapshot.read(path), path), channel=place[1])
        for path in (text_paths(snapshot, settings, post.slug) if post.share else ())
        if snapshot.has(path) and (place := parse_text_path(settings, path))
    )
    return Draft(Text(post.path, text, frontmatter.split(text, post.path).body_line), shares)


def judge(
    name: str, role: Role, instructions: str, evidence: Evidence, draft: Draft
) -> tuple[list[Finding], Answer]:
    """A verdict of fail always gives an error. A reply with no verdict raises Unreadable."""
    material = [*evidence.for_prompt(), *draft.for_prompt()]
    answer = ask(name, role, conversation(instructions, [*material, "Give your verdict, as JSON."]))
    verdict = read_verdict(name, answer.text, "\n".join(material))
    objections = sorted(verdict.objections, key=_is_warning)[:_MOST_FINDINGS]
    if not verdict.passed and not objections:
        finding = Finding(name, "error", draft.post.path, 1, "It failed the draft, and gave no reason.")
        return [finding], answer
    findings = (found for one in objections for found in _findings(name, _severity(one, verdict), one, draft))
    return list(dict.fromkeys(findings)), answer


def read_verdict(name: str, reply: str, material: str) -> Verdict:
    """The verdict among whatever else the reply says. Of two that disagree, the failing one counts."""
    verdicts: list[Verdict] = [
        verdict
        for written, given in _objects(reply)
        if (verdict := _verdict(given)) and not _is_echo(written, reply, material)
    ]
    if not verdicts:
        said = "" if secrets_in(reply) else f"; it begins: {one_line(reply[:200])[:80]}"
        raise Unreadable(
            f"the {name}'s reply is unreadable: it holds no JSON verdict{said}",
            fix="Try again, or use a model that can answer in JSON.",
        )
    return next((verdict for verdict in reversed(verdicts) if not verdict.passed), verdicts[-1])


def _objects(reply: str) -> Iterator[tuple[str, dict[str, Any]]]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in islice(re.finditer(r'\{\s*"', reply), _MOST_OBJECTS):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                given, end = decoder.raw_decode(reply, opening.start())
                yield reply[opening.start() : end], {key.lower(): value for key, value in given.items()}


def _is_echo(written: str, reply: str, material: str) -> bool:
    """Whether a reply in prose only cites a verdict that was planted in what the judge read."""
    alone = reply.replace(written, "").strip("` \n").lower() in ("", "json")
    return not alone and "".join(written.split()) in "".join(material.split())


def _verdict(given: dict[str, Any]) -> Verdict | None:
    said = {
        _PASSES.get(str(given[key]).strip().lower()) for key in ("verdict", "passed", "pass") if key in given
    }
    listed = given.get("findings") or given.get("issues") or []
    if not said or None in said:
        return None
    listed = listed if isinstance(listed, list) else [listed]
    objections = [one if isinstance(one, dict) else {"problem": one} for one in listed]
    has_error = any(str(one.get("severity")).lower() == "error" for one in objections)
    return Verdict(all(said) and not has_error, objections)


def _is_warning(objection: dict[str, Any]) -> bool:
    return str(objection.get("severity")).lower() == "warning"


def _severity(objection: dict[str, Any], verdict: Verdict) -> Severity:
    outranked = _is_warning(objection) and not all(map(_is_warning, verdict.objections))
    return "warning" if verdict.passed or outranked else "error"


def _findings(name: str, severity: Severity, objection: dict[str, Any], draft: Draft) -> list[Finding]:
    """Share texts often have a sentence in common, and each that holds the quote gets the finding."""
    quote = str(objection.get("quote") or "")
    problem = next((objection[key] for key in ("problem", "message", "reason") if objection.get(key)), "")
    groups = [(draft.post,), *filter(None, [draft.shares])]
    if "share" in str(objection.get("in")).lower():
        groups.reverse()
    words = f"“{_shortened(quote, 160)}” {_shortened(str(problem), 400)}".strip()
    for texts in groups:
        if places := [(text, line) for text in texts if (line := _line_of(quote, text))]:
            return [
                at_words(Finding(name, severity, text.path, line, words), text.text, quote.strip())
                for text, line in places
            ]
    return [Finding(name, severity, groups[0][0].path, 1, f"{UNVERIFIED} {words}")]


def _line_of(quote: str, text: Text) -> int | None:
    """The body comes first, since the title and the description repeat its words."""
    body = text.text.split("\n", text.body_line - 1)[-1]
    if line := Searchable(body).line_of(quote):
        return line + text.body_line - 1
    return Searchable(text.text).line_of(quote)


def _shortened(words: str, most: int) -> str:
    words = "[a secret]" if secrets_in(words) else one_line(words)
    return words if len(words) <= most else f"{words[:most]}…"
