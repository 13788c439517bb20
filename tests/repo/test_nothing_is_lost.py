"""Sparse checkouts, files that Git overlooks, staged versions, and commands that are killed."""

import os
import shutil
import subprocess

import pytest

from copydesk.errors import Held
from copydesk.repo.commits import Message, commit_edits
from copydesk.repo.git import open_repo
from support.blog import post_text

POST, SHARE = "content/posts/tides.md", "content/linkedin/tides.txt"


def deleted_since(blog, commit):
    return blog.git("diff", "--name-only", "--no-renames", "--diff-filter=D", commit, "HEAD")


@pytest.mark.parametrize(
    "patterns",
    [
        ["--cone", "--sparse-index", "content/posts"],
        pytest.param(["--cone", "content/posts"], marks=pytest.mark.ci),
        pytest.param(["--no-cone", "/content/posts/*.md"], marks=pytest.mark.ci),
    ],
)
def test_files_outside_a_sparse_checkout_are_read_from_the_index_and_stay_out(blog, patterns):
    blog.approved()
    before = blog.git("rev-parse", "HEAD")
    blog.git("sparse-checkout", "set", *patterns)
    assert not (blog.root / SHARE).exists() and blog.stage() == "approved"

    blog.write({POST: blog.read(POST) + "More.\n"})
    blog.ok("advance", "tides")
    blog.ok("approve", "tides", "--yes")
    assert deleted_since(blog, before) == "" and SHARE in blog.git("show", "HEAD:content/manifest/tides.yaml")

    blog.ok("rename", "tides", "ebb")
    assert blog.stage("ebb") == "approved" and blog.git("status", "--short") == ""
    assert blog.git("show", "HEAD:content/linkedin/ebb.txt") == "A few words on tides."
    assert not (blog.root / "content/linkedin").exists() and not (blog.root / "content/manifest").exists()


@pytest.mark.ci
def test_a_post_outside_the_checkout_is_built_restored_and_withdrawn(public):
    blog = public.blog
    blog.configure(check={"build": ["test", "-s", "content/style.md"]})
    blog.approved()
    blog.commit({POST: blog.read(POST) + "More.\n"})
    blog.git("sparse-checkout", "set", "--cone", "elsewhere")
    assert "withdraw" not in blog.status()["next"]
    blog.ok("check", "tides")
    assert blog.run("new", "Tides").exit_code == 2
    restore = next(line for line in blog.push().stdout.splitlines() if "git restore" in line)
    subprocess.run(restore, shell=True, cwd=blog.root, check=True, capture_output=True)
    assert blog.stage() == "approved"
    blog.ok("withdraw", "tides")
    assert "withdrawal:" in blog.git("show", "HEAD:content/manifest/tides.yaml")


@pytest.mark.parametrize(
    "flag", ["--skip-worktree", pytest.param("--assume-unchanged", marks=pytest.mark.ci)]
)
def test_a_change_that_git_overlooks_is_neither_committed_nor_overwritten(blog, flag):
    blog.approved()
    blog.git("update-index", flag, SHARE, "content/posts/tides.png")
    blog.write({"content/posts/tides.png": None})
    assert blog.stage() == "approved"
    blog.write({SHARE: "Private words.\n", POST: blog.read(POST) + "More.\n"})
    held = blog.run("approve", "tides", "--yes")
    assert held.exit_code == 1 and "overlook" in held.output
    assert blog.git("show", f"HEAD:{SHARE}") == "A few words on tides."
    held = blog.run("rename", "tides", "ebb")
    assert held.exit_code == 1 and "overlook" in held.output and blog.read(SHARE) == "Private words.\n"


