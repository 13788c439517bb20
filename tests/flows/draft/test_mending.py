import json

import pytest

from copydesk.checks.run import rule_findings
from copydesk.errors import BadInput
from copydesk.flows.draft import drafter
from copydesk.flows.draft.context import DraftRun
from copydesk.flows.draft.mend import fixable
from copydesk.repo.worktree import Worktree
from support.drafts import POST, SHARE, Desk, bare, post, rules_of

BODY = """\
🦀 We recieve the the pots, and mean to
to fire (them)[https://a.example/].

## What we recieve

She wrote "we recieve pots", and 'it's what we recieve'.

> They recieve
none that they recieve.

We recieve more. <!-- copydesk-ignore spelling -->
"""
MENDED = "🦀 We receive the pots, and mean to\nfire [them](https://a.example/).\n" + BODY.split("\n", 2)[2]


def saved(body, word):
    return "\ufeff" + post(body, f'title: Kilns\ndescription: "What we {word}"\ncover: false\n').replace(
        "\n", "\r\n"
    )


def test_advance_mends_what_is_certain_as_a_revision_and_check_changes_nothing(tmp_path):
    desk = Desk(tmp_path, {POST: saved(BODY, "recieve"), SHARE: "We recieve it at #recieve.\n"})
    first = desk.check().findings[0]
    assert (first.place, first.end_column, first.replacement) == (f"{SHARE}:1:4", 11, "receive")
    assert desk.changed() == {"content/manifest/kilns.yaml"}
    result = desk.advance(budget=0)
    assert (desk.read(POST), desk.read(SHARE)) == (saved(MENDED, "receive"), "We receive it at #recieve.\n")
    assert result.commits[:2] == ["Mend 5 slips in kilns", "Mend 1 slip in the share text of kilns"]
    assert result.passed and [one.line for one in result.findings] == [10, 12, 12, 14, 15]
    assert not desk.advance().commits


def test_a_fix_moves_no_page_and_touches_no_approved_file(tmp_path):
    text = post("We recieve.\n", "title: We recieve\ncover: false\nshare: false\n")
    desk = Desk(tmp_path, {POST: text}, "site: {permalink: '/{title}/'}")

    def lines():
        return [
            one.line
            for one in fixable(DraftRun(desk.repo, desk.settings, "kilns", Worktree(desk.repo), print))
        ]

    assert lines() == [7]
    approval = {"by": "Ada", "at": "2026-01-01T00:00:00Z", "audience": "local", "files": desk.examine().files}
    entry = {"version": 1, "id": "0" * 16, "approval": approval}
    desk.write({"content/manifest/kilns.yaml": json.dumps(entry), SHARE: "A new text."})
    assert lines() == []


def test_weights_and_a_check_that_records_nothing(tmp_path):
    settings = (
        "check:\n  words: gone.txt\n  rules: {spelling: error, placeholder: warning, Doubled_Word: off}"
    )
    desk = Desk(tmp_path, {POST: bare()}, settings)
    desk.write({POST: bare("We recieve the the pots. TODO: more\n")})
    (result,) = drafter.check(desk.repo, desk.settings, ["kilns"], print, commit=False)
    assert (result.passed, rules_of(result.findings)) == (False, ["spelling"])
    assert rules_of(result.findings, "warning") == ["placeholder", "spelling"]
    assert desk.git("rev-parse", "HEAD") == desk.start and desk.git("status", "--short").split() == [
        "M",
        POST,
    ]
    desk.check()
    entry = desk.read("content/manifest/kilns.yaml")
    assert "version: 1" in entry and "rule: spelling" in entry and "column" not in entry


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("speling: off", "did you mean `spelling`?"),
        ("title: warning", "cannot be warning"),
        ("secret: off", "would then be committed"),
    ],
)
def test_a_weight_that_cannot_apply_is_named_at_its_line(tmp_path, given, said):
    desk = Desk(tmp_path, {POST: bare()}, f"check:\n  rules:\n    {given}\n")
    with pytest.raises(BadInput) as refusal:
        desk.examine()
    assert refusal.value.line == 3 and said in refusal.value.cause


def test_a_generated_share_text_keeps_what_its_post_keeps(tmp_path):
    body = "We mean to to fire the kiln for 14 hours. <!-- copydesk-ignore doubled-word -->\n"
    desk = Desk(tmp_path, {POST: post(body, "title: Kilns\ncover: false\n")})
    desk.advance()
    assert desk.read(SHARE) == "We mean to to fire the kiln for 14 hours.\n"


@pytest.mark.parametrize("weight", ["off", "warning"])
def test_no_weight_lets_a_secret_into_a_commit(tmp_path, weight):
    desk = Desk(tmp_path, {POST: bare()}, f"check:\n  rules: {{secret: {weight}}}\n")
    desk.write({POST: bare(f"It is ghp_{'q7Zr2Lm9' * 5}.\n")})
    assert rules_of(rule_findings(Worktree(desk.repo), desk.settings, "kilns")) == ["secret"]
    assert not desk.advance().passed and desk.git("rev-parse", "HEAD") == desk.start
