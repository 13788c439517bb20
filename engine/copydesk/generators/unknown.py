from copydesk.generators.base import FrontMatter, Generator


class Unknown(Generator):
    """An external site whose generator is not named. No post counts as hidden."""

    static = ("static", "public", ".")

    def reads_front_matter(self, text: str, front: FrontMatter) -> bool:
        return True
