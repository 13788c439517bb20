"""Sentences of fact and their passages, with no model."""

import json

from copydesk.checks.claims import MOST_CLAIMS, find_claims
from copydesk.checks.judges.model import Draft, Text
from copydesk.posts.brief import parse_source
from copydesk.search.passages import PassageIndex

REPORT = """---
title: Harbour report
url: https://harbour.example/report
---

# The year

The harbour was dredged in March. Dr. Okoye led the work,
which cost $2.5 million.

Ferries now leave [every hour](https://harbour.example/times).
"""
BODY = """## Dredging cost money

Is the harbour safe? The [dredging](https://x.example/cost) **cost** $3 million, and
Dr. Okoye led it. Puffins nest on the cliffs.

```
Ferries leave every hour.
```

- Ferries leave every hour.
"""


def claims_in(text, *sources, path="post.md", shares=()):
    sources = [parse_source(f"{number}.txt", one.encode()) for number, one in enumerate(sources)]
    index = PassageIndex([source.text for source in sources])
    return find_claims(Draft(Text(path, text), shares), sources, index, "commonmark")


def test_each_sentence_of_fact_has_its_place_and_its_passage():
    share = Text("share.txt", "Ferries leave every hour.\n\nThe harbour was dredged in May. {url}")
    cost, puffins, ferries, shared = claims_in(BODY, "Gulls nest anywhere.", REPORT, shares=(share,))
    assert cost.text == "The dredging cost $3 million, and Dr. Okoye led it."
    assert (cost.line, cost.column, cost.end_line, cost.end_column) == (3, 22, 4, 18)
    assert (cost.passage.file, cost.passage.line, cost.passage.title) == ("1.txt", 8, "Harbour report")
    assert cost.passage.text.endswith("Dr. Okoye led the work, which cost $2.5 million.")
    assert (puffins.line, puffins.column, puffins.passage) == (4, 19, None)
    assert (ferries.column, ferries.passage.line) == (3, 11)
    assert ferries.passage.text == "Ferries now leave every hour."
    assert (shared.file, shared.line, shared.passage.line) == ("share.txt", 3, 8)


def test_a_passage_from_the_middle_of_a_turn_names_who_spoke():
    talk = "Ada: Hello.\nBo: Good morning. The budget doubles next spring.\nAda: Good."
    [claim] = claims_in("The budget doubles in spring.", talk)
    assert (claim.passage.text, claim.passage.line) == ("Bo: The budget doubles next spring.", 2)


def test_a_passage_from_a_block_quotation_has_none_of_its_marks():
    [claim] = claims_in(
        "The budget doubles in spring.", "> Hello\n>\n> > The budget doubles\n> > next spring."
    )
    assert (claim.passage.text, claim.passage.line) == ("The budget doubles next spring.", 3)


def test_other_scripts_and_other_markup_are_split_too():
    first, second = claims_in("港は三月に浚渫された。費用は二億円だった。", "工事の費用は三億円だった。")
    assert (second.column, second.end_column, first.passage) == (12, 22, None)
    assert second.passage.text == "工事の費用は三億円だった。"
    [claim] = claims_in("<p>Ferries leave <b>every</b> hour.</p>", REPORT, path="post.html")
    assert (claim.text, claim.column, claim.passage.line) == ("Ferries leave every hour.", 4, 11)


def test_a_secret_in_a_source_is_not_shown():
    [claim] = claims_in("The deploy token was leaked.", f"The deploy token leaked: ghp_{'a1B2' * 9}")
    assert claim.passage.text == "[a secret]"


def test_endless_sentences_and_posts_are_bounded():
    endless = "tide rises " * 300
    claims = claims_in(endless, endless)
    assert len(claims) == 5 and all(len(one.text) <= 700 and len(one.passage.text) < 1600 for one in claims)
    assert len(claims_in("Tides rise. " * (MOST_CLAIMS + 5))) == MOST_CLAIMS


def test_check_lists_the_evidence_and_says_where_there_is_none(blog):
    blog.draft(body=BODY)
    assert "and no sources" in blog.ok("check", "tides", "--evidence")
    blog.write({"content/sources/tides/report.md": b"\xef\xbb\xbf" + REPORT.replace("\n", "\r\n").encode()})
    shown = blog.ok("check", "tides", "--evidence")
    assert "> Ferries now leave every hour.\n    > content/sources/tides/report.md:11" in shown
    assert "cliffs.\n    No passage of the sources bears on this." in shown
    [post] = json.loads(blog.ok("check", "tides", "--evidence", "--json"))["posts"]
    assert post["passed"] and post["sources"] == ["content/sources/tides/report.md"]
    assert [one["passage"] and one["passage"]["line"] for one in post["evidence"][:3]] == [8, None, 11]
    blog.write({"content/sources/tides/scan.pdf": b"\xff\xfe"})
    assert "is not listed: content/sources/tides/scan.pdf" in blog.ok("check", "tides", "--evidence")
