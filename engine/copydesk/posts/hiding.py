"""Whether a generator leaves a post out of its site.

The gate lets a hidden post through unapproved, so a post counts as hidden only when it is spelt the way that
its generator is sure to understand: Jekyll publishes `published: "false"`, and Hugo `draft: yes`.
"""

import posixpath
import re

from copydesk.config import Settings
from copydesk.posts.frontmatter import Document
from copydesk.posts.generators import facts_of, generator_of
from copydesk.util import yamlfile


def hidden_by(settings: Settings, path: str, text: str, document: Document) -> str | None:
    """What hides the post, in words for a message."""
    generator = generator_of(settings)
    if settings.site.kind == "builtin":
        return "`draft: true`" if yamlfile.boolean(document.get("draft")) else None
    if generator == "jekyll" and not re.match(r"\d{2,4}-\d\d?-\d\d?-", posixpath.basename(path)):
        return "a file name that does not start with a date"
    if not sees_front_matter(settings, text, document):
        return None
    if len({key.lower() for key in document.fields}) < len(document.fields):
        return None  # of `draft` and `Draft`, either may win
    for key, value in facts_of(settings).hides:
        spelt = generator in ("hugo", "pelican") or ".".join(document.spelling(key)) == key
        if spelt and _says(text, document, key, value):
            return f"`{key}: {value}`"
    return None


def sees_front_matter(settings: Settings, text: str, document: Document) -> bool:
    """Whether the generator reads the front matter that Copydesk read, or takes it for part of the body."""
    opening = text.partition("\n")[0].rstrip()
    match generator_of(settings):
        case None:
            return True
        case "hugo":
            return text.lstrip().startswith(("---\n", "--- \n", "+++", "{"))
        case "zola":
            return text.lstrip().partition("\n")[0].rstrip() in ("---", "+++")
        case "astro":
            return text.lstrip().startswith(("---", "+++"))
        case "pelican" | "hexo":
            return bool(opening) and document.format in ("yaml", "pelican")
        case "eleventy" | "docusaurus":
            return opening.startswith("---")
        case _:
            return opening == "---"


def _says(text: str, document: Document, key: str, value: str) -> bool:
    given = document.get(key)
    if value not in ("true", "false"):
        return str(given).lower() == value
    if document.format != "yaml":
        return given is (value == "true")
    written = text.split("\n")[document.line(key) - 1]
    bare = rf"[\w \t]+:[ \t]+({value}|{value.title()}|{value.upper()})([ \t]+#.*|[ \t]*)"
    return str(given).lower() == value and re.fullmatch(bare, written) is not None
