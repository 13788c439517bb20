"""The gate and the addresses, beside what Eleventy builds."""

import pytest

from support.real_sites import Recipe, check_every_spelling, check_settings, installed

pytestmark = installed("eleventy")


def listing(path, loop):
    front = f"---\npermalink: {path}\neleventyExcludeFromCollections: true\n---\n"
    return front + "{% for post in collections." + loop + "{% endfor %}"


def config(copied="src/images"):
    body = f'config.addPassthroughCopy("{copied}"); return {{dir: {{input: "src"}}}};'
    return {"eleventy.config.mjs": f"export default function (config) {{ {body} }}\n"}


def shared(more=""):
    return {"src/posts/posts.json": f'{{"layout": "post.njk", "tags": "posts"{more}}}'}


ELEVENTY = Recipe(
    command=["node_modules/.bin/eleventy", "--quiet", "--output=OUT"],
    packages="eleventy",
    files={
        **config(),
        **shared(),
        "src/_data/site.json": '{"url": "https://sea.example"}',
        "src/_includes/post.njk": "<h1>{{ title }}</h1>{{ content | safe }}",
        "src/index.njk": listing("/", "posts %}<a href='{{ post.url }}'>{{ post.data.title }}</a>"),
        "src/feed.njk": listing("/feed.xml", "posts %}<entry>{{ post.content }}</entry>"),
        "src/sitemap.njk": listing("/sitemap.xml", "all %}<url><loc>{{ post.url }}</loc></url>"),
        "src/search.njk": listing("/search.json", "all %}{{ post.data.title | dump | safe }},"),
    },
    folder="src/posts",
    posts={
        "plain.md": "",
        "Mixed Case.md": 'title: "What\'s new in C++ & Go 1.22?"',
        "slugged.md": "title: Über Straßen\nslug: ignored",
        "moved.md": "permalink: /Elsewhere/Moved/",
        "moved-file.md": "permalink: old/file.html",
        "bundle/index.md": "",
        "same/same.md": "",
        "2025/2025-01-02-dated.md": "",
        "2025-01-03-folder/index.md": "",
    },
    hides=["permalink: false\neleventyExcludeFromCollections: true"],
    seems_to_hide=[
        "eleventyExcludeFromCollections: true\npermalink: false",
        "permalink: false",
        "draft: true",
    ],
    left_out=("!mine",),  # it fails the build
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    computed = ELEVENTY.draft(f"{ELEVENTY.hides[0]}\neleventyComputed:\n  permalink: /MARK/")
    check_every_spelling(tmp_path, ELEVENTY, [computed])


@pytest.mark.parametrize("permalink", ["/p/{{ page.fileSlug }}/", "/{{ title | slugify }}/"])
def test_other_addresses(tmp_path, permalink):
    check_settings(tmp_path, ELEVENTY, shared(f', "permalink": "{permalink}"'))
