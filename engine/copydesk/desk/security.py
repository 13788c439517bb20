"""Keeping other sites, and whatever a post holds, away from the drafts and the Approve button."""

import re
from dataclasses import replace

from copydesk.net.loopback import Request, Response

# Any port, since a tunnel may forward the desk from another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_ALWAYS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_DESK_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' data:; frame-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_LINKS_OPEN = "allow-popups allow-popups-to-escape-sandbox"


def has_own_host(request: Request) -> bool:
    """A site that points its own name at 127.0.0.1 still sends that name."""
    return bool(_OWN_HOST.fullmatch(request.headers.get("Host", "")))


def origin_of(request: Request) -> str:
    return f"http://{request.headers['Host'].lower()}"


def is_own(request: Request) -> bool:
    """Whether the desk or the person made this request. A link from elsewhere may only open a page."""
    headers = request.headers
    if headers.get("Origin", origin_of(request)) != origin_of(request):
        return False
    opens_a_page = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return opens_a_page or headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")


def as_desk(response: Response) -> Response:
    own_policy = response.headers.get("Content-Security-Policy")
    return _with(
        response,
        f"{own_policy}; frame-ancestors 'none'" if own_policy else _DESK_POLICY,
        {
            "X-Frame-Options": "DENY",
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            # With `no-referrer`, the button's own request would come with `Origin: null`.
            "Referrer-Policy": "same-origin",
        },
    )


def as_draft(response: Response, origin: str) -> Response:
    """It gets an origin of its own, runs nothing, and can load nothing from outside."""
    policy = (
        f"sandbox {_LINKS_OPEN}; default-src 'none'; style-src {origin} 'unsafe-inline';"
        f" img-src {origin} data:; media-src {origin}; font-src {origin};"
        f" form-action 'none'; base-uri 'none'; frame-ancestors {origin}"
    )
    return _with(response, policy, {"Referrer-Policy": "no-referrer"})


def as_site(response: Response) -> Response:
    """`allow-scripts` only lets a renamed post's page redirect: `script-src` stops every script."""
    policy = (
        f"sandbox allow-scripts {_LINKS_OPEN}; script-src 'none'; object-src 'none'; frame-ancestors 'none'"
    )
    return _with(response, policy, {"Referrer-Policy": "no-referrer"})


def _with(response: Response, policy: str, more: dict[str, str]) -> Response:
    return replace(response, headers=response.headers | _ALWAYS | more | {"Content-Security-Policy": policy})
