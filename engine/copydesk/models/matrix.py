"""Who plays which role, and whether the opinions are independent. Nothing here uses the network."""

import shutil
from typing import NamedTuple

from msgspec.structs import asdict

from copydesk.config import Role, Settings
from copydesk.errors import Held
from copydesk.models import endpoint
from copydesk.models.roles import label

_WITHOUT = {
    "writer": "not set: `advance` makes only mechanical fixes",
    "checker": "not set: the rules decide",
    "researcher": "not set",
    "reviewer": "not set: no second opinion",
}
_PAIRS = (("writer", "reviewer"), ("writer", "checker"), ("checker", "reviewer"))


class Row(NamedTuple):
    role: str
    what: str
    ready: bool | None  # None where the role is not set
    detail: str = ""  # of its key or command
    fix: str | None = None


class Matrix(NamedTuple):
    rows: list[Row]
    warnings: list[str]


def matrix(settings: Settings) -> Matrix:
    roles = asdict(settings.roles)
    warnings = [
        f"the {one} and the {other} {likeness}: two labels prove no independence"
        for one, other in _PAIRS
        if roles[one] and roles[other] and (likeness := _likeness(roles[one], roles[other]))
    ]
    return Matrix([_row(name, role) for name, role in roles.items()], warnings)


def _row(name: str, role: Role | None) -> Row:
    if role is None:
        return Row(name, _WITHOUT[name], None)
    if role.command:
        what = f"the command {label(role)}"
        if shutil.which(role.command[0]) and ("/" not in role.command[0] or role.command[0][0] == "/"):
            return Row(name, what, True, "found")
        return Row(name, what, False, "not found", "Install it, or give its full path in copydesk.yaml.")
    what = f"{role.model} at {endpoint.host(role)}"
    try:
        has_key = endpoint.key(name, role)
    except Held as error:
        return Row(name, what, False, error.cause, error.fix)
    return Row(name, what, True, f"{endpoint.key_variable(role)} is set" if has_key else "no key is sent")


def _likeness(one: Role, other: Role) -> str | None:
    if one.command or other.command:
        return (
            "are the same command" if one.command and other.command and label(one) == label(other) else None
        )
    # A router puts the maker before the name, as in openai/gpt-5.
    if label(one).lower().rpartition("/")[2] == label(other).lower().rpartition("/")[2]:
        return "are the same model"
    return "use the same endpoint" if endpoint.host(one) == endpoint.host(other) else None
