"""Where a repository is, however its address is spelt."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

# `scheme://user@host:port/path`, or as scp has it, `user@host:path`.
_URL = re.compile(r"[\w+.:-]+://(?:[^/]*@)?(?P<host>\[[^]]*\]|[^/:]*)[^/]*(?P<path>.*)", re.DOTALL)
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>\[[^]]*\]|[^/:]{2,}):(?P<path>.*)", re.DOTALL)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")


class Location(Struct, frozen=True, omit_defaults=True):
    """It has no scheme, port or credentials, since SSH and HTTPS reach one repository with different ones."""

    host: str
    path: str
    inode: int | None = None  # of a folder on the machine `host`: a move keeps it, and a copy does not

    def __str__(self) -> str:
        return f"{self.host}/{self.path}" if self.inode is None else f"/{self.path}"

    def is_same(self, other: "Location") -> bool:
        if self.inode is not None and other.inode is not None:
            return self.path == other.path or (self.host, self.inode) == (other.host, other.inode)
        if self.path.casefold() != other.path.casefold():
            return False
        if self.inode is None and other.inode is None:
            return self.host == other.host
        # A server's own hook knows a repository by its folder, and its users by the server's name.
        return "localhost" in (self.host, other.host) or self.host.split(".")[0] == other.host.split(".")[0]


def location_of(address: str) -> Location:
    """`address` is a URL or an absolute path."""
    if address.startswith("file://"):
        return _of_folder(unquote(address.removeprefix("file://").removeprefix("localhost")))
    found = _URL.fullmatch(address) or _SCP.fullmatch(address)
    if found is None:
        return _of_folder(address)
    host = re.sub(r"^(www|ssh|altssh)\.(?=.*\.)", "", found["host"].lower().rstrip("."))
    path = unquote(re.split("[?#]", found["path"])[0])
    return Location("localhost" if _LOOPBACK.fullmatch(host) else host, _plain(path).removeprefix("~/"))


def _of_folder(path: str) -> Location:
    import platform

    # Git tries these endings too.
    spellings = (Path(path.rstrip("/") + ending) for ending in ("/.git", "", ".git/.git", ".git"))
    folder = next((one for one in spellings if (one / "objects").is_dir()), None)
    return Location(
        platform.node().lower(),
        _plain(os.path.realpath(folder or path)),
        folder.stat().st_ino if folder else 0,
    )


def _plain(path: str) -> str:
    return re.sub("/+", "/", path).strip("/").removesuffix(".git").rstrip("/")
