"""What each role is told. A file of the same name in the desk's `prompts` folder replaces the built-in."""

from pathlib import Path

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

_BUILT_IN = Path(__file__).with_name("prompts")


def prompt(snapshot: Snapshot, settings: Settings, name: str) -> str:
    path = settings.on_desk(f"prompts/{name}.md")
    if not snapshot.has(path):
        return (_BUILT_IN / f"{name}.md").read_text(encoding="utf-8").strip()
    if text := decode(snapshot.read(path), path).strip():
        return text
    raise BadInput("the prompt is empty", file=path, fix="Write it, or remove the file to use the built-in.")


def tagged(tag: str, text: str, **facts: object) -> str:
    """Material between tags that it cannot close, so that none of it passes for the prompt's own words."""
    said = "".join(f" {name}={' '.join(str(value).split())!r}" for name, value in facts.items() if value)
    inside = f"{said}>\n{text.strip()}".replace(f"</{tag}", f"<\\/{tag}")
    return f"<{tag}{inside}\n</{tag}>"
