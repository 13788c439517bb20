"""Real repositories for tests."""

import subprocess

from copydesk.repo.git import open_repo
from copydesk.repo.snapshot import snapshot_at


def try_git(folder, *args):
    """Run Git; `.stdout` holds both streams, as a person sees them."""
    return subprocess.run(
        ["git", *map(str, args)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def git(folder, *args):
    done = try_git(folder, *args)
    assert done.returncode == 0, done.stdout
    return done.stdout.strip()


def write(root, files):
    """Write text or bytes at each path; None removes the file."""
    for path, content in files.items():
        place = root / path
        place.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            place.unlink()
        else:
            place.write_bytes(content.encode() if isinstance(content, str) else content)


def commit(root, files=None, message="Edit"):
    """Write these files, commit everything, and return the commit's id."""
    write(root, files or {})
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(root, "rev-parse", "HEAD")


def repo_of(root, files):
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "--quiet", "--template=")
    commit(root, files)
    return open_repo(root)


def snapshot_of(root, files):
    return snapshot_at(repo_of(root, files))
