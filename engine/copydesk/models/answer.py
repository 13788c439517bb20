"""What passes between Copydesk and a role."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from copydesk import config
from copydesk.errors import Held

Messages = Sequence[Mapping[str, Any]]
Tools = Sequence[Mapping[str, Any]]

_TAG = "(?:think|thinking|reasoning)"
_OPENING = re.compile(f"<{_TAG}>", re.IGNORECASE)
_CLOSING = re.compile(f"</{_TAG}>", re.IGNORECASE)


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str  # as the model wrote them, which need not be JSON


class Answer(NamedTuple):
    text: str
    tool_calls: list[ToolCall]
    model: str
    tokens_in: int
    tokens_out: int
    seconds: float


class Unreadable(Held):
    """The role answered, but with nothing that can be used."""


def cut_off(name: str) -> Unreadable:
    return Unreadable(
        f"the {name}'s reply was cut off, so it was dropped",
        fix=f"Raise `roles.{name}.max_tokens` in {config.FILE}, or use a model with more room.",
    )


def without_reasoning(name: str, reply: str) -> str:
    """Only what comes before the answer is reasoning: the same tags further on are the text's own."""
    reply = reply.lstrip("\ufeff").replace("\r\n", "\n").strip()
    while _OPENING.match(reply):
        closing = _CLOSING.search(reply)
        if closing is None:
            raise cut_off(name)
        reply = reply[closing.end() :].lstrip()
    # Some chat templates put the opening tag in the prompt, so only the closing one comes back.
    closing = _CLOSING.search(reply)
    if closing and _is_reasoning(reply[: closing.start()]):
        return reply[closing.end() :].lstrip()
    return reply


def _is_reasoning(before: str) -> bool:
    in_fence = len(re.findall(r"(?m)^[ \t]*(?:```|~~~)", before)) % 2
    in_span = before.rpartition("\n")[2].count("`") % 2
    is_answer = before.startswith(("---", "+++", "```", "{")) or _OPENING.search(before)
    return not (in_fence or in_span or is_answer)
