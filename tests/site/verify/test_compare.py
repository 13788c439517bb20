import random

from copydesk.site.verify.compare import _old_places, _Text
from copydesk.site.verify.html_text import BREAK


def test_a_run_of_words_is_counted_as_a_plain_search_would():
    chance = random.Random(0)
    for _ in range(500):
        text = _Text(" ".join(chance.choices(["a", "ab", "b", ","], k=20)))
        window = f" {' '.join(chance.choices(['a', 'ab', 'b', ',', 'c'], k=chance.randint(2, 4)))} "
        assert text.count(window) == text.joined.count(window)


def test_one_old_word_is_found_in_a_long_post_whose_every_paragraph_changed():
    def version(is_old):
        return _Text(BREAK.join(f"Day {n} had a {'very ' * is_old(n)}low tide at {n}." for n in range(130)))

    old, new = version(lambda n: True), version(lambda n: False)
    assert list(_old_places(new, new, old)) == []
    for day in (0, 32, 129):
        assert list(_old_places(version(day.__eq__), new, old)) == [f"{day} had a very low tide at"]
