"""Text that a browser would not show, and emphasis that it would show as asterisks."""

import re
from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule
from copydesk.posts import cjk
from copydesk.posts.paths import is_markdown
from copydesk.posts.swallowed import swallowed_in

# Such a page never verifies, so an edit to an adopted post must mend its old ones too.
SWALLOWED = Rule(
    "swallowed-text",
    "error",
    "A browser would take some text for HTML, and not show it.",
    revisable=True,
    adopted="strict",
)
EMPHASIS = Rule("emphasis", "warning", "The site's generator may show emphasis as asterisks.")

_BOLD = re.compile(r"(?<![*\\])(\*\*?|~~)(?P<words>[^\s*~](?:[^*~\n]*[^\s*~\\])?)\1(?!\*)")


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    path, text, body = parsed.post.path, parsed.text, parsed.document.body
    if not is_markdown(path):
        return
    site, above = parsed.settings.site, len(text) - len(body)
    for (start, end), loss in swallowed_in(body, site.markdown, path, parsed.without_code[above:]):
        written = body[start:end][:60]
        if not body[start:end].endswith(">"):
            message = f"`{written}` never ends, so a browser hides the text after it. End it, or remove it."
        else:
            hidden = "it and all that follows" if loss == "rest" else "it"
            message = f"A browser takes `{written}` for a tag, and hides {hidden}. Put it in backticks."
        span, code = (above + start, above + end), [f"`{body[start:end]}`"]
        yield SWALLOWED.at(path, text, span, message, suggestions=code, warn_only=loss == "perhaps")
    # The builtin site and Python-Markdown have no such trouble.
    if site.kind == "external" and site.markdown == "commonmark" and cjk.has_letter(body):
        yield from _unspaced_emphasis(path, parsed.prose)


def _unspaced_emphasis(path: str, prose: str) -> Iterator[Finding]:
    for found in _BOLD.finditer(prose):
        (start, end), words = found.span(), found["words"]
        edges = (prose[start - 1 : start] + words[0], prose[end : end + 1] + words[-1])
        if any(re.fullmatch(r"\w[^\w\0]", edge) and cjk.has_letter(edge) for edge in edges):
            message = (
                f"Most generators show these `{found[1]}` as they are, since they stand between a letter and"
                " punctuation. Move the punctuation outside them, or use an HTML tag."
            )
            yield EMPHASIS.at(path, prose, found.span(), message)
