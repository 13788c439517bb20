"""A draft as the builtin theme would show it."""

import re
import secrets

from flask import Response, request

from copydesk.approval.status import PostState
from copydesk.desk.lookup import digest_of, files_of, state_of
from copydesk.desk.render import segment
from copydesk.desk.wsgi import forward
from copydesk.errors import Held
from copydesk.repo.local_target import SITE_PREFIX
from copydesk.repo.worktree import Worktree
from copydesk.site.build.builder import preview
from copydesk.site.deploy.static_server import site_app
from copydesk.workspace import Workspace

_OUTGOING_LINK = re.compile(rb'<a (?![^<>]*href="#)')


class Previews:
    """A sandboxed page's requests fail the Origin check, so previews are guarded by a secret address."""

    def __init__(self) -> None:
        self.prefix = f"/preview/{secrets.token_urlsafe()}/"
        self._latest: tuple[str, dict[str, bytes]] = "", {}

    def href(self, state: PostState) -> str:
        return f"{self.prefix}{segment(state.slug)}/{digest_of(files_of(state))}/"

    def serve(self, blog: Workspace, slug: str, digest: str, file: str) -> Response:
        """The page is rendered for each request, and its images are served from that rendering."""
        known, files = self._latest
        if known != digest or not file:
            site_url = blog.settings.site.url or f"http://{request.headers['Host'].lower()}{SITE_PREFIX}"
            files = _rendered(blog, slug, digest, site_url)
            self._latest = digest, files
        return forward(site_app(files.get), file)


def _rendered(blog: Workspace, slug: str, digest: str, site_url: str) -> dict[str, bytes]:
    subject, worktree = state_of(blog, slug).subject, Worktree(blog.repo)
    if subject and subject.problem:
        raise subject.problem
    if subject is None or digest != digest_of({path: worktree.sha256(path) for path in subject.hashes}):
        raise Held("the post changed since its page was shown", fix="Reload the post's page.")
    files = preview(blog.settings, worktree, subject.path, site_url)
    # The frame may show nothing else, so a link that was followed inside it would end at an error.
    return files | {"index.html": _OUTGOING_LINK.sub(b'<a target="_blank" ', files["index.html"])}
