"""Dates as people write them. ValueError gives the reason why one cannot be read without a guess."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo

DATED_NAME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?[-_](?=.)")

_IN_PATH = re.compile(r"(?:^|/)(\d{4})[-/](\d\d?)[-/](\d\d?)(?=[-_/.T]|$)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[日일]?")
_LONGEST = 80


def parse_date(written: str, zone: tzinfo) -> datetime:
    """A date with no offset is in `zone`; one with an offset keeps it."""
    written = " ".join(written.split())
    if found := _YEAR_FIRST.match(written):
        year, month, day = map(int, found.groups())
        # Ruby lets the year be repeated after the time, so Jekyll posts do it.
        time = re.sub(rf" {year}(?= |$)", "", written[found.end() :])
        written = f"{year:04}-{month:02}-{day:02}{time}"
        if month > 12:
            raise ValueError("has no such month")
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        moment = _parse_free_form(written, zone)
    # Go writes year 1 for a missing date, and a year at either end overflows when its zone changes.
    if not 1000 <= moment.year < 9999:
        raise ValueError("has no likely year")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def date_in(path: str, zone: tzinfo) -> datetime | None:
    """The day in a path such as `2024-05-04-tides.md` or `2024/05/04/tides`."""
    if found := _IN_PATH.search(path):
        with suppress(ValueError):
            return parse_date("-".join(found.groups()), zone)
    return None


def _parse_free_form(written: str, zone: tzinfo) -> datetime:
    from dateutil import parser

    if len(written) > _LONGEST or not re.search(r"\d{4}", written):
        raise ValueError("is no date with a year of four digits")
    # dateutil reads GMT+2 as POSIX does, west of Greenwich; people and JavaScript mean east.
    written = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", " ", written)
    written = re.sub(r"([+-]\d\d:?\d\d) \(?[A-Za-z ]+\)?$", r"\1", written)
    names = []

    def zone_of(name: str | None, offset: int | None) -> tzinfo:
        if offset is None and name:
            names.append(name)
        return zone if offset is None else timezone(timedelta(seconds=offset))

    def reading(default: datetime, dayfirst: bool) -> datetime:
        return parser.parse(written, default=default, dayfirst=dayfirst, tzinfos=zone_of)

    try:
        moment = reading(datetime(2000, 1, 1, tzinfo=zone), dayfirst=False)
        filled = reading(datetime(2004, 3, 3, tzinfo=zone), dayfirst=False)
        swapped = (
            moment
            if _YEAR_FIRST.match(written)
            else reading(datetime(2000, 1, 1, tzinfo=zone), dayfirst=True)
        )
    except (ValueError, ArithmeticError):
        raise ValueError("is no date") from None
    if filled != moment:
        raise ValueError("lacks a day, a month or a year")
    if swapped != moment:
        raise ValueError(f"could be {moment.day} {moment:%B} or {swapped.day} {swapped:%B}")
    if names and names[0] != moment.tzname():
        raise ValueError(f"names the zone {names[0]}, which has no certain offset")
    return moment
