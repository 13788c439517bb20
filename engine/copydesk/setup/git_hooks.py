"""Installing the hooks beside whatever hooks are there already.

In Git's own hooks folder, a hook of the user's is renamed and still runs. A folder named by `core.hooksPath`
may be tracked or serve other repositories, so it is left as it is: this clone gets a folder of its own, whose
hooks call the ones there.
"""

import shlex
import shutil
import sys
from itertools import count
from os.path import lexists
from pathlib import Path

from copydesk.repo.git import Repo
from copydesk.repo.porcelain import configure, porcelain
from copydesk.util.bundled import fill_template
from copydesk.util.files import write_whole

MARKER = b"\n# copydesk-hook:"
SAVED = ".before-copydesk"
_FORWARDING = "copydesk/hooks"

# Not push-to-checkout, proc-receive or fsmonitor-watchman: those change Git's behaviour merely by existing.
_FORWARDED = """
    applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
    post-commit pre-rebase post-checkout post-merge pre-push pre-receive update post-receive post-update
    reference-transaction pre-auto-gc post-rewrite sendemail-validate post-index-change
"""


def hook_names(repo: Repo) -> tuple[str, ...]:
    return ("pre-receive", "post-receive") if repo.is_bare else ("pre-push",)


def hooks_folder(repo: Repo) -> Path:
    """Where Git looks for hooks now."""
    return (repo.root / (repo.ask("rev-parse", "--git-path", "hooks") or "hooks")).resolve()


def is_installed(repo: Repo) -> bool:
    """Whether each hook is ours, or is pre-commit's, which keeps ours as `.legacy` and runs it."""
    folder = hooks_folder(repo)
    return all(_runs(folder / name) or _runs(folder / f"{name}.legacy") for name in hook_names(repo))


def install(repo: Repo) -> list[Path]:
    """Returns the user's own hooks that ours now call."""
    folder, named = hooks_folder(repo), repo.setting("core.hooksPath")
    if folder == (repo.common_dir / "hooks").resolve():
        return [own for name in hook_names(repo) for own in _install_in_place(folder, name)]
    if not (named or "").endswith(_FORWARDING):
        configure(repo, "copydesk.hooksPath", named or "")
        configure(repo, "copydesk.hooksPathWasLocal", str(_local_hooks_path(repo) is not None).lower())
    return _install_forwarding(repo, repo.ask("config", "--type=path", "copydesk.hooksPath") or "/dev/null")


def uninstall(repo: Repo) -> bool:
    """Put back what was there before. False if none of ours was installed."""
    if (_local_hooks_path(repo) or "").endswith(_FORWARDING):
        if repo.setting("copydesk.hooksPathWasLocal") == "true":
            configure(repo, "core.hooksPath", repo.setting("copydesk.hooksPath") or "")
        else:
            porcelain(repo.root, "config", "--local", "--unset", "core.hooksPath")
        shutil.rmtree(repo.common_dir / _FORWARDING, ignore_errors=True)
        return True
    folder = repo.common_dir / "hooks"
    ours = [(name, hook) for name in hook_names(repo) for hook in folder.glob(f"{name}*") if _is_ours(hook)]
    for _, hook in ours:
        hook.unlink()
    for name in dict(ours):
        saved = sorted(folder.glob(f"{name}{SAVED}*"))
        if saved and not lexists(folder / name):
            saved[-1].rename(folder / name)
    return bool(ours)


def _install_in_place(folder: Path, name: str) -> list[Path]:
    hook = folder / name
    if lexists(hook) and not _is_ours(hook):
        places = (folder / f"{name}{SAVED}{f'.{number}' if number > 1 else ''}" for number in count(1))
        hook.rename(next(place for place in places if not lexists(place) or _is_same(place, hook)))
    _write_shim(hook, own=f'"${{0%/*}}"/{name}{SAVED}*')
    return sorted(folder.glob(f"{name}{SAVED}*"))


def _install_forwarding(repo: Repo, theirs: str) -> list[Path]:
    folder = repo.common_dir / _FORWARDING
    for name in _FORWARDED.split():
        own = shlex.quote(f"{theirs}/{name}")
        if name in hook_names(repo):
            _write_shim(folder / name, own)
        else:
            write_whole(folder / name, fill_template("hooks/forward.sh", OWN=own).encode(), 0o777)
    # Absolute, because a relative path would not be found from a linked worktree.
    configure(repo, "core.hooksPath", str(folder))
    return [hook for name in hook_names(repo) if (hook := repo.root / theirs / name).exists()]


def _write_shim(hook: Path, own: str) -> None:
    shim = fill_template("hooks/shim.sh", HOOK=hook.name, PYTHON=shlex.quote(sys.executable), OWN=own)
    write_whole(hook, shim.encode(), 0o777)


def _local_hooks_path(repo: Repo) -> str | None:
    return repo.ask("config", "--local", "--get", "core.hooksPath")


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and MARKER in hook.read_bytes()[:200]


def _runs(hook: Path) -> bool:
    return _is_ours(hook) and bool(hook.stat().st_mode & 0o100)


def _is_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()
