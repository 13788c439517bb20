"""What a review approves, on any forge."""

import shlex

import pytest
from msgspec.structs import replace

from copydesk.approval.entry import ReviewEvidence, decode, encode
from copydesk.flows.comment import add_note, resolve_notes
from copydesk.workspace import Workspace
from support import keys
from support.blog import Blog, post_text
from support.git import git

BROKEN = post_text(body="See ![the chart](missing.png).")


def publish_on_main(team, files=None):
    """A post that the publishing branch has approved. The team then starts a branch that concerns it."""
    team.submit(files)
    team.review()
    team.decide()
    team.merge()
    team.branch = f"after-{team.slug}"
    team.blog.git("switch", "--create", team.branch)
    return decode(team.blog.read(team.entry_path).encode(), "entry")


def open_and_review(team, files=None):
    team.push(files)
    team.number = team.forge.open(team.branch)
    team.review()


def on_main(team, change):
    team.blog.git("switch", "main")
    change()
    team.blog.git("push", "origin", "main")
    team.blog.git("switch", team.branch)


def sign_on_the_runner(team):
    keys.trust(team.blog, keys.new_key(team.blog.root.parent, "ci"))
    team.blog.git("push")
    keys.sign_as(team.runner, "ci")


def test_the_runner_signs_the_evidence_and_the_gate_refuses_a_merge_that_changes_the_bytes(team):
    sign_on_the_runner(team)
    team.submit()
    team.review()
    said = team.run("approve", "--from-review", team.number).output
    assert f"{team.slug}: approved by editor" in said and f"Next: merge {team.forge.url}" in said
    entry = team.entry()
    assert entry.version == 2 and entry.approval.signature
    assert team.decide()["commit"] is None
    assert team.gate_on_merge().exit_code == 0

    def gate(files):
        team.blog.commit(files)
        return team.blog.run("gate", "origin/main", "HEAD")

    edited = gate({team.post: post_text(body="Low water is at noon. Bring boots.\n\nMerged in.")})
    assert edited.exit_code == 1 and "changed since the approval" in edited.output
    other = replace(entry.approval, review=replace(entry.approval.review, pull_request=9))
    forged = gate({team.post: post_text(), team.entry_path: encode(replace(entry, approval=other))})
    assert forged.exit_code == 1 and "no valid signature" in forged.output


@pytest.mark.ci
def test_a_forged_entry_gains_nothing_and_a_waiver_counts_only_if_it_was_reviewed(team):
    team.submit()
    team.blog.commit({team.post: post_text(body="TODO: look up the low water.")})
    rule = "placeholder"
    team.blog.ok("approve", team.slug, "--yes", "--waive", rule)
    own = decode(team.blog.read(team.entry_path).encode(), "entry")
    made_up = ReviewEvidence(
        forge="github",
        repo="team/blog",
        pull_request=1,
        id=7,
        reviewer="editor",
        reviewer_id=101,
        commit="a" * 40,
    )
    forged = replace(own, id="f" * 16, approval=replace(own.approval, by="editor", review=made_up))
    unwaived = replace(
        forged, check=replace(own.check, findings=()), approval=replace(forged.approval, waived=())
    )
    team.push({team.entry_path: encode(unwaived)})
    team.review()
    team.refused(f"it fails its check ({rule})")
    team.push({team.entry_path: encode(forged)})
    team.refused("before a change to a waiver")
    assert f"**Approving waives** `{rule}`" in team.report()
    team.review()
    assert team.decide()["commit"]
    entry = team.entry()
    assert (entry.id, entry.approval.waived) == (own.id, (rule,)) and entry.approval.review != made_up
    assert team.decide()["commit"] is None


