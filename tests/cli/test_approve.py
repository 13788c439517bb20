import os
import pty
import shlex

import pytest

from copydesk import Stage, Workspace
from copydesk.errors import Held
from support.blog import post_text

POST, ENTRY = "content/posts/tides.md", "content/manifest/tides.yaml"


def hook(blog, name, script):
    blog.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
    (blog.root / ".git/hooks" / name).chmod(0o755)


def test_with_no_terminal_and_no_yes_it_does_not_guess(blog):
    blog.draft()
    head = blog.git("rev-parse", "HEAD")
    result = blog.run("approve", "tides", stdin="y\n")
    assert result.exit_code == 2 and "--yes" in result.output
    assert blog.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize(("answer", "stage"), [("y", "approved"), ("", "drafted")])
def test_on_a_terminal_it_shows_the_share_and_asks(blog, answer, stage):
    blog.draft()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    output, _ = blog.spawn("approve", "tides", stdin=terminal).communicate()
    os.close(keyboard), os.close(terminal)
    assert "A few words on tides." in output and "Approve tides? [y/N]" in output
    assert blog.stage() == stage


def test_a_staged_approval_counts_only_once_it_is_committed(blog):
    blog.draft()
    head = blog.git("rev-parse", "HEAD")
    blog.ok("approve", "tides", "--yes", "--no-commit")
    assert blog.git("rev-parse", "HEAD") == head
    assert (blog.stage(), blog.status()["next"]) == ("checked", "git commit")
    blog.run("check", "tides")
    assert blog.stage() == "checked"
    blog.git("commit", "--message=Mine")
    assert blog.stage() == "approved"


def test_other_staged_and_unstaged_work_is_left_alone(blog):
    blog.commit({"content/posts/a1.md": post_text(), "notes.txt": "one"})
    blog.write({"content/posts/a1.md": post_text(body="Staged.")})
    blog.git("add", "content/posts/a1.md")
    blog.write({"notes.txt": "two", "content/posts/a[1].md": post_text()})
    blog.ok("approve", "a[1]", "--yes")
    assert blog.git("status", "--short").split() == ["M", "content/posts/a1.md", "M", "notes.txt"]
    assert blog.git("diff", "--cached", "--name-only") == "content/posts/a1.md"
    assert blog.git("show", "--name-only", "--format=%(trailers)").split() == [
        *["Copydesk-Step:", "approve", "Copydesk-Post:", "a[1]"],
        "content/manifest/a[1].yaml",
    ]


def test_a_formatter_hook_cannot_change_what_is_approved(blog):
    blog.draft()
    hook(blog, "pre-commit", f"echo formatted >> {POST}; git add {POST}")
    result = blog.run("approve", "tides", "--yes")
    assert result.exit_code == 1 and "perhaps by a hook" in result.output
    assert blog.stage() == "drafted"
    blog.git("commit", "--no-verify", "--allow-empty", "--all", "--message=Settle")
    blog.ok("approve", "tides", "--yes")
    assert blog.git("show", "--name-only", "--format=") == ENTRY and blog.stage() == "approved"


def test_a_commit_that_fails_leaves_no_approval_behind(blog):
    blog.draft()
    blog.commit()
    blog.git("config", "commit.gpgsign", "true")
    blog.git("config", "gpg.program", "false")
    result = blog.run("approve", "tides", "--yes")
    assert result.exit_code == 1 and "gpg" in result.output
    assert blog.git("status", "--short") == ""


def test_an_edit_after_the_preview_is_not_approved(blog):
    blog.draft()
    workspace = Workspace(blog.root)
    proposal = workspace.propose("tides")
    blog.write({POST: post_text(body="Other words.")})
    with pytest.raises(Held, match="since it was shown"):
        workspace.approve(proposal)
    assert workspace.approve("tides") is Stage.APPROVED


def test_a_waiver_is_in_the_entry_and_ends_with_its_bytes(blog):
    blog.draft(body="TODO: find the table.")
    refused = blog.run("approve", "tides", "--yes")
    assert refused.exit_code == 1 and "--waive placeholder" in refused.output
    blog.ok("approve", "tides", "--yes", "--waive", "placeholder")
    assert "waived:\n  - placeholder" in blog.read(ENTRY) and blog.stage() == "approved"
    blog.draft(body="TODO: find another.")
    again = blog.run("approve", "tides", "--yes")
    assert again.exit_code == 1 and "--waive placeholder" in again.output
    unwaivable = blog.run("approve", "tides", "--yes", "--waive", "title")
    assert unwaivable.exit_code == 2 and "`title` cannot be waived" in unwaivable.output


