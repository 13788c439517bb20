"""Keys and tokens pasted into text. Code is searched too: that is where they get pasted."""

from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.util.secret_patterns import secret_spans, secrets_in
from copydesk.util.text import line_and_column

# It can be waived, since a post may show a made-up key.
SECRET = Rule("secret", "error", "The text holds what looks like a key, a token or a password.")


def secret_findings(path: str, text: str) -> Iterator[Finding]:
    if not (found := secrets_in(text)):
        return
    spans = {(line_and_column(text, start)[0], kind): (start, end) for start, end, kind in secret_spans(text)}
    for line, kind in found:
        message = f"This looks like {kind}. Remove it, and revoke it if it is real."
        yield SECRET.at(path, text, spans[line, kind], message)
