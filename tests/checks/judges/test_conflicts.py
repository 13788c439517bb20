"""The judge `claims` around a scripted model. `make test-claims` runs the real one."""

import json

import pytest

from copydesk.checks.judges import conflicts
from copydesk.checks.judges.model import Draft, Text
from copydesk.config import Settings
from copydesk.models import entailment, local, meaning
from copydesk.models.entailment import Odds
from copydesk.posts.brief import parse_source

AGREES, NEITHER, CONTRADICTS = Odds(1, 0, 0), Odds(0, 1, 0), Odds(0, 0, 1)
REPORT = "The harbour was dredged in March by Okoye Marine.\n\nFerries leave every hour.\n"
SOURCE = "content/sources/tides/report.txt"


def none_is_close(claims, sentences):
    return [[0] * len(sentences) for _ in claims]


def conflicts_in(text, source, answer, compare=none_is_close):
    def read(pairs):
        return [answer(*pair) for pair in pairs]

    sources = [parse_source("report.txt", source.encode())]
    return conflicts.find_conflicts(Draft(Text("post.md", text)), sources, Settings(), read, compare)


@pytest.fixture
def asked(blog, monkeypatch):
    """The claims that the model has read. It objects to any that names May."""
    claims = []

    def run(folder, pairs):
        claims.extend(claim for _, claim in pairs)
        return [CONTRADICTS if "May" in claim else AGREES for _, claim in pairs]

    monkeypatch.setattr(local, "_LIBRARIES", ())
    monkeypatch.setattr(entailment, "_run", run)
    blog.write({"nli/model.safetensors": "weights"})
    blog.configure(check={"claims": True, "claims_model": "nli"})
    return claims


def test_a_conflict_warns_with_its_passage_and_no_sentence_is_read_twice(blog, asked):
    blog.draft(body="Ferries leave every hour. The harbour was dredged in May.")
    assert "no claim was compared" in blog.ok("check", "tides") and not asked
    blog.write({SOURCE: REPORT})
    [post] = json.loads(blog.run("check", "tides", "--json").stdout)["posts"]
    [found] = [one for one in post["findings"] if one["rule"] == "claims"]
    assert post["passed"] and (found["severity"], found["column"], found["end_column"]) == ("warning", 27, 58)
    assert f"{SOURCE}:1: “The harbour was dredged in March by Okoye Marine.”" in found["message"]

    asked.clear()
    blog.draft(body="Ferries leave each hour. The harbour was dredged in May.")
    shown = blog.ok("advance", "tides")
    assert asked == ["Ferries leave each hour."] and "passed the rules, the claims" in shown
    assert "[claims]" in shown and "no model has read" not in shown

    blog.write({"nli/model.safetensors": "other weights"})
    blog.ok("check", "tides")
    assert "The harbour was dredged in May." in asked


def test_a_post_in_another_language_is_told_that_the_default_model_knows_english(blog, asked):
    default = Settings().check.claims_model
    blog.configure(check={"claims": True, "claims_model": default})
    blog.write({SOURCE: REPORT, f"{default}/model.safetensors": "weights"})
    assert "trained on English" in blog.ok(
        "check", blog.draft(body="Der Hafen ist nicht tief, und wir warten.")
    )
    assert "trained on English" not in blog.ok("check", blog.draft(body="The ferries leave."))


def test_eval_measures_it(blog, asked):
    texts = {
        "Ferries leave hourly.": True,
        "It was dredged in May by Okoye.": False,
        "Ferries never leave.": False,
    }
    lines = (
        json.dumps({"source": REPORT, "text": text, "supported": is_so}) for text, is_so in texts.items()
    )
    blog.write({"cases.jsonl": "\n".join(lines)})
    _, score = json.loads(blog.run("eval", "cases.jsonl", "--json").stdout)["scores"]
    assert (score["judge"], score["balanced_accuracy"], score["misses"]) == ("claims", 0.75, ["line 3"])


def test_a_missing_extra_holds_the_check_and_can_be_waived(blog, monkeypatch):
    monkeypatch.setattr(local, "_LIBRARIES", ("no_such_library",))
    blog.configure(check={"claims": True})
    result = blog.run("check", blog.draft())
    assert result.exit_code == 1 and "`copydesk[claims]` is not installed" in result.output
    assert "`copydesk[claims]` is not installed" in blog.run("doctor").output
    blog.ok("approve", "tides", "--yes", "--waive", "claims")


def test_a_folder_that_is_missing_or_holds_a_pickle_is_named(blog, asked):
    blog.write({SOURCE: REPORT, "old/pytorch_model.bin": "a pickle"})
    blog.draft(body="Ferries leave every hour.")
    for folder, said in {"./gone": "folder ./gone does not exist", "old": "no safetensors weights"}.items():
        blog.configure(check={"claims": True, "claims_model": folder})
        result = blog.run("check", "tides")
        assert result.exit_code == 1 and said in result.output and not asked


