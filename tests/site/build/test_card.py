from io import BytesIO

import pytest
from PIL import Image, ImageChops

from copydesk.site.build import card_fonts
from copydesk.site.build.card_text import Lettering
from copydesk.site.build.title_card import left_off, title_card


def opened(title):
    return Image.open(BytesIO(title_card(title, "Notes", "seed"))).convert("RGB")


def test_a_card_is_a_small_png_that_its_seed_decides():
    card = title_card("Tides", "Notes", "a")
    assert card == title_card("Tides", "Notes", "a") != title_card("Tides", "Notes", "b")
    assert card.startswith(b"\x89PNG") and len(card) < 50_000 and opened("Tides").size == (1200, 627)


@pytest.mark.parametrize("title", ["Crème brûlée à Łódź, Việt", "Привіт", "many words " * 500, "W" * 300])
def test_a_title_stays_inside_its_margins(title):
    left, top, right, bottom = ImageChops.difference(opened(title), opened(".")).getbbox()
    assert left >= 60 and top >= 50 and right <= 840 and bottom <= 500


def test_accents_are_joined():
    assert opened("Cre\u0300me") == opened("Crème")


@pytest.mark.parametrize("title", ["潮の話", "Tides و", "I ❤️ Rust 🦀", "a → b", "\ue000"])
def test_without_a_font_for_one_character_no_word_is_drawn_and_that_is_said(monkeypatch, title):
    monkeypatch.setattr(card_fonts, "font_folders", list)
    assert opened(title) == opened("") != opened("Tides")
    assert "lacks its title" in left_off(title, "Notes") and left_off("Tides", "Notes") is None
    assert "lacks the site's title" in left_off("Tides", title)


@pytest.mark.parametrize("title", ["المد والجزر", "Why؟", "हिन्दी", "Go 🇯🇵"])
def test_what_needs_shaping_is_not_drawn_without_it(monkeypatch, title):
    monkeypatch.setattr(card_fonts, "can_shape", lambda: False)
    assert opened(title) == opened("") and "FriBiDi" in left_off(title, "Notes")


def needs_fonts(text):
    if problem := left_off(text, ""):
        pytest.skip(problem)


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("I ❤️ Rust 🦀", "I 💔 Rust 🦀"),
        ("What 間 taught me", "What 潮 taught me"),
        ("潮の話" * 40, "海の話" * 40),
    ],
    ids=["emoji", "one character", "no spaces"],
)
def test_the_machine_s_fonts_set_what_the_bundled_one_lacks(title, other):
    needs_fonts(title + other)
    left, top, right, bottom = ImageChops.difference(opened(title), opened(other)).getbbox()
    assert left >= 60 and top >= 50 and right <= 840 and bottom <= 500


def test_arabic_is_joined_and_runs_from_the_right_around_a_name():
    needs_fonts(title := "سلسلة Git (v2) ٣٤؟")
    text = Lettering(title, "ar")
    assert [run[0].strip() for run in text._runs(title)] == ["؟", "٣٤", "", "Git (v2)", "", "سلسلة"]
    assert text.width("سلسلة", 50) < 0.8 * sum(text.width(letter, 50) for letter in "سلسلة")
    assert ImageChops.difference(opened("سلسلة"), opened("سل")).getbbox()[0] > 600
