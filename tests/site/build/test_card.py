from io import BytesIO

import pytest
from PIL import Image, ImageChops

from copydesk.site.build.title_card import title_card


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


@pytest.mark.parametrize("title", ["潮の話", "Tides و", "\U00010380"])
def test_a_script_that_the_font_lacks_gets_no_text(title):
    assert opened(title) == opened("") != opened("Tides")


def test_emoji_are_dropped_and_accents_are_joined():
    assert opened("Cre\u0300me 🚀❤️") == opened("Crème")
