import sys

import pytest
from msgspec.structs import replace

from copydesk.approval.entry import Approval, encode
from copydesk.approval.finding import Finding
from copydesk.approval.manifest import new_entry
from copydesk.checks.run import rule_findings, run_rules
from copydesk.errors import BadInput
from copydesk.flows.draft import drafter
from copydesk.flows.draft.context import hashes_in
from copydesk.flows.draft.excerpt import excerpt
from copydesk.flows.draft.route import draft_route
from copydesk.posts.post import body_of, parse_post
from copydesk.repo.worktree import Worktree
from copydesk.util import clock
from support.drafts import BODY, BRIEFED, POST, SHARE, Desk, bare, post, rules_of
from support.git import commit, snapshot_of
from support.posts import corpus_posts, picture, post_of

ENTRY = "content/manifest/kilns.yaml"
KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"


def approve(desk, adopted=False):
    files = hashes_in(Worktree(desk.repo), desk.settings, "kilns")
    approval = Approval(by="Someone", at=clock.now(), audience=None, adopted=adopted, files=files)
    entry = replace(new_entry("kilns", ()), never_share=adopted, approval=approval)
    desk.start = commit(desk.root, {ENTRY: encode(entry)})


def test_the_route_is_shaped_as_drawn():
    edges = {(edge.source, edge.target): edge.conditional for edge in draft_route().get_graph().edges}
    assert not any(
        edges[pair]
        for pair in [("draft", "mend"), ("revise", "mend"), ("mend", "rules"), ("checker", "verdict")]
    )
    assert all(edges["verdict", target] for target in ("approve", "revise", "reject"))
    assert all(edges["rules", target] for target in ("checker", "reviewer", "browser", "build", "verdict"))


def test_advance_commits_each_step_and_leaves_other_work_alone(tmp_path):
    desk = Desk(tmp_path, {"notes.txt": "old"})
    desk.write({POST: post(), "notes.txt": "staged", "other.txt": "new"})
    desk.git("add", "notes.txt")
    result = desk.advance()
    assert (result.stage, result.exit_code, result.by, result.findings) == ("checked", 0, ("rules",), [])
    assert desk.steps() == ["edit", "cover", "share-text", "check"]
    assert {commit.trailers["Post"] for commit in desk.commits()} == {"kilns"}
    assert desk.read(SHARE) == BODY
    assert desk.git("status", "--porcelain") == "M  notes.txt\n?? other.txt"
    assert desk.advance().commits == desk.check().commits == []


def test_adding_a_cover_changes_one_line_of_a_windows_file(tmp_path):
    text = "\ufeff" + post(fields="# mine\nzebra: 'yes'\ntitle: Kilns\n").replace("\n", "\r\n")
    desk = Desk(tmp_path, {POST: text})
    assert desk.advance().stage == "checked"
    assert desk.read(POST).replace("cover: kilns-cover.png\r\n", "") == text != desk.read(POST)


def test_title_card_follows_the_title_until_the_user_replaces_it(tmp_path):
    desk, cover = Desk(tmp_path, {POST: post()}), tmp_path / "content/posts/kilns-cover.png"
    desk.advance()
    first = cover.read_bytes()
    desk.write({POST: desk.read(POST).replace("Kilns", "Slow kilns")})
    assert desk.advance().stage == "checked"
    assert cover.read_bytes() != first
    cover.write_bytes(own := picture())
    desk.write({POST: desk.read(POST).replace("Slow", "Cold")})
    desk.advance()
    assert cover.read_bytes() == own


@pytest.mark.parametrize(
    ("text", "settings", "steps"),
    [
        (post(""), "", ["check"]),
        (post(fields=""), "", ["check"]),
        (post(fields="title: Kilns\nshare: false\n"), "", ["cover", "check"]),
        (post(fields="title: Kilns\ncover: false\n"), "linkedin: {mode: off}", ["check"]),
    ],
)
def test_extras_are_added_only_where_wanted(tmp_path, text, settings, steps):
    desk = Desk(tmp_path, {POST: text}, settings)
    desk.advance()
    assert desk.steps() == steps


def test_failing_post_stays_drafted_whatever_the_budget(tmp_path):
    desk = Desk(tmp_path, {POST: bare("TODO: write this.\n")})
    result = desk.advance(budget=0)
    assert (result.stage, result.exit_code, rules_of(result.findings)) == ("drafted", 1, ["placeholder"])
    assert desk.check().commits == []
    assert desk.changed() == {ENTRY}


