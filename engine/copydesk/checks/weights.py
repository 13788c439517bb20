"""What a team makes of findings: the weights in `check.rules`, and the comments that silence one."""

import re
from contextlib import suppress

from msgspec.structs import astuple, replace

from copydesk import config
from copydesk.approval.finding import Finding
from copydesk.checks.catalogue import RULES
from copydesk.checks.rule import Doubt, Rule
from copydesk.config import Settings, Weight
from copydesk.config.parse import spelling_hint
from copydesk.errors import BadInput
from copydesk.posts.paths import slug_of
from copydesk.posts.post import document_of
from copydesk.posts.prose import IGNORE, without_code
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode, one_line

_IN_FRONT_MATTER = re.compile(r"(?<!\S)# *copydesk-ignore (?P<rules>[a-z, -]+)$", re.MULTILINE)
_UNPUBLISHABLE = "a post that breaks this rule cannot be published"
_WHY_FIXED = {"secret": "a real key would then be committed. Put EXAMPLE in a made-up one"}


def weight_of(rule: Rule, settings: Settings) -> Weight:
    return settings.check.rules.get(rule.name, rule.weight) if rule.is_adjustable else rule.weight


def require_known_rules(snapshot: Snapshot, settings: Settings) -> None:
    """This is no part of reading the settings, since the gate reads those and must not load the rules."""
    for name, weight in settings.check.rules.items():
        if name not in RULES:
            cause = f"is not a rule; {spelling_hint(name, list(RULES), '`copydesk rules` lists them')}"
        elif weight != weight_of(RULES[name], settings):
            cause = f"cannot be {weight}: {_WHY_FIXED.get(name, _UNPUBLISHABLE)}"
        else:
            continue
        lines = snapshot.read(config.FILE).lower().splitlines() if snapshot.has(config.FILE) else []
        line = next((at for at, one in enumerate(lines, 1) if f"{name}:".encode() in one), 1)
        fix = f"Edit {config.FILE}, then try again."
        raise BadInput(f"`check.rules.{one_line(name)}` {cause}", file=config.FILE, line=line, fix=fix)


def weighed(findings: list[Finding], snapshot: Snapshot, settings: Settings) -> list[Finding]:
    """Each at the team's weight for its rule, without those that are off or silenced."""
    silenced = {file: _silenced(snapshot, settings, file) for file in {one.file for one in findings}}
    kept = []
    for one in findings:
        rule = RULES[one.rule]
        weight = weight_of(rule, settings)
        if weight != "off" and not (rule.is_adjustable and (one.line, one.rule) in silenced[one.file]):
            is_doubt = isinstance(one, Doubt) or (one.severity, rule.weight) == ("warning", "error")
            kept.append(replace(Finding(*astuple(one)), severity="warning" if is_doubt else weight))
    return kept


def _silenced(snapshot: Snapshot, settings: Settings, file: str) -> set[tuple[int, str]]:
    """Lines and rules. A comment that stands alone is about the next line that holds anything."""
    found: set[tuple[int, str]] = set()
    with suppress(BadInput):  # other rules report a post that cannot be read
        text = decode(snapshot.read(file), file) if slug_of(settings, file) else ""
        if "copydesk-ignore" not in text:
            return found
        document = document_of(settings, file, text)
        body = without_code(text, document, settings.site.markdown, file).split("\n")
        waiting: list[str] = []
        for number, (line, codeless) in enumerate(zip(text.split("\n"), body, strict=True), 1):
            pattern, line = (_IN_FRONT_MATTER, line) if number < document.body_line else (IGNORE, codeless)
            for comment in pattern.finditer(line):
                # Outside MDX, its kind of comment is text on the page.
                if not comment[0].startswith("{") or file.lower().endswith(".mdx"):
                    waiting += re.findall(r"[\w-]+", comment["rules"])
            if pattern.sub("", line).strip(" \t>"):
                found.update((number, rule) for rule in waiting)
                waiting = []
    return found
