"""What may be typed at the cursor: a link to another post, a heading's anchor, or a tag in use."""

import posixpath
import re
from urllib.parse import quote, unquote

from copydesk.checks.site_index import SiteIndex, SitePage, site_index
from copydesk.lsp.open_blog import OpenBlog
from copydesk.posts.paths import slug_of
from copydesk.repo.overlay import Overlay

_LINK = re.compile(r"""(?:\]\(<?|^ {0,3}\[[^\]]+\]: *|\bhref=["'])(?P<typed>[^\s()"'<>]*)$""")
_IMAGE = re.compile(r"!\[[^\]]*\]\([^)]*$")
_TAGS = re.compile(r"""^tags *[:=](?:[^\n]*|(?:[^\n]*\n(?=[ \t-]))+[^\n]*)\Z""", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r"""(?:^\s*-|[:=\[,])[\s"']*(?P<typed>[^:=\[,"']*)$""")


def suggestions(blog: OpenBlog, files: Overlay, path: str, above: list[str]) -> tuple[str, dict[str, str]]:
    """`above` is the text up to the cursor. Gives what of it is replaced, and each offer with its meaning."""
    line = above[-1]
    if not slug_of(blog.settings, path):
        return "", {}
    index = site_index(files, blog.settings)
    if (link := _LINK.search(line)) and not _IMAGE.search(line):
        return link["typed"], _links(index, path, link["typed"])
    if _TAGS.search("\n".join(above[:100])) and (word := _WORD.search(line)):
        return word["typed"], dict.fromkeys(index.tags, "")
    return "", {}


def _links(index: SiteIndex, path: str, typed: str) -> dict[str, str]:
    def address(page: SitePage) -> str:
        if typed.startswith("."):  # for those who link to files
            return quote(
                f"./{posixpath.relpath(page.path, posixpath.dirname(path))}".replace("./../", "../", 1)
            )
        return quote(f"{index.base.rstrip('/')}/{unquote(page.address or '').lstrip('/')}")

    pages = {address(page): page for page in index.posts if page.address and not page.hidden}
    page, mark, _ = typed.partition("#")
    if not mark:
        return {address: page.title for address, page in pages.items() if page.path != path}
    anchors = index.anchors(pages[page].path if page else path) if page in {"", *pages} else None
    return {f"{page}#{name}": "" for name in (anchors.ids if anchors else ())}
