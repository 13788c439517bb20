"""The one source of the time of day."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def format_time(moment: datetime) -> str:
    """A moment as messages give it."""
    return moment.strftime("%Y-%m-%d %H:%M %Z")
