"""Clones and remotes as they come: shallow, single-branch, oddly configured, out of reach."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from copydesk.config import LEDGER_BRANCH
from copydesk.repo.git import open_repo
from copydesk.repo.remote import named
from support.blog import run_in
from support.existing import live_site
from support.git import git
from support.ledgers import LEDGER, ledger_tip


@pytest.mark.parametrize("option", ["--depth=1", "--single-branch"])
def test_a_partial_clone_with_no_identity_publishes_and_stays_as_deep_as_it_was(public, sealed, option):
    public.pushed()
    clone = public.clone("runner", option)
    shallow = clone.git("rev-parse", "--is-shallow-repository")
    (sealed / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")

    clone.ok("publish")

    assert clone.stage() == "published" and public.sent() == (1, 1)
    assert clone.git("rev-parse", "--is-shallow-repository") == shallow and clone.git("status", "-s") == ""
    subjects = git(public.remote, "log", "--format=%s", LEDGER).splitlines()
    assert len(subjects) > 2 and all(subject.startswith("[skip ci]") for subject in subjects)


def test_no_commit_on_the_ledger_starts_a_build_on_a_host_that_builds_every_branch(tmp_path):
    site = live_site(tmp_path, below="web/")
    run_in(site.root / "web", "init")
    site.git("push", "--no-verify")
    site.ok("ledger", "init")
    remote = tmp_path / "remote.git"
    assert git(remote, "log", "--format=%s", LEDGER).startswith("[skip ci]")
    for path in ("vercel.json", "web/vercel.json"):
        assert json.loads(git(remote, "show", f"{LEDGER}:{path}")) == {"git": {"deploymentEnabled": False}}


@pytest.mark.ci
def test_a_push_url_a_failing_hook_and_tags_do_not_get_in_the_ledgers_way(public, tmp_path):
    public.pushed()
    clone = public.clone("odd", "--config=push.followTags=true", "--config=push.gpgSign=true")
    git(tmp_path, "clone", "--quiet", "--bare", public.remote, "mirror.git")
    clone.git("remote", "set-url", "origin", tmp_path / "mirror.git")
    clone.git("remote", "set-url", "--push", "origin", public.remote)
    clone.git("tag", "--annotate", "--message=Private", "private", "origin/copydesk-ledger")
    clone.write({".git/hooks/pre-push": "#!/bin/sh\nexit 1\n"})
    (clone.root / ".git/hooks/pre-push").chmod(0o755)

    clone.ok("publish")

    assert "Nothing is due" in clone.ok("publish") and public.sent() == (1, 1)
    assert public.blog.stage() == "published" and git(public.remote, "tag") == ""


def test_an_unreachable_remote_is_not_an_absent_ledger_and_no_old_copy_is_used(public, tmp_path):
    public.pushed()
    public.blog.ok("status", "--fetch")
    public.remote.rename(tmp_path / "away.git")
    for command in (["publish"], ["ledger", "init"], ["reconcile", "tides"]):
        result = public.blog.run(*command)
        assert (
            result.exit_code == 1 and "cannot be read" in result.output and "ledger init" not in result.output
        )
    assert public.page() is None and public.linkedin.log == []


def test_fetches_in_one_clone_do_not_collide(public):
    root = public.clone("busy", "--single-branch").root
    with ThreadPoolExecutor(6) as pool:
        tips = pool.map(lambda _: named(open_repo(root), "origin").fetch(LEDGER_BRANCH), range(6))
    assert list(tips) == [[ledger_tip(public)]] * 6


@pytest.mark.ci
def test_a_remote_with_the_hooks_keeps_its_ledger_and_is_not_blocked_by_a_ledger_push(public):
    blog, stale = public.blog, public.clone("stale", "--single-branch")
    type(blog)(public.remote).ok("hooks", "install")
    public.linkedin.fail("share", 429)
    blog.approved()
    pushed = blog.git("push", "--no-verify")
    assert "tides: blog-only" in pushed and "copydesk publish" in pushed

    tip = ledger_tip(public)
    assert "could then be shared twice" in stale.push("--mirror").stdout and ledger_tip(public) == tip
    public.linkedin.fail("share", 429)
    assert "tides: blog-only" in blog.run("publish").output
    assert ledger_tip(public) != tip and public.sent() == (2, 0)
