"""The rules whose findings come from `checks/judges/`."""

from copydesk.checks.rule import Rule

CHECKER = Rule("checker", "error", "The checker finds a claim unsupported.", revisable=True)
REVIEWER = Rule("reviewer", "error", "The reviewer objects.", revisable=True)
VALE = Rule("vale", "error", "Vale objects. Its warnings and suggestions only warn.", revisable=True)
LINTER = Rule("linter", "error", "A command in `check.linters` objects.", revisable=True)
CLAIMS = Rule("claims", "warning", "A source conflicts with a claim. Needs `check.claims`.", revisable=True)
BUILD = Rule("build", "error", "The site's own build fails. Needs `check.build`.", adopted="strict")
BROWSER = Rule("browser", "error", "`check.browser` is set, and no browser starts.", adopted="strict")
BROKEN_IMAGE = Rule("broken-image", "error", "An image does not load in the browser.", revisable=True)
CONSOLE_ERROR = Rule("console-error", "error", "The page logs an error in the browser.", adopted="strict")
OVERFLOW = Rule("overflow", "error", "The page is wider than the browser's screen.", revisable=True)

PROGRAM_RULES = frozenset(
    rule.name for rule in (VALE, LINTER, BUILD, BROWSER, BROKEN_IMAGE, CONSOLE_ERROR, OVERFLOW)
)
MODEL_RULES = frozenset(rule.name for rule in (CHECKER, REVIEWER, CLAIMS))
