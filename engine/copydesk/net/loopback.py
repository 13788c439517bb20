"""A small HTTP server on this machine, for the stand-in, the local site, the review desk and sign-in."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from urllib.parse import parse_qsl

from copydesk.errors import Held
from copydesk.util import limits

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # as sent, still percent-encoded
    query: dict[str, str]
    headers: Message
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


# Answering None drops the connection.
App = Callable[[Request], Response | None]


@contextmanager
def serving(app: App, port: int = 0) -> Iterator[str]:
    """Serve for the length of the block, and yield the address. Port 0 takes any free one."""
    try:
        server = _Server(app, port)
    except OSError as error:
        raise Held(
            f"cannot listen on port {port}: {error.strerror}", fix="Choose another with --port."
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_address[1]}"
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, app: App, port: int) -> None:
        self.app = app
        super().__init__((HOST, port), _Handler)

    def server_bind(self) -> None:
        # HTTPServer's own version looks up the host's name, which can stall for seconds.
        TCPServer.server_bind(self)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def answer(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > limits.FILE_BYTES:
            self.send_error(413)
            return
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(length))
        response = self.server.app(Request(self.command, path, dict(parse_qsl(query)), self.headers, body))
        if response is None:
            self.close_connection = True
            return
        self.send_response(response.status)
        for name, value in {"Content-Length": str(len(response.body)), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet: a request line can hold a sign-in code."""