@pytest.mark.ci
def test_an_edit_keeps_the_id_and_never_share_of_the_publishing_branch(team):
    known = publish_on_main(team)
    adopted = replace(known, never_share=True, approval=replace(known.approval, audience=None))
    on_main(team, lambda: team.blog.commit({team.entry_path: encode(adopted)}))
    team.blog.git("merge", "main")
    forged = replace(known, id="f" * 16)
    open_and_review(
        team, {team.post: post_text(body="Low water is at one."), team.entry_path: encode(forged)}
    )
    assert "at` ~~`noon. Bring boots`~~ **[`one`]**" in team.report()
    team.decide()
    entry = team.entry()
    assert (entry.id, entry.never_share, entry.approval.audience) == (known.id, True, None)
    assert team.gate_on_merge().exit_code == 0


@pytest.mark.ci
def test_each_post_is_judged_alone_and_a_note_holds_its_own_until_it_is_resolved(team):
    other, late = "content/posts/other.md", "content/posts/late.md"
    team.submit({other: post_text("Other", "Gulls nest here."), "content/posts/bad.md": BROKEN})
    team.review()
    team.blog.commit({late: post_text("Late", "Nobody has read this one.")})
    blog = Workspace(team.blog.root)
    add_note(blog.repo, blog.settings, "other", "Which gulls?", changes=True)
    team.push()
    posts = {one["slug"]: one for one in team.decide(1)["posts"]}
    assert posts[team.slug]["outcome"] == "approved" and team.entry().approval
    assert "fails its check" in posts["bad"]["reason"] and "Which gulls?" in posts["other"]["reason"]
    assert "before this post was in the pull request" in posts["late"]["reason"]
    assert len(team.blog.git("ls-files", "content/manifest/*.yaml").split()) == 1
    resolve_notes(blog.repo, blog.settings, "other")
    team.push({late: None, "content/posts/bad.md": None})
    team.decide()
    assert team.entry("other").approval


@pytest.mark.ci
def test_a_move_by_hand_keeps_the_id_and_a_deletion_becomes_a_signed_withdrawal(team):
    sign_on_the_runner(team)
    known = publish_on_main(team)
    moved = "content/posts/low-water.md"
    team.blog.git("mv", team.post, moved)
    team.blog.git("mv", team.share, "content/linkedin/low-water.txt")
    team.blog.commit()
    open_and_review(team)
    team.decide()
    assert team.entry("low-water").id == known.id and not (team.blog.root / team.entry_path).exists()
    assert team.decide()["commit"] is None
    team.merge()

    team.branch = "removal"
    team.blog.git("switch", "--create", team.branch)
    open_and_review(team, {moved: None})
    assert "Approving takes this post down" in team.report()
    assert team.decide()["posts"][0]["outcome"] == "withdrawn"
    entry = team.entry("low-water")
    assert (entry.id, entry.approval, entry.withdrawal.by) == (known.id, None, "editor")
    assert team.decide()["commit"] is None and team.gate_on_merge().exit_code == 0


@pytest.mark.ci
def test_a_withdrawal_is_never_turned_into_an_approval(team):
    publish_on_main(team)
    team.blog.ok("withdraw", team.slug)
    open_and_review(team)
    team.decide()
    assert team.entry().withdrawal.review

    team.branch = "typo"
    team.blog.git("switch", "--create", team.branch, "main")
    open_and_review(team, {team.post: post_text(body="Low water is at one.")})
    on_main(team, lambda: team.blog.ok("withdraw", team.slug))
    team.refused("its entry has changed on `main`")


@pytest.mark.ci
def test_an_account_counts_only_if_the_reviewed_commit_has_it_from_the_publishing_branch(team):
    def paste_as(account):
        team.blog.configure(channels={"x": {"kind": "paste", "account": account}})

    team.submit()
    team.blog.ok("ledger", "init")
    paste_as("intruder")
    team.blog.ok("share", team.slug, "--channel", "x")
    team.push({f"content/shares/x/{team.slug}.txt": "Low water. {url}\n"})
    assert "intruder" not in team.report()
    team.review()
    on_main(team, lambda: paste_as("ada"))
    team.refused("x has been set to post as ada on `main`")
    team.blog.git("merge", "--strategy-option=theirs", "--no-edit", "main")
    team.push()
    team.refused("x has been set to post as ada on `main`")
    team.review()
    team.decide()
    assert [(one.channel, one.account) for one in team.entry().approval.shares] == [("x", "ada")]


