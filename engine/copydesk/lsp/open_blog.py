"""A blog as its editor has it: the saved files, with the unsaved texts over them. Nothing is written."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from copydesk.errors import CopydeskError
from copydesk.posts.paths import slug_of
from copydesk.posts.share_texts import share_slug
from copydesk.repo.cache import Cache
from copydesk.repo.git import Repo
from copydesk.repo.overlay import Overlay
from copydesk.repo.settings import working_settings
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util.text import decode
from copydesk.workspace import PostStatus, Workspace

# There is no file watcher, so what was done in a terminal shows once the typing has paused for this long.
_PAUSE = 3


class _UnsavedCache(Cache):
    def save(self) -> None:
        """Its answers may be about text that is never saved."""


class OpenBlog:
    def __init__(self, root: Path) -> None:
        self.workspace = Workspace(root)
        self._objects = TemporaryDirectory(prefix="copydesk-")
        _keep_unchanged(self.workspace.repo, self._objects.name)
        self._reread()

    def forget(self) -> None:
        """Files may have changed, so the next use reads them again."""
        self._used = -math.inf

    def _reread(self) -> None:
        self.settings = self.workspace.settings = working_settings(self.workspace.repo)
        self._saved = Worktree(self.workspace.repo)
        self._statuses: dict[str, PostStatus] = {}
        self._used = time.monotonic()

    def slug_of(self, path: str) -> str | None:
        """Of a post, or of a share text's post."""
        return share_slug(self.settings, path) or slug_of(self.settings, path)

    def with_texts(self, texts: Mapping[str, str]) -> Overlay:
        if time.monotonic() - self._used > _PAUSE:
            self._reread()
        self._used = time.monotonic()
        changed = {path: text for path, text in texts.items() if not _is_saved(self._saved, path, text)}
        return Overlay(self._saved, {path: text.encode(errors="replace") for path, text in changed.items()})

    def saved_status(self, slug: str) -> PostStatus | None:
        """None for a post that was never saved."""
        with suppress(CopydeskError):
            self._statuses[slug] = self._statuses.get(slug) or self.workspace.status([slug])[0]
        self._used = time.monotonic()
        return self._statuses.get(slug)


def _keep_unchanged(repo: Repo, folder: str) -> None:
    """Reading a file whose line ends Git converts stores it, so such objects go to a folder of our own."""
    (Path(folder) / "info").mkdir()
    (Path(folder) / "info/alternates").write_bytes(bytes(repo.common_dir / "objects"))
    vars(repo).pop("objects", None)  # its process started with the old environment
    repo.env["GIT_OBJECT_DIRECTORY"] = folder
    repo.cache = _UnsavedCache(repo.state / "cache")


def _is_saved(saved: Snapshot, path: str, text: str) -> bool:
    """Editors differ in whether they report a byte-order mark, the file's line ends and its last one."""
    try:
        sides = (decode(data, path) for data in (saved.read(path), text.encode(errors="replace")))
        return len({side.removesuffix("\n") for side in sides}) == 1
    except CopydeskError:
        return False
