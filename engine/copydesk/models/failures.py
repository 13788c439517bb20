"""A model server's error, as its cause and its remedy. One status has many causes, so its words decide."""

import re

from copydesk import config
from copydesk.config import Role
from copydesk.errors import Held
from copydesk.models import endpoint
from copydesk.models.answer import Unreadable
from copydesk.util.redact import redacted
from copydesk.util.text import one_line

_FILTER = re.compile(
    r"content.?(filter|policy|management|exists risk)|moderation|flagged|responsibleai|safety system"
    r"|block.?reason|inappropriate content|prohibited.content|guardrail"
)
# The advice in a passing rate limit often links to a page on billing.
_QUOTA = re.compile(
    r"insufficient.(quota|balance|credit|funds)|credit balance|(?<!/)billing|current quota|out of credits"
    r"|quota.(is |was |has been )?(exceeded|exhausted)"
    r"|(key|spending|usage|monthly|budget) limit|budget.{0,10}exceeded"
)
_OVERFLOW = re.compile(
    r"context.(length|window|size)|(prompt|input) (is )?too long|token count.*exceeds|request.too.large"
    r"|(prompt|input|model).length|model token limit|`inputs` tokens|too many input tokens|reduce the length"
)


def server_failure(name: str, role: Role, status: int, error: object) -> Held:
    """`error` is the body's own. Gateways send one with status 200, and put the true status in it."""
    fields = error if isinstance(error, dict) else {"message": error}
    said = without_key(name, role, fields.get("message", error) or "no reason given")
    answered = f"the {name}'s server at {endpoint.host(role)} answered "
    answered += f"with an error: {said}" if status == 200 else f"{status}: {said}"
    if status == 200 and re.fullmatch(r"[45]\d\d", code := str(fields.get("code"))):
        status = int(code)
    words, variable = str(error).lower(), endpoint.key_variable(role)
    if _FILTER.search(words):
        return filtered(name, answered)
    if status == 402 or _QUOTA.search(words):
        fix = "The account's quota or credit is used up. Add to it at the provider, or use another model."
    elif status == 413 or _OVERFLOW.search(words):
        return no_room(name, answered)
    elif status in (401, 403):
        fix = f"Check the key in {variable}." if variable else f"Name its key in `roles.{name}.api_key_env`."
    elif status in (200, 408, 429) or status >= 500:
        fix = "Try again later."
    elif named := [key for key in ("max_tokens", *role.options) if key in words]:
        setting = named[-1] if named[-1] not in role.options else f"options.{named[-1]}"
        fix = f"Change `roles.{name}.{setting}` in {config.FILE}."
    else:
        fix = f"Check `model`, `base_url` and `options` under `roles.{name}` in {config.FILE}."
    return Held(answered, fix=fix)


def filtered(name: str, what: str) -> Unreadable:
    return Unreadable(
        what,
        fix="The provider's content filter objects to the post or a source, and will again. "
        f"Leave that passage out, or give `roles.{name}` another model.",
    )


def no_room(name: str, what: str) -> Unreadable:
    return Unreadable(
        what,
        fix="The post and its sources do not fit the model's context. Shorten the sources, raise the "
        f"server's context (OLLAMA_CONTEXT_LENGTH for Ollama), or give `roles.{name}` a model with more.",
    )


def without_key(name: str, role: Role, said: object) -> str:
    """Servers quote a key that they refuse, whole or with its middle starred out."""
    return one_line(redacted(str(said), endpoint.key(name, role) or "", piece=8))[:300]
