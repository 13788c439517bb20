import pytest

from copydesk.search.quote_places import follow_quote, lead_of, quote_places

QUOTE = "Low water is at noon on most days."


def marked(text, quote=QUOTE, lead=""):
    place = follow_quote(text, quote, lead)
    if place is None:
        return None
    lines = text.split("\n")[place.line - 1 : place.end_line]
    lines[-1] = lines[-1][: place.end_column - 1]
    return "\n".join(lines)[place.column - 1 :], place.exact


@pytest.mark.parametrize(
    ("now", "exact"),
    [
        (QUOTE, True),
        ("Low water is\r\nat noon on most days.", True),
        ("Low water\n> is at **noon** on [most](https://tides.example/a) _days", True),
        ("Low water is usually at midday on most days", False),
    ],
)
def test_a_quote_is_followed_through_an_edit(now, exact):
    assert marked(f"# Tides\n\nWe walk. {now} Bring boots.\n") == (now, exact)


def test_a_quote_whose_sentence_was_removed_is_gone():
    assert marked("The water is cold. Most people come at noon.\n") is None
    assert marked("Anything.", "") is None


def test_a_quote_that_came_to_be_repeated_stays_with_the_words_before_it():
    lead = lead_of("At the old harbour wall, bring boots.", "bring boots")
    now = "In town, bring boots.\n" + "Filler. " * 10 + "\nAt the old harbour wall, bring boots."
    assert [place.line for place in quote_places(now, "bring boots")] == [1, 3]
    assert follow_quote(now, "bring boots", lead).line == 3


def test_a_word_an_address_and_an_unspaced_script_can_be_quoted():
    assert [place.column for place in quote_places("concatenate a cat", "cat")] == [15]
    assert marked("See [it](https://a.example/x).", "https://a.example/x") == ("https://a.example/x", True)
    assert marked("今日は**干潮**が正午です。", "干潮が正午") == ("干潮**が正午", True)
