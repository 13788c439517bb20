"""Asking a role, which is a model or a command. Any failure holds the run."""

import shlex
import tempfile
import time
from pathlib import Path

from copydesk import config
from copydesk.config import Role
from copydesk.errors import BadInput, Held
from copydesk.models import program
from copydesk.models.answer import Answer, Messages, Tools, Unreadable, without_reasoning
from copydesk.util import limits
from copydesk.util.text import decode, one_line


def ask(name: str, role: Role, messages: Messages, tools: Tools | None = None) -> Answer:
    """One whole reply, with no reasoning in it. `messages` and `tools` are as in Chat Completions."""
    if role.command and tools:
        fix = f"Give `roles.{name}` a `model` in {config.FILE}."
        raise Held(f"the {name} needs tools, which a command cannot be given", fix=fix)
    if role.command:
        answer = _run(name, role, messages)
    else:
        from copydesk.models.chat import complete

        answer = complete(name, role, messages, tools)
    answer = answer._replace(text=without_reasoning(name, answer.text))
    if not answer.text and not (tools and answer.tool_calls):
        raise Unreadable(f"the {name}'s reply is empty", fix="Try again, or use another model.")
    return answer


def label(role: Role) -> str:
    """The model's name, or the command's. Its arguments are left out, since one might be a key."""
    return role.model or Path(role.command[0]).name


def _run(name: str, role: Role, messages: Messages) -> Answer:
    prompt = "\n\n".join(message["content"] for message in messages) + "\n"
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="copydesk-", ignore_cleanup_errors=True) as folder:
        ran = program.run(f"the {name}'s command", role.command, Path(folder), prompt.encode(), role.timeout)
    if ran.status:
        said = one_line((ran.err or ran.out).decode(errors="replace"))[-300:] or "it said nothing"
        raise Held(
            f"the {name}'s command `{label(role)}` ended with status {ran.status}: {said}",
            fix=f"Try it by hand: echo hello | {shlex.quote(role.command[0])} ...",
        )
    if len(ran.out) > limits.REPLY_BYTES:
        raise Unreadable(f"the {name}'s reply is longer than {limits.REPLY_BYTES // limits.MB} MB")
    try:
        return Answer(decode(ran.out, name), [], label(role), 0, 0, time.monotonic() - started)
    except BadInput:
        raise Unreadable(f"the {name}'s reply is not UTF-8 text") from None
