"""Asking whether a post's outside links still lead somewhere."""

import ipaddress
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from copydesk.approval.finding import Finding, Severity
from copydesk.checks.rules.secrets import secrets_in
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import frontmatter
from copydesk.posts.post import Post
from copydesk.posts.references import references
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode, one_line

if TYPE_CHECKING:
    import httpx2

TIMEOUT = 10.0


class _Private(Exception):
    """A link, or a redirect from it, leads into a private network."""


def outside_links(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    """Only 404 and 410 are errors: many sites turn programs away, and this machine may be offline."""
    lines = _addresses(snapshot, settings, post)
    if not lines:
        return []
    import httpx2

    # A model may have written the link, so it gets no more reach than the researcher has.
    guards = [] if settings.research.allow_private else [_refuse_private]
    client = httpx2.Client(
        timeout=TIMEOUT,
        follow_redirects=True,
        headers={"User-Agent": "Copydesk link check"},
        event_hooks={"request": guards},
    )
    with client, ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(partial(_ask, client), lines))
    return [
        Finding("dead-link", answer[0], post.path, line, one_line(f"{address} {answer[1]}."))
        for (address, line), answer in zip(lines.items(), answers, strict=True)
        if answer
    ]


def _addresses(snapshot: Snapshot, settings: Settings, post: Post) -> dict[str, int]:
    """Each outside address with its first line. One that holds a secret is not sent anywhere."""
    try:
        document = frontmatter.split(decode(snapshot.read(post.path), post.path), post.path)
        found = references(document.body, settings.site.markdown, post.path)
    except BadInput:
        return {}  # the rules report it
    targets = [(post.cover or "", document.line(settings.site.cover_field))]
    targets += [(each.target, document.body_line + each.line - 1) for each in found if each.kind != "hint"]
    lines: dict[str, int] = {}
    for target, line in targets:
        if (
            target.lower().startswith(("http://", "https://"))
            and "{" not in target
            and not secrets_in(target)
        ):
            lines.setdefault(target.partition("#")[0], line)
    return lines


def _ask(client: "httpx2.Client", address: str) -> tuple[Severity, str] | None:
    import httpx2

    try:
        # Many servers answer HEAD wrongly. The body is never read.
        with client.stream("GET", address) as response:
            status = response.status_code
    except _Private:
        return "warning", "leads into a private network, which readers cannot reach"
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        return "warning", f"could not be reached ({type(error).__name__})"
    if status < 400:
        return None
    return "error" if status in (404, 410) else "warning", f"answers {status}"


def _refuse_private(request: "httpx2.Request") -> None:
    found = socket.getaddrinfo(request.url.host, None)
    if not all(ipaddress.ip_address(address[0]).is_global for *_, address in found):
        raise _Private
