"""The remote that publishes: reading its tips, and moving one of its branches only from a known tip."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from copydesk.errors import Held
from copydesk.repo.git import GitError, Repo, open_git_dir, without_credentials
from copydesk.repo.locks import locked
from copydesk.util.text import argument


class Pushed(NamedTuple):
    moved: bool  # this very push moved the branch
    output: str  # Git's, without credentials

    def remedy(self, branch: str) -> str:
        """For a push that keeps failing though the branch has not moved."""
        if re.search("No space left|Out of diskspace|Disk quota exceeded", self.output):
            return "Free some space on the disk that is full"
        if ".lock': File exists" in self.output:
            return "If no push is under way, remove the `.lock` file that Git names, on the remote"
        return f"Make sure that you may push to `{branch}`"


class Remote:
    """One URL serves both fetch and push: with a separate push URL, a fetch could miss what was pushed."""

    def __init__(self, repo: Repo, name: str, url: str) -> None:
        self.repo = repo
        self.name = name
        self.url = url

    def private_ref(self, name: str) -> str:
        return f"refs/copydesk/{self.name}/{name}"

    def remember(self, name: str, commit: str) -> None:
        with locked(self.repo, "fetch"):
            self.repo.run("update-ref", self.private_ref(name), commit)

    def tracking_ref(self, branch: str) -> str:
        return f"refs/remotes/{self.name}/{branch}"

    def on_this_machine(self) -> Repo | None:
        """The remote's own repository, if its address is a path that exists."""
        path = Path(unquote(self.url[7:]) if self.url.startswith("file://") else self.url)
        there = path.is_absolute() and ((path / "objects").is_dir() or (path / ".git").is_dir())
        return open_git_dir(path) if there else None

    def fetch(self, *branches: str) -> list[str | None]:
        """The tip of each branch, or None if it has none. A failure raises: an old tip is never used."""
        tips = self._tips(branches)
        refs = {branch: self.private_ref(f"heads/{branch}") for branch in tips}
        if stale := [branch for branch, tip in tips.items() if self.repo.resolve(refs[branch]) != tip]:
            # Two fetches into one ref collide.
            with locked(self.repo, "fetch"):
                self._run(*_FETCH, "--", self.url, *(f"+refs/heads/{name}:{refs[name]}" for name in stale))
                tips |= {branch: self.repo.resolve(refs[branch]) or "" for branch in stale}
        return [tips.get(branch) for branch in branches]

    def fetch_all(self, but: Iterable[str] = ()) -> dict[str, str]:
        """The tip of every branch, by its name."""
        folder, left_out = self.private_ref("branches/"), (f"^refs/heads/{name}" for name in but)
        with locked(self.repo, "fetch"):
            self._run(*_FETCH, "--prune", "--", self.url, f"+refs/heads/*:{folder}*", *left_out)
            return self.known_branches()

    def known_branches(self) -> dict[str, str]:
        """As `fetch_all` last found them."""
        folder = self.private_ref("branches/")
        listed = self._run("for-each-ref", "--format=%(objectname) %(refname)", folder).split("\n")[:-1]
        return {ref.removeprefix(folder): tip for tip, _, ref in (line.partition(" ") for line in listed)}

    def fetch_commit(self, commit: str) -> str | None:
        """A commit that this clone may lack, if the remote will give it."""
        if self.repo.resolve(commit) is None and re.fullmatch("[0-9a-f]{40,64}", commit):
            self.repo.attempt(*_FETCH, "--", self.url, commit)
        return self.repo.resolve(commit)

    def fetch_history(self, branch: str) -> None:
        """Give a shallow clone the whole history of a branch."""
        with locked(self.repo, "fetch"):
            self._run(*_FETCH, "--unshallow", "--", self.url, f"refs/heads/{branch}")

    def push(self, commit: str, branch: str, expected: str | None, *, remember: bool = True) -> Pushed:
        ref = f"refs/heads/{branch}"
        flags = ["--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"]
        done = self.repo.attempt(
            "push", *flags, f"--force-with-lease={ref}:{expected or ''}", "--", self.url, f"{commit}:{ref}"
        )
        # Exit 0 is not enough: pushing a commit that the branch already has succeeds too, marked `=`.
        moved = re.search(rb"(?m)^%s\t" % (b" " if expected else rb"\*"), done.stdout) is not None
        if moved and remember:
            self.remember(f"heads/{branch}", commit)
        return Pushed(moved, without_credentials(os.fsdecode(done.stderr + done.stdout).strip()))

    def _tips(self, branches: tuple[str, ...]) -> dict[str, str]:
        wanted = {f"refs/heads/{branch}": branch for branch in branches}
        listed = (line.split("\t") for line in self._run("ls-remote", "--", self.url, *wanted).splitlines())
        return {wanted[ref]: tip for tip, ref in listed if ref in wanted}

    def _run(self, *args: str) -> str:
        try:
            return os.fsdecode(self.repo.run(*args))
        except GitError as error:
            raise Held(
                f"the remote `{self.name}` cannot be read: {error.cause}",
                fix=f"Check the connection with `git ls-remote {self.name}`, then try again.",
            ) from None


