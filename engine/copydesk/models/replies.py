"""A writer's reply, without the wrapping that models put around a file."""

import re
from contextlib import suppress
from typing import NamedTuple

from copydesk.errors import BadInput
from copydesk.models.answer import cut_off, without_reasoning
from copydesk.posts import frontmatter
from copydesk.util.text import one_line

_FRONT = r"(?:---|\+\+\+)[ \t]*\n"
_LEAD_IN = re.compile(
    r"(?![#`~+<-])(?:[^\n]{1,200}\n+){1,2}?"
    rf"(?=(?:(?:```+|~~~+)\w*\n)?{_FRONT}(?:\w+ ?[:=].*\n)*?title ?[:=])"
    r"|(?:Sure|Certainly|Here(?:'s|’s| is))[^\n]{0,160}\b(?:post|draft|text|version)\b[^\n]{0,80}:\n+"
)
_OPENING = re.compile(
    r"(`{3,}|~{3,})[ \t]*(markdown|mdx?|text|txt|plaintext|ya?ml|toml|)[ \t]*\n", re.IGNORECASE
)
_FIELDS = re.compile(rf"{_FRONT}(.*?)^(?:---|\+\+\+)[ \t]*$", re.DOTALL | re.MULTILINE)
_OWN_TAG = re.compile(r"<(draft|share)>\n(.*)\n</\1>", re.DOTALL)


class WriterReply(NamedTuple):
    title: str
    description: str
    tags: tuple[str, ...]
    body: str


def unwrapped(reply: str) -> str:
    if lead_in := _LEAD_IN.match(reply):
        reply = reply[lead_in.end() :]
    if tagged := _OWN_TAG.fullmatch(reply):
        reply = tagged[2].strip()
    opening = _OPENING.match(reply)
    # A model that wraps its whole reply wraps its reasoning too.
    return without_reasoning("writer", _unfenced(reply, opening) if opening else reply)


def read_written(reply: str) -> WriterReply:
    """The parts of a post that a writer may decide. Any other field of its front matter is dropped."""
    text = unwrapped(reply) + "\n"
    with suppress(BadInput):
        document = frontmatter.split(text, "the reply")
        title, description, tags = map(document.get, ("title", "description", "tags"))
        listed = tuple(filter(None, map(_text, tags))) if isinstance(tags, list) else ()
        return WriterReply(_text(title), _text(description), listed, document.body.strip("\n"))
    # Models often leave the quotes off a title that holds a colon.
    fields = _FIELDS.match(text)
    if fields is None:
        return WriterReply("", "", (), text.strip("\n"))
    values = dict(re.findall(r"""(?m)^(\w+) ?[:=] *["']?(.*?)["']?$""", fields[1]))
    return WriterReply(
        values.get("title", ""), values.get("description", ""), (), text[fields.end() :].strip("\n")
    )


def _unfenced(reply: str, opening: re.Match[str]) -> str:
    language, rest = opening[2].lower(), reply[opening.end() :]
    fences = list(re.finditer(rf"(?m)^{opening[1]}(?![`~]).*$", rest))
    first = rest[: fences[0].start()].strip() if fences else ""
    bare_fields = language in ("yaml", "yml", "toml") and re.match(r"(?s)(?:\w.*?\n)??title ?[:=]", first)
    if bare_fields or _is_only_fields(first, rest, fences):
        mark = "+++" if language == "toml" else "---"
        fields = f"{mark}\n{first}\n{mark}" if bare_fields else first
        return f"{fields}\n\n{unwrapped(rest[fences[0].end() :].strip())}"
    is_a_file = language.startswith("m") or re.match(_FRONT, rest)
    if not is_a_file and not (len(fences) == 1 and fences[0].end() == len(rest)):
        return reply  # the text's own code block
    if len(fences) % 2 == 0:
        raise cut_off("writer")
    return rest[: fences[-1].start()].strip()


def _is_only_fields(first: str, rest: str, fences: list[re.Match[str]]) -> bool:
    """Whether a fence closes after the front matter, and is not the start of the post's own code."""
    fields = _FIELDS.match(first)
    if not fields or fields.end() < len(first) or fences[0][0].strip("`~ "):
        return False
    above, below = rest[: fences[0].start()], rest[fences[0].end() :]
    ends_fenced = fences[-1].end() == len(rest)
    return len(fences) == 1 or below.startswith("\n\n") or not (above.endswith("\n\n") or ends_fenced)


def _text(value: object) -> str:
    return one_line(value) if isinstance(value, str) else ""
