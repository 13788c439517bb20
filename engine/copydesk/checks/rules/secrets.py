"""Keys and tokens pasted into text. Code is searched too: that is where they get pasted."""

from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.util.secret_patterns import secrets_in

# It can be waived, since a post may show a made-up key.
SECRET = Rule("secret", "error", "The text holds what looks like a key, a token or a password.")


def secret_findings(path: str, text: str) -> Iterator[Finding]:
    for line, kind in secrets_in(text):
        yield SECRET.finding(path, line, f"This looks like {kind}. Remove it, and revoke it if it is real.")
