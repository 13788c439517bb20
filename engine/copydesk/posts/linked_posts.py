"""The post that a link to a Markdown file means, even after either of the two was renamed."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec.structs import replace

from copydesk.config import Settings
from copydesk.posts.covered import candidates
from copydesk.posts.post import Post
from copydesk.repo import history
from copydesk.repo.snapshot import Committed, Snapshot


class LinkedPosts:
    """History is read only for a link to a file that is not there, and after `fetch_history` has run."""

    def __init__(
        self, files: Snapshot, settings: Settings, fetch_history: Callable[[], None] = lambda: None
    ) -> None:
        self.files, self.settings, self.fetch_history = files, settings, fetch_history

    def find(self, post: Post, reference: str, has: Callable[[str], bool] | None = None) -> str | None:
        """The path of the file now. `has` knows of further files that count as being there."""
        paths = self._paths(post, reference)
        return next((path for path in paths if (has and has(path)) or self.files.has(path)), None)

    def _paths(self, post: Post, reference: str) -> Iterator[str]:
        yield from (paths := self._as_written(post, reference))
        # Renaming a post changes none of its bytes, so its links may start from a folder that it has left.
        for old, new in self._renames.items():
            paths += self._as_written(replace(post, path=old), reference) if new == post.path else []
        for path in paths:
            yield from (path, self._renames.get(path, path))

    def _as_written(self, post: Post, reference: str) -> list[str]:
        """On GitHub and in an editor, `/` is the top of the repository. On a site, it may be the desk."""
        paths = candidates(self.settings, post, reference)
        if reference.startswith("/"):
            for top in ("", self.settings.on_desk("")):
                paths += candidates(
                    self.settings, replace(post, path=posixpath.join(top, "_")), f".{reference}"
                )
        return paths

    @cached_property
    def _renames(self) -> dict[str, str]:
        self.fetch_history()
        repo = self.files.repo
        tip = self.files.commit if isinstance(self.files, Committed) else repo.resolve("HEAD")
        return history.renames(repo, self.settings.post_folders.values(), tip) if tip else {}
