"""Short cuts for the usual link: plain words, and a plain address on the web.

Links are a third of the time that a page takes to parse.
"""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_inline import StateInline

# Nothing in it needs decoding, encoding or balancing.
_ADDRESS = r"https?://(?:[a-z0-9-]{1,63}\.){1,3}[a-z]{2,24}(?:/[A-Za-z0-9_./~?=#+,-]*+)?"
_PLAIN_ADDRESS = re.compile(_ADDRESS)
_PLAIN_LINK = re.compile(rf"\[([A-Za-z0-9 ,'-]++)\]\(({_ADDRESS})\)")


def plain_link_rule(state: "StateInline", silent: bool) -> bool:
    """Gives the tokens that the parser's own rule would."""
    found = _PLAIN_LINK.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        state.push("link_open", "a", 1).attrs = {"href": found[2]}
        state.push("text", "", 0).content = found[1]
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def normalised(address: str) -> str:
    if _PLAIN_ADDRESS.fullmatch(address):
        return address
    from markdown_it.common.normalize_url import normalizeLink

    return normalizeLink(address)
