"""The hooks, in a clone that is moved, has worktrees, or meets other tools."""

import json
import shutil

import pytest

from support.blog import Blog, post_text
from support.git import try_git


@pytest.fixture(autouse=True)
def at_a_desk(monkeypatch):
    monkeypatch.delenv("CI", raising=False)


def add_hook(blog, path):
    blog.write({path: f"#!/bin/sh\necho {path} ran\n"})
    (blog.root / path).chmod(0o755)


def gated_push(blog):
    """The output of a push that the client's hook must refuse."""
    pushed = blog.push("--dry-run", "local", "HEAD:main")
    assert pushed.returncode and "copydesk: refused tides" in pushed.stdout
    return pushed.stdout


def test_the_gate_survives_a_move_and_a_hooks_path_that_is_set_again(blog, tmp_path):
    blog.approved()
    blog.commit({"content/posts/tides.md": post_text(body="Other words.")})
    for path in (".githooks/pre-push", ".husky/_/pre-push", ".git/hooks/pre-push"):
        add_hook(blog, path)
    blog.git("config", "core.hooksPath", ".githooks")
    blog.ok("hooks", "install")

    blog = Blog(blog.root.rename(tmp_path / "moved [1]"))
    assert ".githooks/pre-push ran" in gated_push(blog)
    blog.git("config", "core.hooksPath", ".husky/_")
    assert ".husky/_/pre-push ran" in gated_push(blog)
    blog.git("config", "--unset", "core.hooksPath")
    assert ".git/hooks/pre-push ran" in gated_push(blog) and blog.run("status").stderr == ""

    blog.git("config", "core.hooksPath", ".husky/_")
    blog.git("worktree", "add", "-b", "side", tmp_path / "linked")
    linked = Blog(tmp_path / "linked")
    assert "the gate is off" in linked.run("status").stderr
    linked.ok("hooks", "install")
    gated_push(linked)


def test_status_and_approve_say_when_the_gate_is_off_except_in_ci(blog, monkeypatch):
    blog.draft()
    blog.git("config", "core.hooksPath", ".husky/_")
    status = blog.run("status", "--json")
    assert "copydesk hooks install" in status.stderr and json.loads(status.stdout)["posts"]
    assert "the gate is off" in blog.run("approve", "tides", "--yes").stderr
    monkeypatch.setenv("CI", "true")
    assert blog.run("status").stderr == ""
    monkeypatch.delenv("CI")
    blog.ok("hooks", "install")
    assert blog.run("status").stderr == ""


@pytest.mark.ci
def test_a_linked_worktree_pushes_to_the_local_target_and_fetches_from_it(blog, tmp_path):
    blog.git("worktree", "add", "-b", "side", tmp_path / "linked")
    linked = Blog(tmp_path / "linked")
    linked.approved()
    pushed = linked.push("local", "HEAD:main")
    assert pushed.returncode == 0 and linked.stage() == "published", pushed.stdout
    linked.git("fetch", "local")
    linked.approved("kelp")
    assert linked.status("kelp")["next"] == "git push local HEAD:main"


@pytest.mark.ci
@pytest.mark.skipif(not shutil.which("git-lfs"), reason="Git LFS is not installed")
def test_pictures_are_uploaded_when_lfs_comes_after_the_hook_and_doctor_finds_those_left_behind(
    blog, tmp_path
):
    try_git(blog.root, "lfs", "install")
    blog.commit({".gitattributes": "*.png filter=lfs diff=lfs merge=lfs -text\n"})
    blog.approved()
    pushed = blog.push()
    assert blog.stage() == "published", pushed.stdout
    assert (blog.local_site / "posts/tides/tides.png").read_bytes().startswith(b"\x89PNG")

    blog.commit({"logo.png": b"Another picture"})
    blog.git("push", "--no-verify")
    doctor = blog.run("doctor")
    assert doctor.exit_code == 1 and "logo.png" in doctor.output
    assert "fix: git lfs push --all local main" in doctor.output
    blog.git("lfs", "push", "--all", "local", "main")

    blog.git("worktree", "add", "-b", "side", tmp_path / "linked")
    linked = Blog(tmp_path / "linked")
    linked.commit({"map.png": b"A third picture"})
    linked.git("push", "local", "HEAD:main")
    blog.ok("doctor")
