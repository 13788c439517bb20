"""Keeping other sites, and whatever a post holds, away from the drafts and the Approve button."""

import re
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256

from copydesk.desk.render import STYLESHEET
from copydesk.net.loopback import App, Request, Response
from copydesk.repo.local_target import SITE_PREFIX
from copydesk.site.build.layout import KEEP_FRAGMENT

# Any port, since a tunnel may forward the desk from another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_FONT = re.compile(r"\.(woff2?|ttf|otf)\Z")
_ALWAYS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_DESK_POLICY = (
    "default-src 'none'; script-src {0}/desk.js; style-src 'self'; img-src 'self' data:; frame-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_FOLLOWS_LINKS = "allow-downloads allow-popups allow-popups-to-escape-sandbox"
# A draft gets an origin of its own, runs nothing, and can load nothing from outside.
_PREVIEW_POLICY = (
    f"sandbox {_FOLLOWS_LINKS}; default-src 'none'; style-src {{0}} 'unsafe-inline'; img-src {{0}} data:;"
    " media-src {0}; font-src {0}; form-action 'none'; base-uri 'none'; frame-ancestors {0}"
)
# `allow-scripts` only lets a renamed post's page redirect: `script-src` stops every other script.
_SITE_POLICY = (
    f"sandbox allow-scripts {_FOLLOWS_LINKS}; script-src 'none'; object-src 'none'; frame-ancestors 'none'"
)
_REDIRECT_SCRIPT = b64encode(sha256(KEEP_FRAGMENT.encode()).digest()).decode()
_SANDBOX_HEADERS = _ALWAYS | {"Referrer-Policy": "no-referrer"}
_DESK_HEADERS = _ALWAYS | {
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, the button's own request would come with `Origin: null`.
    "Referrer-Policy": "same-origin",
}
CSP = "Content-Security-Policy"


def guarded(app: App, preview_prefix: str) -> App:
    """The guards wrap the whole app, so that no route or error page can go without them."""

    def answer(request: Request) -> Response | None:
        # A site that points its own name at 127.0.0.1 still sends that name.
        if not _OWN_HOST.fullmatch(request.headers.get("Host", "")):
            return _refusal("The desk answers only as 127.0.0.1 or localhost.")
        origin = f"http://{request.headers['Host'].lower()}"
        # A sandboxed page asks for its own stylesheet and images as another site would.
        if request.path == STYLESHEET:
            return app(request)
        if request.path.startswith((SITE_PREFIX, preview_prefix)):
            policy = _SITE_POLICY if request.path.startswith(SITE_PREFIX) else _PREVIEW_POLICY.format(origin)
            reply = app(request)
            if reply and KEEP_FRAGMENT.encode() in reply.body:
                policy = policy.replace("script-src 'none'", f"script-src 'sha256-{_REDIRECT_SCRIPT}'")
            # Only a font: a browser loads none for a sandboxed page unless every origin may.
            is_font = reply and reply.status == 200 and _FONT.search(request.path)
            shared = {"Access-Control-Allow-Origin": "*"} if is_font else {}
            return reply and replace(reply, headers=reply.headers | shared | _SANDBOX_HEADERS | {CSP: policy})
        if not _is_same_origin(request, origin):
            return _refusal("Another site asked for this, so the desk does not answer.")
        return (reply := app(request)) and _with_desk_headers(reply, _DESK_POLICY.format(origin))

    return answer


def _is_same_origin(request: Request, origin: str) -> bool:
    """Whether the desk or the person made this request. A link from elsewhere may only open a page."""
    headers = request.headers
    if headers.get("Origin", origin) != origin:
        return False
    opens_a_page = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return opens_a_page or headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")


def _with_desk_headers(reply: Response, usual: str) -> Response:
    policy = f"{reply.headers[CSP]}; frame-ancestors 'none'" if CSP in reply.headers else usual
    return replace(reply, headers=reply.headers | _DESK_HEADERS | {CSP: policy})


def _refusal(why: str) -> Response:
    return _with_desk_headers(
        Response(403, f"{why}\n".encode(), {"Content-Type": "text/plain; charset=utf-8"}),
        "default-src 'none'; frame-ancestors 'none'",
    )
