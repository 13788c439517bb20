"""Signing in to LinkedIn, and learning whose token it is."""

import queue
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import quote, urlencode

from copydesk import config
from copydesk.channels.linkedin import api, calls, outcome
from copydesk.channels.linkedin.token import Token, bearer
from copydesk.errors import BadInput, Held
from copydesk.net import client, loopback
from copydesk.net.client import NoResponse, Response
from copydesk.net.guard import is_loopback
from copydesk.util import clock, log
from copydesk.util.redact import redacted

PORT = 8914
MEMBER_SCOPES = ("openid", "profile", "w_member_social")
# The product that grants these must be alone on its app, so the sign-in scopes cannot be among them.
PAGE_SCOPES = (
    "w_organization_social",
    "r_organization_social",
    "w_organization_social_feed",
    "r_organization_social_feed",
)
LIFETIME = timedelta(days=60)
CONSENT_SECONDS = 600
NEW_TOKEN_TRIES = 8

_CALLBACK = "/callback"


@dataclass(frozen=True)
class App:
    """The user's own app in LinkedIn's developer portal."""

    client_id: str
    client_secret: str = field(repr=False)
    port: int = PORT


def redirect_url(port: int) -> str:
    return f"http://localhost:{port}{_CALLBACK}"


def oauth_url(url: str) -> str:
    return f"{'https://www.linkedin.com' if url == api.API_URL else url}/oauth/v2"


def sign_in(url: str, app: App, page: str | None, visit: Callable[[str], None]) -> Token:
    """Have `visit` send the user to LinkedIn's consent page, and trade what comes back for a token."""
    log.hide(app.client_secret)
    scopes = PAGE_SCOPES if page else MEMBER_SCOPES
    granted = _redeem(url, app, _consent(url, app, scopes, visit)).json()
    value, seconds = str(granted["access_token"]), granted.get("expires_in")
    expires = clock.now() + (timedelta(seconds=seconds) if isinstance(seconds, int) else LIFETIME)
    given = tuple(re.findall(r"\w+", str(granted.get("scope") or ""))) or scopes
    return Token(value, _author(url, value, page), expires, given)


def pasted(url: str, value: str, page: str | None) -> Token:
    """A token from the portal's generator. It does not tell its age, and is taken to be new."""
    value = value.strip().removeprefix("Bearer ").strip("\"' \ufeff")
    if not value:
        raise BadInput("no token was given", fix="Paste it at the prompt, or pipe it to this command.")
    return Token(value, _author(url, value, page), clock.now() + LIFETIME)


def page_urn(given: str) -> str:
    found = re.fullmatch(r"(?:urn:li:organization:|\S*/company/)?([0-9]+)(?:/\S*)?", given.strip())
    if not found:
        raise BadInput(
            "a Page is named by its number",
            fix="Open the Page as its admin: the address reads linkedin.com/company/NUMBER/admin/.",
        )
    return f"urn:li:organization:{found[1]}"


def whoami(url: str, token: str) -> str:
    """The URN of the member. A Page's token has no right to ask."""
    answer = _retry_new_token(url, lambda: client.send("GET", f"{url}/v2/userinfo", bearer(token)))
    fix = outcome.fix_for(answer)
    if isinstance(answer, Response):
        member = answer.json().get("sub")
        if answer.status == 200 and isinstance(member, str) and re.fullmatch(r"[\w-]+", member):
            return f"urn:li:person:{member}"
        if answer.status == 403:
            fix = (
                'The token needs the scopes openid and profile, from the product "Sign In with LinkedIn '
                'using OpenID Connect". Add it and run `copydesk login`; for a company Page, add --page.'
            )
    raise Held(f"the token's owner is not known: {outcome.describe(answer, token)}", fix=fix)


