"""A repository, and the calls that read it.

Hooks and `status` come through here, so it runs Git directly: importing GitPython would take longer than
all of their work.
"""

import os
import re
import subprocess
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from copydesk.errors import BadInput, Held
from copydesk.repo.cache import Cache
from copydesk.repo.objects import Objects
from copydesk.util import log

Answers = dict[object, tuple[object, object]]  # by function: the settings, and its answer for them

STATE = "copydesk"
LOCAL_BARE = "local.git"

# A hook inherits these, and they would point every call at the hook's own repository.
_LOCATING = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE")
_QUARANTINE = ("GIT_QUARANTINE_PATH", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES")
REDIRECTING = _LOCATING + _QUARANTINE


class GitError(Held):
    """Git itself refused."""

    def __init__(self, verb: str, said: str) -> None:
        super().__init__(f"`git {verb}` failed: {without_credentials(said.strip())}")


class Repo:
    """A working tree with its Git folder, or a bare repository, whose `root` is its Git folder."""

    def __init__(self, root: Path, git_dir: Path, common_dir: Path, *, quarantined: bool = False) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.env = environment(quarantined=quarantined)
        # A replacement ref can be pushed, and would show the gate other bytes than everyone else gets.
        self.git = ["git", "--no-replace-objects", "--literal-pathspecs", f"--git-dir={git_dir}"]
        # For each of the last few commits, what `once_per_snapshot` has kept.
        self.answers_for: Callable[[str | None], Answers] = lru_cache(4)(lambda commit: {})

    @property
    def is_bare(self) -> bool:
        return self.root == self.git_dir

    @property
    def is_local_target(self) -> bool:
        return self.common_dir.parts[-2:] == (STATE, LOCAL_BARE)

    @property
    def state(self) -> Path:
        """Copydesk's private folder, which a workspace shares with its worktrees and its local target."""
        return self.common_dir.parent if self.is_local_target else self.common_dir / STATE

    @property
    def home(self) -> Path:
        """Where relative paths start: the main working tree, whichever worktree or hook is asking."""
        git_dir = self.state.parent
        return git_dir.parent if git_dir.name == ".git" else self.root

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.state / "cache")

    @cached_property
    def objects(self) -> Objects:
        return Objects([*self.git, "cat-file", "--batch"], self.root, self.env)

    def attempt(self, *args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return _run(self.git, args, self.root, self.env, stdin)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.returncode:
            raise GitError(args[0], os.fsdecode(done.stderr or done.stdout))
        return done.stdout

    def run_as_user(self, *args: str) -> None:
        """For a command that runs the user's hooks, which would inherit the options of `run`."""
        done = _run(["git"], args, self.root, self.env)
        if done.returncode:
            verb = next(arg for arg in args if arg.isalpha())
            raise GitError(verb, os.fsdecode(done.stdout.rstrip() + b"\n" + done.stderr))

    def ask(self, *args: str) -> str | None:
        """Git's answer, or None where it has none."""
        done = self.attempt(*args)
        return None if done.returncode else os.fsdecode(done.stdout).strip()

    def paths(self, *args: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision names, if this repository has it."""
        # The process that reads objects answers sooner than a new one. Only a new one is sure of a no.
        if re.fullmatch(r"HEAD|refs/[\w./-]+|[0-9a-f]{40}", revision) and (
            commit := self.objects.commit_id(revision)
        ):
            return commit
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def branch(self) -> str | None:
        """The branch that HEAD is on."""
        ref = self.ask("symbolic-ref", "--quiet", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self.ask("merge-base", "--is-ancestor", older, newer) is not None

    def setting(self, key: str) -> str | None:
        return self.ask("config", "--get", key)


def open_repo(folder: Path) -> Repo:
    """The repository whose working tree holds this folder."""
    asked = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"]
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder")
    try:
        done = _run(["git"], asked, folder, environment())
    except FileNotFoundError:
        raise BadInput("Git is not installed, or not on the PATH", fix="Install Git 2.36 or later.") from None
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().removeprefix("fatal: ")
        raise BadInput(
            f"{folder} is not a Git repository that can be worked in ({said})",
            fix="Change to your blog's folder, or start one: copydesk init blog",
        )
    return Repo(*map(Path, os.fsdecode(done.stdout).splitlines()))


def open_git_dir(folder: Path, *, quarantined: bool = False) -> Repo:
    """A repository by its Git folder alone: a remote on this machine, or the one that runs a receive hook."""
    folder = folder.resolve()
    git_dir = folder / ".git" if (folder / ".git").is_dir() else folder
    return Repo(git_dir, git_dir, git_dir, quarantined=quarantined)


def open_repo_or_bare(folder: Path) -> Repo:
    is_bare = (folder / "objects").is_dir() and (folder / "HEAD").is_file() and folder.name != ".git"
    return open_git_dir(folder) if is_bare else open_repo(folder)


def _run(
    git: list[str], args: Sequence[str], folder: Path, env: dict[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    with log.timed("git", *args) as outcome:
        done = subprocess.run(
            [*git, *args], cwd=folder, env=env, input=stdin, capture_output=True, check=False
        )
        outcome.append(f"exit {done.returncode}")
        return done


def environment(*, quarantined: bool = False) -> dict[str, str]:
    """The environment for Git. Pre-receive needs the quarantine's variables to read what was pushed."""
    dropped = _LOCATING if quarantined else REDIRECTING
    return {name: value for name, value in os.environ.items() if name not in dropped}


def is_zero(object_id: str) -> bool:
    """Whether a hook's id means "no commit", in either hash format."""
    return not object_id.strip("0")


def without_credentials(said: str) -> str:
    return re.sub(r"(?<=://)[^/\s]+@", "", said)


def quoted(path: str) -> bytes:
    """A path as Git's line-based commands take it, whatever it holds."""
    return b'"' + re.sub(rb'["\\\x00-\x1f]', lambda found: b"\\%03o" % found[0][0], os.fsencode(path)) + b'"'
