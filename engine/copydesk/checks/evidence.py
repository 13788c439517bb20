"""What a draft is checked against: its brief, its sources and the style guide."""

from typing import NamedTuple

from copydesk.checks.rules.placeholders import HTML_COMMENT
from copydesk.config import Settings
from copydesk.models.prompts import tagged
from copydesk.posts.brief import Source, read_brief, read_sources, visible_files
from copydesk.repo.snapshot import Snapshot
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode


class Evidence(NamedTuple):
    brief: str = ""
    sources: tuple[Source, ...] = ()
    style: str = ""

    @property
    def facts(self) -> str:
        """All the text that can support a claim."""
        told = (part for source in self.sources for part in (source.title, source.date, source.text))
        return "\n".join(filter(None, [self.brief, *told]))

    def for_prompt(self) -> list[str]:
        return [
            *([tagged("style", self.style)] if self.style else []),
            *([tagged("brief", self.brief)] if self.brief else []),
            *(tagged("source", s.text, title=s.title, url=s.url, date=s.date) for s in self.sources),
        ]


def read_evidence(snapshot: Snapshot, settings: Settings, slug: str) -> Evidence:
    """Comments are left out, since the templates keep their hints to the author in them."""
    brief, style = read_brief(snapshot, settings, slug), settings.on_desk("style.md")
    return Evidence(
        HTML_COMMENT.sub("", brief.text).strip() if brief else "",
        tuple(read_sources(snapshot, settings, slug)),
        HTML_COMMENT.sub("", decode(snapshot.read(style), style)).strip() if snapshot.has(style) else "",
    )


def evidence_files(snapshot: Snapshot, settings: Settings, slug: str) -> list[str]:
    brief = read_brief(snapshot, settings, slug)
    return [*([brief.path] if brief else []), *visible_files(snapshot, settings.sources_folder(slug))]


def conversation(instructions: str, material: list[str]) -> list[dict[str, str]]:
    """The messages for a role. A line that holds a secret is not sent."""
    text = "\n\n".join(material)
    hidden = {line for line, _ in secrets_in(text)}
    lines = ("[a secret]" if at in hidden else line for at, line in enumerate(text.split("\n"), 1))
    return [{"role": "system", "content": instructions}, {"role": "user", "content": "\n".join(lines)}]
