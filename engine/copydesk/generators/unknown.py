from copydesk.generators.base import Generator


class Unknown(Generator):
    """An external site whose generator is not named. No post counts as hidden."""

    opening = ""
    other_markup = (".html", ".htm", ".adoc", ".asciidoc", ".rst", ".org")
    static = ("static", "public", ".")
