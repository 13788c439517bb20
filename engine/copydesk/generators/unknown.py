from copydesk.generators.base import DOTTED, SECTION_PAGE, Generator
from copydesk.generators.hiding import FrontMatter


class Unknown(Generator):
    """An external site whose generator is not named. No post counts as hidden."""

    skips = f"{DOTTED}|{SECTION_PAGE}"
    other_markup = (".html", ".htm", ".adoc", ".asciidoc", ".rst", ".org")
    static = ("static", "public", ".")

    def reads_front_matter(self, text: str, front: FrontMatter) -> bool:
        return True