@pytest.mark.parametrize(
    ("text", "rule"), [(post(fields="title: [\n"), "front-matter"), (post(KEY), "secret")]
)
def test_broken_front_matter_or_a_secret_gets_no_commit(tmp_path, text, rule):
    desk = Desk(tmp_path, {})
    desk.write({POST: text})
    for result in (desk.check(), desk.advance()):
        assert (result.exit_code, rules_of(result.findings)) == (1, [rule])
    assert desk.git("rev-parse", "HEAD") == desk.start
    assert desk.read(POST) == text


def test_one_bad_post_does_not_stop_the_others(tmp_path):
    files = {"content/posts/a.md": post(fields="title: [\n"), "content/posts/b.md": bare(), POST: bare()}
    files |= {
        "content/manifest/b.yaml": "nonsense",
        "content/briefs/c.md": "# C",
        "content/posts/d.md": bare(),
    }
    desk = Desk(tmp_path, files | {"content/posts/d/index.md": bare()})
    results = drafter.advance(desk.repo, desk.settings, [], None, desk.told.append)
    assert {one.slug: one.exit_code for one in results} == {"a": 1, "b": 2, "c": 2, "d": 1, "kilns": 0}
    assert "no writer" in results[2].error.cause
    assert "same slug" in results[3].findings[0].message
    assert desk.changed() == {ENTRY}


def test_nothing_is_done_during_a_merge(tmp_path):
    desk = Desk(tmp_path, {POST: post()})
    desk.write({".git/MERGE_HEAD": desk.start})
    with pytest.raises(BadInput, match="merge is in progress"):
        desk.advance()


def test_ignored_share_file_is_not_overwritten(tmp_path):
    desk = Desk(tmp_path, {POST: post(), ".gitignore": "*.txt\n", SHARE: "Mine."})
    assert desk.advance().error.file == SHARE
    assert desk.read(SHARE) == "Mine."


def test_the_check_covers_what_a_formatting_hook_committed(tmp_path):
    desk = Desk(tmp_path, {})
    desk.write({POST: bare(), ".git/hooks/pre-commit": f"#!/bin/sh\necho More. >> {POST}\ngit add {POST}\n"})
    (tmp_path / ".git/hooks/pre-commit").chmod(0o755)
    assert desk.check().stage == "checked"
    assert desk.git("show", f"HEAD:{POST}").endswith("More.")


def test_approved_post_is_left_alone(tmp_path):
    desk = Desk(tmp_path, {POST: post()})
    approve(desk)
    assert desk.advance().stage == desk.check().stage == "approved"
    assert drafter.check(desk.repo, desk.settings, [], desk.told.append) == []
    assert desk.changed() == set()


def test_examining_changes_nothing_and_honours_waivers(tmp_path):
    desk = Desk(tmp_path, {})
    desk.write({POST: post("TODO: more.\n")})
    assert desk.examine().verdict == "failed"
    waived = desk.examine(["placeholder"])
    assert (waived.verdict, [one.rule for one in waived.findings]) == ("passed", ["placeholder"])
    desk.write({SHARE: ""})
    assert desk.examine(["placeholder", "share-text"]).verdict == "failed"
    assert desk.git("rev-parse", "HEAD") == desk.start


def test_numbers_that_the_sources_lack_are_flagged(tmp_path):
    desk = Desk(tmp_path, {**BRIEFED, POST: bare(BODY + "\nIt saves 40% of the pots.\n")})
    result = desk.check()
    assert result.passed
    assert [(one.line, one.message[-4:]) for one in result.findings if one.rule == "grounding"] == [
        (9, "40%.")
    ]


OLD = post("TODO: an old note.\n\n![Kiln](kiln.png) and [gone](gone.pdf)\n\nA tpyo.\n")


@pytest.mark.parametrize(
    ("edit", "failing"),
    [
        ({POST: OLD.replace("tpyo", "typo").replace("\n\nTODO", "\n\nA new line.\n\nTODO")}, []),
        ({POST: OLD + "\nTODO: a new note.\n"}, ["placeholder"]),
        ({POST: OLD.replace("title: Kilns\n", "")}, ["title"]),
        ({POST: post("")}, ["body"]),
        ({"content/posts/kiln.png": None}, ["broken-link", "missing-image"]),
    ],
)
def test_adopted_post_answers_only_for_what_changed(tmp_path, edit, failing):
    desk = Desk(tmp_path, {POST: OLD, "content/posts/kiln.png": picture()})
    approve(desk, adopted=True)
    desk.write(edit)
    result = desk.advance()
    assert sorted(rules_of(result.findings)) == failing
    assert not {"no-cover", "no-share-text"} & set(rules_of(result.findings, "warning"))
    assert desk.steps() == ["edit", "check"]


