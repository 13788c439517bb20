"""Running the site's own build, in a copy of the working tree that holds the bytes being checked."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet

from copydesk.approval.finding import Finding
from copydesk.approval.manifest import readable_entries
from copydesk.approval.subject import Subject
from copydesk.checks.rules.judged import BUILD
from copydesk.config import Settings
from copydesk.models import program
from copydesk.posts.paths import find_posts
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util.files import write_whole
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import one_line

TIMEOUT = 600

# The whole site is built, so one success holds for every post that is checked in the same files.
_BUILT: WeakSet[Snapshot] = WeakSet()

# What a build needs and Git usually ignores. Packages are too many to copy, so each is linked.
_PACKAGES = ("node_modules", "vendor", ".bundle", ".venv", "venv")
_KEPT_HIDDEN = (".bin", ".pnpm")


def build_findings(snapshot: Snapshot, settings: Settings, subject: Subject) -> list[Finding]:
    output = None if snapshot in _BUILT else _build_error(snapshot, settings, subject, without=[])
    if output is None:
        _BUILT.add(snapshot)
        return []
    others = _other_drafts(snapshot, settings, subject)
    alone = _build_error(snapshot, settings, subject, without=others) if others else output
    if alone is None:
        return [
            _finding(subject.path, "This post builds, but another draft does not", output, warn_only=True)
        ]
    return [_finding(subject.path, "The site's build fails", alone)]


def _other_drafts(snapshot: Snapshot, settings: Settings, subject: Subject) -> list[str]:
    approved = {slug for slug, entry in readable_entries(snapshot, settings).items() if entry.approval}
    posts = find_posts(snapshot, settings)
    return [path for slug in posts.keys() - approved - {subject.slug} for path in posts[slug]]


def _build_error(snapshot: Snapshot, settings: Settings, subject: Subject, without: list[str]) -> str | None:
    with tempfile.TemporaryDirectory(prefix="copydesk-", ignore_cleanup_errors=True) as folder:
        files = {path: snapshot.content(path) for path in subject.hashes}
        return build_in(Path(folder).resolve() / "site", snapshot, settings, files, without)


def build_in(
    copy: Path,
    snapshot: Snapshot,
    settings: Settings,
    files: dict[str, bytes],
    without: list[str],
    **variables: str,
) -> str | None:
    """Copy the tree there, with these files in it, and build. Returns the generator's output if it failed."""
    _copy_tree(snapshot, settings, copy, {*without, *files})
    for path, data in files.items():
        write_whole(copy / path, data)
    ran = program.run(
        "the build command", settings.check.build, copy / settings.site.root, b"", TIMEOUT, **variables
    )
    if ran.status == 0:
        return None
    output = ran.output
    return output.replace(f"{copy}/", "").replace(str(copy), ".").strip() or f"status {ran.status}"


def _copy_tree(snapshot: Snapshot, settings: Settings, copy: Path, left_out: set[str]) -> None:
    root, site = snapshot.repo.root, Path(settings.site.root)
    # Generators ask Git for dates and authors.
    snapshot.repo.run("clone", "--quiet", "--shared", "--no-checkout", "--template=", str(root), str(copy))
    overlooked = set(Worktree(snapshot.repo).overlooked())
    for path in snapshot.under("."):
        if path not in left_out:
            if path in overlooked and snapshot.has(path):
                write_whole(copy / path, snapshot.content(path))
            _copy(root / path, copy / path)
    for theme in (root / site).glob("themes/*"):
        _copy(theme, copy / site / "themes" / theme.name)
    for packages in {folder / name for folder in (Path(), site) for name in _PACKAGES}:
        if (root / packages).is_dir() and not (copy / packages).exists():
            (copy / packages).mkdir(parents=True)
            for package in (root / packages).iterdir():
                if not package.name.startswith(".") or package.name in _KEPT_HIDDEN:
                    (copy / packages / package.name).symlink_to(package)


def _copy(source: Path, target: Path) -> None:
    if target.exists() or target.is_symlink():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    # A link is copied as what it leads to, or the build could write through it.
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    else:
        with suppress(FileNotFoundError):
            shutil.copy2(source, target)


def _finding(path: str, lead: str, output: str, warn_only: bool = False) -> Finding:
    hidden = {line for line, _ in secrets_in(output)}
    lines = [line for at, line in enumerate(output.split("\n"), 1) if line.strip() and at not in hidden]
    errors = [line for line in lines if re.search(r"error|exception|fail", line, re.IGNORECASE)]
    place = re.search(rf"{re.escape(path.rpartition('/')[2])}:(\d{{1,7}})", output)
    words = one_line(" ".join(dict.fromkeys(errors or lines[-4:])))[:600]
    return BUILD.finding(path, int(place[1]) if place else 1, f"{lead}: {words}", warn_only=warn_only)
