"""A writer and an editor, each in a clone of their own, with no forge."""

import json
import shutil
import subprocess

import click
import pytest

from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.unmerged import unmerged_paths
from support.blog import post_text
from support.git import commit, git, repo_of
from support.keys import new_key, sign_as, trust

ODD = "ada/it's;$(touch${IFS}x)"


def queue(blog):
    return json.loads(blog.run("queue", "--json").stdout)["posts"]


def follow(blog, step):
    done = subprocess.run(step, shell=True, cwd=blog.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_what_the_publishing_branch_never_got_is_unmerged(tmp_path):
    repo, tips = repo_of(tmp_path, {"a": "1", "b": "1"}), {}
    commit(tmp_path, {"a": "2"})
    for name, files in {
        "merged": {"m": ""},
        "squashed": {"s": "1"},
        "open": {"o": ""},
        "revert": {"a": "1"},
    }.items():
        git(tmp_path, "switch", "-qc", name, "main")
        tips[name] = commit(tmp_path, files) and git(tmp_path, "rev-parse", "HEAD")
    git(tmp_path, "switch", "-q", "main")
    git(tmp_path, "merge", "-q", "merged")
    commit(tmp_path, {"s": "1", "b": "2"})
    commit(tmp_path, {"s": "edited since"})
    git(tmp_path, "switch", "-q", "open")
    git(tmp_path, "merge", "-q", "--no-edit", "main~1")
    tips["open"] = git(tmp_path, "rev-parse", "HEAD")
    found = unmerged_paths(snapshot_at(repo, "main"), tips.values())
    assert found == {tips["open"]: ["o"], tips["revert"]: ["a"]}


@pytest.mark.ci
@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="OpenSSH is not installed")
def test_an_editor_reviews_and_approves_with_no_checkout(public, tmp_path):
    writer = public.blog
    trust(writer, new_key(tmp_path, "editor"))
    writer.configure(check={"build": ["sh", "build.sh"]})
    writer.commit({"build.sh": ""})
    writer.git("push", "--no-verify")
    editor = public.clone("editors")
    sign_as(editor, "editor")
    editor.write({"staged.txt": "mine"})
    editor.git("add", "staged.txt")
    before = editor.git("status", "--porcelain=v2", "--branch")

    writer.draft()
    for flags in ((), ("--yes",)):
        told = writer.run("approve", "tides", *flags).output
        assert "ask editor@blog.example" in told and "Low water" not in told and "--yes" not in told
    assert "Moved your commits" in writer.ok("submit", "tides")
    assert writer.status()["next"] == "copydesk submit tides"
    assert writer.git("rev-parse", "main") == writer.git("rev-parse", "origin/main")
    approve = "copydesk approve tides --branch review-tides"
    assert [(p["slug"], p["branch"], p["stage"], p["next"]) for p in queue(editor)] == [
        ("tides", "review-tides", "checked", approve)
    ]
    on = ("--branch", "review-tides")
    assert "title: About tides" in editor.ok("diff", "tides", *on)
    editor.ok("comment", "tides", "Which day?", "--quote", "at noon", "--changes", *on)
    assert "Which day?" in editor.run("approve", "tides", "--yes", *on).output
    assert "Which day?" in writer.ok("status", "--fetch")
    assert queue(editor)[0]["next"] == "copydesk log tides --branch review-tides"

    # The branch's own settings, signers and build count for nothing.
    ran = tmp_path / "ran"
    edit = writer.read("content/posts/tides.md").replace("noon", "noon on Monday")
    writer.commit({"content/posts/tides.md": edit, "build.sh": f"touch {ran}", "allowed_signers": ""})
    assert writer.push().returncode
    follow(writer, "git pull --no-rebase --no-edit && git push")
    editor.ok("resolve", "tides", *on)
    assert "Approved tides" in editor.ok("approve", "tides", "--yes", *on) and not ran.exists()
    assert "Approved revision 2" in editor.ok("log", "tides", *on)
    assert json.loads(editor.run("status", "--json", *on).stdout)["posts"][0]["stage"] == "approved"
    assert editor.git("status", "--porcelain=v2", "--branch") == before


@pytest.mark.ci
def test_a_branch_that_moves_while_it_is_read_is_not_approved(public, monkeypatch):
    writer, editor = public.blog, public.clone("editors")
    writer.git("switch", "-c", ODD)
    writer.ok("submit", writer.draft())

    def move(_):
        writer.commit({"content/posts/tides.md": post_text(body="Something else.")})
        writer.git("push", "--no-verify")
        return True

    with monkeypatch.context() as patch:
        patch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
        patch.setattr(click, "confirm", move)
        result = editor.run("approve", "tides", "--branch", ODD)
    assert result.exit_code == 1 and "has moved since it was shown" in result.output

    # Each side adds a note and resolves the same one, and the merge has no conflict.
    writer.ok("comment", "tides", "Shared.")
    writer.git("push", "--no-verify")
    for blog, flags in ((editor, ("--branch", ODD)), (writer, ())):
        blog.ok("comment", "tides", "Mine.", *flags)
        blog.ok("resolve", "tides", *flags)
    follow(writer, writer.run("submit", "tides").output.splitlines()[-1])
    follow(editor, queue(editor)[0]["next"] + " --yes")
    follow(editor, queue(editor)[0]["next"])
    assert editor.stage() == "approved" and queue(editor) == [] and not (editor.root / "x").exists()


@pytest.mark.ci
def test_a_lone_author_who_submits_an_approved_post_is_told_to_merge_it(public):
    assert "Next: merge it into main" in public.blog.ok("submit", public.blog.approved())