def test_a_contradiction_that_more_of_the_source_clears_is_no_conflict():
    source = "Ferries leave at noon. " + f"{'So it goes on and on, ' * 15}. " * 2
    source += "That has now changed to dawn."

    def answer(passage, claim):
        return AGREES if "dawn" in passage else Odds(0, 0.2, 0.8)

    assert not conflicts_in("Ferries leave early.", source, answer)
    assert conflicts_in("Ferries leave early.", source.replace("dawn", "dusk"), answer)


def test_a_conflict_in_other_words_is_found_by_meaning_and_quoted():
    source = "The ferry company is old. " + "Gulls nest on the pier, as they always have. " * 60
    source += "\n\nTickets got cheaper for all who cross on weekdays."

    def answer(passage, claim):
        return CONTRADICTS if "cheaper" in passage else NEITHER

    def compare(claims, sentences):
        return [[90 * ("Tickets" in sentence) for sentence in sentences] for _ in claims]

    claim = "The ferry company raised its fares."
    [found] = conflicts_in(claim, source, answer, compare)
    assert "Tickets got cheaper" in found.message and not conflicts_in(claim, source, answer)


def test_only_the_closest_of_the_unproven_sentences_are_read_again(monkeypatch):
    monkeypatch.setattr(conflicts, "MOST_READ_AGAIN", 1)
    source = (
        "Ferries leave at noon. " + "Gulls nest on the pier, as they always have. " * 60 + "All is scrapped."
    )

    def answer(passage, claim):
        return CONTRADICTS if "scrapped" in passage else NEITHER

    def compare(claims, sentences):
        return [
            [("scrapped" in one) * (90 if "full" in claim else 50) for one in sentences] for claim in claims
        ]

    found = conflicts_in("Ferries leave late.\n\nFerries leave full.", source, answer, compare)
    assert [one.line for one in found] == [3]


def test_the_search_by_meaning_is_cached_and_its_missing_model_is_named(blog, asked, monkeypatch):
    searched = []

    def search(folder, claims, sentences):
        searched.extend(claims)
        return none_is_close(claims, sentences)

    monkeypatch.setattr(entailment, "_run", lambda folder, pairs: [NEITHER for _ in pairs])
    monkeypatch.setattr(meaning, "_run", search)
    blog.write({SOURCE: REPORT})
    blog.draft(body="Ferries leave full.")
    blog.configure(check={"claims": True, "claims_model": "nli", "claims_search_model": "./words"})
    result = blog.run("check", "tides")
    assert result.exit_code == 1 and "check.claims_search_model" in result.output
    blog.write({"words/model.safetensors": "weights"})
    blog.ok("check", "tides")
    blog.draft(body="Ferries leave full. Ferries leave late.")
    blog.ok("check", "tides")
    assert searched == ["Ferries leave full.", "Ferries leave late."]


def test_the_quotation_holds_the_conflict_also_when_it_lies_beside_the_nearest_sentence_or_elsewhere():
    def messages(*texts):
        def read(pairs):
            return [CONTRADICTS if "scrapped" in passage else AGREES for passage, _ in pairs]

        sources = [parse_source(f"{number}.txt", text.encode()) for number, text in enumerate(texts)]
        draft = Draft(Text("post.md", "Night ferries leave every hour."))
        return [
            one.message for one in conflicts.find_conflicts(draft, sources, Settings(), read, none_is_close)
        ]

    plan, lead = "Night ferries were to leave every hour.", "This may conflict with 0.txt:1:"
    assert messages("Night ferries were scrapped. Gulls nest here.") == [
        f"{lead} “Night ferries were scrapped.”"
    ]
    assert messages(f"{plan} That was scrapped.") == [f"{lead} “{plan} That was scrapped.”"]
    assert messages(plan, "Night ferries were scrapped.") == [
        f"{lead} “{plan}” and 1.txt:1: “Night ferries were scrapped.”"
    ]


def test_a_sentence_that_is_not_borne_out_warns_only_for_a_swapped_name():
    text = "Ferries leave full.\n\nThe harbour was dredged by Vance Marine.\n\nPuffins nest on Skomer."
    assert [one.line for one in conflicts_in(text, REPORT, lambda *_: NEITHER)] == [3]
    assert not conflicts_in(text, REPORT, lambda *_: AGREES)


def test_a_new_name_is_no_swap_in_a_sentence_whose_words_are_scattered_over_the_source():
    source = "The harbour is old. Ferries are slow. The council met. Fares rose. Summer came."
    text = "In summer the council let Vance run harbour ferries at low fares."
    assert not conflicts_in(text, source, lambda *_: NEITHER)


def test_a_long_post_says_where_the_judge_stopped(monkeypatch):
    monkeypatch.setattr(conflicts, "MOST_JUDGED", 2)
    found = conflicts_in("Ferries leave daily.\n\n" * 4, REPORT, lambda *_: CONTRADICTS)
    assert [one.line for one in found] == [1, 3, 5] and "none from here on" in found[-1].message