def test_approving_twice_commits_once_and_a_new_audience_needs_a_new_approval(blog):
    blog.approved()
    head = blog.git("rev-parse", "HEAD")
    assert "approved already" in blog.ok("approve", "tides", "--yes")
    assert blog.git("rev-parse", "HEAD") == head
    blog.configure(linkedin={"mode": "api", "author": "urn:li:person:A1"})
    assert "in public, as urn:li:person:A1" in blog.ok("approve", "tides", "--yes")


def test_a_post_keeps_its_id_when_its_entry_is_removed(blog):
    blog.approved("first")
    blog.ok("rename", "first", "tides")
    post_id = blog.read(ENTRY).splitlines()[1]
    blog.commit({ENTRY: None})
    blog.ok("approve", "tides", "--yes")
    blog.write({"content/posts/first.md": post_text()})
    blog.ok("approve", "first", "--yes")
    assert post_id in blog.read(ENTRY) and post_id not in blog.read("content/manifest/first.yaml")


def test_a_pass_is_not_reused_once_a_checker_is_named(blog):
    blog.ok("check", blog.draft())
    blog.configure(roles={"checker": {"command": ["false"]}})
    result = blog.run("approve", "tides", "--yes")
    assert result.exit_code == 1 and "checker" in result.output
    assert blog.stage() == "checked"


def test_a_waiver_must_name_a_rule(blog):
    result = blog.run("approve", blog.draft(), "--yes", "--waive", "placholder")
    assert result.exit_code == 2 and "no rule `placholder`" in result.output
    assert blog.stage() == "drafted"


def test_declining_a_cover_is_no_cause_for_a_warning(blog):
    assert "no-cover" not in blog.ok("check", blog.draft(cover="false"))
    assert "no-cover" in blog.ok("check", blog.draft(cover=""))


def test_many_posts_share_a_commit_and_one_that_is_held_stops_no_other(blog, monkeypatch):
    monkeypatch.setattr("copydesk_cli.approving.named_posts._ONE_BY_ONE", 1)
    for slug in "abcde":
        blog.draft(slug)
    blog.draft("unfinished", body="TODO: write it.\n")
    assert blog.run("approve", "a", "unfinished", "b", "--yes").exit_code == 1
    assert blog.git("log", "-2", "--format=%s").split("\n")[:2] == ["Approve 2 posts", "Edit 2 posts"]
    hook = blog.root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\n! git diff --cached --name-only | grep -q /d.md\n")
    hook.chmod(0o755)
    assert blog.run("approve", "c", "d", "e", "--yes").exit_code == 1
    assert [slug for slug in [*"abcde", "unfinished"] if blog.stage(slug) == "approved"] == [*"abce"]


def test_the_command_offered_after_a_failed_check_still_shares_nothing(blog):
    result = blog.run("approve", blog.draft(body="TODO: write it.\n"), "--yes", "--no-share")
    assert result.exit_code == 1 and "run `copydesk approve tides --no-share`" in result.output


def test_a_first_approval_shows_a_new_share_text_once(blog):
    blog.draft()
    blog.write({"content/linkedin/tides.txt": None})
    blog.commit()
    blog.commit({"content/linkedin/tides.txt": "Mind the causeway.\n"})
    assert blog.ok("approve", "tides", "--yes").count("Mind the causeway.") == 1


def test_settings_that_are_not_committed_get_a_warning_whose_command_ends_it(blog):
    blog.write(
        {"copydesk.yaml": blog.read("copydesk.yaml") + "channels: {bluesky: {account: ada.example}}\n"}
    )
    *_, command = blog.run("approve", blog.draft(), "--yes").stderr.splitlines()
    blog.git(*shlex.split(command)[1:])
    assert "copydesk.yaml" not in blog.ok("approve", blog.draft("ebb"), "--yes")


def test_one_of_many_posts_that_changes_after_it_was_shown_is_not_approved(blog, monkeypatch):
    monkeypatch.setattr("copydesk_cli.approving.named_posts._ONE_BY_ONE", 1)
    hook, post = blog.root / ".git/hooks/pre-commit", "content/posts/b.md"
    hook.write_text(f"#!/bin/sh\ngrep -q Unread {post} || echo Unread. >> {post}\ngit add {post}\n")
    hook.chmod(0o755)
    result = blog.run("approve", blog.draft("a"), blog.draft("b"), "--yes")
    assert result.exit_code == 1 and f"{post} changed since it was shown" in result.output
    assert (blog.stage("a"), blog.stage("b")) == ("approved", "drafted")
