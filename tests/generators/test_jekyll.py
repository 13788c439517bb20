"""The gate and the addresses, beside what Jekyll 4 and Jekyll 3 build."""

from dataclasses import replace

import pytest

from support.real_sites import INSTALLED, Recipe, check_every_spelling, check_settings, installed
from support.spellings import page, sample

EACH = "---\nlayout: null\n---\n{% for post in site.posts %}ITEM{% endfor %}"


def config(settings=""):
    layout = "defaults:\n- {scope: {path: '', type: posts}, values: {layout: post}}"
    # GitHub Pages turns `future` on unless the site says otherwise.
    return {"_config.yml": f"url: https://sea.example\nfuture: true\n{layout}\n{settings}\n"}


JEKYLL = Recipe(
    command=["jekyll", "build", "--destination", "OUT"],
    files={
        **config("timezone: Europe/Berlin"),
        "_layouts/post.html": "<h1>{{ page.title }}</h1>{{ content }}",
        "index.html": EACH.replace("ITEM", "<a href='{{ post.url }}'>{{ post.title }}</a>{{ post.excerpt }}"),
        "feed.xml": EACH.replace("ITEM", "<entry>{{ post.content | xml_escape }}</entry>"),
        "sitemap.xml": EACH.replace("ITEM", "<url><loc>{{ post.url | absolute_url }}</loc></url>"),
        "search.json": EACH.replace("ITEM", "{{ post.content | strip_html | jsonify }},"),
    },
    folder="_posts",
    name="2025-03-04-MARK",
    posts={
        "2025-03-04-plain.md": "",
        "2025-03-04-Mixed Case & v1.2_b.markdown": "",
        "2025-03-04-other.mkd": "",
        "2025-03-04-slugged.md": "slug: My Other_Name",
        "2025-03-04-moved.md": "permalink: /Elsewhere/Moved/",
        "2025-03-04-moved-bare.md": "permalink: /bare",
        "2025-03-04-patterned.md": "permalink: /:year/x/:title.html",
        "2025-03-04-listed.md": "categories: [Sea Life, Moon]",
        "2025-03-04-spaced.md": "categories: one Two",
        "sub/2025-3-4-привет.md": "",
        "2025-03-05-undated.md": "date:",
        "2025-03-04-late.md": "date: 2025-12-31 23:30:00 -0800",
        "2025-03-04-zoneless.md": "date: 2025-06-30 23:30:00",
        "2025-03-04-minutes.md": "date: 2025-06-30 23:30",
        "2025-03-04-not-hugo.md": "publishDate: 2025-06-07",
    },
    hides=["published: false"],
    seems_to_hide=["draft: true"],
)
JEKYLL_3 = replace(
    JEKYLL,
    command=[INSTALLED / "jekyll3/env/bin/jekyll", *JEKYLL.command[1:]],
    posts=JEKYLL.posts | {"2025-03-06-folder/index.md": "date:", "2025-03-06-folder/part.md": "date:"},
)

pytestmark = pytest.mark.parametrize(
    "recipe",
    [
        pytest.param(JEKYLL, marks=installed("jekyll"), id="4"),
        pytest.param(JEKYLL_3, marks=installed("jekyll3"), id="3"),
    ],
)


def test_nothing_that_passes_the_gate_is_built(tmp_path, recipe):
    names = ["2999-01-01-MARK.md", "25-3-4-MARK.md", "2025-03-04MARK.md", "a/2025-03-04-MARK/b/c.md"]
    names += ["a/_posts/2025-03-04-MARK.md", "_index.2025-03-04-MARK.md"]
    more = [sample(name, {f"_posts/{name}": page()}) for name in names]
    more.append(sample("no front matter", {"_posts/2025-03-04-MARK.md": "PROSE\n"}))
    check_every_spelling(tmp_path, recipe, more)


@pytest.mark.parametrize(
    ("settings", "later"),
    [
        ("permalink: pretty", "unpublished: true"),
        ("permalink: /:categories/:short_year/:i_month/:slug", "unpublished: 'false'"),
    ],
)
def test_other_addresses_and_settings_that_show_drafts(tmp_path, recipe, settings, later):
    check_settings(tmp_path, recipe, config(settings), config(f"{settings}\n{later}"))
