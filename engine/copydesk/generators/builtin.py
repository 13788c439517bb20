from copydesk.generators.base import FrontMatter, Generator
from copydesk.util import yamlfile


class Builtin(Generator):
    """The site that Copydesk builds itself."""

    skips = r"(.*/)?readme\.\w+$"
    opening = ""
    hides = (("draft", "true"),)
    reads_slug = False

    def hidden_by(self, path: str, text: str, front: FrontMatter) -> str | None:
        return "`draft: true`" if yamlfile.boolean(front.get("draft")) else None
