"""Installing the hooks beside whatever hooks are there already.

In Git's own hooks folder, a hook of the user's is renamed and still runs. A folder named by `core.hooksPath`
may be tracked or serve other repositories, so it is left as it is: this clone gets a folder of its own, whose
hooks call the ones there. That folder is named in a file which Git's settings include last, so the user's own
value stays in place, and a tool that sets it again does not switch the gate off.
"""

import os
import re
import shlex
import shutil
import sys
from itertools import count
from os.path import lexists
from pathlib import Path

from copydesk.errors import Held
from copydesk.repo.git import Repo
from copydesk.repo.porcelain import configure, porcelain
from copydesk.util.bundled import fill_template
from copydesk.util.files import write_whole

MARKER = b"\n# copydesk-hook:"
SAVED = ".before-copydesk"
_FORWARDING = "copydesk/hooks"
_INCLUDED = f"{_FORWARDING}/config"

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
    folder = hooks_folder(repo)
    return all(_calls_us(repo, folder / name) for name in hook_names(repo))


def off_warning(repo: Repo) -> str | None:
    """For a person's clone. A CI runner pushes no posts, and has no use for hooks."""
    if os.environ.get("CI", "").lower() not in ("", "0", "false") or is_installed(repo):
        return None
    return "the gate is off: it is not installed in this clone, or Git skips it; run `copydesk hooks install`"


def install(repo: Repo) -> list[Path]:
    """Returns the user's own hooks that ours now call."""
    _stop_forwarding(repo)
    folder = hooks_folder(repo)
    if folder == (repo.common_dir / "hooks").resolve():
        return [own for name in hook_names(repo) for own in _install_in_place(folder, name)]
    _uninstall_in_place(repo)
    _install_forwarding(repo)
    if not is_installed(repo):
        raise Held(
            "`core.hooksPath` is set in a place that overrides this clone's settings, so the gate is off",
            fix="Move it to the local settings. This shows it: git config --show-origin core.hooksPath",
        )
    return [hook for name in hook_names(repo) if (hook := folder / name).exists()]


def uninstall(repo: Repo) -> bool:
    """Put back what was there before. False if none of ours was installed."""
    removed = [_stop_forwarding(repo), _uninstall_in_place(repo)]
    shutil.rmtree(repo.common_dir / _FORWARDING, ignore_errors=True)
    return any(removed)


def _stop_forwarding(repo: Repo) -> bool:
    included = repo.ask("config", "--local", "--fixed-value", "--unset-all", "include.path", _INCLUDED)
    if not (_local_hooks_path(repo) or "").endswith(_FORWARDING):
        return included is not None
    # The first release replaced the user's value, and kept it under another name.
    if repo.setting("copydesk.hooksPathWasLocal") == "true":
        configure(repo, "core.hooksPath", repo.setting("copydesk.hooksPath") or "")
    else:
        porcelain(repo.root, "config", "--local", "--unset", "core.hooksPath")
    return True


def _uninstall_in_place(repo: Repo) -> bool:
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


def _install_forwarding(repo: Repo) -> None:
    folder = repo.common_dir / _FORWARDING
    write_whole(folder / "own-hooks", fill_template("hooks/own-hooks.sh").encode(), 0o777)
    for name in _FORWARDED.split():
        own = f'"$("${{0%/*}}/own-hooks")/{name}"'
        if name in hook_names(repo):
            _write_shim(folder / name, own)
        else:
            write_whole(folder / name, fill_template("hooks/forward.sh", OWN=own).encode(), 0o777)
    # A relative path survives a move, but only an absolute one is found from a linked worktree. So the
    # absolute one applies for as long as the clone stays where it is.
    included, here = repo.common_dir / _INCLUDED, re.sub(r"[][*?\\]", r"\\\g<0>", str(repo.common_dir))
    included.unlink(missing_ok=True)
    for file, key, value in (
        (folder / "config-here", "core.hooksPath", str(folder)),
        (included, "core.hooksPath", os.path.relpath(folder, repo.home)),
        (included, f"includeIf.gitdir:{here}.path", "config-here"),
        (included, f"includeIf.gitdir:{here}/.path", "config-here"),
    ):
        repo.run("config", f"--file={file}", key, value)
    repo.run("config", "--local", "--add", "include.path", _INCLUDED)


def _write_shim(hook: Path, own: str) -> None:
    shim = fill_template("hooks/shim.sh", HOOK=hook.name, PYTHON=shlex.quote(sys.executable), OWN=own)
    write_whole(hook, shim.encode(), 0o777)


def _local_hooks_path(repo: Repo) -> str | None:
    return repo.ask("config", "--local", "--get", "core.hooksPath")


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and MARKER in hook.read_bytes()[:200]


def _calls_us(repo: Repo, hook: Path) -> bool:
    """Ours; or pre-commit's, which keeps ours as `.legacy` and runs it, or has the gate among its own."""
    if _runs(hook) or not os.access(hook, os.X_OK):
        return _runs(hook)
    listed = repo.root / ".pre-commit-config.yaml"
    is_listed = listed.is_file() and re.search(rb"copydesk[- ]gate", listed.read_bytes()) is not None
    return _runs(hook.with_name(f"{hook.name}.legacy")) or (is_listed and b"pre-commit" in hook.read_bytes())


def _runs(hook: Path) -> bool:
    return _is_ours(hook) and bool(hook.stat().st_mode & 0o100)


def _is_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()
