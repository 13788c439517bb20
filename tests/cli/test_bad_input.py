"""Each gets a message that names the cause, and changes nothing."""

import json

import pytest

from support.blog import post_text, run_in
from support.git import try_git

ENTRY = "content/manifest/tides.yaml"


def refused(blog, *args, code=2):
    def state():
        return blog.git("rev-parse", "HEAD"), blog.git("status", "--short", "-uall"), blog.git("diff", "HEAD")

    before, result = state(), blog.run(*args)
    assert result.exit_code == code, result.output
    assert state() == before
    return result.output


def test_outside_a_repository_and_before_init(tmp_path):
    result = run_in(tmp_path, "status")
    assert result.exit_code == 2 and "not a Git repository" in result.output
    try_git(tmp_path, "init")
    result = run_in(tmp_path, "status")
    assert result.exit_code == 2 and "copydesk init" in result.output


def test_a_misspelt_setting(blog):
    blog.draft()
    blog.write({"copydesk.yaml": "version: 1\ncheck:\n  buget: 3\n"})
    assert "copydesk.yaml:3: `check.buget` is not a setting; did you mean `budget`?" in refused(
        blog, "advance"
    )


def test_an_unknown_slug_and_a_path_that_leaves_the_repository(blog):
    blog.draft()
    for verb in ("status", "check", "advance", "approve", "withdraw", "publish", "reconcile"):
        assert "Did you mean `tides`?" in refused(blog, verb, "tidse")
        assert "leaves the repository" in refused(blog, verb, "../outside.md")


def test_a_path_works_wherever_a_slug_does(blog):
    blog.draft("2026/2026-05-04-tides")
    names = ["posts/2026/2026-05-04-tides.md", "linkedin/2026/2026-05-04-tides.txt", "tides"]
    for name in [*names, blog.root / "content" / names[0]]:
        listed = json.loads(run_in(blog.root / "content", "status", "--json", name).stdout)["posts"]
        assert [post["slug"] for post in listed] == ["2026/2026-05-04-tides"]


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick", "revert", "detached"])
def test_nothing_is_committed_in_the_middle_of_another_operation(blog, operation):
    blog.git("switch", "--create", "side")
    blog.commit({"notes.txt": "one"})
    blog.git("switch", "main")
    blog.commit({"notes.txt": "two"})
    try_git(blog.root, *(["switch", "--detach"] if operation == "detached" else [operation, "side"]))
    blog.draft()
    for args in (["check"], ["advance"], ["approve", "tides", "--yes"], ["rename", "tides", "ebb"]):
        assert operation in refused(blog, *args).replace(str(blog.root), "")
    assert blog.stage() == "drafted"


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: "<<<<<<< HEAD\n" + entry,
        lambda entry: entry[: len(entry) - 20],
        lambda entry: "",
        lambda entry: "- a list\n",
        lambda entry: entry + "surprise: 1\n",
        lambda entry: entry.replace("version: 1", "version: 3"),
    ],
)
def test_a_corrupt_entry_approves_nothing_and_stops_no_other_post(blog, damage):
    blog.approved()
    blog.commit({ENTRY: damage(blog.read(ENTRY))})
    status = blog.status()
    assert status["stage"] == "drafted" and ENTRY in status["reason"]
    assert ENTRY in refused(blog, "approve", "tides", "--yes")
    blog.draft("ebb")
    both = blog.run("approve", "tides", "ebb", "--yes")
    assert both.exit_code == 2 and ENTRY in both.output
    assert blog.stage("ebb") == "approved"


def test_one_broken_post_does_not_stop_the_others(blog):
    broken = {"yaml": "---\ntitle: [open\n---\nText", "empty": "---\n---\nText", "latin": b"caf\xe9"}
    blog.write({f"content/posts/{slug}.md": text for slug, text in broken.items()})
    blog.write({"content/posts/twin.md": post_text(), "content/posts/twin/index.md": post_text()})
    assert "content/posts/yaml.md:" in refused(blog, "approve", "yaml", "--yes", code=1)
    assert "same slug" in blog.status("twin")["reason"]
    said = refused(blog, "approve", "twin", "--yes", code=1)
    assert "same slug as content/" in said and "--waive" not in said
    blog.draft()
    assert blog.run("advance").exit_code == 1
    stages = {
        post["slug"]: post["stage"] for post in json.loads(blog.run("status", "--json").stdout)["posts"]
    }
    assert stages == {**dict.fromkeys([*broken, "twin"], "drafted"), "tides": "checked"}


def test_new_never_overwrites(blog):
    blog.ok("new", "Tides")
    said = refused(blog, "new", "TIDES!")
    assert "tides" in said and "exists" in said
    assert "empty" in refused(blog, "new", " ")


def test_names_and_titles_cannot_steer_the_terminal(blog):
    blog.write({"content/posts/a\x1b[2Jb.md": post_text(), "content/posts/c.md": post_text('"\\e[31mRed"')})
    (blog.root / "content/posts" / b"caf\xe9.md".decode(errors="surrogateescape")).write_text(post_text())
    for args, code, shown in [
        (["status"], 0, ["a\ufffd[2Jb", "caf\ufffd"]),
        (["status", "--json"], 0, ["a\\u001b[2Jb", "[31mRed"]),
        (["check"], 1, ["a\ufffd[2Jb: drafted", "c: checked"]),
        (["approve", "c", "--yes"], 0, ["\ufffd[31mRed", "Approved c"]),
    ]:
        result = blog.run(*args)
        assert result.exit_code == code and "\x1b" not in result.output, ascii(result.output)
        assert [text for text in shown if text not in result.output] == []


def test_with_no_identity_the_fix_is_given(blog, sealed):
    (sealed / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    blog.draft()
    assert "git config --global user.name" in refused(blog, "approve", "tides", "--yes")


def test_a_control_character_in_the_share_text_is_named_at_its_line(blog):
    blog.draft()
    blog.write({"content/linkedin/tides.txt": "Pasted from\r\na \x1b[32mterminal"})
    said = refused(blog, "approve", "tides", "--yes", code=1)
    assert "content/linkedin/tides.txt:2:" in said and "U+001B" in said
