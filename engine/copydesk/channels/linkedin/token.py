"""The LinkedIn token: from the environment, or from a file outside any repository."""

import json
import os
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from copydesk.channels.credentials import config_folder, read_secret, write_secret
from copydesk.config import LINKEDIN, channel_variable
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.util import clock, log

VARIABLE = "LINKEDIN_ACCESS_TOKEN"
VERSION = 1
NOTICE = timedelta(days=7)
SIGN_IN = f"Sign in again with `copydesk login`, and renew {VARIABLE} wherever it is set."


@dataclass(frozen=True)
class Token:
    value: str = field(repr=False)
    author: str | None = None
    expires: datetime | None = None
    scopes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        log.hide(self.value)


def path() -> Path:
    return config_folder() / "linkedin.json"


def load() -> Token | None:
    # CI gives a secret that is not set as an empty variable.
    for variable in (channel_variable(LINKEDIN, "TOKEN"), VARIABLE):
        if value := os.environ.get(variable, "").strip():
            return Token(value)
    data = read_secret(path(), SIGN_IN)
    return None if data is None else _parse(data, str(path()))


def require() -> Token:
    """A token past its date is still returned: LinkedIn is the judge of that."""
    if token := load():
        return token
    raise Held("there is no LinkedIn token", fix=f"Run `copydesk login`, or in CI set {VARIABLE}.")


def save(token: Token) -> Path:
    saved = {
        "version": VERSION,
        "access_token": token.value,
        "author": token.author,
        "expires": token.expires and token.expires.isoformat(),
        "scopes": token.scopes,
    }
    return write_secret(path(), json.dumps(saved, indent=2).encode() + b"\n")


def expiry_warning() -> str | None:
    try:
        token = load()
    except CopydeskError as error:
        return str(error)
    if token is None or token.expires is None or token.expires - clock.now() > NOTICE:
        return None
    verb = "expires" if token.expires > clock.now() else "expired"
    return f"The LinkedIn token {verb} on {clock.format_time(token.expires)}. {SIGN_IN}"


def bearer(value: str) -> dict[str, str]:
    """The header that carries a token. An HTTP library would quote a malformed one in its complaint."""
    if not re.fullmatch(r"[!-~]+", value):
        raise Held("the LinkedIn token is empty, or holds a space or another stray character", fix=SIGN_IN)
    return {"Authorization": f"Bearer {value}"}


def _parse(data: bytes, file: str) -> Token:
    try:
        saved = json.loads(data)
        if saved["version"] > VERSION:
            raise BadInput("a later Copydesk saved this token", file=file, fix="Upgrade Copydesk.")
        expires = datetime.fromisoformat(saved["expires"]).astimezone(UTC) if saved["expires"] else None
        return Token(saved["access_token"].strip(), saved["author"], expires, tuple(saved["scopes"]))
    except (ValueError, TypeError, KeyError, AttributeError):
        raise BadInput("the saved token is damaged", file=file, fix=SIGN_IN) from None
