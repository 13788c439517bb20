"""Numbers and quotations that the brief and the sources lack. It needs no model, and so it only warns."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import islice

from copydesk.approval.finding import Finding
from copydesk.checks.evidence import read_evidence
from copydesk.checks.judges.model import Draft, read_draft
from copydesk.checks.rule import Rule, at_words, sentences
from copydesk.config import Dialect, Settings
from copydesk.errors import BadInput
from copydesk.posts import markdown
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.search.quotes import Searchable
from copydesk.util.text import one_line

GROUNDING = Rule("grounding", "warning", "A number or a quotation is in neither the brief nor a source.")

_MAX_FINDINGS = 20
_SCALES = {"hundred": 2, "k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_SCALE = rf"(?:[ -]?(?P<scale>{'|'.join(_SCALES)})\b)?"
_DIGITS = r"(?P<digits>\d{1,30}(?:[.,]\d{1,30}|[ \u202f]\d{3}\b){0,9})"
_ANY_NUMBER = re.compile(_DIGITS + _SCALE, re.IGNORECASE)
# A number inside a name, as in p95 or GPT-4, claims nothing.
_CLAIMED_NUMBER = re.compile(r"(?<![A-Za-z\d_.,#])(?<![A-Za-z]-)" + _DIGITS + _SCALE + "%?", re.IGNORECASE)
_NO_CLAIM = re.compile(r"https?://\S+|^\d+[.):]\s|\b(?:step|part|figure|table|chapter) \d+\b", re.IGNORECASE)
_QUOTATION = re.compile(r'"([^"]{1,1000})"|[“„]([^“”]{1,1000})[”“]|«([^«»]{1,1000})»|「([^「」]{1,1000})」')

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_UNITS.split())} | {"a": 1, "dozen": 12}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SPELT = re.compile(rf"\b({'|'.join(_WORDS)})\b(?:[ -]({'|'.join(_UNITS.split()[1:10])})\b)?{_SCALE}")


def check_context(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    try:
        facts = read_evidence(snapshot, settings, post.slug).facts
        return ungrounded(read_draft(snapshot, settings, post), facts, settings.site.markdown)
    except BadInput as error:
        message = sentences(f"Numbers and quotations were not looked up, since {error.cause}", error.fix)
        return [GROUNDING.finding(error.file or post.path, error.line or 1, message)]


def ungrounded(draft: Draft, facts: str, dialect: Dialect) -> list[Finding]:
    """With no brief or source it finds nothing. A share text may also repeat what its post says."""
    if not facts:
        return []
    post, shares = draft
    body = post.text.split("\n", post.body_line - 1)[-1]
    passages = [(post.body_line + line - 1, text) for line, text in _passages(body, dialect)]
    found = list(islice(_findings(post.path, post.text, passages, facts), _MAX_FINDINGS))
    for share in shares:
        lines = list(enumerate(share.text.split("\n"), 1))
        found += islice(_findings(share.path, share.text, lines, f"{facts}\n{post.text}"), _MAX_FINDINGS)
    return list(dict.fromkeys(found))


def _passages(body: str, dialect: Dialect) -> Iterator[tuple[int, str]]:
    """A block quotation gets quotation marks, unless it is a callout or names who spoke."""
    lines = body.split("\n")
    for line, text in markdown.passages(body, dialect, code_spans=False):
        is_quoted = re.match(r">\s*+(?![\[*_—–-])", "".join(lines[line - 1 : line]))
        spoken = re.split(r"\s(?:—|--) ?(?=[A-Z])", text)[0]
        yield line, f"“{spoken}”" if is_quoted and not _QUOTATION.search(text) else text


def _findings(path: str, source: str, passages: list[tuple[int, str]], facts: str) -> Iterator[Finding]:
    known, searchable = numbers_in(facts), Searchable(facts)
    for line, text in passages:
        for found, what in unsupported(_NO_CLAIM.sub(" ", text), known, searchable):
            message = f"Neither the brief nor a source has {what}."
            above, words = found.string[: found.start()].split("\n"), found[0].partition("\n")[0]
            finding = GROUNDING.finding(path, line + len(above) - 1, message)
            yield at_words(finding, source, words, above[-1].count(words))


def unsupported(text: str, known: set[Decimal], facts: Searchable) -> Iterator[tuple[re.Match[str], str]]:
    for found in _CLAIMED_NUMBER.finditer(text):
        parts = [_values(part, None) for part in found["digits"].split()]
        if known.isdisjoint(_values(found["digits"], found["scale"])) and (
            len(parts) == 1 or any(map(known.isdisjoint, parts))
        ):
            yield found, f"the number {found[0]}"
    for found in _QUOTATION.finditer(text):
        quote = one_line(found[0][1:-1])
        # A few words in quotation marks are a name or a turn of phrase.
        is_speech = len(quote.split()) >= 4 or (found[4] and len(quote) >= 12)
        if is_speech and not facts.line_of(quote):
            yield found, f"the quotation “{quote[:120]}”"


def numbers_in(facts: str) -> set[Decimal]:
    known: set[Decimal] = set()
    for found in _ANY_NUMBER.finditer(facts):
        known |= _values(found["digits"], found["scale"])
        for part in re.split(r"\s|,(?!\d{3})", found["digits"]):
            known |= _values(part, None)
    for found in _SPELT.finditer(facts.lower()):
        if found[0] != "a":
            known |= _values(str(_WORDS[found[1]] + _WORDS.get(found[2], 0)), found["scale"])
    return known


def _values(digits: str, scale: str | None) -> set[Decimal]:
    """Each way to read a number: `1,500` and `1.500` differ by country, and `5m` may be metres."""
    plain = "".join(str(unicodedata.decimal(sign, sign)) for sign in "".join(digits.split()))
    values = set()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"\d+(?:\{group}\d{{2,3}})*(?<!\{group}\d\d)(?:\{point}\d+)?", plain):
            with suppress(InvalidOperation):
                values.add(Decimal(plain.replace(group, "").replace(point, ".")))
    # A version or a dotted date is no amount, and only has to match itself.
    values = values or {-Decimal(re.sub(r"\D", "000", plain))}
    scaled = {value.scaleb(_SCALES[scale.lower()]) for value in values} if scale else set()
    return scaled if scale and len(scale) > 2 else values | scaled
