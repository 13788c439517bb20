import pytest

from copydesk.checks.run import rule_findings
from copydesk.flows.draft import drafter
from copydesk.ledger.progress import Share
from copydesk.repo.worktree import Worktree
from support.drafts import BODY, POST, SHARE, Desk, post, rules_of
from support.models import verdict

BLUESKY, MASTODON, X = (f"content/shares/{name}/kilns.txt" for name in ("bluesky", "mastodon", "x"))
PLAIN = "title: Kilns\ncover: false\n"
TWO = "version: 2\nchannels:\n  bluesky: {account: ada.example}\n  mastodon: {account: ada@social.example}\n"


def found(tmp_path, files, settings=TWO):
    desk = Desk(
        tmp_path, {POST: post(fields=PLAIN), SHARE: "A.", BLUESKY: "B.", MASTODON: "M.", **files}, settings
    )
    findings = rule_findings(Worktree(desk.repo), desk.settings, "kilns")
    return [one for one in findings if one.rule != "no-cover"]


def test_each_text_is_as_many_whole_sentences_as_fit_and_a_deleted_one_stays_away(tmp_path):
    sentences = [
        f"The {word} shelf of the kiln cools for a night and most of the next day." for word in "abcdef"
    ]
    body = f"{' '.join(sentences)} Ask @potter about it.\n"
    desk = Desk(tmp_path, {POST: post(body, PLAIN)}, TWO + "  x: {kind: paste, account: ada, limit: 150}\n")
    assert desk.advance().stage == "checked"
    assert desk.steps() == ["share-text", "check"] and desk.read(SHARE) == body
    # X counts a link as 23, so that two sentences would fit only without it.
    assert len(" ".join(sentences[:2])) < 150
    for path, kept in {X: 1, BLUESKY: 4, MASTODON: 6}.items():
        assert desk.read(path) == " ".join(sentences[:kept]) + "\n"

    desk.write({BLUESKY: None, MASTODON: "My own words.\n"})
    result = desk.advance()
    assert result.stage == "checked" and "no-share-text" not in rules_of(result.findings, "warning")
    assert not (tmp_path / BLUESKY).exists() and desk.read(MASTODON) == "My own words.\n"

    asked = [Share("bluesky", "bluesky", "local", number) for number in (1, 2)]
    for share in asked:
        assert drafter.write_texts(desk.repo, desk.settings, "kilns", [share], print).passed
    assert desk.read(BLUESKY) != desk.read("content/shares/bluesky/kilns.again-2.txt")


def test_the_writer_is_told_each_network_and_revises_only_the_text_at_fault(tmp_path, server):
    files = {POST: post(fields=PLAIN), SHARE: "Kilns are slow."}
    desk = Desk(tmp_path, files, TWO + server.roles_yaml("writer", "checker"))
    server.queue("writer", "Wait. " * 60, "With a free video: {url}", "Wait a day.", "Kilns wait: {url}")
    server.queue("checker", verdict(("a free video", "The post has none.")), verdict())
    assert desk.advance().stage == "checked"
    assert (desk.read(BLUESKY), desk.read(MASTODON)) == ("Wait a day.\n", "Kilns wait: {url}\n")
    first, second, shorter, truer = server.prompts("writer")
    assert "for Bluesky. Its limit is 300" in first and "{url}" in first and "Kilns are slow" not in first
    assert "for Mastodon. Its limit is 500" in second
    assert "Bluesky counts 359 characters" in shorter and "The post has none." in truer
    assert all(
        text in server.prompts("checker")[1] for text in ("Kilns are slow.", "Wait a day.", "Kilns wait")
    )


@pytest.mark.parametrize(
    ("files", "place", "said"),
    [
        (
            {BLUESKY: f"One.\r\n---\r\n{'a' * 301}"},
            ("share-text", "error", BLUESKY, 3),
            "301 characters in part 2",
        ),
        ({MASTODON: "a" * 476}, ("share-text", "error", MASTODON, 1), "501 characters here, with the link"),
        ({BLUESKY: "👨‍👩‍👧‍👦" * 200}, ("share-format", "error", BLUESKY, 1), "5,000 bytes"),
        ({MASTODON: "\ufeff---\n"}, ("share-text", "error", MASTODON, 1), "empty"),
        ({BLUESKY: "Fine.\nTODO: finish"}, ("placeholder", "error", BLUESKY, 2), "TODO"),
        ({MASTODON: "ghp_" + "q7Zr2Lm9" * 5}, ("secret", "error", MASTODON, 1), "GitHub token"),
        ({SHARE: "Read {url}"}, ("share-format", "warning", SHARE, 1), "as it is written"),
        ({X: "a" * 900}, ("misplaced-text", "warning", X, 1), BLUESKY),
        (
            {BLUESKY.replace("b", "B"): "B."},
            ("misplaced-text", "warning", BLUESKY.replace("b", "B"), 1),
            BLUESKY,
        ),
    ],
)
def test_a_fault_in_a_text_is_found_at_its_line(tmp_path, files, place, said):
    (one,) = found(tmp_path, files)
    assert (one.rule, one.severity, one.file, one.line) == place and said in one.message


@pytest.mark.parametrize(
    ("channel", "rule", "said"),
    [
        ("devto: {account: ada}", "article", "On devto: dev.to takes a title"),
        ("pigeon: {account: ada}", "channel", "no kind of channel `pigeon`"),
        ("x: {kind: paste, account: ada, limt: 9}", "channel", "limt"),
    ],
)
def test_a_channel_that_cannot_take_the_post_fails_it_unless_the_post_is_not_shared(
    tmp_path, channel, rule, said
):
    fields, settings = f"title: {'Kilns ' * 50}\ncover: false\n", f"{TWO}  {channel}\n"
    (one,) = found(tmp_path / "shared", {POST: post(BODY, fields)}, settings)
    assert (one.rule, one.severity) == (rule, "error") and said in one.message
    assert found(tmp_path / "private", {POST: post(BODY, fields + "share: false\n")}, settings) == []
