"""The stand-in's routing, the checks that every request meets, and faults on demand."""

import re
import threading
from collections import defaultdict, deque
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from copydesk.channels.linkedin.standin import endpoints
from copydesk.channels.linkedin.standin.accounts import Accounts
from copydesk.channels.linkedin.standin.answers import Refusal
from copydesk.channels.linkedin.standin.behaviour import Behaviour
from copydesk.channels.linkedin.standin.storage import Store, StoredShare
from copydesk.net.loopback import Request, Response

# A number is that status with LinkedIn's JSON, except 502, which is a gateway's HTML.
Fault = int | Literal["hang", "drop", "no-id"] | Response

HANG_SECONDS = 120

_COMMENTS = "/(?:v2|rest)/socialActions/([^/]+)/comments"
_ROUTES = {
    "authorize": ("GET /oauth/v2/authorization()", None),
    "token": ("POST /oauth/v2/accessToken()", None),
    "userinfo": ("GET /v2/userinfo()", endpoints.userinfo),
    "upload": ("POST /rest/images()", endpoints.start_upload),
    "image": ("PUT /dms-uploads/([^/]+)", endpoints.receive_image),
    "image_status": ("GET /rest/images/([^/]+)", endpoints.image_status),
    "share": ("POST /rest/posts()", endpoints.create_share),
    "comment": (f"POST {_COMMENTS}", endpoints.create_comment),
    "shares": ("GET /rest/posts()", endpoints.list_shares),
    "comments": (f"GET {_COMMENTS}", endpoints.list_comments),
}
_GOOD_DAY = Behaviour()


class StandIn:
    def __init__(self, folder: Path, behaviour: Behaviour = _GOOD_DAY) -> None:
        self.behaviour = behaviour
        self.log: list[Request] = []
        self.store = Store(folder)
        self._accounts = Accounts()
        self._faults: defaultdict[str, deque[tuple[Fault, bool]]] = defaultdict(deque)
        self._lock = threading.Lock()
        self._released = threading.Event()

    def __call__(self, request: Request) -> Response | None:
        endpoint, key = _route(request)
        with self._lock:
            self.log.append(request)
            if not self._faults[endpoint]:
                return self._answer(request, endpoint, key)
            fault, stored = self._faults[endpoint].popleft()
            if stored:
                self._answer(request, endpoint, key)
        if fault == "hang":
            self._released.wait(HANG_SECONDS)
        return _faulty(fault)

    def shares(self) -> list[StoredShare]:
        return self.store.shares()

    def requests(self, endpoint: str) -> list[Request]:
        return [request for request in self.log if _route(request)[0] == _known(endpoint)]

    def fail(self, endpoint: str, fault: Fault, *, stored: bool = False, times: int = 1) -> None:
        """Spoil the endpoint's next answers. With `stored`, the request takes effect all the same."""
        with self._lock:
            self._faults[_known(endpoint)].extend([(fault, stored or fault == "no-id")] * times)

    def change(self, **switches: object) -> None:
        self.behaviour = replace(self.behaviour, **switches)  # type: ignore[arg-type]

    def release(self) -> None:
        """End every hang, now and from now on."""
        self._released.set()

    def _answer(self, request: Request, endpoint: str, key: str) -> Response:
        if endpoint == "authorize":
            return self._accounts.authorize(request, self.behaviour)
        if endpoint == "token":
            return self._accounts.issue(request, self.behaviour)
        try:
            scopes = self._accounts.scopes(request, self.behaviour)
            _check_version(request, self.behaviour)
            _, handler = _ROUTES.get(endpoint, ("", None))
            if handler is None:
                raise Refusal(404, "No virtual resource found", "RESOURCE_NOT_FOUND")
            if endpoint not in ("userinfo", "image"):
                _check_protocol(request, key)
            visit = endpoints.Visit(request, unquote(key), scopes, self.behaviour, self.store)
            return handler(visit)
        except Refusal as refusal:
            return refusal.response


def _known(endpoint: str) -> str:
    if endpoint not in _ROUTES:
        raise ValueError(f"the endpoints are {', '.join(_ROUTES)}")
    return endpoint


def _route(request: Request) -> tuple[str, str]:
    for endpoint, (pattern, _) in _ROUTES.items():
        if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
            return endpoint, found[1]
    return "", ""


def _check_version(request: Request, behaviour: Behaviour) -> None:
    version = request.headers.get("LinkedIn-Version")
    if not request.path.startswith("/rest/"):
        if version:
            raise Refusal(400, "This path takes no version", "ILLEGAL_ARGUMENT")
    elif not version:
        raise Refusal(400, "A version must be present", "VERSION_MISSING")
    elif not re.fullmatch(r"20\d\d(0[1-9]|1[0-2])(\.\d\d)?", version):
        raise Refusal(400, "A version has the form YYYYMM or YYYYMM.RR", "INVALID_VERSION")
    elif version[:6] in behaviour.retired_versions:
        raise Refusal(426, f"Requested version {version[:6]}01 is not active", "NONEXISTENT_VERSION")


def _check_protocol(request: Request, key: str) -> None:
    if request.headers.get("X-RestLi-Protocol-Version") != "2.0.0":
        raise Refusal(400, "X-RestLi-Protocol-Version must be 2.0.0", "ILLEGAL_ARGUMENT")
    if re.search("[:(),]", key):
        raise Refusal(400, "Syntax exception in path variables", "ILLEGAL_ARGUMENT")
    if request.method == "POST" and request.headers.get_content_type() != "application/json":
        raise Refusal(415, "The body must be application/json")


def _faulty(fault: Fault) -> Response | None:
    if isinstance(fault, Response):
        return fault
    if isinstance(fault, str):
        return Response(201) if fault == "no-id" else None
    if fault == 502:
        return Response(502, b"<h1>Bad Gateway</h1>", {"Content-Type": "text/html"})
    return Refusal(fault, HTTPStatus(fault).phrase).response
