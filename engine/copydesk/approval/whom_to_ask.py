"""Whether the person here may approve, found without signing anything; and whom to ask if not."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from copydesk.approval.advice import Advice
from copydesk.approval.signing import Approvers, committed_approvers, signing_key
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.repo.git import Repo
from copydesk.util.text import command, some_of

_PUBLIC_KEY = re.compile(r"AAAA[A-Za-z0-9+/]{20,}={0,2}")


def whom_to_ask(repo: Repo, settings: Settings, approvers: Approvers | None) -> str | None:
    """None if this person may approve, or if only signing can tell."""
    if approvers is None:
        return None
    lines = [line for line in map(str.strip, approvers.listing.split("\n")) if line and line[0] != "#"]
    with suppress(BadInput):
        if _may_be_listed(signing_key(repo), "\n".join(lines)):
            return None
    reviewers = list(settings.forge.reviewers) if settings.forge else []
    names = reviewers or [name for line in lines for name in line.split()[0].strip('"').split(",")]
    return some_of(list(dict.fromkeys(names))) or f"whoever keeps {approvers.path}"


def reviewers_of(settings: Settings) -> str:
    """Those who approve on the forge; empty without one."""
    return some_of(list(settings.forge.reviewers)) if settings.forge else ""


def needs_review(repo: Repo, settings: Settings) -> bool:
    """Whether this person can only ask for a decision, which a review on the forge then makes."""
    return bool(settings.forge and whom_to_ask(repo, settings, committed_approvers(repo, settings)))


def approval_step(repo: Repo, settings: Settings, slug: str) -> str:
    names = whom_to_ask(repo, settings, committed_approvers(repo, settings)) or reviewers_of(settings)
    return command("submit" if names else "approve", slug)


def require_approver(repo: Repo, settings: Settings, approvers: Approvers | None, step: str) -> None:
    """`step` is what this person can do instead."""
    if not (approvers and (names := whom_to_ask(repo, settings, approvers))):
        return
    fix = f"{step}\nIf you are an approver, name your SSH key: git config copydesk.signingKey FILE"
    try:
        signing_key(repo)
    except BadInput as no_key:
        raise BadInput(f"{no_key.cause}; ask {names} to approve", fix=fix) from None
    raise Held(f"your key is not in the committed {approvers.path}; ask {names} to approve", fix=fix)


def for_this_person(advice: Advice, slug: str, settings: Settings, ask: Callable[[], str | None]) -> Advice:
    """Where the next step is an approval that others give, it is to submit the post to them."""
    if not (settings.approvers or settings.forge) or advice.next != command("approve", slug):
        return advice
    names = ask() or reviewers_of(settings)
    return Advice(f"{advice.reason}; ask {names} to approve it", command("submit", slug)) if names else advice


def _may_be_listed(key: Path | str, listing: str) -> bool:
    try:
        written = key if isinstance(key, str) else key.read_text(encoding="ascii")
        # A private key file of OpenSSH holds its public half in the clear, even under a passphrase.
        private = re.search(r"(?s)BEGIN OPENSSH PRIVATE KEY-----(.*?)-----END", written)
        if not private and "-----" in written:
            return True  # a private key of another format, whose public half only signing would tell
        own = [private[1]] if private else _PUBLIC_KEY.findall(written)
        if not own or "cert-authority" in listing:
            return True
        return any(b64decode(listed) in b64decode(own[0]) for listed in _PUBLIC_KEY.findall(listing))
    except (OSError, ValueError):
        return True
