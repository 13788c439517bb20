"""Running Flask on the project's one loopback server, which is quiet and limits a request's size."""

from email.message import Message
from io import BytesIO
from urllib.parse import quote, unquote, urlencode

import flask
from werkzeug.routing import BaseConverter

from copydesk.net.loopback import App, Request, Response


class _Segment(BaseConverter):
    def to_python(self, value: str) -> str:
        return unquote(value, errors="surrogateescape")


class _Rest(_Segment):
    regex, part_isolating = ".*", False


CONVERTERS = {"segment": _Segment, "rest": _Rest}


def hosted(app: flask.Flask) -> App:
    def answer(request: Request) -> Response:
        environ = {
            "REQUEST_METHOD": request.method,
            # The converters decode it after routing, since a slug may hold `%2F` or bytes that are not UTF-8.
            "PATH_INFO": request.path,
            "QUERY_STRING": urlencode(request.query),
            "HTTP_HOST": request.headers["Host"],
            "CONTENT_TYPE": "application/x-www-form-urlencoded",  # the desk takes no other body
            "CONTENT_LENGTH": str(len(request.body)),
            "wsgi.input": BytesIO(request.body),
            "wsgi.url_scheme": "http",
        }
        reply = flask.Response.from_app(app, environ, buffered=True)
        return Response(reply.status_code, reply.get_data(), dict(reply.headers))

    return answer


def forward(app: App, file: str) -> flask.Response:
    """Answer with a file from the static site or the feed, which also run without Flask."""
    path = quote(f"/{file}", safe="/:", errors="surrogateescape")
    reply = app(Request("GET", path, {}, Message(), b"")) or Response(404)
    return flask.Response(reply.body, reply.status, reply.headers)
