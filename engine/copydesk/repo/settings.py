"""The settings, as a commit or the working tree has them."""

from hashlib import sha256

from copydesk import config
from copydesk.config import Settings
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util import limits


def settings_in(snapshot: Snapshot) -> Settings | None:
    present = snapshot.has(config.FILE) or snapshot.is_link(config.FILE)
    return _parsed(snapshot.repo, snapshot.read(config.FILE)) if present else None


def working_settings(repo: Repo) -> Settings:
    file = repo.root / config.FILE
    if not file.is_file():
        if outside_checkout := settings_in(Worktree(repo)):
            return outside_checkout
        raise BadInput(f"{repo.root} has no {config.FILE}", fix="Set it up with: copydesk init")
    limits.refuse_above(limits.TEXT_BYTES, file.stat().st_size, config.FILE)
    return _parsed(repo, file.read_bytes())


def _parsed(repo: Repo, data: bytes) -> Settings:
    """Cached by content rather than by path, since a push reads two versions of the file."""
    return repo.cache.get("settings", sha256(data).hexdigest(), "", Settings, lambda: parse_settings(data))
