"""Where a role's requests go, and which key goes with them."""

import os
from urllib.parse import urlsplit

from copydesk import config
from copydesk.config import Role
from copydesk.errors import Held
from copydesk.net.guard import is_loopback
from copydesk.util import log

OPENAI_URL = "https://api.openai.com/v1"


def address(role: Role) -> str:
    return (role.base_url or os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL).rstrip("/")


def host(role: Role) -> str:
    return urlsplit(address(role)).netloc.rpartition("@")[2].lower()


def is_openai(role: Role) -> bool:
    return address(role).lower().startswith("https://api.openai.com/")


def is_on_this_machine(role: Role) -> bool:
    return is_loopback(address(role))


def key_variable(role: Role) -> str | None:
    return role.api_key_env or ("OPENAI_API_KEY" if is_openai(role) else None)


def key(name: str, role: Role) -> str | None:
    """The role's key. A server on this machine may do without one."""
    variable = key_variable(role)
    if variable is None:
        return None
    if config.is_secret_variable(variable):
        raise Held(
            f"`roles.{name}.api_key_env` names {variable}, which no model is given",
            fix=f"Name the model's own key in {config.FILE}.",
        )
    value = os.environ.get(variable, "").strip()
    log.hide(value)
    if not value and not is_on_this_machine(role):
        raise Held(f"the {name} needs a key, and {variable} is not set", fix=f"export {variable}=...")
    if not (value.isascii() and value.isprintable()):
        raise Held(f"{variable} holds a character that no key has", fix="Copy the key again.")
    return value or None