def _author(url: str, token: str, page: str | None) -> str:
    if page is None:
        return whoami(url, token)
    linkedin = api.Client(url, token, page, config.LinkedIn().version)
    answer = _retry_new_token(url, lambda: linkedin.ask(calls.list_shares_call(page, linkedin.version, 0)))
    # Any other failure, such as a retired version, says nothing against the token.
    if isinstance(answer, Response) and answer.status in (401, 403):
        raise Held(
            f"the token does not work for {page}: {outcome.describe(answer, token)}",
            fix="Check the Page's number, and sign in as one of its admins.",
        )
    return page


def _retry_new_token(url: str, ask: Callable[[], Response | NoResponse]) -> Response | NoResponse:
    """For its first seconds, LinkedIn may call a new token revoked."""
    for _ in range(NEW_TOKEN_TRIES - 1):
        answer = ask()
        if isinstance(answer, NoResponse) or answer.json().get("code") != "REVOKED_ACCESS_TOKEN":
            return answer
        time.sleep(api.POLL_SECONDS * (api.LOOPBACK_PACE if is_loopback(url) else 1))
    return ask()


def _consent(url: str, app: App, scopes: tuple[str, ...], visit: Callable[[str], None]) -> str:
    state = secrets.token_urlsafe(24)
    returns: queue.SimpleQueue[dict[str, str]] = queue.SimpleQueue()
    query = {
        "response_type": "code",
        "client_id": app.client_id,
        "redirect_uri": redirect_url(app.port),
        "state": state,
        "scope": " ".join(scopes),
    }
    with loopback.serving(_callback(state, returns.put), app.port):
        visit(f"{oauth_url(url)}/authorization?{urlencode(query, quote_via=quote)}")
        try:
            returned = returns.get(timeout=CONSENT_SECONDS)
        except queue.Empty:
            raise Held(
                "the browser did not come back from LinkedIn",
                fix=f"Check that the app lists the redirect URL {redirect_url(app.port)}. "
                "On a machine with no browser, use `copydesk login --token`.",
            ) from None
    if "code" not in returned:
        raise _declined(returned)
    return returned["code"]


def _callback(state: str, deliver: Callable[[dict[str, str]], None]) -> loopback.App:
    def answer(request: loopback.Request) -> loopback.Response:
        if request.path != _CALLBACK:
            return _notice(404, "There is nothing here.")
        # Any web page can call this port. Without the state, it neither signs in nor ends the wait.
        if not secrets.compare_digest(request.query.get("state", "").encode(), state.encode()):
            return _notice(400, "This is not the sign-in that Copydesk started. Use the terminal's link.")
        deliver(request.query)
        return _notice(200, "Copydesk has LinkedIn's answer. Close this tab and go back to the terminal.")

    return answer


def _notice(status: int, words: str) -> loopback.Response:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
    return loopback.Response(status, words.encode(), headers)


def _declined(returned: dict[str, str]) -> Held:
    error = returned.get("error", "no code came back")
    fix = "Run `copydesk login` to try again."
    if error == "unauthorized_scope_error":
        fix = (
            'Under Products, give the app "Share on LinkedIn" and "Sign In with LinkedIn using OpenID '
            'Connect", or for a Page "Community Management API". Then run `copydesk login` again.'
        )
    said = redacted(returned.get("error_description", error))
    return Held(f"LinkedIn did not sign you in: {said}", fix=fix)


def _redeem(url: str, app: App, code: str) -> Response:
    # No PKCE: LinkedIn refuses a verifier from an app for which it has not enabled it.
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "client_id": app.client_id,
        "client_secret": app.client_secret,
        "redirect_uri": redirect_url(app.port),
    }
    answer = client.send("POST", f"{oauth_url(url)}/accessToken", {}, data=form)
    if isinstance(answer, Response) and answer.status == 200 and answer.json().get("access_token"):
        return answer
    raise Held(
        f"no token was issued: {outcome.describe(answer, app.client_secret, code)}",
        fix="Check the client ID and secret on the app's Auth tab, then run `copydesk login` again.",
    )
