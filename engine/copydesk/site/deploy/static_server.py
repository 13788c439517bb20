"""Serving a site's files as a static host would."""

import mimetypes
import posixpath
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

from copydesk.net.loopback import App, Request, Response
from copydesk.site.build.layout import is_plain

# Python's own table, and not the machine's, so that every machine answers alike.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".avif": "image/avif",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
    ".xml": "application/xml",
}


def site_app(read: Callable[[str], bytes | None]) -> App:
    """`read` gives the bytes at a path of the site. To mount the app, take the prefix off each request."""

    def public(path: str) -> bytes | None:
        return read(path) if is_plain(path) and "/." not in f"/{path}" else None

    def app(request: Request) -> Response:
        if request.method not in ("GET", "HEAD"):
            return Response(405, headers={"Allow": "GET, HEAD"})
        path = unquote(request.path).removeprefix("/")
        file = f"{path}index.html" if not path or path.endswith("/") else path
        if (data := public(file)) is not None:
            return _answer(200, file, data)
        if public(f"{path}/index.html") is not None:
            # Relative, so that it holds under any prefix.
            return Response(302, headers={"Location": f"./{quote(posixpath.basename(path))}/"})
        return _answer(404, "404.html", public("404.html") or b"Not found\n")

    return app


def folder_app(folder: Path) -> App:
    def read(path: str) -> bytes | None:
        try:
            place = (folder / path).resolve()
            return place.read_bytes() if place.is_relative_to(folder.resolve()) and place.is_file() else None
        except (OSError, RuntimeError):
            return None

    return site_app(read)


def _answer(status: int, file: str, data: bytes) -> Response:
    kind = _TYPES.get(posixpath.splitext(file)[1].lower(), "application/octet-stream")
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        "Cache-Control": "no-cache",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status, data, headers)
