"""Asking whether a post's outside links still lead somewhere."""

from copydesk.approval.finding import Finding, Severity
from copydesk.checks.rules.secrets import secrets_in
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.net.client import NoResponse, Response, Session
from copydesk.posts import frontmatter
from copydesk.posts.post import Post
from copydesk.posts.references import references
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode, one_line
from copydesk.util.threads import parallel_map

TIMEOUT = 10.0


def outside_links(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    """Only 404 and 410 are errors: many sites turn programs away, and this machine may be offline."""
    lines = _addresses(snapshot, settings, post)
    # A model may have written the link, so it gets no more reach than the researcher has.
    session = Session(
        {"User-Agent": "Copydesk link check"}, 20, public_only=not settings.research.allow_private
    )
    # A GET whose body is never read, because many servers answer HEAD wrongly.
    answers = parallel_map(lambda address: _problem(session.get(address, TIMEOUT, 0)), list(lines), 8)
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


def _problem(answer: Response | NoResponse) -> tuple[Severity, str] | None:
    if isinstance(answer, NoResponse):
        if answer.kind == "PrivateAddress":
            return "warning", "leads into a private network, which readers cannot reach"
        return "warning", f"could not be reached ({answer.kind})"
    if answer.status < 400:
        return None
    return "error" if answer.status in (404, 410) else "warning", f"answers {answer.status}"
