"""Reading a server's chat completion, and refusing one that is not the whole answer to the whole prompt."""

import re
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from copydesk import config
from copydesk.config import Role
from copydesk.models import endpoint
from copydesk.models.answer import Answer, Messages, ToolCall, Unreadable, cut_off
from copydesk.models.failures import filtered, no_room, server_failure
from copydesk.util.text import one_line

_GOOD_ENDINGS = re.compile(r"stop(_sequence)?|end_turn|eos(_token)?|complete|tool_(calls?|use)|function_call")
_FILTERED = re.compile(r"filter|safety|recitation|refusal|prohibited|blocklist|sensitive|guardrail")
# The end of a sentence, an object, a fence, a hashtag or an address.
_WHOLE = re.compile(r"(?:[.!?…。！？][\"'”’»」)*_]*|\}|```|(?<!\S)(?:#\w+|https?://\S+))\Z")
# A tokenizer parts a text about here, and then parts it further.
_PIECE = re.compile(r"[\u2e80-\ud7ff]{1,2}|[^\w\s]?\w{1,20}|[^\w\s]+")
_SMALLEST_WINDOW = 500  # a lower count is of the tokens that were not cached, or a placeholder


class _Function(Struct):
    name: str
    arguments: Any = ""


class _Call(Struct):
    function: _Function
    id: str | None = None


class _Part(Struct):
    type: str = "text"
    text: str = ""
    thought: bool = False


class _Message(Struct):
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: dict[str, Any] | None = None
    finish_reason: str | UnsetType | None = UNSET
    error: Any = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None
    # Where other servers and gateways put an error, or the verdict of a filter.
    message: Any = None
    msg: Any = None
    detail: Any = None
    errors: Any = None
    base_resp: Any = None
    prompt_feedback: Any = None

    @property
    def complaint(self) -> object:
        return (
            self.message or self.msg or self.detail or self.errors or self.base_resp or self.prompt_feedback
        )


def read_completion(name: str, role: Role, asked: Messages, body: bytes, seconds: float) -> Answer:
    try:
        given: Any = msgspec.json.decode(body, type=_Completion | list[_Completion])
        completion: _Completion = given[0] if isinstance(given, list) else given  # as Gemini's errors are
        if error := completion.error or (not completion.choices and completion.complaint):
            raise server_failure(name, role, 200, error)
        choice = (completion.choices or [])[0]
        message = msgspec.convert(choice.message or {}, _Message)
    except (ValueError, IndexError, RecursionError):
        raise Unreadable(
            f"the {name}'s server at {endpoint.host(role)} did not answer with a chat completion",
            fix=f"Check `roles.{name}.base_url` in {config.FILE}; it usually ends in /v1.",
        ) from None
    if choice.error:
        raise server_failure(name, role, 200, choice.error)
    _require_good_ending(name, _ending(choice, message))
    usage = completion.usage or _Usage()
    tokens_in, tokens_out = usage.prompt_tokens or 0, usage.completion_tokens or 0
    if role.max_tokens and tokens_out >= role.max_tokens:
        raise cut_off(name)  # some servers say "stop" even when they ran into the limit
    _require_whole_prompt(name, role, asked, tokens_in)
    calls = [_tool_call(number, call) for number, call in enumerate(message.tool_calls or [])]
    return Answer(
        _text(message.content or ""), calls, role.model or "", tokens_in, tokens_out, seconds, choice.message
    )


def _ending(choice: _Choice, message: _Message) -> str:
    """A null `finish_reason` says that the reply goes on. Where the field is absent, the text tells."""
    if message.refusal:
        return "refusal"
    if choice.finish_reason is not UNSET:
        return choice.finish_reason or ""
    return "stop" if message.tool_calls or _WHOLE.search(_text(message.content or "").rstrip()[-300:]) else ""


def _require_good_ending(name: str, given: str) -> None:
    ending, shown = given.lower(), one_line(given)[:60] or "no `finish_reason`"
    if _FILTERED.search(ending):
        raise filtered(name, f"the {name}'s reply was stopped ({shown})")
    if re.search("length|max_.*tokens", ending):
        raise cut_off(name)
    if not _GOOD_ENDINGS.fullmatch(ending):
        raise Unreadable(
            f"the {name}'s server did not finish its reply ({shown}), so it was dropped",
            fix="Try again later, or use another server.",
        )


def _require_whole_prompt(name: str, role: Role, asked: Messages, read: int) -> None:
    """Ollama cuts a long prompt to its window, or to half of it, and only its count of tokens tells."""
    pieces = sum(len(_PIECE.findall(one["content"])) for one in asked if isinstance(one.get("content"), str))
    is_a_window = any((read + off).bit_count() == 1 for off in range(-2, 3))
    if _SMALLEST_WINDOW <= read < pieces * (1 if is_a_window else 0.7):
        server = f"the {name}'s server at {endpoint.host(role)}"
        raise no_room(name, f"{server} read only {read:,} of the prompt's {pieces:,} tokens or more")


def _text(content: str | list[_Part]) -> str:
    if isinstance(content, str):
        return content
    return "".join(part.text for part in content if part.type in ("text", "output_text") and not part.thought)


def _tool_call(number: int, call: _Call) -> ToolCall:
    given = call.function.arguments
    arguments = given if isinstance(given, str) else msgspec.json.encode(given).decode()
    return ToolCall(call.id or f"call_{number}", call.function.name, arguments)
