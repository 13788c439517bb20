"""Generators' permalink patterns, in the fields of `site.permalink`."""

import re

_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_JEKYLL_FIELDS = {
    "title": "{name}",
    "slug": "{lower_name}",
    "slugified_categories": "{category_slugs}",
    "collection": "posts",
    "output_ext": ".html",
}
_HUGO_FIELDS = {
    "slug": "{slug_or_title}",
    "monthname": "{long_month}",
    **dict.fromkeys(("filename", "contentbasename"), "{filename}"),
    **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), "{name}"),
    # Go spells a date's layout with the parts of 2 January 2006.
    **{"2006": "{year}", "06": "{short_year}", "01": "{month}", "1": "{i_month}"},
    **{"Jan": "{short_month}", "January": "{long_month}", "02": "{day}", "2": "{i_day}"},
}


def translated(pattern: str, field: str, fields: dict[str, str]) -> str:
    """Replace each match of `field`. One that is not in `fields` keeps its name, in braces."""
    return re.sub(field, lambda found: fields.get(found[1], f"{{{found[1]}}}"), pattern)


def from_jekyll(pattern: str) -> str:
    return translated(_JEKYLL_STYLES.get(pattern, pattern), r":([a-z]+(?:_[a-z]+)*)", _JEKYLL_FIELDS)


def from_hugo(pattern: str, section: str) -> str:
    """`section` is the posts folder's path below Hugo's content folder."""
    fields = _HUGO_FIELDS | {"section": section.partition("/")[0], "sections": section}
    path = translated(pattern, r":([A-Za-z0-9]+)", fields)
    return path if path.endswith("/") else f"{path}/"
