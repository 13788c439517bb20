"""The gate and the addresses, beside what Pelican builds."""

from dataclasses import replace

from support.real_sites import INSTALLED, Recipe, check_every_spelling, check_settings, installed

pytestmark = installed("pelican")

NO_DRAFTS = "DRAFT_SAVE_AS = DRAFT_LANG_SAVE_AS = ''"


def config(settings):
    top = "SITEURL = 'https://sea.example'\nTIMEZONE = 'Europe/Berlin'\nPATH = 'content'\nAUTHOR = 'Ada'"
    return {"pelicanconf.py": f"{top}\nFEED_ALL_RSS = 'rss.xml'\n{settings}\n"}


PELICAN = Recipe(
    command=[INSTALLED / "pelican/env/bin/pelican", "--delete-output-directory", "--output", "OUT"],
    files=config(NO_DRAFTS),
    folder="content",
    posts={
        "plain.md": "",
        "signs.md": "title: What's new in C++ & Go 1.22 - in/out?",
        "accents.mkd": "title: Un été à Straße Øre",
        "slugged.md": "slug: My_Name",
        "moved.md": "url: elsewhere/moved/\nsave_as: elsewhere/moved/index.html",
        "sea/bundle/index.md": "",
        "filed.md": "category: Sea Life",
        "german.md": "lang: de",
        "late.md": "date: 2025-12-31T23:30:00-08:00",
    },
    hides=["status: skip", "status: draft"],
    seems_to_hide=["status: hidden"],
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    more = [PELICAN.draft("save_as: MARK.html\nstatus: draft"), PELICAN.draft("lang: de\nstatus: draft")]
    check_every_spelling(tmp_path, PELICAN, more)


def test_drafts_are_served_unless_the_settings_forbid_it(tmp_path):
    address = "ARTICLE_URL = '{category}/{date:%Y/%b}/{slug}/'\nARTICLE_SAVE_AS = ARTICLE_URL + 'index.html'"
    check_settings(tmp_path, PELICAN, config(f"{address}\n{NO_DRAFTS}"), config(address))


def test_a_translated_draft_has_a_setting_of_its_own(tmp_path):
    recipe = replace(PELICAN, hides=["lang: de\nstatus: draft"])
    check_settings(tmp_path, recipe, config("DRAFT_SAVE_AS = ''"))
