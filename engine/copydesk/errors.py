"""The failures that a user is expected to meet, and that are shown without a traceback."""


class CopydeskError(Exception):
    """A cause, the place where it lies, and what mends it."""

    exit_code = 2

    def __init__(
        self, cause: str, *, fix: str | None = None, file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix
        self.file = file
        self.line = line

    @property
    def summary(self) -> str:
        """The place and the cause, without the fix."""
        if self.file is None:
            return self.cause
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"

    def __str__(self) -> str:
        return f"{self.summary}\n{self.fix}" if self.fix else self.summary


class BadInput(CopydeskError):
    """Bad usage, input or settings."""


class NewerFormat(BadInput):
    """A later release wrote this file. It is not damaged, and must not be mended."""


class Held(CopydeskError):
    """The request was sound, but the workflow said no or cannot go on."""

    exit_code = 1
