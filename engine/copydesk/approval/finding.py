"""One thing that a check found, as it is shown and as an entry keeps it."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    file: str
    line: int
    message: str
    # On that line, from 1, in code points, with the end excluded. A byte-order mark does not count.
    column: int | None = None
    end_column: int | None = None
    replacement: str | None = None  # the one certain fix of that span, which `advance` makes unasked
    suggestions: tuple[str, ...] = ()  # what else may have been meant there, for a person to choose from

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" + (f":{self.column}" if self.column else "")

    def as_stored(self) -> "Finding":
        """What an entry keeps. It has no columns, so that the first release can go on reading it."""
        return Finding(self.rule, self.severity, self.file, self.line, self.message)
