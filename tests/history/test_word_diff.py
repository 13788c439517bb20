import textwrap
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.history.word_diff import compare_words
from support.git import repo_of

WORDS = [
    "the",
    "tide",
    "Tide",
    "isn't",
    "3.5",
    "café",
    "المد",
    "潮",
    "の",
    "サイト",
    "हिन्दी",
    "🌊",
    "-",
    ".",
    "[a](b)",
]
GAPS = [" ", " ", " ", " ", "", "  ", "\n", "\n\n", "\n \n\n", "\t"]
tokens = st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join)
edits = st.tuples(st.integers(0, 150), st.integers(0, 4), st.lists(tokens, max_size=4))


@pytest.fixture
def repo(tmp_path):
    return repo_of(tmp_path, {})


def marked(wording):
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return [
        (passage.line, "".join(marks[kind].format(text) for kind, text in passage.pieces))
        for passage in wording.passages
    ]


def ink(text):
    return "".join(text.replace("¶", "").replace("…", "").split())


def side(passage, *kinds):
    return ink("".join(text for kind, text in passage.pieces if kind in kinds))


def in_order(parts, whole):
    at = 0
    for part in parts:
        if (at := whole.find(part, at)) < 0:
            return False
        at += len(part)
    return True


@settings(max_examples=150)
@given(st.lists(tokens, max_size=30), st.integers(1, 5), st.lists(edits, max_size=4))
def test_the_marks_account_for_every_change_and_invent_none(repo, start, repeats, changes):
    edited = start * repeats
    old = "".join(edited)
    for at, length, new_tokens in changes:
        at %= len(edited) + 1
        edited[at : at + length] = new_tokens
    new = "".join(edited)
    passages, respaced = compare_words(repo, old, new)
    removed, added = ("".join(side(one, kind) for one in passages) for kind in ("removed", "added"))
    assert Counter(ink(old)) + Counter(added) == Counter(ink(new)) + Counter(removed)
    for kind, text in (("removed", old), ("added", new)):
        marks = [ink(piece.text) for one in passages for piece in one.pieces if piece.kind == kind]
        assert in_order(marks, ink(text))
    assert bool(passages or respaced) == (old != new)
    lines = new.split("\n")
    for one in passages:
        assert side(one, "same", "removed") in ink(old)
        assert side(one, "same", "added") in ink("".join(lines[one.top - 1 :]))
        assert 1 <= one.top <= one.line <= len(lines)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=80), st.integers(10, 70), st.integers(10, 70))
def test_wrapping_a_paragraph_anew_marks_no_word(repo, words, one, other):
    old, new = (textwrap.fill(" ".join(words), width, break_on_hyphens=False) for width in (one, other))
    wording = compare_words(repo, old, new)
    assert wording.passages == [] and bool(wording.respaced) == (old != new)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Low water is\nat noon.", "Low water\nis at one.", [(2, "Low water\nis at [-noon-]{+one+}.")]),
        ("It is 3.5 m.", "It is 3.6 m.", [(1, "It is [-3.5-]{+3.6+} m.")]),
        ("Bring dry boots.", "Bring boots.", [(1, "Bring [-dry-] boots.")]),
        ("One.\n\nThree.\n", "One.\n\nTwo.\n\nThree.\n", [(3, "{+Two.+}")]),
        ("One. Two.", "One.\n\nTwo.", [(1, "One.{+¶+}Two.")]),
        ("満潮は正午です。", "干潮は正午です。", [(1, "[-満-]{+干+}潮は正午です。")]),
        ("يأتي المد مرتين", "يأتي الجزر مرتين", [(1, "يأتي [-المد-]{+الجزر+} مرتين")]),
        ("high tide", "high\u200b tide", [(1, "high{+<U+200B>+} tide")]),
    ],
)
def test_a_change_is_marked_where_a_reader_would_mark_it(repo, old, new, shown):
    assert marked(compare_words(repo, old, new)) == shown


def test_a_long_paragraph_is_cut_to_the_change(repo):
    filler = "and so on " * 50
    [(_, text)] = marked(compare_words(repo, f"{filler}ebb {filler}", f"{filler}flow {filler}"))
    assert text.startswith("… ") and text.endswith(" …") and "[-ebb-]{+flow+}" in text and len(text) < 260


def test_a_passage_knows_the_line_of_its_context_and_of_its_change(repo):
    [passage] = compare_words(repo, "A.\n\none\ntwo\nthree\n", "A.\n\none\ntwo\nfour\n").passages
    assert (passage.top, passage.line) == (3, 5)
