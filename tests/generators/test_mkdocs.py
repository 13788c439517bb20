"""The gate and the addresses, beside what MkDocs builds with Material's blog."""

import pytest

from support.real_sites import INSTALLED, Recipe, check_every_spelling, check_settings, installed

pytestmark = installed("mkdocs")


def config(blog="- blog"):
    top = "site_name: Sea\nsite_url: https://sea.example/\ntheme: {name: material, font: false}"
    return {"mkdocs.yml": f"{top}\nplugins:\n- search\n- tags\n{blog}\n"}


MKDOCS = Recipe(
    command=[INSTALLED / "mkdocs/env/bin/mkdocs", "build", "--site-dir", "OUT"],
    files={**config(), "docs/index.md": "# Sea\n", "docs/blog/index.md": "# Blog\n"},
    folder="docs/blog/posts",
    posts={
        "plain.md": "",
        "signs.md": 'title: "What\'s new in C++ & Go 1.22 - in/out?"',
        "slugged.md": "slug: My_Name",
        "bundle/index.md": "categories: [Sea Life, Moon]",
        "2025/other.mdown": "title: Привет, мир — été",
        "index.md": "",
        "by-hand.html": "",
        "as-it-is.rst": "",
        "late.md": "date: 2025-12-31T23:30:00-08:00",
        "changed.md": "date:\n  created: 2024-01-02\n  updated: 2025-06-07",
    },
    hides=["draft: true"],
    left_out=(": \t", "!mine", "2025-13-45"),  # these fail the build
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    check_every_spelling(tmp_path, MKDOCS)


@pytest.mark.parametrize(
    ("blog", "later"),
    [
        ("post_url_format: '{categories}/{slug}'", "draft: true"),
        ("post_url_date_format: yyyy/M", "draft: !ENV [DRAFTS, true]"),
    ],
)
def test_other_addresses_and_settings_that_show_drafts(tmp_path, blog, later):
    blog = f"- material/blog:\n    {blog}"
    check_settings(tmp_path, MKDOCS, config(blog), config(f"{blog}\n    {later}"))
