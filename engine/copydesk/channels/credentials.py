"""A channel's secret, and the one server that it is for. No committed file has a say in either."""

import os
import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from copydesk.channels.protocol import Channel
from copydesk.config import channel_variable
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput, Held
from copydesk.net.guard import is_loopback
from copydesk.util import files

VERSION = 1


class Login(Struct, frozen=True):
    kind: str
    server: str
    secret: str
    version: int = VERSION

    def __repr__(self) -> str:
        return f"Login({self.kind})"


def config_folder() -> Path:
    folder = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    return (folder if folder.is_absolute() else Path.home() / ".config") / "copydesk"


def login_path(name: str) -> Path:
    return config_folder() / "channels" / f"{name}.json"


def find_login(name: str, kind_name: str, kind: type[Channel]) -> Login:
    """From the environment, or else from what `login` stored."""
    token_variable, url_variable = channel_variable(name, "TOKEN"), channel_variable(name, "URL")
    # CI gives a secret that is not set as an empty variable.
    secret, server = os.environ.get(token_variable, "").strip(), server_variable(name)
    if secret or (server and not kind.secret_name):
        # A variable names only its channel. If the kind chose the server, a commit could redirect the secret.
        server = server or (kind.default_server if name == kind_name else None)
        if server is None:
            usual = f", such as {kind.default_server}" if kind.default_server else ""
            raise Held(
                f"{token_variable} is set, but nothing outside the repository says which server it is for",
                fix=f"Set {url_variable} to that server's address{usual}.",
            )
        return Login(kind_name, server, secret)
    sign_in, stored = f"Run `copydesk login {name}`", stored_login(name)
    if stored is None:
        needed = [token_variable] if kind.secret_name else []
        needed += [url_variable] if name != kind_name or not kind.default_server else []
        raise Held(f"`{name}` is not signed in", fix=f"{sign_in}, or in CI set {' and '.join(needed)}.")
    if stored.kind != kind_name or (server or stored.server).rstrip("/") != stored.server.rstrip("/"):
        raise Held(
            f"the secret of `{name}` was stored for another service, and is not sent", fix=f"{sign_in}."
        )
    return stored


def save_login(name: str, login: Login) -> Path:
    return write_secret(login_path(name), msgspec.json.format(msgspec.json.encode(login)) + b"\n")


def server_variable(name: str) -> str | None:
    variable = channel_variable(name, "URL")
    given = os.environ.get(variable, "").strip()
    return checked_server(given, variable) if given else None


def checked_server(address: str, source: str) -> str:
    """The address is not repeated in the message, since a webhook's is a secret."""
    if protected_host(address) is None or re.search(r"[\s#]", address) or "@" in urlsplit(address).netloc:
        raise BadInput(
            f"{source} must be a plain https address, or an http address on this machine", fix="Correct it."
        )
    return address


def protected_host(url: str) -> str | None:
    """The host of an address, provided that nobody on the way can read what is sent to it."""
    try:
        parts = urlsplit(url)
        private = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(url))
        return parts.hostname if private and parts.port != 0 and "\\" not in parts.netloc else None
    except ValueError:
        return None


def read_secret(file: Path, sign_in: str) -> bytes | None:
    try:
        data, mode = file.read_bytes(), file.stat().st_mode
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"the token cannot be read: {error.strerror}", file=str(file), fix=sign_in) from None
    if os.name == "posix" and mode & 0o077:
        fix = f"Run: chmod 600 {shlex.quote(str(file))}"
        raise BadInput("other users of this machine can open the token", file=str(file), fix=fix)
    return data


def write_secret(file: Path, data: bytes) -> Path:
    try:
        files.write_whole(file, data, 0o600)
    except OSError as error:
        fix = "Point XDG_CONFIG_HOME at a folder that you can write to, and sign in again."
        raise Held(f"the token cannot be saved: {error.strerror}", file=str(file), fix=fix) from None
    return file


def stored_login(name: str) -> Login | None:
    file, sign_in = login_path(name), f"Run `copydesk login {name}`."
    if (data := read_secret(file, sign_in)) is None:
        return None
    try:
        given = msgspec.json.decode(data)
        refuse_newer(given, VERSION, str(file))
        return msgspec.convert(given, Login)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        raise BadInput("the saved secret is damaged", file=str(file), fix=sign_in) from None
