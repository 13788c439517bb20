"""What of a research run enters the brief: only sources that a tool returned, and notes that rest on them."""

import re
from typing import NamedTuple

from copydesk.ideas import addresses
from copydesk.ideas.articles import Article
from copydesk.ideas.sanitize import escaped, link, safe_link, shortened, without_secrets
from copydesk.posts.markdown import plain

_NOTES = 30
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s+")


class Findings(NamedTuple):
    pages: list[Article]
    notes: list[str]  # as lines of Markdown
    dropped: int  # lines that named no source, or one that no tool returned


def findings_of(reply: str, returned: list[Article]) -> Findings:
    """Every page that was read is kept; a search result, only if the reply cites it or there is no reply."""
    best = _best(returned)
    kept = {name: page for name, page in best.items() if not page.excerpt}
    notes: list[str] = []
    lines = [line for line in without_secrets(reply).splitlines() if line.strip()]
    for line in lines:
        named = [addresses.canonical(url) for url in addresses.IN_TEXT.findall(line)]
        named += [name for name, page in best.items() if not addresses.is_web(page.url) and page.url in line]
        cited = {name: best[name] for name in named if name in best}
        kept |= cited
        if cited and cited.keys() == set(named) and len(notes) < _NOTES:
            notes.append(_note(line, list(cited.values())))
    pages = list(kept.values()) if kept or reply else list(best.values())[:_NOTES]
    return Findings(pages, notes, len(lines) - len(notes))


def _best(returned: list[Article]) -> dict[str, Article]:
    """One page for each address: the whole of it, or else all that searches showed of it."""
    best: dict[str, Article] = {}
    for page in returned:
        name = addresses.canonical(page.url)
        earlier = best.setdefault(name, page)
        if not page.excerpt:
            best[name] = page._replace(date=page.date or earlier.date)
        elif earlier.excerpt:
            paragraphs = dict.fromkeys(f"{earlier.text}\n\n{page.text}".split("\n\n"))
            best[name] = earlier._replace(text="\n\n".join(paragraphs))
    return best


def _note(line: str, cited: list[Article]) -> str:
    words = re.sub(r"\(\s*\)", "", addresses.IN_TEXT.sub("", plain(_BULLET.sub("", line))))
    links = [link(addresses.host_of(p.url), safe_link(p.url)) for p in cited if addresses.is_web(p.url)]
    return " ".join(filter(None, ["-", escaped(shortened(words, 600)), *links]))


def with_findings(brief: bytes, notes: list[str], pages: list[Article]) -> bytes:
    """The brief, byte for byte, and after it a section in its own line ends."""
    ending = found[0] if (found := re.search(rb"\r\n?|\n", brief)) else b"\n"
    lists = {"Findings": notes, "Sources found": [page.citation for page in pages]}
    added = ""
    for heading, lines in lists.items():
        if fresh := [line for line in lines if line.encode() not in brief]:
            added += f"\n## {heading}\n\n" + "".join(f"{line}\n" for line in fresh)
    gap = ending if added and not brief.endswith(ending) else b""
    return brief + gap + added.encode().replace(b"\n", ending)
