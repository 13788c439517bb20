"""The desk's addresses. Each request reads the workspace afresh, and only the button changes it."""

import secrets
import string
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote

from copydesk.channels.linkedin.standin.feed import feed_app
from copydesk.desk import render, security
from copydesk.desk.approve_form import press
from copydesk.desk.board import board
from copydesk.desk.lookup import Missing, state_of
from copydesk.desk.post_page import image, post_page
from copydesk.desk.preview import Previews
from copydesk.desk.render import FEED_PREFIX, IMAGE_PREFIX, POST_PREFIX, trouble
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.net.loopback import Request, Response
from copydesk.repo import local_target
from copydesk.site.deploy.static_server import folder_app
from copydesk.util.text import command
from copydesk.workspace import Workspace


class Desk:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._token = secrets.token_urlsafe()
        self._previews = Previews()
        self._pressing = threading.Lock()
        # Threads would finish no sooner, and each would hold its own copy of a large workspace.
        self._reading = threading.Lock()

    def __call__(self, request: Request) -> Response:
        if not security.has_own_host(request):
            return _refusal("The desk answers only as 127.0.0.1 or localhost.")
        # A sandboxed page asks for its own stylesheet and images as another site would.
        if request.path == "/desk.css":
            return render.stylesheet()
        if request.path.startswith(local_target.SITE_PREFIX):
            return security.as_site(_answered(self._site, request))
        if request.path.startswith(self._previews.prefix):
            with self._reading:
                return security.as_draft(_answered(self._preview, request), security.origin_of(request))
        if not security.is_own(request):
            return _refusal("Another site asked for this, so the desk does not answer.")
        if request.method in ("GET", "HEAD"):
            with self._reading:
                return security.as_desk(_answered(self._look, request))
        if request.method == "POST" and request.path.startswith(POST_PREFIX):
            return security.as_desk(_answered(self._approve, request))
        return security.as_desk(Response(405, headers={"Allow": "GET, HEAD"}))

    def _look(self, request: Request) -> Response:
        path = request.path
        if f"{path}/" in (local_target.SITE_PREFIX, FEED_PREFIX):
            return Response(302, headers={"Location": f"{path}/"})
        blog = Workspace(self._root)
        if path == "/":
            return board(blog, request.query)
        if path.startswith(POST_PREFIX):
            slug = _name(path.removeprefix(POST_PREFIX))
            return post_page(blog, slug, request.query, self._token, self._previews)
        if path.startswith(IMAGE_PREFIX):
            slug, _, file = path.removeprefix(IMAGE_PREFIX).partition("/")
            return image(blog, _name(slug), _name(file), request.query.get("rev"), request)
        if path.startswith(FEED_PREFIX):
            feed = feed_app(local_target.feed_folder(blog.repo), render.served_here)
            return feed(_below(FEED_PREFIX, request)) or Response(404)
        raise Missing("the desk has no such page")

    def _approve(self, request: Request) -> Response:
        slug = _name(request.path.removeprefix(POST_PREFIX))
        form = dict(parse_qsl(request.body.decode("ascii", "replace")))
        if not secrets.compare_digest(form.get("token", "").encode(), self._token.encode()):
            error = Held("this page is not from the desk that is running now", fix="Open the post again.")
            return trouble(403, "Nothing was approved", error, slug)
        with self._pressing:
            blog = Workspace(self._root)
            return press(blog, state_of(blog, slug), form.get("shown", ""))

    def _preview(self, request: Request) -> Response:
        slug, seal, file = [*request.path.removeprefix(self._previews.prefix).split("/", 2), "", ""][:3]
        return self._previews.answer(
            Workspace(self._root), _name(slug), seal, replace(request, path=f"/{file}")
        )

    def _site(self, request: Request) -> Response:
        blog = Workspace(self._root)
        site, folder = blog.settings.site, local_target.site_folder(blog.repo, blog.settings)
        if (folder / "index.html").is_file() and site.kind == "builtin":
            return folder_app(folder)(_below(local_target.SITE_PREFIX, request)) or Response(404)
        if site.url and request.path == local_target.SITE_PREFIX:
            return Response(302, headers={"Location": quote(site.url, safe=string.punctuation)})
        if site.url:
            raise Missing("the site is not built on this machine", fix=f"It is at {site.url}")
        approve = command("approve", "SLUG")
        raise Missing("nothing is published yet", fix=f"Run `{approve}`, then `{blog.push_command()}`.")


def _answered(answer: Callable[[Request], Response], request: Request) -> Response:
    try:
        return answer(request)
    except Missing as error:
        return trouble(404, "Nothing here", error)
    except CopydeskError as error:
        return trouble(422 if isinstance(error, BadInput) else 409, "This cannot be shown", error)
    except OSError as error:
        cause = Held(error.strerror or str(error), file=error.filename and str(error.filename))
        return trouble(500, "This cannot be shown", cause)
    except Exception:  # A dropped connection would tell the person nothing.
        import traceback

        bug = Held("this is a bug in Copydesk; please report it", fix=traceback.format_exc())
        return trouble(500, "This cannot be shown", bug)


def _refusal(why: str) -> Response:
    return security.as_desk(Response(403, f"{why}\n".encode(), {"Content-Type": "text/plain; charset=utf-8"}))


def _name(quoted: str) -> str:
    return unquote(quoted, errors="surrogateescape")


def _below(prefix: str, request: Request) -> Request:
    return replace(request, path=request.path[len(prefix) - 1 :])
