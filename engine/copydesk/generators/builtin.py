from copydesk.generators.base import DOTTED, README, SECTION_PAGE, Generator
from copydesk.generators.hiding import FrontMatter
from copydesk.generators.site_config import BuildOptions, LinkRules, SiteFolder
from copydesk.util import yamlfile


class Builtin(Generator):
    """The site that Copydesk builds itself."""

    skips = f"{DOTTED}|{SECTION_PAGE}|{README}"
    hides = (("draft", "true"),)
    usual_options = BuildOptions(due_fields=("publishDate",))
    reads_slug = False

    def reads_front_matter(self, text: str, front: FrontMatter) -> bool:
        return True

    def link_rules(self, site: SiteFolder) -> LinkRules:
        return LinkRules(lists=("tags",), is_complete=True)

    def hidden_by(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        return "`draft: true`" if yamlfile.boolean(front.get("draft")) else None
