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
