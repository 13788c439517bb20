"""Python-Markdown, with a deadline.

Its time grows with the square of many things: headings, rules, footnotes, table cells, open tags and open
fences. No list of limits would cover them all, so a body that could be slow goes to a process that can be
stopped.
"""

import subprocess
import sys

from copydesk.errors import BadInput

SECONDS = 10

# A body within both of these is quick whatever it holds.
_QUICK_LETTERS, _QUICK_MARKS = 32_000, 1_000


def render(body: str) -> str:
    is_quick = len(body) <= _QUICK_LETTERS and sum(map(body.count, "<[|#`~\n")) <= _QUICK_MARKS
    page = _convert(body) if is_quick else _convert_in_subprocess(body)
    if page is None:
        raise BadInput(
            "the Markdown is nested too deeply, or too large, to render", line=1, fix="Flatten it."
        )
    return page


def _convert(body: str) -> str | None:
    import markdown
    from markdown.extensions.toc import slugify_unicode

    try:
        return markdown.markdown(
            body,
            output_format="html",
            extensions=["extra", "admonition", "sane_lists", "toc", "pymdownx.tilde", "pymdownx.tasklist"],
            extension_configs={"toc": {"slugify": slugify_unicode}, "pymdownx.tilde": {"subscript": False}},
        )
    except RecursionError:
        return None


def _convert_in_subprocess(body: str) -> str | None:
    # -P keeps a module in the blog's folder from standing in for one of ours.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=body.encode(), capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise BadInput(
            f"Python-Markdown takes over {SECONDS} seconds to render it",
            line=1,
            fix="Split the post, or set `site.markdown: commonmark`.",
        ) from None
    return None if done.returncode else done.stdout.decode()


if __name__ == "__main__":
    converted = _convert(sys.stdin.buffer.read().decode())
    sys.stdout.buffer.write((converted or "").encode())
    sys.exit(converted is None)
