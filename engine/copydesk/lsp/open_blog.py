"""A blog as its editor has it: the saved files, with the unsaved texts over them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.paths import slug_of
from copydesk.posts.share_texts import share_slug
from copydesk.repo.cache import Cache
from copydesk.repo.commits import on_disk
from copydesk.repo.git import Repo
from copydesk.repo.overlay import Overlay
from copydesk.repo.settings import working_settings
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util.files import write_whole
from copydesk.util.text import decode, one_line
from copydesk.workspace import PostStatus, Workspace


class _UnsavedCache(Cache):
    def save(self) -> None:
        """Its answers may be about text that is never saved."""


class OpenBlog:
    def __init__(self, root: Path) -> None:
        self.workspace = Workspace(root)
        self._objects = TemporaryDirectory(prefix="copydesk-")
        _keep_unchanged(self.workspace.repo, self._objects.name)
        self._overlay: Overlay | None = None
        self._statuses: dict[str, PostStatus] = {}

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    def forget(self) -> None:
        """Files may have changed, so the next use reads them again."""
        self._overlay, self._statuses = None, {}

    def slug_of(self, path: str) -> str | None:
        """Of a post, or of a share text's post."""
        return share_slug(self.settings, path) or slug_of(self.settings, path)

    def with_texts(self, texts: Mapping[str, str]) -> Overlay:
        """One snapshot serves many keystrokes, since it keeps what is known of all the other posts."""
        if self._overlay is None:
            self.workspace.settings = working_settings(self.workspace.repo)
        saved = self._overlay.base if self._overlay else Worktree(self.workspace.repo)
        files = {path: text.encode(errors="replace") for path, text in texts.items()}
        files = {path: data for path, data in files.items() if not _is_saved(saved, path, data)}
        if self._overlay is None or self._overlay.files.keys() != files.keys():
            self._overlay = Overlay(saved, files)
        self._overlay.files = files
        return self._overlay

    def accept(self, word: str) -> None:
        """Add it to the file of accepted words. This is all that the server ever writes."""
        path = self.settings.words_path
        file = on_disk(self.workspace.repo, path)
        listed = file.read_bytes() if file.exists() else b""
        decode(listed, path)  # raises for another encoding, which one line more would corrupt
        end = b"\r\n" if b"\r\n" in listed else b"\n"
        if listed and not listed.endswith(b"\n"):
            listed += end
        write_whole(file, listed + one_line(word).encode() + end)

    def saved_status(self, slug: str) -> PostStatus | None:
        """None for a post that was never saved."""
        with suppress(CopydeskError):
            self._statuses[slug] = self._statuses.get(slug) or self.workspace.status([slug])[0]
        return self._statuses.get(slug)


def _keep_unchanged(repo: Repo, folder: str) -> None:
    """Reading a file whose line ends Git converts stores it, so such objects go to a folder of our own."""
    (Path(folder) / "info").mkdir()
    (Path(folder) / "info/alternates").write_bytes(bytes(repo.common_dir / "objects"))
    vars(repo).pop("objects", None)  # its process started with the old environment
    repo.env["GIT_OBJECT_DIRECTORY"] = folder
    repo.cache = _UnsavedCache(repo.state / "cache")


def _is_saved(saved: Snapshot, path: str, typed: bytes) -> bool:
    """Editors differ in whether they report a byte-order mark, the file's line ends and its last one."""
    try:
        sides = (decode(data, path) for data in (saved.read(path), typed))
        return len({side.removesuffix("\n") for side in sides}) == 1
    except CopydeskError:
        return False
