"""The gate and the addresses, beside what Hugo builds."""

import pytest

from support.real_sites import Recipe, check_every_spelling, check_settings
from support.spellings import page, sample

CONFIG = """baseURL = "https://sea.example/"
timeZone = "Europe/Berlin"
SETTINGS
[security]
allowContent = [".*"]
[outputs]
home = ["html", "rss", "json"]
[languages.en]
weight = 1
[languages.fr]
weight = 2
"""
LIST = "{{ .Content }}{{ range .Pages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ .Summary }}{{ end }}"


def config(settings=""):
    return {"hugo.toml": CONFIG.replace("SETTINGS", settings)}


HUGO = Recipe(
    command=["hugo", "--minify", "--cleanDestinationDir", "--destination", "OUT"],
    files={
        **config(),
        # As many themes do, a page shows the other texts of its bundle.
        "layouts/_default/single.html": "<h1>{{ .Title }}</h1>{{ .Content }}"
        '{{ range .Resources.ByType "page" }}{{ .Content }}{{ end }}',
        "layouts/_default/list.html": LIST,
        "layouts/index.json": "[{{ range site.RegularPages }}{{ .Plain | jsonify }},{{ end }}0]",
    },
    folder="content/posts",
    posts={
        "plain.md": "",
        "Mixed Case & Co.md": 'title: "What\'s new in C++ & Go 1.22?"',
        "slugged.md": "slug: My Other_Name",
        "moved.md": "url: /Elsewhere/Moved",
        "moved-file.md": "url: /old/file.html",
        "bundle/index.md": "title: A bundle - in/out\ncategories: [Sea]",
        "bundle/index.fr.md": "title: Un été",
        "slugged-bundle/index.md": "slug: renamed",
        "2025/2025-01-02-dated.md": "title: Привет, мир — 你好",
        "2024-05-06-undated.md": "date:",
        "2024-05-07-folder/index.md": "date:",
        "2024-05-08-slugged.md": "date:\nslug: own-slug",
        "late.md": "date: 2025-12-31T23:30:00-08:00",
        "held.md": "date: 2024-01-02\npublishDate: 2025-06-07",
        "only-published.md": "date:\npublishDate: 2025-06-07",
        "only-changed.md": "date:\nlastmod: 2025-06-08",
        "long.markdown": "",
        "other.mdown": "",
        "_under.md": "",
    },
    hides=["draft: true"],
    seems_to_hide=["headless: true", "build:\n  render: never"],
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    folder = HUGO.folder
    more = [
        HUGO.draft("headless: true\nbuild:\n  list: always\n  render: always"),
        HUGO.draft("_build:\n  render: never\n  list: never"),
        HUGO.draft("date: 2999-01-01"),
        HUGO.draft("expiryDate: 2001-01-01"),
        sample("a new part of a live bundle", {f"{folder}/slugged-bundle/MARK.md": page("draft: true")}),
        sample(
            "a draft with a plain translation",
            {f"{folder}/MARK/index.md": page("draft: true"), f"{folder}/MARK/index.fr.md": page()},
        ),
    ]
    check_every_spelling(tmp_path, HUGO, more)


DATED = '[permalinks]\nposts = "/:year/:month/:day/:slug/"'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dates", "permalinks"),
    [('":filename", ":default"', ""), ('":filename", ":default"', DATED), ('":default", ":filename"', DATED)],
)
def test_a_date_in_the_name(tmp_path, dates, permalinks):
    check_settings(tmp_path, HUGO, config(f"[frontmatter]\ndate = [{dates}]\n{permalinks}"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "later", [config("buildDrafts = true"), {"config/production/hugo.yaml": "builddrafts: 'true'\n"}]
)
def test_settings_that_show_drafts(tmp_path, later):
    check_settings(tmp_path, HUGO, {}, later)
