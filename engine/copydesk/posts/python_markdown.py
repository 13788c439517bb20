"""Python-Markdown, with a deadline.

Its time grows with the square of many things: footnotes, a paragraph's links, open tags and open fences.
No list of limits would cover them all, so a body that could be slow goes to a process that can be stopped.
"""

import subprocess
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from copydesk.errors import BadInput
from copydesk.util.streams import write_out

if TYPE_CHECKING:
    from markdown_it.token import Token

SECONDS = 10
BLOCKS = 10_000
FOOTNOTES = 1_000
LINKS_IN_PARAGRAPH = 300

_FIX = "Split the post, or set `site.markdown: commonmark`."

# A body within both of these is quick whatever it holds.
_QUICK_LETTERS, _QUICK_MARKS = 32_000, 1_000


def refuse_slow(body: str, blocks: Iterable[tuple[int, "Token"]]) -> None:
    """For the check, so that a post is refused before its approval rather than published as plain text."""
    paragraphs = footnotes = 0
    for line, token in blocks:
        paragraphs += token.type in ("inline", "fence", "html_block", "hr")
        footnotes += token.type == "footnote_reference_open"
        links = sum(child.type in ("link_open", "image") for child in token.children or ())
        for found, limit, what in (
            (paragraphs, BLOCKS, "paragraphs, items and table cells"),
            (footnotes, FOOTNOTES, "footnotes"),
            (links, LINKS_IN_PARAGRAPH, "links in one paragraph"),
        ):
            if found > limit:
                raise BadInput(f"Python-Markdown is too slow for over {limit:,} {what}", line=line, fix=_FIX)
    if not _is_quick(body):
        render(body)


def _is_quick(body: str) -> bool:
    return len(body) <= _QUICK_LETTERS and sum(map(body.count, "<[|#`~\n")) <= _QUICK_MARKS


@lru_cache(maxsize=1)  # the page, the feed and the verification ask in turn
def render(body: str) -> str:
    page = _convert(body) if _is_quick(body) else _convert_in_subprocess(body)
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
            f"Python-Markdown takes over {SECONDS} seconds to render it", line=1, fix=_FIX
        ) from None
    return None if done.returncode else done.stdout.decode()


if __name__ == "__main__":
    converted = _convert(sys.stdin.buffer.read().decode())
    write_out((converted or "").encode())
    sys.exit(converted is None)
