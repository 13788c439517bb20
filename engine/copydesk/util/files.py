"""Writing a file so that a crash, a full disk or Ctrl-C leaves either the old one or the new one."""

import os
from contextlib import suppress
from pathlib import Path

PARTIAL = ".copydesk-partial"


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write beside the target, then rename. A file that exists keeps its mode."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}{PARTIAL}")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        if mode == 0o666 and path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    except BaseException as error:
        with suppress(OSError):
            partial.unlink()
        if isinstance(error, OSError):
            error.filename = str(path)
        raise
