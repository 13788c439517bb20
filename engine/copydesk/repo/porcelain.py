"""Commands that change the user's repository, with the user's own settings."""

import os
from pathlib import Path

from copydesk.repo.git import REDIRECTING, GitError, Repo, open_git_dir, open_repo
from copydesk.util import log


def porcelain(folder: Path, *args: str) -> str:
    from git import Git

    # GitPython can add to the environment, but cannot take from it.
    unset = [word for name in REDIRECTING if name in os.environ for word in ("env", "-u", name)]
    with log.timed("git", *args) as outcome:
        status, out, err = Git(folder).execute(
            [*unset, "git", *args], with_extended_output=True, with_exceptions=False
        )
        outcome.append(f"exit {status}")
    if status:
        raise GitError(next(arg for arg in args if arg.isalpha()), f"{out}\n{err}")
    return str(out)


def create(folder: Path, branch: str) -> Repo:
    folder.mkdir(parents=True, exist_ok=True)
    porcelain(folder, "init", "--quiet", f"--initial-branch={branch}")
    return open_repo(folder)


def create_bare(folder: Path, branch: str, like: Repo) -> Repo:
    """Make a bare repository that `like` can push to, or mend the one that is there."""
    hash_format = like.ask("rev-parse", "--show-object-format")
    folder.mkdir(parents=True, exist_ok=True)
    porcelain(folder, "init", "--quiet", "--bare", "--template=", f"--object-format={hash_format}")
    bare = open_git_dir(folder)
    bare.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")
    # A global hooks path would silently switch the receive hooks off.
    bare.run("config", "core.hooksPath", "hooks")
    bare.run("config", "receive.shallowUpdate", "true")
    return bare


def configure(repo: Repo, key: str, value: str) -> None:
    porcelain(repo.root, "config", "--local", key, value)


def set_remote(repo: Repo, name: str, url: str) -> None:
    porcelain(repo.root, "remote", "set-url" if repo.setting(f"remote.{name}.url") else "add", name, url)
