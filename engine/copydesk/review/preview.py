"""A draft as the builtin theme would show it."""

import secrets

from copydesk.approval.standing import Standing
from copydesk.errors import Held
from copydesk.local.target import site_url
from copydesk.loopback import Request, Response
from copydesk.repo.worktree import Worktree
from copydesk.review.lookup import seal_of, standing_of
from copydesk.review.pages import segment
from copydesk.site.build import preview
from copydesk.site.static import site_app
from copydesk.workspace import Workspace


class Previews:
    """A sandboxed page cannot show where it comes from, so a secret address stands in for that."""

    def __init__(self) -> None:
        self.prefix = f"/preview/{secrets.token_urlsafe()}/"
        self._latest: tuple[str, dict[str, bytes]] = "", {}

    def href(self, standing: Standing) -> str:
        return f"{self.prefix}{segment(standing.slug)}/{seal_of(standing.hashes)}/"

    def answer(self, blog: Workspace, slug: str, seal: str, request: Request) -> Response:
        """The page is rendered for each request, and its images are served from that rendering."""
        known, files = self._latest
        if known != seal or request.path == "/":
            files = _rendered(blog, slug, seal)
            self._latest = seal, files
        return site_app(files.get)(request) or Response(404)


def _rendered(blog: Workspace, slug: str, seal: str) -> dict[str, bytes]:
    subject, worktree = standing_of(blog, slug).subject, Worktree(blog.repo)
    if subject and subject.problem:
        raise subject.problem
    if subject is None or seal != seal_of({path: worktree.sha256(path) for path in subject.hashes}):
        raise Held("the post changed since its page was shown", fix="Reload the post's page.")
    return preview(blog.settings, worktree, subject.path, site_url(blog.settings))
