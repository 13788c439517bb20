"""The stand-in's routes, and the checks that every request meets."""

import re
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal
from urllib.parse import unquote

from copydesk.channels.linkedin.standin import endpoints
from copydesk.channels.linkedin.standin.accounts import Accounts
from copydesk.channels.linkedin.standin.answers import Refusal
from copydesk.channels.linkedin.standin.behaviour import Behaviour
from copydesk.channels.linkedin.standin.storage import Store, StoredShare
from copydesk.channels.standin_server import Fault, StandInServer
from copydesk.net.loopback import Request, Response

_COMMENTS = "/(?:v2|rest)/socialActions/([^/]+)/comments"
_ROUTES = {
    "authorize": ("GET /oauth/v2/authorization", None),
    "token": ("POST /oauth/v2/accessToken", None),
    "userinfo": ("GET /v2/userinfo", endpoints.userinfo),
    "upload": ("POST /rest/images", endpoints.start_upload),
    "image": ("PUT /dms-uploads/([^/]+)", endpoints.receive_image),
    "image_status": ("GET /rest/images/([^/]+)", endpoints.image_status),
    "share": ("POST /rest/posts", endpoints.create_share),
    "comment": (f"POST {_COMMENTS}", endpoints.create_comment),
    "shares": ("GET /rest/posts", endpoints.list_shares),
    "comments": (f"GET {_COMMENTS}", endpoints.list_comments),
}
_GOOD_DAY = Behaviour()


class StandIn(StandInServer):
    routes: ClassVar = {endpoint: pattern for endpoint, (pattern, _) in _ROUTES.items()}

    def __init__(self, folder: Path, behaviour: Behaviour = _GOOD_DAY) -> None:
        super().__init__()
        self.behaviour = behaviour
        self.store = Store(folder)
        self._accounts = Accounts()

    def shares(self) -> list[StoredShare]:
        return self.store.shares()

    def fail(
        self, endpoint: str, fault: Fault | Literal["no-id"], *, stored: bool = False, times: int = 1
    ) -> None:
        spoiled = Response(201) if fault == "no-id" else fault
        super().fail(endpoint, spoiled, stored=stored or fault == "no-id", times=times)

    def change(self, **switches: object) -> None:
        self.behaviour = replace(self.behaviour, **switches)  # type: ignore[arg-type]

    def error(self, status: int, message: str) -> Response:
        return Refusal(status, message).response

    def answer(self, request: Request, endpoint: str, groups: tuple[str, ...]) -> Response:
        key = "".join(groups)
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
