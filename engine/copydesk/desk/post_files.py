"""The files of a post: its texts for the page, and its pictures and downloads."""

from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO

from flask import Response, send_file

from copydesk.desk.post_view import PostView
from copydesk.desk.readings import readings
from copydesk.desk.render import Missing
from copydesk.desk.wsgi import forward
from copydesk.errors import BadInput
from copydesk.posts.paths import is_markdown
from copydesk.site.build import pictures
from copydesk.site.deploy.static_server import site_app
from copydesk.util.text import decode, one_line

_LONGEST_DATA = 50_000  # bytes. A longer table or script would bury the post, so it is a download


def file_reply(view: PostView, path: str, query: Mapping[str, str]) -> Response:
    """With a hash, only those very bytes: a page must not come to show a newer picture than it covers."""
    revision, wanted = query.get("rev"), query.get("hash")
    versions = [view.past.version(revision) if revision else view.past.present]
    versions += (one.version(view.repo) for one in readings(view.repo, view.name) if wanted)
    fitting = (one for one in versions if path in one.hashes and wanted in (None, one.hashes[path]))
    version = next(fitting, None) if wanted or is_picture(path) else None
    if version is None:
        raise Missing("the post has no such file")
    if not is_picture(path):
        data, name = BytesIO(version.files.content(path)), one_line(path.rpartition("/")[2])
        return send_file(data, "application/octet-stream", as_attachment=True, download_name=name)
    reply = forward(site_app(lambda _: version.files.content(path)), f"image.{path.rpartition('.')[2]}")
    # An SVG that is opened on its own is a page, and may hold a script.
    reply.headers["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    return reply


def is_picture(path: str) -> bool:
    return path.lower().endswith(pictures.SUFFIXES)


def texts_of(view: PostView) -> dict[str, str]:
    """The post's own first, then each other file that an approval would cover and that can be read."""
    found, present = {}, view.past.present
    for path in sorted(present.hashes, key=lambda path: path != present.path):
        with suppress(BadInput):
            if is_picture(path) or b"\0" in (data := present.read(path)):
                continue
            if len(data) <= _LONGEST_DATA or path == present.path or is_markdown(path):
                found[path] = decode(data, path)
    return found
