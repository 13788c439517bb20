"""The gate and the addresses, beside what Hexo builds."""

import json

import pytest

from support.real_sites import INSTALLED, Recipe, check_every_spelling, check_settings, installed
from support.spellings import page, sample

pytestmark = installed("hexo")

# Hexo loads the plug-ins that package.json names.
PLUGINS = [package.name for package in INSTALLED.glob("hexo/node_modules/hexo-[gr]e[n]*")]


def config(settings=""):
    top = "url: https://sea.example\npublic_dir: ../out\npost_asset_folder: true\nsearch: {path: search.json}"
    return {"_config.yml": f"{top}\n{settings}\n"}


HEXO = Recipe(
    command=["node_modules/.bin/hexo", "generate"],
    packages="hexo",
    files={
        **config("timezone: Asia/Shanghai"),
        "package.json": json.dumps({"hexo": {"version": "8"}, "dependencies": dict.fromkeys(PLUGINS, "*")}),
    },
    folder="source/_posts",
    posts={
        "plain.md": "",
        "Mixed Case & Co.md": 'title: "What\'s new in C++ & Go 1.22?"',
        "slugged.md": "slug: ignored",
        "bare.md": "permalink: my-link",
        "moved.md": "permalink: /Elsewhere/Moved/",
        "moved-file.md": "permalink: old/file.html",
        "bundle/index.md": "",
        "sea/2025-01-02-dated.md": "title: Привет, мир été",
        "early.md": "date: 2025-01-01 03:00:00",
        "minutes.md": "date: 2025-01-01 03:00",
        "evening.md": "date: 2025-01-01 23:00:00",
        "offset.md": "date: 2025-12-31T23:30:00-08:00",
        "one.md": "categories: Sea Life, Été",
        "single.md": "category: C++ & Go",
        "chain.md": "categories: [Sea, Tides]",
        "nested.md": "categories:\n- [Moon, Phases]\n- [Sky]",
        "mixed.md": "categories:\n- [Birds, Gulls]\n- Notes",
    },
    hides=["published: false"],
    seems_to_hide=["draft: true"],
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    assets = {"source/_posts/MARK.md": page("published: false"), "source/_posts/MARK/chart.svg": "MARK"}
    check_every_spelling(tmp_path, HEXO, [sample("a draft's asset folder", assets)])


@pytest.mark.parametrize(
    "settings",
    [
        "permalink: :category/:year/:month/:day/:title.html",
        "timezone: America/Denver\npermalink: :year/:i_month/:i_day/:hour/:post_title/",
        "permalink: :name/\nfilename_case: 1",
    ],
)
def test_other_addresses_and_settings_that_show_drafts(tmp_path, settings):
    check_settings(tmp_path, HEXO, config(settings), config(f"{settings}\nrender_drafts: true"))
