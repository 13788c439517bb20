"""Asking whether a post's outside links still lead somewhere."""

from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule, at_words
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.net.client import NoResponse, Session
from copydesk.net.polite import PoliteSession
from copydesk.posts import frontmatter
from copydesk.posts.post import Post
from copydesk.posts.references import references
from copydesk.repo.snapshot import Snapshot
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode, one_line
from copydesk.util.threads import parallel_map

DEAD_LINK = Rule("dead-link", "error", "With `check.links`, a link answers 404 or 410.", revisable=True)
TIMEOUT = 10.0

# Some servers answer 404 to a request that does not look like a reader's.
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Copydesk link check)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Language": "en,*;q=0.5",
}


def outside_links(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    """Only 404 and 410 are errors: many sites turn programs away, and this machine may be offline."""
    lines = _addresses(snapshot, settings, post)
    text = decode(snapshot.read(post.path), post.path) if lines else ""
    # A model may have written the link, so it gets no more reach than the researcher has.
    public_only = not settings.research.allow_private
    session = PoliteSession(Session(_HEADERS, 20, public_only=public_only))

    def request(address: str) -> Finding | None:
        # A GET whose body is never read, because many servers answer HEAD wrongly.
        match answer := session.get(address, TIMEOUT, 0):
            case NoResponse(kind="PrivateAddress"):
                problem, gone = "leads into a private network, which readers cannot reach", False
            case NoResponse(kind="RetryLater"):
                problem, gone = f"was not checked, as {answer.cause}", False
            case NoResponse():
                problem, gone = f"could not be reached ({answer.kind})", False
            case _ if answer.status >= 400:
                problem, gone = f"answers {answer.status}", answer.status in (404, 410)
            case _:
                return None
        found = DEAD_LINK.finding(
            post.path, lines[address], one_line(f"{address} {problem}."), warn_only=not gone
        )
        return at_words(found, text, address, -1)

    return list(filter(None, parallel_map(request, list(lines), 8)))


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
        is_outside = target.lower().startswith(("http://", "https://"))
        if is_outside and "{" not in target and not secrets_in(target):
            lines.setdefault(target.partition("#")[0], line)
    return lines
