"""Uploading the files of Git LFS, which cannot install its own pre-push hook where another one is."""

import os

from copydesk.errors import Held
from copydesk.repo.git import Repo, without_credentials
from copydesk.repo.remote import Remote


def uses_lfs(repo: Repo) -> bool:
    return (repo.common_dir / "lfs/objects").is_dir() or repo.setting("lfs.storage") is not None


def upload(remote: Remote, hook_input: bytes) -> None:
    """What LFS's own hook does. If that has run too, this finds nothing left to send."""
    repo = remote.repo
    if not uses_lfs(repo):
        return
    import shutil  # slow to load, and every push comes here

    if not shutil.which("git-lfs"):
        return
    # The local target's relative address leads nowhere from a linked worktree.
    there = remote.on_this_machine()
    address = ["-c", f"lfs.url={there.git_dir.as_uri()}"] if there and there.is_local_target else []
    done = repo.attempt(*address, "lfs", "pre-push", remote.name, remote.url, stdin=hook_input)
    if done.returncode:
        output = without_credentials(os.fsdecode(done.stderr + done.stdout).strip())
        raise Held(f"Git LFS could not upload its files: {output}", fix="Mend that, then push again.")


def not_uploaded(repo: Repo, commit: str, there: Repo) -> list[str]:
    """The LFS files of a commit that a remote on this machine lacks."""
    store = there.common_dir / "lfs/objects"
    listed = (
        line.split(" ", 2) for line in (repo.ask("lfs", "ls-files", "--long", commit) or "").splitlines()
    )
    return [path for oid, _, path in listed if not (store / oid[:2] / oid[2:4] / oid).is_file()]
