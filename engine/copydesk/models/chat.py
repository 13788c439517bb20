"""A role that is a model behind the Chat Completions API."""

import re
import time
from functools import partial
from typing import Any

import httpx2
import openai

from copydesk import config
from copydesk.config import Role
from copydesk.errors import Held
from copydesk.models import endpoint
from copydesk.models.answer import Answer, Messages, Tools, Unreadable
from copydesk.models.completion import read_completion
from copydesk.models.failures import server_failure, without_key
from copydesk.util import limits, log
from copydesk.util.threads import within

RETRIES = 2  # after a 429, a 5xx or a lost connection

# The library reads the last of these back, to know that it must not parse the reply itself.
_PLAIN_HEADERS = re.compile(r"host|accept.*|content-.*|user-agent|x-stainless-raw-response")


def complete(name: str, role: Role, messages: Messages, tools: Tools | None) -> Answer:
    key, started = endpoint.key(name, role), time.monotonic()
    try:
        with _client(role, key) as client, log.timed("POST", endpoint.address(role), f"for the {name}"):
            body = within(role.timeout, partial(_exchange, name, role, client, messages, tools))
    except (TimeoutError, openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failure(name, role, error) from None
    return read_completion(name, role, messages, body, time.monotonic() - started)


def _exchange(name: str, role: Role, client: openai.OpenAI, messages: Messages, tools: Tools | None) -> bytes:
    """Names of models and hosts change, so the server's own refusal says which parameters it wants."""
    parameters: dict[str, Any] = {"tools": tools} if tools else {}
    if role.max_tokens:
        parameters["max_completion_tokens" if endpoint.is_openai(role) else "max_tokens"] = role.max_tokens
    while True:
        try:
            return _fetch(
                name, client, model=role.model, messages=messages, extra_body=parameters | role.options
            )
        except openai.BadRequestError as refusal:
            said = str(refusal.body)
            if "max_completion_tokens" in said and "max_tokens" in parameters:
                parameters["max_completion_tokens"] = parameters.pop("max_tokens")
            elif tools and "reasoning_effort" in said and "reasoning_effort" not in parameters | role.options:
                parameters["reasoning_effort"] = "none"
            else:
                raise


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


def _fetch(name: str, client: openai.OpenAI, **request: Any) -> bytes:
    received = bytearray()
    with client.chat.completions.with_streaming_response.create(**request) as response:
        for chunk in response.iter_bytes():
            received += chunk
            if len(received) > limits.REPLY_BYTES:
                raise Unreadable(f"the {name}'s reply is longer than {limits.REPLY_BYTES // limits.MB} MB")
    return bytes(received)


def _failure(name: str, role: Role, error: Exception) -> Held:
    server = f"the {name}'s server at {endpoint.host(role)}"
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        fix = f"Try again, or raise `roles.{name}.timeout` in {config.FILE}."
        return Held(f"{server} gave no answer within {role.timeout:g} s", fix=fix)
    if isinstance(error, openai.APIStatusError):
        return server_failure(name, role, error.status_code, error.body)
    fix = f"Start the server, or mend `roles.{name}.base_url` in {config.FILE}."
    return Held(f"{server} cannot be reached: {without_key(name, role, error.__cause__ or error)}", fix=fix)
