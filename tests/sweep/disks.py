"""Disks that really fill: small file systems in memory, which only this process and its children see."""

import errno
import subprocess
from functools import cache

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
_MOUNT = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs"]
_FILLER = ".DS_Store"  # a name that may lie in any folder


@cache
def can_mount():
    try:
        return not subprocess.run([*OWN_MOUNTS, *_MOUNT, "/tmp"], capture_output=True, check=False).returncode
    except FileNotFoundError:
        return False


def mount(folder):
    """Only for a process that was started under OWN_MOUNTS."""
    folder.mkdir(exist_ok=True)
    subprocess.run([*_MOUNT, folder], check=True)


def fill(folder):
    assert folder.is_mount(), "this would fill a real disk"
    try:
        (folder / _FILLER).write_bytes(bytes(9 * 2**20))
    except OSError as error:
        if error.errno == errno.ENOSPC:
            return
    raise AssertionError("the disk did not fill")


def free(folder):
    (folder / _FILLER).unlink(missing_ok=True)
