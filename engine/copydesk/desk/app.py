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

from copydesk.desk import render, security, wsgi
from copydesk.desk.approve_form import REFUSED, approve_post
from copydesk.desk.board import board
from copydesk.desk.feed import feed_page
from copydesk.desk.lookup import Missing, state_of
from copydesk.desk.post_page import image, post_page
from copydesk.desk.preview import Previews
from copydesk.desk.render import FEED_PREFIX, IMAGE_PREFIX, POST_PREFIX, error_page
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.net.loopback import App
from copydesk.repo.local_target import SITE_PREFIX, site_folder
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
    csrf_token, previews = secrets.token_urlsafe(), Previews()
    # Reads take turns: threads would finish no sooner, and each would hold a copy of a large workspace.
    reading, approving = threading.Lock(), threading.Lock()

    @app.get("/")
    def show_board() -> Reply:
        with reading:
            return board(Workspace(root), request.args)

    @app.get(f"{POST_PREFIX}<rest:slug>")
    def show_post(slug: str) -> Reply:
        with reading:
            return post_page(Workspace(root), slug, request.args, csrf_token, previews)

    @app.post(f"{POST_PREFIX}<rest:slug>")
    def approve(slug: str) -> Reply:
        if not secrets.compare_digest(request.form.get("token", "").encode(), csrf_token.encode()):
            error = Held("this page is not from the desk that is running now", fix="Open the post again.")
            return error_page(403, REFUSED, error, slug)
        with approving:
            blog = Workspace(root)
            return approve_post(blog, state_of(blog, slug), request.form.get("shown", ""))

    @app.get(f"{IMAGE_PREFIX}<segment:slug>/<rest:file>")
    def show_image(slug: str, file: str) -> Reply:
        with reading:
            return image(Workspace(root), slug, file, request.args.get("rev"))

    @app.get(f"{previews.prefix}<segment:slug>/<digest>/<rest:file>")
    def show_preview(slug: str, digest: str, file: str) -> Reply:
        with reading:
            return previews.serve(Workspace(root), slug, digest, file)

    @app.get(FEED_PREFIX)
    def show_feed() -> Reply:
        with reading:
            return feed_page(Workspace(root))

    @app.get(f"{SITE_PREFIX}<rest:file>")
    def show_site(file: str) -> Reply:
        blog = Workspace(root)
        site, folder = blog.settings.site, site_folder(blog.repo, blog.settings)
        if (folder / "index.html").is_file() and site.kind == "builtin":
            return wsgi.forward(folder_app(folder), file)
        if site.url and not file:
            return redirect(quote(site.url, safe=string.punctuation))
        if site.url:
            raise Missing("the site is not built on this machine", fix=f"It is at {site.url}")
        fix = f"Run `{command('approve', 'SLUG')}`, then `{blog.push_command()}`."
        raise Missing("nothing is published yet", fix=fix)

    # Flask's own redirect is permanent, and a browser would keep it for whatever uses this port next.
    app.add_url_rule("/<any(site, feed):name>", "add_slash", lambda name: redirect(f"/{name}/"))
    app.add_url_rule(render.STYLESHEET, "stylesheet", lambda: send_from_directory("static", "desk.css"))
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
