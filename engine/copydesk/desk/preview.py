"""A draft as readers will see it: in the site's own theme where it can be built, or else the builtin one."""

import re
import secrets
import threading
from collections.abc import Callable

from flask import Response
from markupsafe import escape

from copydesk.desk.built_site import BuiltSite
from copydesk.desk.post_view import PostView, digest_of
from copydesk.desk.render import as_served, segment
from copydesk.desk.wsgi import forward
from copydesk.errors import Held
from copydesk.net.loopback import App
from copydesk.repo.local_target import SITE_URL
from copydesk.repo.snapshot import Overlay
from copydesk.site.build.builder import preview
from copydesk.site.deploy.static_server import site_app

_OUTGOING_LINK = re.compile(rb'<a (?![^<>]*href="#)')
_MAIN = re.compile(rb"<main[^>]*>")
_NOTE = '<p role="note" dir="ltr" style="padding:1em;border:1px solid">This is the builtin theme. {}</p>'
_DIGEST = 64  # characters, which a branch's name follows


class Previews:
    """A sandboxed page's requests fail the Origin check, so previews are guarded by a secret address."""

    def __init__(self) -> None:
        self.prefix = f"/preview/{secrets.token_urlsafe()}/"
        self._latest: tuple[str, App, BuiltSite | None] = "", site_app(lambda _: None), None
        self._turn = threading.Lock()

    def href(self, view: PostView) -> str:
        version = digest_of(view.hashes) + (view.branch.name if view.branch else "")
        return f"{self.prefix}{segment(view.slug)}/{segment(version)}/"

    def serve(self, version: str, file: str, view_on: Callable[[str], PostView]) -> Response:
        """The page is rendered for each request, and its files are served from that rendering."""
        with self._turn:
            if self._latest[0] != version or not file:
                self._render(version, view_on(version[_DIGEST:]))
            return forward(self._latest[1], file)

    def _render(self, version: str, view: PostView) -> None:
        subject = view.state.subject
        if subject and subject.problem:
            raise subject.problem
        if view.post is None or version[:_DIGEST] != digest_of(view.hashes):
            raise Held("the post changed since its page was shown", fix="Reload the post's page.")
        known, _, built = self._latest
        if not _builds(view):
            built = None
        elif built is None or known != version or not built.is_current(view):
            built = BuiltSite(view, view.post, self.href(view))
        failure = built.failure if built else None
        read = built.read if built and not failure else _in_builtin_theme(view, failure).get

        def opening_outside(path: str) -> bytes | None:
            """The frame may show nothing else, so a link followed inside it would end at an error."""
            data = read(path)
            return _OUTGOING_LINK.sub(b'<a target="_blank" ', data) if data and path == "index.html" else data

        self._latest = version, site_app(opening_outside), built


def about_theme(view: PostView) -> str:
    if view.settings.site.kind == "builtin":
        return ""
    if _builds(view):
        return "Your site is built for this, with `check.build`."
    if view.settings.check.build:
        return f"This is the builtin theme: the desk builds your site only on `{view.settings.branch}`."
    return "This is the builtin theme. For your site’s own, set `check.build`."


def _builds(view: PostView) -> bool:
    """A build runs the tree's code, and even a post's. Looking at another branch must run neither."""
    settings = view.settings
    is_own = view.branch is None and view.repo.branch() == settings.branch
    return is_own and settings.site.kind == "external" and bool(settings.check.build)


def _in_builtin_theme(view: PostView, why: str | None) -> dict[str, bytes]:
    settings, files = view.settings, view.files
    if view.branch:
        own = (path for path in view.hashes if not path.startswith(settings.on_desk("templates/")))
        files = Overlay(view.branch.base, {path: (view.files, path) for path in own})
    site_url = settings.site.url or as_served(SITE_URL)
    found = preview(settings, files, view.past.present.path, site_url)
    if why:
        note = _NOTE.format(escape(why)).encode()
        found["index.html"] = _MAIN.sub(lambda top: top[0] + note, found["index.html"], count=1)
    return found
