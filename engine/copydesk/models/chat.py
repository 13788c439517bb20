"""A role that is a model behind the Chat Completions API."""

import re
import time
from functools import partial
from typing import Any

import httpx2
import msgspec
import openai
from msgspec import Struct

from copydesk import config
from copydesk.config import Role
from copydesk.errors import Held
from copydesk.models import endpoint
from copydesk.models.answer import Answer, Messages, ToolCall, Tools, Unreadable, cut_off
from copydesk.util import limits, log
from copydesk.util.redact import redacted
from copydesk.util.threads import within

RETRIES = 2  # after a 429, a 5xx or a lost connection

# The library reads the last of these back, to know that it must not parse the reply itself.
_PLAIN_HEADERS = re.compile(r"host|accept.*|content-.*|user-agent|x-stainless-raw-response")
_CUT_OFF = ("length", "max_tokens", "model_length", "content_filter", "error", "abort")


class _Function(Struct):
    name: str
    arguments: Any = ""


class _Call(Struct):
    function: _Function
    id: str | None = None


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def complete(name: str, role: Role, messages: Messages, tools: Tools | None) -> Answer:
    key, started = endpoint.key(name, role), time.monotonic()
    request: dict[str, Any] = {"model": role.model, "messages": messages}
    if tools:
        request["tools"] = tools
    if role.max_tokens:
        request["max_completion_tokens" if endpoint.is_openai(role) else "max_tokens"] = role.max_tokens
    try:
        with _client(role, key) as client, log.timed("POST", endpoint.address(role), f"for the {name}"):
            body = within(role.timeout, partial(_fetch, name, client, request))
        return _answer(name, role, body, time.monotonic() - started)
    except (TimeoutError, openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failure(name, role, key, error) from None


def _client(role: Role, key: str | None) -> openai.OpenAI:
    http = httpx2.Client(
        trust_env=not endpoint.is_on_this_machine(role),
        event_hooks={"request": [] if endpoint.is_openai(role) else [partial(_only_own_key, key)]},
    )
    return openai.OpenAI(
        api_key=key or "none",
        base_url=endpoint.address(role),
        timeout=httpx2.Timeout(role.timeout + 1, connect=10),
        max_retries=RETRIES,
        http_client=http,
    )


def _only_own_key(key: str | None, request: httpx2.Request) -> None:
    """The library adds OpenAI account details from the environment, which are not for other servers."""
    for header in [header for header in request.headers if not _PLAIN_HEADERS.fullmatch(header)]:
        del request.headers[header]
    if key:
        request.headers["Authorization"] = f"Bearer {key}"


def _fetch(name: str, client: openai.OpenAI, request: dict[str, Any]) -> bytes:
    received = bytearray()
    with client.chat.completions.with_streaming_response.create(**request) as response:
        for chunk in response.iter_bytes():
            received += chunk
            if len(received) > limits.REPLY_BYTES:
                raise Unreadable(f"the {name}'s reply is longer than {limits.REPLY_BYTES // limits.MB} MB")
    return bytes(received)


def _answer(name: str, role: Role, body: bytes, seconds: float) -> Answer:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0]
    except (ValueError, IndexError, RecursionError):
        raise Unreadable(
            f"the {name}'s server at {endpoint.host(role)} did not answer with a chat completion",
            fix=f"Check `roles.{name}.base_url` in {config.FILE}; it usually ends in /v1.",
        ) from None
    usage = completion.usage or _Usage()
    tokens_in, tokens_out = usage.prompt_tokens or 0, usage.completion_tokens or 0
    # Some servers say "stop" even when they ran into the limit.
    if (choice.finish_reason or "").lower() in _CUT_OFF or (
        role.max_tokens and tokens_out >= role.max_tokens
    ):
        raise cut_off(name)
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content)
    calls = [_tool_call(number, call) for number, call in enumerate(choice.message.tool_calls or [])]
    return Answer(text, calls, role.model or "", tokens_in, tokens_out, seconds)


def _tool_call(number: int, call: _Call) -> ToolCall:
    given = call.function.arguments
    arguments = given if isinstance(given, str) else msgspec.json.encode(given).decode()
    return ToolCall(call.id or f"call_{number}", call.function.name, arguments)


def _failure(name: str, role: Role, key: str | None, error: Exception) -> Held:
    server = f"the {name}'s server at {endpoint.host(role)}"
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        fix = f"Try again, or raise `roles.{name}.timeout` in {config.FILE}."
        return Held(f"{server} gave no answer within {role.timeout:g} s", fix=fix)
    if not isinstance(error, openai.APIStatusError):
        fix = f"Start the server, or mend `roles.{name}.base_url` in {config.FILE}."
        return Held(f"{server} cannot be reached: {_without_key(error.__cause__ or error, key)}", fix=fix)
    status, variable = error.status_code, endpoint.key_variable(role)
    if status in (401, 403):
        fix = f"Check the key in {variable}." if variable else f"Name its key in `roles.{name}.api_key_env`."
    elif status == 429 or status >= 500:
        fix = "Try again later."
    else:
        fix = f"Check `model` and `base_url` under `roles.{name}` in {config.FILE}."
    said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    return Held(f"{server} answered {status}: {_without_key(said or 'no reason given', key)}", fix=fix)


def _without_key(said: object, key: str | None) -> str:
    """Servers quote a key that they refuse, whole or with its middle starred out."""
    return redacted(str(said), key or "", piece=8)[:300]
