"""The desk's routes, on Flask. Each request reads the workspace afresh, and only a POST changes it."""

import secrets
import string
import threading
import traceback
from pathlib import Path
from urllib.parse import quote

from flask import Flask, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

from copydesk.approval.branches import ReviewBranch, open_branch
from copydesk.desk import render, security, wsgi
from copydesk.desk.actions import ACTIONS, Done, perform
from copydesk.desk.board import board
from copydesk.desk.calendar_page import calendar_page
from copydesk.desk.colleagues import Colleagues
from copydesk.desk.feed import feed_page
from copydesk.desk.post_files import file_reply
from copydesk.desk.post_page import Refusal, compare_page, post_page, refusal_page
from copydesk.desk.post_view import PostView
from copydesk.desk.preview import Previews
from copydesk.desk.render import FEED_PREFIX, IMAGE_PREFIX, POST_PREFIX, Missing, error_page
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.net.loopback import App
from copydesk.repo.local_target import SITE_PREFIX, SITE_URL, site_folder
from copydesk.site.deploy.static_server import folder_app
from copydesk.util.redact import scrubbed
from copydesk.util.text import command
from copydesk.workspace import Workspace


def create_desk(root: Path) -> App:
    app = Flask(__name__, static_folder=None)
    app.url_map.converters.update(wsgi.CONVERTERS)
    app.jinja_options = render.JINJA_OPTIONS
    app.jinja_env.globals.update(render.GLOBALS)
    app.register_error_handler(Exception, _show_error)
    csrf_token, previews, colleagues = secrets.token_urlsafe(), Previews(), Colleagues(root)
    # Reads take turns: threads would finish no sooner, and each would hold a copy of a large workspace.
    reading, acting = threading.Lock(), threading.Lock()
    branches: dict[str, ReviewBranch] = {}  # as last shown, so that a page's pictures need no fetch
    done: dict[str, Done] = {}  # what the next page of a post says of the last action

    def view_of(slug: str, branch: str | None, *, fetch: bool = True) -> PostView:
        blog = Workspace(root)
        if branch and (fetch or branch not in branches):
            branches[branch] = open_branch(blog.repo, blog.settings, branch)
        with reading:
            return PostView(blog, slug, branches[branch] if branch else None)

    @app.get("/")
    def show_board() -> Reply:
        with reading:
            return board(Workspace(root), request.args, csrf_token, colleagues)

    @app.get("/calendar")
    def show_calendar() -> Reply:
        with reading:
            return calendar_page(Workspace(root), request.args)

    @app.get(f"{POST_PREFIX}<rest:slug>")
    def show_post(slug: str) -> Reply:
        view = view_of(slug, request.args.get("branch"))
        with reading:
            if "from" in request.args:
                return compare_page(view, request.args["from"], request.args.get("to", ""))
            return post_page(view, csrf_token, previews, done.pop(view.name, None))

    @app.post(f"{POST_PREFIX}<rest:slug>")
    def act(slug: str) -> Reply:
        action, branch = ACTIONS.get(request.args.get("do", "approve")), request.args.get("branch")
        if action is None:
            raise Missing("the desk has no such action")
        if not secrets.compare_digest(request.form.get("token", "").encode(), csrf_token.encode()):
            error = Held("this page is not from the desk that is running now", fix="Open the post again.")
            return refusal_page(403, Refusal(action.refusal, error, request.form), slug, branch)
        try:
            with acting:
                view = view_of(slug, branch)
                done[view.name] = perform(action, view, request.form)
        except CopydeskError as error:
            refusal = Refusal(action.refusal, error, request.form)
        else:
            if branch:
                colleagues.ask()
            return redirect(view.href(), 303)
        try:
            view = view_of(slug, branch)
            with reading:
                return post_page(view, csrf_token, previews, refusal=refusal)
        except CopydeskError:
            return refusal_page(409, refusal, slug, branch)

    @app.get(f"{IMAGE_PREFIX}<segment:slug>/<rest:file>")
    def show_image(slug: str, file: str) -> Reply:
        view = view_of(slug, request.args.get("branch"), fetch=False)
        with reading:
            return file_reply(view, file, request.args)

    @app.get(f"{previews.prefix}<segment:slug>/<segment:version>/<rest:file>")
    def show_preview(slug: str, version: str, file: str) -> Reply:
        return previews.serve(version, file, lambda branch: view_of(slug, branch, fetch=False))

    @app.get(FEED_PREFIX)
    def show_feed() -> Reply:
        with reading:
            return feed_page(Workspace(root))

    @app.get(f"{SITE_PREFIX}<rest:file>")
    def show_site(file: str) -> Reply:
        blog = Workspace(root)
        site, folder = blog.settings.site, site_folder(blog.repo, blog.settings)
        if (folder / "index.html").is_file() and site.kind == "builtin":
            reply = wsgi.forward(folder_app(folder), file)
            if reply.mimetype in ("text/html", "application/xml"):
                reply.data = reply.data.replace(SITE_URL.encode(), render.as_served(SITE_URL).encode())
            return reply
        if site.url and not file:
            return redirect(quote(site.url, safe=string.punctuation))
        if site.url:
            raise Missing("the site is not built on this machine", fix=f"It is at {site.url}")
        fix = f"Run `{command('approve', 'SLUG')}`, then `{blog.push_command()}`."
        raise Missing("nothing is published yet", fix=fix)

    # Flask's own redirect is permanent, and a browser would keep it for whatever uses this port next.
    app.add_url_rule("/<any(site, feed):name>", "add_slash", lambda name: redirect(f"/{name}/"))
    app.add_url_rule(render.STYLESHEET, "stylesheet", lambda: send_from_directory("static", "desk.css"))
    app.add_url_rule("/desk.js", "script", lambda: send_from_directory("static", "desk.js"))
    return security.guarded(wsgi.hosted(app), previews.prefix)


def _show_error(error: Exception) -> Reply:
    match error:
        case Missing():
            return error_page(404, "Nothing here", error)
        case HTTPException():
            return _show_error(Missing("the desk has no such page")) if error.code == 404 else error
        case CopydeskError():
            status, shown = 422 if isinstance(error, BadInput) else 409, error
        case OSError(filename=file):
            status, shown = 500, Held(error.strerror or str(error), file=file and str(file))
        case _:
            trace = scrubbed(traceback.format_exc())
            status, shown = 500, Held("this is a bug in Copydesk; please report it", fix=trace)
    return error_page(status, "This cannot be shown", shown)
