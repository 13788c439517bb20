"""What the networks' stand-ins have in common: routing, faults on demand, and posts kept in a folder."""

import json
import re
import threading
from collections import defaultdict, deque
from http import HTTPStatus
from pathlib import Path
from typing import Any, ClassVar, Literal

from copydesk.net.loopback import Request, Response
from copydesk.util import files

# A number is that status in the network's own shape, except 502, which is a gateway's HTML.
Fault = int | Literal["hang", "drop"] | Response

HANG_SECONDS = 120


class Refused(Exception):
    """Ends a request with this answer."""

    def __init__(self, response: Response) -> None:
        self.response = response


class StandInServer:
    """Each route is answered by the method of its name, which is given the request and the path's groups."""

    routes: ClassVar[dict[str, str]]  # a pattern for "METHOD /path"

    def __init__(self) -> None:
        self.log: list[Request] = []
        self._faults: defaultdict[str, deque[tuple[Fault, bool]]] = defaultdict(deque)
        self._lock = threading.Lock()
        self._released = threading.Event()

    def __call__(self, request: Request) -> Response | None:
        endpoint, groups = self.route(request)
        with self._lock:
            self.log.append(request)
            if not self._faults[endpoint]:
                return self.answer(request, endpoint, groups)
            fault, stored = self._faults[endpoint].popleft()
            if stored:
                self.answer(request, endpoint, groups)
        if isinstance(fault, Response):
            return fault
        if fault == 502:
            return Response(502, b"<h1>Bad Gateway</h1>", {"Content-Type": "text/html"})
        if isinstance(fault, int):
            return self.error(fault, HTTPStatus(fault).phrase)
        if fault == "hang":
            self._released.wait(HANG_SECONDS)
        return None

    def route(self, request: Request) -> tuple[str, tuple[str, ...]]:
        for endpoint, pattern in self.routes.items():
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                return endpoint, found.groups()
        return "", ()

    def answer(self, request: Request, endpoint: str, groups: tuple[str, ...]) -> Response:
        try:
            return getattr(self, endpoint)(request, *groups) if endpoint else self.error(404, "Not Found")
        except Refused as refused:
            return refused.response

    def error(self, status: int, message: str) -> Response:
        """In the network's own shape."""
        return json_response({"error": message}, status)

    def requests(self, endpoint: str) -> list[Request]:
        return [request for request in self.log if self.route(request)[0] == self._known(endpoint)]

    def fail(self, endpoint: str, fault: Fault, *, stored: bool = False, times: int = 1) -> None:
        """Spoil the endpoint's next answers. With `stored`, the request takes effect all the same."""
        with self._lock:
            self._faults[self._known(endpoint)].extend([(fault, stored)] * times)

    def release(self) -> None:
        """End every hang, now and from now on."""
        self._released.set()

    def _known(self, endpoint: str) -> str:
        if endpoint not in self.routes:
            raise ValueError(f"the endpoints are {', '.join(self.routes)}")
        return endpoint


class JsonFolder:
    """A JSON object for each key. Each file is written whole, so another process can read at any time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def all(self) -> list[dict[str, Any]]:
        """In the order of their keys."""
        return [json.loads(file.read_bytes()) for file in sorted(self.folder.glob("*.json"))]

    def get(self, key: object) -> dict[str, Any] | None:
        file = self.folder / f"{key}.json"
        is_known = re.fullmatch(r"[\w-]{1,100}", str(key)) and file.is_file()
        return json.loads(file.read_bytes()) if is_known else None

    def put(self, key: str, value: dict[str, Any]) -> None:
        files.write_whole(self.folder / f"{key}.json", json.dumps(value).encode())


def json_response(body: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(status, json.dumps(body).encode(), {"Content-Type": "application/json"} | (headers or {}))