@pytest.mark.ci
def test_nothing_of_the_pull_request_runs_and_one_with_no_post_gets_no_entry(team, tmp_path):
    team.blog.configure(check={"build": ["sh", "build.sh"]})
    team.blog.git("push")
    team.start()
    open_and_review(team, {"build.sh": f"touch {tmp_path / 'ran'}\n"})
    team.refused("has no post to approve")
    assert "changes no post" in team.report()
    team.push({team.post: post_text()})
    team.review()
    team.decide()
    assert not (tmp_path / "ran").exists()
    team.forge.pulls[team.number].is_open = False
    assert "merged or closed" in team.decide(1)["reason"]
    late = team.run("report", team.number)
    assert late.exit_code == 0 and "nothing to report" in late.output


@pytest.mark.ci
def test_an_entry_that_outlasts_its_review_is_named_with_a_command_that_holds_it(team):
    team.submit()
    assert "Merge only once" in team.report()
    team.review()
    assert "**do not merge yet**" in team.report()
    team.decide()
    team.forge.dismiss(team.number, "editor")
    (post,) = team.decide(1)["posts"]
    hold = post["fix"].rpartition("run: ")[2]
    assert "a merge still publishes it" in post["reason"]
    assert "**a merge still publishes it**" in (report := team.report()) and hold in report
    team.blog.ok(*shlex.split(hold)[1:])
    assert "still publishes" not in team.report() and team.gate_on_merge().exit_code == 1


@pytest.mark.ci
def test_a_linters_error_on_the_writers_machine_holds_both_ways_of_approving_from_afar(team, tmp_path):
    linter = {"command": ["sh", "-c", 'echo "$0:5:1: Too wet"; exit 1']}
    team.blog.configure(check={"linters": [linter]})
    team.blog.git("push")
    team.start()
    team.blog.commit({team.post: post_text(), "deploy.sh": "true\n"})
    assert "[linter]" in team.blog.run("check", team.slug).output
    open_and_review(team)
    team.refused("it fails its check (linter)")
    approve = ("approve", team.slug, "--yes", "--branch", team.branch)
    held = team.runner.run(*approve)
    assert held.exit_code == 1 and "Too wet" in held.output
    team.runner.git("pull")
    said = team.runner.ok(*approve, "--waive", "linter")
    assert "`check.linters` did not run here" in said and "also brings deploy.sh, which" in said
    assert team.entry().approval.waived == ("linter",)


@pytest.mark.ci
@pytest.mark.parametrize("is_edit", [True, False])
def test_a_branch_that_moves_meanwhile_is_judged_again(team, is_edit):
    team.submit()
    team.review()
    late = [{team.post if is_edit else "README.md": post_text(body="Late words.")}]
    team.forge.instead = lambda request: late and "timeline" in request.path and team.push(late.pop())
    if is_edit:
        team.refused(f"before a change to {team.post}")
    else:
        assert team.decide()["commit"] and team.entry().approval


@pytest.mark.ci
@pytest.mark.parametrize("kind", ["github", "gitlab"])
def test_a_forks_post_comes_home_without_its_workflow_in_a_shallow_checkout(team, tmp_path):
    team.blog.commit()
    team.blog.git("push")
    git(tmp_path, "clone", "--depth=1", team.forge.remote.as_uri(), "shallow")
    team.runner = Blog(tmp_path / "shallow")
    team.start()
    team.blog.commit({team.post: post_text(), ".github/workflows/theirs.yml": "on: push\n"})
    team.number = team.forge.open(team.branch, "reader", fork=team.blog.root)
    team.review()
    first, second = team.decide(), team.decide()
    assert first["commit"] and second["commit"] is None and first["merge"] == second["merge"]
    assert first["merge"].endswith("/2") and [first["merge"] in one for one in team.forge.comments(1)] == [
        True
    ]
    team.merge("copydesk/review-1")
    assert team.blog.git("show", "--name-only", "--format=").split() == [team.entry_path, team.post]
    assert "approved already" in team.decide(1)["posts"][0]["reason"]
