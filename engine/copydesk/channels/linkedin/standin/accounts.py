"""The stand-in's tokens and its OAuth endpoints. Consent is given at once, with no page."""

import secrets
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from copydesk.channels.linkedin.standin.answers import Refusal
from copydesk.channels.linkedin.standin.behaviour import Behaviour
from copydesk.channels.standin_server import json_response
from copydesk.net.loopback import Request, Response

_MEMBER = frozenset({"openid", "profile", "w_member_social"})
_PAGE_WRITES = frozenset({"w_organization_social", "w_organization_social_feed"})
_PAGE_READS = frozenset({"r_organization_social", "r_organization_social_feed"})
_SERVICE_CODES = {"INVALID": 65600, "REVOKED": 65601, "EXPIRED": 65602}


@dataclass
class _Grant:
    scopes: frozenset[str]
    refusals: int = 0


class Accounts:
    def __init__(self) -> None:
        self._codes: dict[str, tuple[str, frozenset[str]]] = {}
        self._issued: dict[str, _Grant] = {}

    def scopes(self, request: Request, behaviour: Behaviour) -> frozenset[str]:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme != "Bearer" or not token:
            raise Refusal(401, "Empty oauth2 access token", "EMPTY_ACCESS_TOKEN")
        grant = self._issued.get(token)
        if grant and grant.refusals:
            grant.refusals -= 1
            raise _unauthorized("REVOKED")
        if grant:
            return grant.scopes
        if token != behaviour.token:
            raise _unauthorized("INVALID")
        if behaviour.token_state != "active":
            raise _unauthorized(behaviour.token_state.upper())
        return _offered(behaviour)

    def authorize(self, request: Request, behaviour: Behaviour) -> Response:
        query = request.query
        redirect, scopes = query.get("redirect_uri", ""), frozenset(query.get("scope", "").split())
        if query.get("client_id") != behaviour.client_id or query.get("response_type") != "code":
            return _error(401, "invalid_request", "The client_id or the response_type is wrong")
        if not redirect.startswith("http://localhost:") or "#" in redirect or not redirect.isprintable():
            return _error(401, "invalid_request", "The redirect_uri does not match the registered value")
        error = behaviour.consent_error
        if not scopes or not scopes <= _offered(behaviour):
            error = "unauthorized_scope_error"
        result = {"error": error, "error_description": error} if error else {"code": secrets.token_urlsafe()}
        if not error:
            self._codes[result["code"]] = (redirect, scopes)
        result["state"] = query.get("state", "")
        return Response(302, headers={"Location": f"{redirect}?{urlencode(result)}"})

    def issue(self, request: Request, behaviour: Behaviour) -> Response:
        form = dict(parse_qsl(request.body.decode(errors="replace")))
        for name in ("grant_type", "code", "client_id", "client_secret", "redirect_uri"):
            if name not in form:
                return _error(400, "invalid_request", f'A required parameter "{name}" is missing')
        app = (behaviour.client_id, behaviour.client_secret)
        if (form["client_id"], form["client_secret"]) != app or "code_verifier" in form:
            return _error(401, "invalid_client", "Client authentication failed")
        if form["grant_type"] != "authorization_code" or form["code"] not in self._codes:
            return _error(401, "invalid_request", "The authorization code was not found")
        redirect, scopes = self._codes.pop(form["code"])
        if form["redirect_uri"] != redirect:
            return _error(400, "invalid_redirect_uri", "The redirect_uri does not match the code")
        token = secrets.token_urlsafe(375)
        self._issued[token] = _Grant(scopes, behaviour.new_token_refusals)
        return json_response(
            {"access_token": token, "expires_in": 5184000, "scope": ",".join(sorted(scopes))}
        )


def _offered(behaviour: Behaviour) -> frozenset[str]:
    if behaviour.page is None:
        return _MEMBER
    return _PAGE_WRITES | _PAGE_READS if behaviour.page_reads else _PAGE_WRITES


def _unauthorized(state: str) -> Refusal:
    message = f"The token used in the request is {state.lower()}"
    return Refusal(401, message, f"{state}_ACCESS_TOKEN", serviceErrorCode=_SERVICE_CODES[state])


def _error(status: int, error: str, description: str) -> Response:
    return json_response({"error": error, "error_description": description}, status)
