"""What passes between Copydesk and a role."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from copydesk import config
from copydesk.errors import Held

Messages = Sequence[Mapping[str, Any]]
Tools = Sequence[Mapping[str, Any]]

# Each family of models marks its reasoning in its own way.
_TAG = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis|inner_monologue)"
_OPENING = re.compile(
    rf"<{_TAG}(?:\s[^<>]*)?>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|?>(?:analysis|thought)"
    r"|<details type=.reasoning\b[^<>]*>|^```(?:think|thinking|reasoning)\n"
    r"|^Thinking\.\.\.\n(?=(?s:.*)done thinking\.)",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>"
    r"|<\|channel\|>final<\|message\|>|<channel\|>|\n\.\.\.done thinking\.",
    re.IGNORECASE,
)
_BETWEEN = re.compile(rf"^<({_TAG})>(?:(?!<\1>).)*?</\1>\s*", re.DOTALL | re.IGNORECASE | re.MULTILINE)
_ANSWER = re.compile(
    r"(?:<(?:answer|final|output|response)>|<\|(?:begin_of_solution|START_RESPONSE)\|>)(.*)"
    r"(?:</(?:answer|final|output|response)>|<\|(?:end_of_solution|END_RESPONSE)\|>)",
    re.DOTALL,
)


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
    message: dict[str, Any] | None = None  # as the server sent it, to be sent back beside its tools' results


class Unreadable(Held):
    """The role answered, but with nothing that can be used."""


def cut_off(name: str) -> Unreadable:
    return Unreadable(
        f"the {name}'s reply was cut off, so it was dropped",
        fix=f"Raise `roles.{name}.max_tokens` in {config.FILE}, or use a model with more room.",
    )


def without_reasoning(name: str, reply: str) -> str:
    """Reasoning stands around the answer, or on lines of its own. In code, such tags are the text's own."""
    reply = reply.lstrip("\ufeff").replace("\r\n", "\n").strip()
    while opening := _OPENING.match(reply):
        closing = _closing_of(opening, reply)
        if closing is None:
            raise cut_off(name)
        reply = reply[closing.end() :].lstrip()
    # Some chat templates put the opening tag in the prompt, so only the closing one comes back.
    closing = _CLOSING.search(reply)
    if closing and _is_reasoning(reply[: closing.start()]):
        reply = reply[closing.end() :].lstrip()
    # A fence may wrap the whole reply, so below the first one it is not known what is code.
    above, *below = re.split(r"(?m)^(?=[ \t]*(?:```|~~~))", reply, maxsplit=1)
    reply = "".join([_BETWEEN.sub("", above), *below]).strip()
    if (last := _OPENING.search(reply)) and _is_afterthought(reply, last):
        reply = reply[: last.start()].rstrip()
    return answer[1].strip() if (answer := _ANSWER.fullmatch(reply)) else reply


def _closing_of(opening: re.Match[str], reply: str) -> re.Match[str] | None:
    own = {"<det": "</details>", "```t": r"\n```(?=\n)", "```r": r"\n```(?=\n)"}.get(opening[0][:4].lower())
    return (re.compile(own) if own else _CLOSING).search(reply, opening.end())


def _is_afterthought(reply: str, opening: re.Match[str]) -> bool:
    closing = _CLOSING.search(reply, opening.end())
    return bool(closing and closing.end() == len(reply)) and not _ends_in_code(reply[: opening.start()])


def _is_reasoning(before: str) -> bool:
    is_answer = before.startswith(("---", "+++", "```", "{")) or _OPENING.search(before)
    return not (_ends_in_code(before) or is_answer)


def _ends_in_code(text: str) -> bool:
    in_fence = len(re.findall(r"(?m)^[ \t]*(?:```|~~~)", text)) % 2
    return bool(in_fence or text.rpartition("\n")[2].count("`") % 2)
