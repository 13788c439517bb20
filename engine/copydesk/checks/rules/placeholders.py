"""What writing and merging leave behind: placeholders and conflict markers."""

import re
from collections.abc import Iterator

_MARK = re.compile(r"(?<![A-Za-z0-9_/.#-])(?:TODO|FIXME|TBD|TKTK|TK|XXX)(?![A-Za-z0-9_/-]|\.\w)")
_PHRASE = re.compile(
    r"[\[<](?:(?:insert|add|your) [^\[\]<>]{1,60}|citation needed|placeholder|todo|tbd|url|link"
    r"|source needed)[\]>](?![(\[])"
    r"|^\W{0,9}(?:todo|fixme):|\blorem ipsum dolor\b",
    re.IGNORECASE,
)
_MENTION_BEFORE = re.compile(
    r"""(?:\b(?:an?|the|my|your|our|their|its|this|that|each|every|any|no|one|another|"""
    r"""old|stale|word|like|as|called|named|marked|for|grep|or|and) |["“‘'«「])$""",
    re.IGNORECASE,
)
_MENTION_AFTER = re.compile(
    r" (?:lists?|apps?|applications?|comments?|items?|files?|markers?|notes?|tags?"
    r"|is|was|means|stands|and|or)\b",
    re.IGNORECASE,
)
_CONFLICT = re.compile(r"(?:<{7}|>{7}|\|{7})(?: \S|$)")


def placeholder_in(line: str) -> str | None:
    """A note to self in one line of prose. A sentence about TODO lists holds none."""
    for mark in _MARK.finditer(line):
        before, after = line[max(mark.start() - 20, 0) : mark.start()], line[mark.end() : mark.end() + 20]
        if before.endswith(("[", "<")) or (after.startswith((":", "：")) and not before.endswith(('"', "“"))):
            return mark[0]
        # These two are also names and numerals, so they count only when they stand alone.
        if mark[0] in ("TK", "XXX") and line.strip(" .()") != mark[0]:
            continue
        if not _MENTION_BEFORE.search(before) and not _MENTION_AFTER.match(after):
            return mark[0]
    phrase = _PHRASE.search(line)
    return phrase[0] if phrase else None


def conflict_lines(text: str) -> Iterator[int]:
    """The first marker of each conflict. `=======` alone is not one: it also underlines a heading."""
    inside = False
    for number, line in enumerate(text.split("\n"), 1):
        if _CONFLICT.match(line):
            if not inside or line[0] == "<":
                yield number
            inside = line[0] != ">"