# Never `--depth`, which would make a full clone shallow.
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc")


class SelfRemote(Remote):
    """A bare repository that publishes from its own hook, and so is its own remote."""

    def __init__(self, repo: Repo, name: str) -> None:
        super().__init__(repo, name, str(repo.git_dir))

    def private_ref(self, name: str) -> str:
        return f"refs/copydesk/self/{name}"

    def fetch(self, *branches: str) -> list[str | None]:
        return [self.repo.resolve(f"refs/heads/{branch}") for branch in branches]

    def fetch_history(self, branch: str) -> None:
        """There is nowhere to get more from."""

    def push(self, commit: str, branch: str, expected: str | None, *, remember: bool = True) -> Pushed:
        done = self.repo.attempt("update-ref", f"refs/heads/{branch}", commit, expected or "")
        return Pushed(done.returncode == 0, os.fsdecode(done.stderr).strip())


def remote_names(repo: Repo) -> list[str]:
    return (repo.ask("remote") or "").split()


def named(repo: Repo, name: str) -> Remote | None:
    url = repo.ask("remote", "get-url", "--push", "--", name)
    return None if url is None else Remote(repo, name, absolute(repo, url))


def named_or_origin(repo: Repo, name: str) -> Remote | None:
    """The remote that the settings name. A fresh clone of it, as in CI, knows it as `origin`."""
    return named(repo, name) or named(repo, "origin")


def push_command(repo: Repo, name: str, branch: str) -> str:
    """What a person types to get their commits onto a remote's branch."""
    current, remote = repo.branch(), named_or_origin(repo, name)
    name = remote.name if remote else name
    if current not in (branch, None) and repo.git_dir != repo.common_dir:
        # A linked worktree cannot switch to a branch that the main one has.
        return f"git push {name} HEAD:{branch}"
    if current not in (branch, None):
        return f"git switch {branch} && git merge {argument(current or '')} && git push {name} {branch}"
    push = "git push" if repo.setting(f"branch.{branch}.remote") == name else f"git push {name} {branch}"
    fetched = repo.resolve(f"refs/remotes/{name}/{branch}")
    is_behind = fetched and not repo.is_ancestor(fetched, "HEAD")
    return f"git pull --no-rebase {name} {branch} && {push}" if is_behind else push


def absolute(repo: Repo, url: str) -> str:
    """An address that means the same in every worktree: a relative path is taken from the main one."""
    if re.match(r"[^/]+:", url):
        return url
    return os.path.normpath(repo.home / Path(url).expanduser())


def default_branch(repo: Repo, name: str) -> str | None:
    """The branch that the remote's HEAD was on when it was cloned."""
    head = repo.ask("symbolic-ref", "--quiet", f"refs/remotes/{name}/HEAD")
    return head.removeprefix(f"refs/remotes/{name}/") if head else None
