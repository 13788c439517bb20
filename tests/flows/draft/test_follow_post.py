import pytest

from copydesk.repo.git import open_repo
from copydesk.workspace import Workspace
from support.drafts import POST, SHARE, Desk, post
from support.git import git

BLUESKY, COVER = "content/shares/bluesky/kilns.txt", "content/posts/kilns-cover.png"
SETTINGS = "version: 2\nchannels:\n  bluesky: {account: ada.example}\n"
PLAIN = "title: Kilns\ncover: false\n"
WRONG, RIGHT = "It runs 900 jobs a second.\n", "It runs 90 jobs a second.\n"


def edit(root, path, old, new):
    (root / path).write_text((root / path).read_text().replace(old, new))


def test_generated_texts_and_the_cover_follow_a_correction_in_a_fresh_clone_and_an_edited_one_stays(tmp_path):
    desk = Desk(tmp_path / "first", {POST: post(WRONG)}, SETTINGS)
    desk.advance()
    git(tmp_path, "clone", "first", "second")
    desk.root, desk.repo = tmp_path / "second", open_repo(tmp_path / "second")
    card = (desk.root / COVER).read_bytes()
    desk.write({BLUESKY: "My own 3 words: 900 a second."})
    edit(desk.root, POST, "900", "90")
    edit(desk.root, POST, "Kilns", "Fast kilns")
    assert {one.rule for one in desk.examine().findings} == {"stale-cover", "stale-share"}

    (one,) = desk.check().findings
    assert (one.rule, one.severity, one.place) == ("stale-share", "error", f"{BLUESKY}:1:17")
    assert (desk.read(SHARE), desk.read(BLUESKY)) == (RIGHT, "My own 3 words: 900 a second.")
    assert (desk.root / COVER).read_bytes() != card


@pytest.mark.ci
def test_approving_follows_through_a_rename_or_a_squash_and_leaves_a_persons_cover(tmp_path):
    desk = Desk(tmp_path, {POST: post(WRONG)}, SETTINGS)
    desk.advance()
    blog = Workspace(tmp_path)
    blog.rename("kilns", "ovens")
    moved, text = POST.replace("kilns", "ovens"), BLUESKY.replace("kilns", "ovens")
    card = (tmp_path / COVER).read_bytes()
    edit(tmp_path, moved, "900", "90")
    edit(tmp_path, moved, "Kilns", "Ovens")
    assert blog.approve("ovens") == "approved"
    assert desk.read(text) == RIGHT and (tmp_path / COVER).read_bytes() != card

    desk.git("reset", "--soft", desk.start)
    desk.git("commit", "-m", "Squash")
    edit(tmp_path, moved, "It runs", "It never runs")
    edit(tmp_path, moved, "Ovens", "Slow ovens")
    desk.write({COVER: card + b"retouched"})
    assert blog.approve("ovens") == "approved"
    assert "never" in desk.read(text) and (tmp_path / COVER).read_bytes() == card + b"retouched"


def test_the_writer_is_asked_again_only_when_its_text_leans_on_what_changed(tmp_path, server):
    desk = Desk(
        tmp_path, {POST: post("The kiln is safe. Its glace runs.\n", PLAIN)}, server.roles_yaml("writer")
    )
    server.queue("writer", "Why our kiln is safe.", "Why our kiln is a risk.")
    desk.advance()
    edit(tmp_path, POST, "glace", "glaze")
    assert desk.check().passed and desk.read(SHARE) == "Why our kiln is safe.\n"
    edit(tmp_path, POST, "is safe", "is not safe")
    assert desk.advance().passed and desk.read(SHARE) == "Why our kiln is a risk.\n"


def test_a_quotation_that_changed_is_an_error_and_a_number_that_was_only_cut_a_warning(tmp_path):
    said = 'She said "the glaze will never crack".'
    desk = Desk(tmp_path, {POST: post(f"{said} {WRONG}", PLAIN), SHARE: f"{said}\n900 jobs! #top10"})
    desk.write({POST: post(said.replace("never", "seldom"), PLAIN)})
    found = [(one.rule, one.severity, one.line) for one in desk.check().findings]
    assert found == [("stale-share", "error", 1), ("stale-share", "warning", 2)]


def test_the_writers_text_and_the_card_still_follow_after_a_squash_merge(tmp_path, server):
    desk = Desk(tmp_path, {POST: post(WRONG)}, server.roles_yaml("writer"))
    server.queue("writer", "Ours runs 900 jobs!", "Ours runs 90 jobs!")
    desk.advance()
    card = (tmp_path / COVER).read_bytes()
    desk.git("reset", "--soft", desk.start)
    desk.git("commit", "-m", "Squash")
    assert desk.read("content/manifest/kilns.yaml").startswith("version: 1")
    desk.write({POST: desk.read(POST).replace("900", "90").replace("Kilns", "Fast kilns")})
    assert desk.check().passed and desk.read(SHARE) == "Ours runs 90 jobs!\n"
    assert (tmp_path / COVER).read_bytes() != card