def test_a_version_that_is_only_staged_gets_a_commit_unless_it_holds_a_secret(blog):
    def stage_then_edit(staged):
        blog.write({POST: post_text(body=staged), "notes.txt": "Other work."})
        blog.git("add", POST, "notes.txt")
        blog.write({POST: post_text(body=f"Last words, {len(staged)}.")})

    stage_then_edit("Staged words.")
    assert blog.run("approve", "tides", "--yes", "--no-commit").exit_code == 1
    blog.ok("approve", "tides", "--yes")
    assert "Staged words." in blog.git("log", "--patch") and blog.git("status", "--short") == "A  notes.txt"

    key = "ghp_" + "k9Qw2Zr7" * 5
    stage_then_edit(key)
    held = blog.run("approve", "tides", "--yes")
    assert held.exit_code == 1 and "git restore --staged" in held.output
    assert key not in held.output + blog.git("log", "--patch") and key in blog.git("show", f":{POST}")


@pytest.fixture
def bundle(blog):
    blog.write({"content/posts/tides/index.md": post_text(), "content/posts/tides/run.sh": "true\n"})
    (blog.root / "content/posts/tides/run.sh").chmod(0o755)
    blog.ok("approve", "tides", "--yes")
    return blog


def assert_moved(blog):
    script = "content/posts/ebb/run.sh"
    assert blog.git("ls-tree", "HEAD", script).startswith("100755") and os.access(blog.root / script, os.X_OK)
    assert blog.git("status", "--short") == "" and blog.stage("ebb") == "approved"
    assert "tides" not in blog.git("ls-files")


def test_a_rename_keeps_the_execute_bit(bundle):
    bundle.ok("rename", "tides", "ebb")
    assert_moved(bundle)


@pytest.mark.ci
def test_a_rename_that_is_killed_around_any_write_is_finished_by_a_retry(bundle, tmp_path):
    """A stand-in for Git kills Copydesk at the Nth of the moments before and after a write."""
    real, counter, start = shutil.which("git"), tmp_path / "count", bundle.git("rev-parse", "HEAD")
    (tmp_path / "git").write_text(
        f'#!/bin/sh\ncase " $* " in *" update-index "* | *" commit "*) ;; *) exec {real} "$@" ;; esac\n'
        f'tick() {{ echo >> {counter}; [ $(wc -l < {counter}) != "$KILL_AT" ] || kill -9 $PPID $$; }}\n'
        f'tick; {real} "$@"; code=$?; tick; exit $code\n'
    )
    (tmp_path / "git").chmod(0o755)
    for moment in range(1, 40):
        counter.write_text("")
        env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "KILL_AT": str(moment)}
        with bundle.spawn("rename", "tides", "ebb", env=env) as process:
            process.communicate()
        if process.returncode == 0:
            break
        retry = bundle.run("rename", "tides", "ebb")
        assert retry.exit_code == 0, (moment, retry.output)
        assert_moved(bundle)
        bundle.git("reset", "--hard", start)
    assert 8 < moment < 39


def pre_commit(blog, script):
    hook = blog.root / ".git/hooks/pre-commit"
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)


def commit_post(blog):
    return commit_edits(open_repo(blog.root), [POST], Message("Edit tides", "edit"))


def test_a_formatters_work_leaves_no_older_text_staged(blog):
    blog.write({POST: post_text(), "notes.txt": "Other work."})
    blog.git("add", "notes.txt")
    pre_commit(blog, f"echo Tidied. >> {POST} && git add {POST}")
    assert commit_post(blog) and "Tidied." in blog.git("show", f"HEAD:{POST}")
    assert blog.git("status", "--short") == "A  notes.txt"


def test_a_refused_commit_of_a_file_that_was_only_announced_leads_to_no_empty_one(blog):
    blog.write({POST: post_text()})
    blog.git("add", "--intent-to-add", POST)
    pre_commit(blog, "exit 1")
    with pytest.raises(Held):
        commit_post(blog)
    pre_commit(blog, "exit 0")
    assert commit_post(blog) and blog.git("log", "--format=%s", "--", POST) == "Edit tides"


def test_a_split_index_outlives_a_commit(blog):
    blog.git("config", "core.splitIndex", "true")
    blog.git("config", "splitIndex.maxPercentChange", "0")
    blog.git("config", "splitIndex.sharedIndexExpire", "now")
    blog.write({POST: post_text(), "notes.txt": "Other work."})
    blog.git("add", "notes.txt")
    assert commit_post(blog) and blog.git("status", "--short") == "A  notes.txt"
