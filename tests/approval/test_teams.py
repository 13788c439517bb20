"""Approvers, their signatures, and several people's branches."""

import os
import shutil
import subprocess

import pytest
import yaml

from support.blog import post_text
from support.existing import live_site
from support.keys import new_key, sign_as, trust

pytestmark = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="OpenSSH is not installed")

ENTRY = "content/manifest/tides.yaml"


@pytest.fixture
def team(public, tmp_path):
    trust(public.blog, new_key(tmp_path, "editor"))
    sign_as(public.blog, "editor")
    public.blog.git("push", "--no-verify")
    return public


def edit_approval(blog, **changes):
    entry = yaml.safe_load(blog.read(ENTRY))
    entry["approval"] |= changes
    blog.commit({ENTRY: yaml.safe_dump(entry)})


def approve_as_an_outsider(blog):
    trust(blog, blog.read("allowed_signers"), new_key(blog.root.parent, "outsider"))
    sign_as(blog, "outsider")
    blog.approved()


def unsigned(blog):
    blog.approved()
    edit_approval(blog, signature=None)


def signed_by_an_outsider(blog):
    listing = blog.read("allowed_signers")
    approve_as_an_outsider(blog)
    blog.commit({"allowed_signers": listing})


def copied_from_another_post(blog):
    blog.approved()
    blog.approved("kelp")
    edit_approval(
        blog, signature=yaml.safe_load(blog.read("content/manifest/kelp.yaml"))["approval"]["signature"]
    )
    blog.git("rm", "content/manifest/kelp.yaml")
    blog.commit()


def meant_for_another_audience(blog):
    blog.approved()
    edit_approval(blog, audience="urn:li:person:other")


def test_a_signed_approval_publishes_from_a_clone_with_no_key_and_survives_a_rename(team):
    team.blog.approved()
    team.blog.ok("rename", "tides", "ebb")
    team.blog.git("push")
    team.clone("runner", "--depth=1").ok("publish")
    assert team.page("ebb") and team.sent() == (1, 1)


@pytest.mark.parametrize(
    "spoil", [unsigned, signed_by_an_outsider, copied_from_another_post, meant_for_another_audience]
)
def test_an_entry_without_its_own_listed_signature_approves_nothing(team, spoil):
    spoil(team.blog)
    assert team.blog.stage() == "checked"
    pushed = team.blog.push()
    assert pushed.returncode and "by anyone in allowed_signers" in pushed.stdout
    team.blog.git("push", "--no-verify")
    held = team.blog.run("publish")
    assert held.exit_code == 1 and "allowed_signers" in held.output
    assert (team.page(), team.sent()) == (None, (0, 0))


def test_a_push_cannot_bring_its_own_signer_or_drop_the_approvers(team):
    blog = team.blog
    approve_as_an_outsider(blog)
    assert "refused tides" in blog.push().stdout
    blog.configure(approvers=None)
    assert "refused tides" in blog.push().stdout


def test_someone_who_is_not_listed_can_neither_approve_nor_withdraw(team, tmp_path):
    blog = team.blog
    blog.approved()
    blog.draft("kelp")
    head = blog.git("rev-parse", "HEAD")
    for key, cause in (("missing", "names no file"), ("guest", "not in the committed allowed_signers")):
        if key == "guest":
            new_key(tmp_path, key)
        sign_as(blog, key)
        for command in (("approve", "kelp", "--yes"), ("withdraw", "tides")):
            result = blog.run(*command)
            assert result.exit_code and cause in result.output
    assert blog.git("rev-parse", "HEAD") == head


def test_a_key_in_the_agent_signs_as_git_names_it_in_any_time_zone(blog, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("a")
    name, key = new_key(folder, "k", "ecdsa").split(" ", 1)
    trust(blog, f'\ufeff# Editors\r\n{name} valid-after="20200101" {key.strip()}\r\n')
    blog.git("config", "user.signingKey", f"key::{key.strip()}")
    monkeypatch.setenv("SSH_AUTH_SOCK", str(folder / "s"))
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    with subprocess.Popen(
        ["ssh-agent", "-D", "-a", os.environ["SSH_AUTH_SOCK"]], stdout=subprocess.PIPE
    ) as agent:
        try:
            agent.stdout.readline()
            subprocess.run(["ssh-add", "-q", folder / "k"], check=True)
            blog.approved()
        finally:
            agent.terminate()
    assert blog.stage() == "approved"


@pytest.mark.ci
def test_adopted_posts_are_signed_when_approvers_come_and_again_when_the_signer_leaves(tmp_path):
    site = live_site(tmp_path)
    site.ok("init")
    site.ok("ledger", "init")
    site.git("push")
    for name in ("first", "second"):
        before = site.git("rev-parse", "HEAD")
        staying = new_key(tmp_path, name)
        if name == "second":
            trust(site, site.read("allowed_signers"), staying)
            site.git("push")
        trust(site, staying)
        sign_as(site, name)
        assert site.stage("kelp") == "drafted" and "init --sign" in site.status("kelp")["next"]
        assert "Signed 2 decisions" in site.ok("init", "--sign", before)
        site.git("push")
        site.ok("publish")
        assert site.stage("kelp") == "published"


def test_signing_again_leaves_out_what_never_counted(team):
    before = team.blog.git("rev-parse", "HEAD")
    unsigned(team.blog)
    for revision in (before, "HEAD"):
        assert "Signed 0 decisions" in team.blog.ok("init", "--sign", revision)
    unknown = team.blog.run("init", "--sign", "no-such-commit")
    assert unknown.exit_code == 2 and "no-such-commit" in unknown.output


@pytest.mark.ci
def test_two_peoples_branches_merge_and_a_merge_that_changes_approved_bytes_is_refused(public):
    blog, mate = public.blog, public.clone("mate")
    before = (mate.git("rev-parse", "HEAD"), mate.git("config", "--local", "--list"), blog.git("ls-remote"))
    mate.ok("init")
    assert before == (
        mate.git("rev-parse", "HEAD"),
        mate.git("config", "--local", "--list"),
        blog.git("ls-remote"),
    )
    assert (mate.root / ".git/hooks/pre-push").exists() and not mate.git("status", "--porcelain")
    body = "One.\n\nTwo.\n\nThree.\n\nFour."
    public.pushed(body=body)
    mate.approved("kelp")
    mate.git("pull", "--no-rebase", "--no-edit")
    mate.git("push")

    blog.approved(body=body.replace("One", "First"))
    mate.commit(
        {"content/posts/tides.md": post_text("About tides", body.replace("Four", "Last"), cover="tides.png")}
    )
    mate.git("push", "origin", "HEAD:typo")
    blog.git("pull", "--no-rebase", "--no-edit", "origin", "typo")
    pushed = blog.push()
    assert pushed.returncode and "content/posts/tides.md was changed since the approval" in pushed.stdout
