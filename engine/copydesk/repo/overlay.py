"""A snapshot with some files replaced by bytes that are stored nowhere."""

import hashlib
from collections.abc import Mapping

from copydesk.repo.snapshot import Snapshot


class Overlay(Snapshot):
    def __init__(self, base: Snapshot, files: Mapping[str, bytes]) -> None:
        super().__init__(base.repo)
        self.base = base
        self.files = files
        self._new = [path for path in files if not base.has(path)]

    def has(self, path: str) -> bool:
        return path in self.files or self.base.has(path)

    def blob(self, path: str) -> str | None:
        return hashlib.sha256(self.files[path]).hexdigest() if path in self.files else self.base.blob(path)

    def is_link(self, path: str) -> bool:
        return path not in self.files and self.base.is_link(path)

    def under(self, folder: str) -> list[str]:
        new = (path for path in self._new if folder == "." or path.startswith(f"{folder}/"))
        return [*self.base.under(folder), *new]

    def named_like(self, stem: str) -> list[str]:
        return [*self.base.named_like(stem), *(path for path in self._new if path.startswith(f"{stem}."))]

    def read(self, path: str) -> bytes:
        return self.files[path] if path in self.files else self.base.read(path)
