"""The writer's side: what `submit` asks for, and what she is told afterwards."""

import subprocess

import pytest

from support import keys
from support.blog import post_text
from support.git import git
from support.review import served

pytestmark = pytest.mark.ci

POST, UNFINISHED = "content/posts/tides.md", post_text(body="TODO: look up the low water.")


@pytest.fixture
def writer(team, monkeypatch):
    monkeypatch.setenv("COPYDESK_FORGE_TOKEN", team.forge.token)
    monkeypatch.setenv("COPYDESK_FORGE_URL", team.forge.url)
    team.slug, team.branch, team.number = "tides", "review-tides", 1
    return team.blog


def follow(blog, step):
    subprocess.run(step, shell=True, cwd=blog.root, check=True, capture_output=True)


def test_a_waiver_is_only_asked_for_and_is_dropped_once_it_is_not_needed(team, writer):
    writer.write({POST: UNFINISHED})
    assert writer.run("submit", "tides").exit_code == 1
    for rule, cause in (("symlink", "cannot be waived"), ("placeholdr", "there is no rule")):
        assert cause in writer.run("submit", "tides", "--waive", rule).output
    writer.ok("submit", "tides", "--waive", "placeholder")
    team.refused("nobody has approved it")
    assert "**Approving waives** `placeholder`" in team.report()
    team.runner.git("pull")
    assert "approve tides --branch review-tides --waive placeholder" in team.runner.ok("queue")

    writer.write({POST: post_text()})
    writer.ok("submit", "tides")
    assert "waives" not in team.report()
    writer.write({POST: UNFINISHED})
    writer.ok("submit", "tides", "--waive", "placeholder")
    team.review()
    team.decide()
    assert team.entry().approval.waived == ("placeholder",) and team.gate_on_merge().exit_code == 0


def test_after_the_entry_and_after_a_squash_the_advice_leads_home_and_nothing_is_opened_again(team, writer):
    writer.ok("ledger", "init")
    writer.write({POST: post_text()})
    writer.ok("submit", "tides")
    team.review()
    team.decide()
    assert "next: git pull --no-rebase --no-edit origin refs/heads/review-tides" in writer.ok(
        "status", "--fetch"
    )
    for step in (
        "pull",
        "merge --squash origin/review-tides",
        "commit -m Merge",
        "push origin main :review-tides",
    ):
        team.runner.git(*step.split())

    refusal = writer.run("submit", "tides")
    step = writer.status()["next"]
    assert refusal.exit_code == 1 and "has tides already" in refusal.output and step in refusal.output
    writer.write({POST: post_text(body="Low water is at one.")})
    assert "a newer decision on tides" in writer.run("submit", "tides").output
    assert "review-tides" not in writer.git("ls-remote", "origin")
    follow(writer, step)
    assert (writer.git("branch", "--show-current"), writer.stage()) == ("main", "approved")


def test_a_draft_that_is_merged_already_is_approved_only_when_asked_for_and_shown_whole(team, writer):
    other = "content/posts/other.md"
    writer.commit({POST: post_text(), other: post_text("Other", "Gulls nest here.")})
    writer.git("push")
    writer.ok("check")
    writer.ok("rename", "other", "gulls")
    writer.ok("submit")
    team.branch = writer.git("branch", "--show-current")
    team.review()
    team.refused("has no post to approve")
    assert "copydesk submit tides" in team.report()

    writer.ok("submit", "tides")
    team.refused("before a change to what is asked for it")
    report = team.report()
    assert f"Read all of `{POST}`" in report and "`Low water is at noon. Bring boots.`" in report
    assert "Gulls nest" not in report
    team.review()
    assert {one["slug"]: one["outcome"] for one in team.decide()["posts"]} == {
        "gulls": "skipped",
        "other": "skipped",
        "tides": "approved",
    }
    assert team.entry().pending is None and team.decide()["commit"] is None
    assert team.gate_on_merge().exit_code == 0


def test_a_withdrawn_post_can_be_submitted_again(team, writer):
    writer.approved()
    writer.ok("withdraw", "tides")
    writer.git("push")
    writer.ok("submit", "tides")
    assert "brings this withdrawn post back" in team.report()
    team.review()
    team.decide()
    assert team.entry().approval and team.gate_on_merge().exit_code == 0


