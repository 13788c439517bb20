from pathlib import Path

import codespell_lib

from copydesk.checks.misspellings import corrections


def test_the_search_finds_what_the_list_holds_and_no_more():
    lines = Path(codespell_lib.__file__).with_name("data").joinpath("dictionary.txt").read_text("utf-8")
    listed = dict(line.split("->") for line in lines.splitlines())
    # The first and the last word of each two letters are where a search could go wrong.
    words = [word for word in listed if word.islower()]
    edges = [*{word[:2]: word for word in words}.values(), *{word[:2]: word for word in words[::-1]}.values()]
    for word in (*edges, *words[::20]):
        assert corrections(word) == listed[word].strip(), word
    assert [corrections(word) for word in ("tide", "recie", "zzzzz", "aa", "a")] == [""] * 5
