"""Where a feed folds a long share."""

import re

# Both figures are estimates, and a phone folds sooner.
FOLD_LINES = 3
LINE_CHARACTERS = 70


def fold(text: str) -> int:
    """Where "…more" falls: after three lines, of which a blank one counts."""
    from rich.cells import chop_cells

    at = 0
    for _ in range(FOLD_LINES):
        line = text[at:].partition("\n")[0]
        fits = next(iter(chop_cells(line, LINE_CHARACTERS)), "")
        if fits == line:
            at += len(line) + 1
        else:
            at += len(re.sub(r"(?<= )\S{1,30}$", "", fits))
    return len(text) if at >= len(text) else len(text[:at].rstrip())
