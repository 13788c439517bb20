"""The rules whose findings come from `checks/judges/`."""

from copydesk.checks.rule import Rule

CHECKER = Rule(
    "checker",
    "error",
    "The checker found a claim that the brief and the sources do not bear out.",
    writer_fixes=True,
)
REVIEWER = Rule("reviewer", "error", "The reviewer objects.", writer_fixes=True)
BUILD = Rule("build", "error", "The site's own build fails. Needs `check.build`.", if_adopted="strict")
BROWSER = Rule("browser", "error", "`check.browser` is set, and no browser starts.", if_adopted="strict")
BROKEN_IMAGE = Rule("broken-image", "error", "An image does not load in the browser.", writer_fixes=True)
CONSOLE_ERROR = Rule("console-error", "error", "The page logs an error in the browser.", if_adopted="strict")
OVERFLOW = Rule("overflow", "error", "The page is wider than the browser's screen.", writer_fixes=True)
DEAD_LINK = Rule(
    "dead-link", "error", "An outside link answers 404 or 410. Needs `check.links`.", writer_fixes=True
)