def test_a_writer_with_no_key_asks_for_a_new_time_a_new_name_and_a_withdrawal(team, writer):
    keys.trust(writer, keys.new_key(writer.root.parent, "ci"))
    writer.git("push")
    keys.sign_as(team.runner, "ci")

    def reviewed(slug, *flags):
        writer.ok("submit", slug, *flags)
        team.number, team.branch = len(team.forge.pulls), writer.git("branch", "--show-current")
        team.refused("nobody has approved it")
        team.review()
        team.decide()
        entry = team.entry(slug)
        team.merge()
        assert entry.pending is None and (entry.approval or entry.withdrawal).signature
        return entry

    first = reviewed(writer.draft(), "--waive", "resembles")
    assert first.approval.waived == ("resembles",)
    assert "Next: copydesk submit tides" in writer.ok("schedule", "tides", "2099-01-01 09:00")
    assert reviewed("tides").approval.times["page"].year == 2099
    writer.ok("rename", "tides", "ebb")
    moved = reviewed("ebb")
    assert (moved.id, moved.approval.times["page"].year) == (first.id, 2099)
    assert "Next: copydesk submit ebb" in writer.ok("withdraw", "ebb")
    assert "withdrawal is asked for" in writer.status("ebb")["reason"]
    assert "copydesk submit ebb" in writer.run("gate").output
    assert reviewed("ebb").withdrawal.by == "editor"
    assert "has no approval" in writer.run("withdraw", "ebb").output


def test_with_no_token_the_push_is_enough_and_the_forges_link_is_passed_on(team, writer, monkeypatch):
    monkeypatch.delenv("COPYDESK_FORGE_TOKEN")
    (hook := team.forge.remote / "hooks/post-receive").parent.mkdir()
    hook.write_text("#!/bin/sh\necho 'Create a pull request:'; echo '   https://forge.example/new/tides'\n")
    hook.chmod(0o755)
    said = writer.ok("submit", writer.draft())
    assert "Next: open its pull request at https://forge.example/new/tides, and ask" in said
    assert "review-tides" in writer.git("ls-remote", "origin") and not team.forge.requests


@pytest.mark.parametrize("kind", ["github", "gitlab"])
def test_a_guest_submits_from_a_fork_once_and_the_report_follows_the_entry_home(team, writer, tmp_path):
    git(tmp_path, "clone", "--quiet", "--bare", team.forge.remote, team.forge.fork)
    # The address has to name the fork, and this command reaches it with no server.
    writer.git("config", "core.sshCommand", f'cd "{tmp_path}" && sh -c "$2" #')
    writer.git("config", "ssh.variant", "simple")
    writer.git("remote", "add", "fork", "forge.example:guest/blog.git")
    assert "Opened the pull request" in writer.ok("submit", writer.draft(), "--remote", "fork")
    assert "Updated the pull request" in writer.ok("submit", "tides")
    assert [one.fork for one in team.forge.pulls.values()] == [team.forge.fork]
    team.review()
    team.decide()
    assert "its entry is committed on `copydesk/review-1`" in team.run("report", 1, "--json").stdout
    team.review("editor", "changes")
    assert "--changes --branch copydesk/review-1" in team.decide(1)["posts"][0]["fix"]


def test_the_desk_lets_a_writer_with_no_key_ask_for_a_time_and_a_withdrawal(writer):
    keys.trust(writer, keys.new_key(writer.root.parent, "ci"))
    keys.sign_as(writer, "ci")
    writer.approved()
    writer.git("push")
    writer.git("config", "--unset", "copydesk.signingKey")
    with served(writer) as desk:
        page = desk.page()
        assert "Set a time" in page and "once a review agrees" in page
        assert desk.act("schedule", when="2099-01-01 09:00").status == 303
        assert "a new share or time is not approved yet" in writer.status()["reason"]
        assert desk.act("withdraw").status == 303
        assert "copydesk submit tides" in desk.page()
    assert "withdrawal is asked for" in writer.status()["reason"]