def test_an_edit_to_an_adopted_post_must_mend_text_that_would_keep_its_page_from_verifying(tmp_path):
    desk = Desk(tmp_path, {POST: post("A Vec<T> grows.\n")})
    approve(desk, adopted=True)
    assert rules_of(rule_findings(Worktree(desk.repo), desk.settings, "kilns"), "warning") == [
        "swallowed-text"
    ]
    desk.write({POST: post("A Vec<T> grows.\n\nIt shrinks too.\n")})
    assert rules_of(desk.examine().findings) == ["swallowed-text"]


GENERATOR = """
import pathlib, sys
pathlib.Path("public").mkdir()
assert pathlib.Path("node_modules/theme/index.js").is_file()
for post in pathlib.Path("content/posts").resolve().glob("*.md"):
    if "{{< nope >}}" in post.read_text():
        sys.exit(f"Building...\\nError: {post}:7:1: shortcode nope not found")
"""


def built_desk(root, files):
    site = {"build.py": GENERATOR, ".gitignore": "node_modules\n", "node_modules/theme/index.js": ""}
    return Desk(root, site | files, f"check:\n  build: ['{sys.executable}', build.py]\n")


def test_build_sees_uncommitted_bytes_and_leaves_nothing(tmp_path):
    desk = built_desk(tmp_path, {POST: bare()})
    assert desk.check().by == ("rules", "build")
    assert desk.stage() == "checked"
    desk.write({POST: bare("{{< nope >}}\n")})
    (finding,) = desk.examine().findings
    assert (finding.rule, finding.severity, finding.line) == ("build", "error", 7)
    assert finding.message == f"The site's build fails: Error: {POST}:7:1: shortcode nope not found"
    assert not (tmp_path / "public").exists()


def test_build_that_another_draft_breaks_only_warns(tmp_path):
    check = built_desk(tmp_path, {POST: bare(), "content/posts/other.md": bare("{{< nope >}}\n")}).examine()
    assert (check.verdict, rules_of(check.findings, "warning")) == ("passed", ["build"])


def test_missing_build_command_holds(tmp_path):
    desk = Desk(tmp_path, {POST: bare()}, "check: {build: no-such-generator}")
    assert "cannot be started" in desk.check().error.cause
    assert desk.stage() == "drafted"


@pytest.mark.parametrize(
    ("body", "shared"),
    [
        ("# Intro\n\nWe use **[Git](https://git.example)** and\n`make`.\n", "We use Git and make."),
        (
            "Dr. Lee cut it to 3.5 min, e.g. on CI. Here is how:\n\n- One.\n",
            "Dr. Lee cut it to 3.5 min, e.g. on CI.",
        ),
        ("One. See https://a.example now. It helps.\n\nMore.", "One."),
        ("*First posted elsewhere.*\n\n![A](a.png)\n\nOne.\n\nTwo.\n\n## Next\n\nThree.", "One.\n\nTwo."),
        ("Search for `TODO:` first.\n\nAt {{ site.name }} we do.\n\nSo.", "So."),
        ("窯は冷えます。\nゆっくり待ちます。", "窯は冷えます。ゆっくり待ちます。"),
        ("Word " * 900 + "end.", "Kilns"),
        ("```\ncode.\n```", "Kilns"),
    ],
)
def test_share_text_is_the_posts_whole_opening_sentences(body, shared):
    assert excerpt(post_of(post()), body, "commonmark") == shared


@pytest.mark.slow
def test_share_texts_of_real_posts_pass_the_rules(corpus, tmp_path):
    texts = {}
    for settings, path, data in corpus_posts(corpus):
        real = parse_post(settings, path, data)
        if real.title and not real.problem:
            texts[f"{len(texts)}"] = excerpt(real, body_of(real, data), settings.site.markdown)
    files = {f"content/posts/{slug}.md": post() for slug in texts}
    snapshot = snapshot_of(tmp_path, files | {f"content/linkedin/{n}.txt": text for n, text in texts.items()})
    assert len(texts) > 100
    for path in files:
        assert rules_of(run_rules(snapshot, settings, parse_post(settings, path, post().encode()))) == []


def test_browser_looks_again_until_a_layout_has_passed(tmp_path, monkeypatch):
    faults = [[Finding("overflow", "error", POST, 7, "Too wide.")]] * 2 + [[]]
    monkeypatch.setattr("copydesk.checks.judges.browser.browser_findings", lambda *_: faults.pop(0))
    desk = Desk(tmp_path, {POST: bare()}, "check: {browser: true}")
    assert [desk.check().stage for _ in range(3)] == ["drafted", "drafted", "checked"]
    desk.write({POST: bare("Only the words differ.\n")})
    assert desk.check().by == ("rules", "browser")
    assert desk.stage() == "checked"
