"""Every rule and check function, gathered from the modules in `rules/`. Nothing is registered by hand.

A module declares each `Rule` at its top level, and yields findings from any of these functions:

- `check_text(parsed)` runs if the post parses. Most rules need only this one.
- `check_files(snapshot, settings, post)` always runs, for the files beside the post.
- `check_shares(snapshot, settings, post, shares)` is given the shares that approving the post would send.
- `check_context(snapshot, settings, post)` compares a readable post with its sources or with other posts.
"""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Literal

from copydesk.approval.finding import Finding
from copydesk.checks import rules
from copydesk.checks.rule import Rule

MODULES = [import_module(f"{rules.__name__}.{module.name}") for module in iter_modules(rules.__path__)]
RULES = {rule.name: rule for module in MODULES for rule in vars(module).values() if isinstance(rule, Rule)}
UNWAIVABLE = frozenset(name for name, rule in RULES.items() if not rule.waivable)


def run_checks(
    name: Literal["check_text", "check_files", "check_shares", "check_context"], *args: object
) -> Iterator[Finding]:
    for module in MODULES:
        if check := getattr(module, name, None):
            yield from check(*args)
