"""Finding what looks like a key, a token or a password in text."""

import re
from collections.abc import Iterator

_KINDS = {
    "a private key": (
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:\s|\\n|[\w-]{1,20}: .{0,80}){0,40}+(?P<key>[A-Za-z0-9+/]{40,})"
    ),
    "an AWS access key": r"\b(?P<key>(?:AKIA|ASIA)[A-Z2-7]{16})\b",
    "a GitHub token": r"\b(?P<key>gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,})",
    "a GitLab token": r"\b(?P<key>glpat-[\w-]{20,})",
    "a model provider's key": r"(?<![\w-])(?P<key>sk-[\w-]{32,}|hf_[A-Za-z0-9]{34,}|gsk_[A-Za-z0-9]{40,})",
    "a Google API key": r"\b(?P<key>AIza[\w-]{35})",
    "a Slack token": r"\b(?P<key>xox[abeprs]-[\w-]{20,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,})",
    "a Stripe key": r"\b(?P<key>[sr]k_live_[A-Za-z0-9]{20,})",
    "a package registry's token": r"\b(?P<key>npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,})",
    "a LinkedIn token": r"(?<![\w/+-])(?P<key>AQ[A-Z][\w-]{150,}+(?![/+=])|WPL_AP\d\.[\w.=+/-]{16,})",
}
# These have no telling prefix, so only a value that looks random counts.
_NAMED = {
    "a password in an address": r"://[^\s/:@]{1,64}:(?P<key>[^\s/@]{12,200})@",
    "a key or password": (
        r"(?i:api[_-]?key|secret(?:[_-]?access)?(?:[_-]?key)?|token|password)[\"']? {0,9}[:=] {0,9}[\"']?"
        r"(?P<key>[A-Za-z0-9+/_-]{24,}+)(?![(.]\w)"
    ),
    "a bearer token": r"\bBearer (?P<key>[\w.+/-]{32,})",
}
_EXAMPLE_KEY = re.compile(r"example|your|dummy|redacted|placeholder|x{5}|0{6}|123456|abcdef", re.IGNORECASE)


def secrets_in(text: str) -> list[tuple[int, str]]:
    """The line and the kind of each secret, and never the secret itself."""
    kinds: dict[int, str] = {}
    line, counted = 1, 0
    for start, _, kind in sorted(secret_spans(text), key=lambda found: found[0]):
        line, counted = line + text.count("\n", counted, start), start
        if line not in kinds or kinds[line] in _NAMED:
            kinds[line] = kind
    return list(kinds.items())


def secret_spans(text: str) -> Iterator[tuple[int, int, str]]:
    for kind, pattern in (_KINDS | _NAMED).items():
        for found in re.finditer(pattern, text, re.ASCII):
            key = found["key"]
            if not _EXAMPLE_KEY.search(key) and _looks_random(key, strictly=kind in _NAMED):
                yield *found.span(), kind


def _looks_random(key: str, strictly: bool) -> bool:
    if strictly:
        return len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", key)) >= 3 and len(set(key)) >= 10
    return len(set(key)) >= 8 and not re.fullmatch("[a-z_-]+", key)
