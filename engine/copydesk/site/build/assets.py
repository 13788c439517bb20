"""Choosing the paths on the site of a post's page and files."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from urllib.parse import unquote

from copydesk.config import Settings
from copydesk.posts.covered import covered_files, resolve
from copydesk.posts.post import Post, read_post
from copydesk.posts.share_texts import text_paths
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build import layout, pictures
from copydesk.site.build.page import PageInput
from copydesk.site.build.summary import body_info, summary_of
from copydesk.site.build.templates import Theme


@dataclass(frozen=True)
class LivePost:
    """One post as it is to be shown."""

    id: str
    path: str
    files: Snapshot  # exactly its covered files
    date: datetime
    address: str
    former: tuple[str, ...] = ()  # addresses that now redirect
    written: datetime | None = None  # when its page first went up
    corrected: datetime | None = None


class PlacedPost:
    def __init__(
        self,
        settings: Settings,
        published: LivePost,
        taken: layout.UsedPaths,
        address_of: Callable[[Post, str], str | None] = lambda post, reference: None,
    ) -> None:
        self.settings = settings
        self.published = published
        self.post = post = read_post(published.files, settings, published.path)
        self.file = layout.page_file(published.address)
        info = body_info(settings, published.files, post)
        date = published.date.astimezone(settings.zone).replace(microsecond=0)
        self.summary = summary_of(post, info, published.address, date)
        self.updated = max(date, (published.corrected or date).astimezone(settings.zone))
        self.assets = {path: self._place(path, taken) for path in assets_of(settings, published.files, post)}
        linked = (re.split("[?#]", reference)[0] for reference in info.linked)
        self.links = {unquote(link): address[1:] for link in linked if (address := address_of(post, link))}
        self.fingerprint = layout.fingerprint(published.files, [post.path, *self.assets])
        self.summary_key = layout.digest(
            post.title or post.slug,
            published.address,
            self.summary.date.isoformat(),
            info.description,
            info.language,
            post.tags,
        )
        self.key = layout.digest(self.summary_key, self.fingerprint, self.assets, self.links)

    def page(self, theme: Theme) -> PageInput:
        files = self.published.files
        images = [path for path in self.assets if path.lower().endswith(pictures.SUFFIXES)]
        sizes = {path: self._size(path) for path in images}
        data = files.read(self.post.path)
        return PageInput(
            self.settings,
            theme,
            self.post,
            self.summary,
            self.file,
            data,
            self.assets,
            self.links,
            sizes,
            {path for path in images if files.remember("pale", path, bool, partial(self._is_pale, path))},
            self.fingerprint,
        )

    def _size(self, path: str) -> pictures.Size | None:
        files = self.published.files
        size = files.remember(
            "size", path, list[int], lambda _: [*(pictures.size_of(files.content(path)) or ())]
        )
        return (size[0], size[1]) if size else None

    def _is_pale(self, path: str, _: bytes) -> bool:
        return pictures.is_pale(self.published.files.content(path))

    def _place(self, path: str, taken: layout.UsedPaths) -> str:
        """Beside the page, so that two posts that show one file each keep the version approved for them."""
        folder = posixpath.dirname(self.post.path)
        below = path.removeprefix(f"{folder}/") if path.startswith(f"{folder}/") else posixpath.basename(path)
        beside = (layout.folder_of(self.published.address) + below).lstrip("/")
        if layout.is_plain(beside) and "/." not in f"/{beside}" and taken.take(beside):
            return beside
        name = re.sub(r"[^\w.-]", "-", posixpath.basename(path)).lstrip(".")[-60:] or "file"
        return f"_media/{layout.digest(self.published.id, path)}/{name}"


def assets_of(settings: Settings, files: Snapshot, post: Post) -> list[str]:
    """The covered files that readers get: never the source or a share text, nor a stray dotfile."""
    if not post.cover and not post.shown and "/index" not in post.path:
        return []
    private = (post.path, *text_paths(files, settings, post.slug))
    assets = [
        path for path in covered_files(files, settings, post) if path not in private and files.has(path)
    ]
    if any("/." in path for path in assets):
        named = {resolve(files, settings, post, reference) for reference in (post.cover or "", *post.shown)}
        return [path for path in assets if path in named or "/." not in path]
    return assets
