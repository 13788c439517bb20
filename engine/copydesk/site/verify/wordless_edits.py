"""Telling two versions apart on a page when their words do not: by markup, date and other fields."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

from copydesk.errors import BadInput
from copydesk.posts import frontmatter
from copydesk.site.verify.expected_text import ExpectedText
from copydesk.site.verify.html_text import EMPHASIS, PageText, letters
from copydesk.util import yamlfile
from copydesk.util.text import decode, one_line

_PUBLISHED = re.compile(r"""datePublished["']?(?:\s*:\s*|\s+(?:content|datetime)=)["']?([^"'<>]+)""")
_INSTANT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class StaleSign(NamedTuple):
    reason: str
    is_certain: bool  # otherwise the theme may be the cause, and the sign would then never go


def stale_signs(page: PageText, html: str, new: ExpectedText, old: ExpectedText) -> Iterator[StaleSign]:
    """For a page that has all the words of the new version."""
    known = letters(old.literal.text)
    if all(letters(run) in known for run in new.required):
        yield from _markup(page, new, old, same_words=known == letters(new.literal.text))
        yield from _date(page, html, new, old)
        yield from _fields(page, new, old)


def _markup(page: PageText, new: ExpectedText, old: ExpectedText, same_words: bool) -> Iterator[StaleSign]:
    now, before, required = new.literal.marks, old.literal.marks, letters(" ".join(new.required))
    added, removed = (
        [(tag, text) for tag, text in changed if text in required and (same_words or tag in EMPHASIS)]
        for changed in (now - before, before - now)
    )
    lacking = [mark for mark in added if page.marks[mark] <= before[mark]]
    for tag, text in removed if lacking == added else ():
        if page.marks[tag, text] > now[tag, text]:
            yield StaleSign(f"it still has <{tag}> around “{text[:40]}”", tag in EMPHASIS)
    # A theme that keeps the post's other emphasis would keep this too.
    keeps_emphasis = any(tag in EMPHASIS for tag, _ in page.marks & now)
    for tag, text in lacking:
        yield StaleSign(f"it has no <{tag}> around “{text[:40]}”", tag in EMPHASIS and keeps_emphasis)


def _date(page: PageText, html: str, new: ExpectedText, old: ExpectedText) -> Iterator[StaleSign]:
    now, before = new.post.date, old.post.date
    if not now or not before or now == before:
        return
    # A page may show other dates, such as its neighbours', unless it says which is its own.
    own = " ".join([page.meta.get("article:published_time", ""), *_PUBLISHED.findall(html)]).strip()
    shown = own or f"{html.replace('&#43;', '+')}\n{page.text}"
    # A theme may tell the day in any of these zones.
    new_days, old_days = (
        {moment.astimezone(zone).date() for zone in (moment.tzinfo, new.settings.zone, UTC)}
        for moment in (now, before)
    )
    instants = set(_instants(shown))
    has_new = now in instants or any(_spellings(day).search(shown) for day in new_days - old_days)
    has_old = before in instants or any(_spellings(day).search(shown) for day in old_days - new_days)
    if has_old:
        is_in_text = not own and any(_spellings(day).search(new.body) for day in old_days)
        yield StaleSign(f"it still shows the date {before:%Y-%m-%d %H:%M}", not has_new and not is_in_text)


def _instants(text: str) -> Iterator[datetime]:
    for found in _INSTANT.findall(text):
        with suppress(ValueError):
            yield datetime.fromisoformat(found)


def _spellings(day: date) -> re.Pattern[str]:
    year, month, number = day.year, f"0?{day.month}", f"0?{day.day}"
    others = "|".join(name for at, name in enumerate(_MONTHS, 1) if at != day.month)
    name = rf"(?!{others})[^\W\d]{{3,12}}\.?"  # in any language, unless it is plainly another month
    forms = (
        rf"{year} ?[-/.年년] ?{month} ?[-/.月월] ?{number}(?![\d/-])",
        rf"(?:{number}[-/.] ?{month}|{month}[-/]{number})[-/.] ?{year}",
        rf"{number}(?:st|nd|rd|th|er|\.)? (?:of |de )?{name}[,،]? (?:de )?{year}",
        rf"{name} {number}(?:st|nd|rd|th)?[,،]? {year}",
    )
    return re.compile(rf"(?<![\w/])(?:{'|'.join(forms)})", re.IGNORECASE)


def _fields(page: PageText, new: ExpectedText, old: ExpectedText) -> Iterator[StaleSign]:
    """Such as the author."""
    shown, text = letters(page.text), letters(new.post.title + new.literal.text)
    fields = _front_matter(new)
    for key, before in _front_matter(old).items():
        now = fields.get(key)
        if isinstance(before, str) and isinstance(now, str) and yamlfile.boolean(before) is None:
            was = letters(before)
            if len(was) > 3 and was in shown and was not in text and letters(now) not in shown:
                yield StaleSign(f"it still shows “{one_line(before)[:40]}”", False)


def _front_matter(version: ExpectedText) -> dict[str, object]:
    path = version.post.path
    try:
        return frontmatter.split(decode(version.files.read(path), path), path).fields
    except BadInput:
        return {}
