"""A draft as the builtin theme would show it."""

import re
import secrets

from copydesk.approval.status import PostState
from copydesk.desk.lookup import seal_of, state_of
from copydesk.desk.render import segment
from copydesk.desk.security import origin_of
from copydesk.errors import Held
from copydesk.net.loopback import Request, Response
from copydesk.repo.local_target import SITE_PREFIX
from copydesk.repo.worktree import Worktree
from copydesk.site.build.builder import preview
from copydesk.site.deploy.static_server import site_app
from copydesk.workspace import Workspace

_LEAVES_THE_PAGE = re.compile(rb'<a (?![^<>]*href="#)')


class Previews:
    """A sandboxed page cannot show where it comes from, so a secret address stands in for that."""

    def __init__(self) -> None:
        self.prefix = f"/preview/{secrets.token_urlsafe()}/"
        self._latest: tuple[str, dict[str, bytes]] = "", {}

    def href(self, state: PostState) -> str:
        return f"{self.prefix}{segment(state.slug)}/{seal_of(state.hashes)}/"

    def answer(self, blog: Workspace, slug: str, seal: str, request: Request) -> Response:
        """The page is rendered for each request, and its images are served from that rendering."""
        known, files = self._latest
        if known != seal or request.path == "/":
            files = _rendered(blog, slug, seal, blog.settings.site.url or origin_of(request) + SITE_PREFIX)
            self._latest = seal, files
        return site_app(files.get)(request) or Response(404)


def _rendered(blog: Workspace, slug: str, seal: str, site_url: str) -> dict[str, bytes]:
    subject, worktree = state_of(blog, slug).subject, Worktree(blog.repo)
    if subject and subject.problem:
        raise subject.problem
    if subject is None or seal != seal_of({path: worktree.sha256(path) for path in subject.hashes}):
        raise Held("the post changed since its page was shown", fix="Reload the post's page.")
    files = preview(blog.settings, worktree, subject.path, site_url)
    # The frame may show nothing else, so a link that was followed inside it would end at an error.
    return files | {"index.html": _LEAVES_THE_PAGE.sub(b'<a target="_blank" ', files["index.html"])}
