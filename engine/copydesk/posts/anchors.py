"""The places in a page that a link's `#fragment` can name, as the site's generator spells them."""

import html
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from unicodedata import combining, normalize

from msgspec import Struct

from copydesk.config import Settings
from copydesk.generators.site_config import LinkRules
from copydesk.posts import markdown, shortcodes
from copydesk.posts.post import document_of
from copydesk.posts.prose import without_code

_GIVEN_ID = re.compile(
    r"""(?:\bid|<a\s[^<>]*?\bname)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>}]+))"""
    r"|\{(?:/\*|:)? *(?:\.[\w-]+ +)*#([^\s{}*]+)|\{/\* *([\w-]+) *\*/\}",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_ATTRIBUTES = re.compile(r"\s*\{(?:[#.:]|/\*|\w+=)[^{}]*\}$")
_SET_BY_SITE = re.compile(r"\{|^[^`]*--")  # a template, or hyphens that may become a dash
# A shortcode or a component may make ids, unless it is one of these.
_MAKES_IDS = re.compile(
    r"\{(?:%-?|\{[<%]?)\s*+(?!/|end|(?:(?:rel)?ref|figure|highlight|youtube|raw|link|post_url|site)\b)|<[A-Z][a-z]"
)


class Anchors(Struct, frozen=True):
    ids: tuple[str, ...]
    # Headings whose ids only the site knows. Any spelling of their letters and digits may be right.
    headings: tuple[str, ...] = ()
    is_complete: bool = True

    def has(self, fragment: str) -> bool:
        spelt = _shape(fragment).replace("*", "")
        spellings = {spelt, spelt.rstrip("0123456789")}  # a repeated heading gets a number
        return fragment in self.ids or any(
            fnmatchcase(one, _shape(said)) for said in self.headings for one in spellings
        )


def anchors_of(settings: Settings, path: str, text: str, rules: LinkRules) -> Anchors:
    """Raises BadInput for a page that cannot be read."""
    generator, dialect = settings.generator, settings.site.markdown
    document = document_of(settings, path, text)
    is_builtin = settings.site.kind == "builtin"
    source = (
        markdown.render(document.body, dialect) if is_builtin else without_code(text, document, dialect, path)
    )
    source = _COMMENT.sub("", re.sub(r"(<pre\b[^<>]*>).*?</pre>", r"\1", source, flags=re.DOTALL))
    is_open = _MAKES_IDS.search(source) or any(generator.includes(text))
    if rules.drops_html and not is_open:
        source = re.sub(r"(?<!\{)<[A-Za-z][^<>]*>", "", source)
    ids = [html.unescape("".join(given)) for given in _GIVEN_ID.findall(source)]
    if is_builtin:
        return Anchors(tuple(ids))
    unspelt, made = [], {""}
    for written, said in _headings(settings, path, document.body):
        if _GIVEN_ID.search(written[-200:]) and _ATTRIBUTES.search(written):
            made.update(map("".join, _GIVEN_ID.findall(written)))
            # Not every generator reads such an id, and one that does not takes it for words.
            if not generator.reads_heading_attributes:
                unspelt += [said, written]
        elif (
            not rules.usual_ids
            or _SET_BY_SITE.search(written)
            or (name := generator.heading_id(said)) is None
        ):
            unspelt += [said, written]
        else:
            repeats = (generator.repeated_id.format(name, number) for number in range(1, len(made) + 2))
            made.add(next(one for one in repeats if one not in made) if name in made else name)
    notes = dict.fromkeys(re.findall(r"\[\^([^\[\]\s]+)\]", source))
    for number, name in enumerate(notes, 1):
        ids += (pattern.format(name=name, number=number) for pattern in generator.footnote_ids)
    return Anchors((*sorted(made - {""}), *ids), tuple(unspelt), not is_open)


def _headings(settings: Settings, path: str, body: str) -> Iterator[tuple[str, str]]:
    """Each as it is written, and as it is read."""
    is_heading = False
    for _, token in markdown.blocks(body, settings.site.markdown, mdx=path.lower().endswith(".mdx")):
        if is_heading:
            words = (one.content for one in token.children or () if one.type in ("text", "code_inline"))
            yield token.content, shortcodes.TAG.sub("", _ATTRIBUTES.sub("", "".join(words)))
        elif token.type == "html_block":
            # Markdown right below a tag is a heading on some sites. The brace marks its id as unknown.
            inside = re.findall(r"(?m)^ *#{1,6} (.*)|<h[1-6]>(.*?)</h", token.content)
            yield from ((f"{{{''.join(heading)}", "".join(heading)) for heading in inside)
        is_heading = token.type == "heading_open"


def _shape(text: str) -> str:
    """Its letters and digits in ASCII, with `*` for another script or an emoji, which may be spelt out."""
    plain = (sign for sign in normalize("NFKD", text.lower()) if not combining(sign))
    return "".join(sign * sign.isalnum() if sign.isascii() and sign != "&" else "*" for sign in plain)
