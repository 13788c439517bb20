"""What writing and merging leave behind: placeholders and conflict markers."""

import re
from collections.abc import Container, Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule, at_words

PLACEHOLDER = Rule("placeholder", "error", "A placeholder such as TODO stands outside code.", revisable=True)
CONFLICT = Rule("conflict", "error", "A merge left its conflict markers.")

HTML_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_MARK = re.compile(r"(?<![A-Za-z0-9_/.#-])(?:TODO|FIXME|TBD|TKTK|TK|XXX)(?![A-Za-z0-9_/-]|\.\w)")
_PHRASE = re.compile(
    r"[\[<](?:(?:insert|add|your) [^\[\]<>]{1,60}|citation needed|placeholder|todo|tbd|url|link"
    r"|source needed)[\]>](?![(\[])"
    r"|^\W{0,9}(?:todo|fixme):|(?:^|(?<=[.!?] ))lorem ipsum dolor\b",
    re.IGNORECASE,
)
_FILLER = re.compile(r"(?:^|(?<=[.!?] ))lorem ipsum dolor\b", re.IGNORECASE | re.MULTILINE)
_MENTION_BEFORE = re.compile(
    r"""(?:\b(?:an?|the|my|your|our|their|its|this|that|each|every|any|no|one|another|"""
    r"""old|stale|word|like|as|called|named|marked|for|grep|or|and) |["“‘'«「])$""",
    re.IGNORECASE,
)
# Whatever follows these is talked about, even with its colon or brackets.
_NAMED_BEFORE = re.compile(
    r"\b(?:(?:(?:that|which) (?:start|begin)s?|starting|prefixed) with|(?:never|often|who) (?:write|leave)s?"
    r"|press|Wikipedia \w+) $",
    re.IGNORECASE,
)
_MENTION_AFTER = re.compile(
    r" (?:lists?|apps?|applications?|comments?|items?|files?|markers?|notes?|tags?"
    r"|is|was|means|stands|and|or)\b",
    re.IGNORECASE,
)
# As in "I wrote TODO on the board", or in Spanish and Portuguese, where it is a word.
_IN_SENTENCE = re.compile(
    r"[^\W\d] \0 (?:on|in|at|to|from|with|across|everywhere|beside|next|when|if|that|which|are|has|for)\b"
    r"|\0 (?i:el|lo|los|es|est[aá]|o|y|en|por|para|mundo|bien|mal|eso|esto)\b"
    r"|\b(?i:de|con|sobre|es|por|para) \0"
)
# Seven `>` before a sentence are a quotation in a long thread, and seven `|` a table's empty cells.
_CONFLICT_MARKER = re.compile(r"<{7}(?: \S|$)|>{7}(?: \S+$| [0-9a-f]{7}| Stashed changes|$)|\|{7} \w[^|]*$")


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    post, path, text = parsed.post, parsed.post.path, parsed.text
    for line, reference in parsed.references:
        yield from placeholder_findings(path, text, line, reference.alt or "")
        if reference.target.strip("#").upper() in ("TODO", "TBD", "URL"):
            for found in placeholder_findings(path, text, line, f"[{reference.target.strip('#')}]"):
                yield at_words(found, text, reference.target, -1)
    is_meant = _is_filler_meant(post.title, [passage for _, passage in parsed.passages])
    for line, passage in parsed.passages:
        said = _FILLER.sub("…", passage) if is_meant else passage
        yield from placeholder_findings(path, parsed.without_code, line, said)
    fields = {"title": post.title, "description": post.description, "tags": "\n".join(post.tags)}
    for key, value in fields.items():
        for part in value.split("\n"):
            yield from placeholder_findings(path, text, parsed.document.line(key), part)
    code: set[int] = set()
    for line, token in parsed.blocks:
        if token.type in ("fence", "code_block") and token.map:
            code.update(range(line, parsed.document.body_line + token.map[1]))
        for html in (one.content for one in token.children or [token] if one.type.startswith("html")):
            if any(map(placeholder_in, HTML_COMMENT.findall(html))):
                message = "A comment holds a note to yourself, which readers may see in the page's source."
                yield at_words(PLACEHOLDER.finding(path, line, message, warn_only=True), text, "<!--")
    yield from conflict_findings(path, parsed.text, code)


def _is_filler_meant(title: str, passages: list[str]) -> bool:
    """A post may be about lorem ipsum, or use a lot of it beside its own text to show a layout."""
    own = [passage for passage in passages if not _FILLER.match(passage)]
    is_subject = re.search(
        r"lorem ipsum|(?:filler|dummy|placeholder) text", " ".join([title, *own]), re.IGNORECASE
    )
    return bool(is_subject) or (len(passages) - len(own) > 5 and len(" ".join(own).split()) > 200)


def placeholder_findings(path: str, text: str, first_line: int, passage: str) -> Iterator[Finding]:
    """`passage` is what a reader reads of the file's `text`, from that line on."""
    for line, written in enumerate(passage.split("\n"), first_line):
        if mark := placeholder_in(written):
            found = PLACEHOLDER.finding(path, line, f"`{mark[0]}` is a placeholder. Finish it or remove it.")
            yield at_words(found, text, mark[0], written.count(mark[0], 0, mark.start()))


def placeholder_in(line: str) -> re.Match[str] | None:
    """A note to self in one line of prose. A sentence about TODO lists holds none."""
    for mark in _MARK.finditer(line):
        before, after = line[max(mark.start() - 24, 0) : mark.start()], line[mark.end() : mark.end() + 20]
        if _NAMED_BEFORE.search(before) or _is_spelt_out(mark):
            continue
        if before.endswith(("[", "<")) or (after.startswith((":", "：")) and not before.endswith(('"', "“"))):
            return mark
        # These two are also names and numerals, so they count only when they stand alone.
        if mark[0] in ("TK", "XXX") and line.strip(" .()") != mark[0]:
            continue
        is_word = mark[0] != "TBD" and _IN_SENTENCE.search(f"{before}\0{after}")
        if not (is_word or _MENTION_BEFORE.search(before) or _MENTION_AFTER.match(after)):
            return mark
    phrase = _PHRASE.search(line)
    before = line[: phrase.start()][-24:] if phrase else ""
    return None if before.endswith(tuple('"“‘«「')) or _NAMED_BEFORE.search(before) else phrase


def _is_spelt_out(mark: re.Match[str]) -> bool:
    """As in "trunk-based development (TBD)"."""
    words = "[ -]".join(rf"{letter}[a-z]{{3,}}" for letter in mark[0])
    near = mark.string[max(mark.start() - 80, 0) : mark.end() + 80]
    return bool(re.search(rf"(?i)\b{words} \({mark[0]}\)|{mark[0]} \({words}\)", near))


def conflict_findings(path: str, text: str, code_lines: Container[int] = ()) -> Iterator[Finding]:
    """The first marker of each conflict. `=======` alone is not one: it also underlines a heading."""
    inside, message = False, "A merge left conflict markers. Keep one side, and remove them."
    for number, line in enumerate(text.split("\n"), 1):
        if _CONFLICT_MARKER.match(line) or (inside and line.startswith(">" * 7)):
            if not inside or line[0] == "<":
                # In a code block the markers may be what the post is about.
                yield at_words(
                    CONFLICT.finding(path, number, message, warn_only=number in code_lines), text, line[:7]
                )
            inside = line[0] != ">"
