"""Only the ledger's home publishes. A fork or a mirror has a copy, which misses later shares."""

import pytest

from copydesk.repo.location import location_of
from support.blog import Blog
from support.git import git


def forget_home(public, remote):
    """As in a ledger from before homes were recorded."""
    git(remote.parent, "clone", "--quiet", "--branch=copydesk-ledger", remote, f"{remote.stem}-ledger")
    clone = Blog(remote.parent / f"{remote.stem}-ledger")
    clone.git("rm", "--quiet", "--ignore-unmatch", "home.json")
    clone.commit()
    clone.git("push")


def stale_fork(public):
    """A clone whose `origin` was forked after `tides` was pushed and before it was shared."""
    public.pushed()
    folder = public.remote.parent
    git(folder, "clone", "--quiet", "--bare", public.remote, "fork.git")
    public.blog.ok("publish")
    git(folder, "clone", "--quiet", folder / "fork.git", "forked")
    return Blog(folder / "forked")


def reach_by_ssh(blog, folder):
    """Git runs a shell in place of ssh, so nothing leaves the machine."""
    blog.git("config", "core.sshCommand", "sh -c 'eval \"$2\"' --")
    blog.git("config", "ssh.variant", "simple")
    blog.git("remote", "set-url", "origin", f"ada@work.example:{folder}")


def gate(blog, name):
    blog.ok("hooks", "install")
    blog.commit({"content/posts/tides.md": blog.read("content/posts/tides.md") + "Unapproved.\n"})
    return blog.push("--dry-run", name, "main")


def test_a_fork_shares_nothing_and_the_gate_follows_the_home(public):
    forked = stale_fork(public)

    alone = forked.run("publish")

    assert public.sent() == (1, 1)
    assert alone.exit_code == 1 and "is a copy of the one at" in alone.output
    assert forked.status()["next"] == "copydesk ledger home" and "has a copy" in forked.ok("ledger", "home")
    assert "two repositories" in forked.run("ledger", "home", "--alias").output
    forked.git("remote", "add", "upstream", public.remote.as_uri() + "/")
    for command in forked.status()["next"].split(" && "):
        forked.git(*command.split()[1:])
    assert "Nothing is due" in forked.ok("publish") and public.sent() == (1, 1)


@pytest.mark.ci
def test_the_gate_guards_the_home_by_any_name_and_leaves_a_fork_alone(public):
    forked = stale_fork(public)
    forked.git("remote", "add", "upstream", public.remote)
    assert "refused tides" in gate(forked, "upstream").stdout
    assert gate(forked, "origin").returncode == 0


@pytest.mark.ci
def test_moving_the_home_brings_its_shares_along_and_ends_the_old_one(public):
    forked = stale_fork(public)
    assert "brought along" in forked.ok("ledger", "home", "--move")
    forked.approved("ebb")
    forked.git("push")
    forked.ok("publish")
    assert (forked.stage(), forked.stage("ebb"), public.sent()) == ("published", "published", (2, 2))
    assert "is a copy of the one at" in public.blog.run("publish").output


@pytest.mark.ci
def test_a_ledger_with_no_home_takes_its_remote_unless_another_has_a_ledger(public):
    forget_home(public, public.remote)
    public.pushed()
    git(public.remote.parent, "clone", "--quiet", "--bare", public.remote, "backup.git")
    other = public.clone("other")
    other.git("remote", "add", "backup", public.remote.with_name("backup.git"))

    held = other.run("publish")

    assert public.sent() == (0, 0)
    assert held.exit_code == 1 and "each have a ledger" in held.output
    assert "refused tides" in gate(other, "backup").stdout
    # The rehearsal's ledger, which this clone has too, is no rival.
    public.blog.ok("publish")
    assert public.sent() == (1, 1) and f"home is {public.remote.with_suffix('')}." in other.ok(
        "ledger", "home"
    )


@pytest.mark.ci
def test_a_remote_folder_can_be_moved_and_another_spelling_added(public):
    blog = public.blog
    public.pushed()
    moved = public.remote.rename(public.remote.with_name("moved.git"))
    blog.git("remote", "set-url", "origin", "../moved")
    blog.ok("publish")
    assert public.sent() == (1, 1)

    reach_by_ssh(blog, moved)
    assert "is a copy of the one at" in blog.run("publish").output
    blog.ok("ledger", "home", "--alias")
    assert "Nothing is due" in blog.ok("publish") and "ada@" not in git(
        moved, "show", "copydesk-ledger:home.json"
    )


@pytest.mark.ci
def test_a_servers_own_hook_publishes_though_people_know_it_by_another_name(public):
    blog, server = public.blog, Blog(public.remote)
    reach_by_ssh(blog, public.remote)
    blog.ok("ledger", "home", "--move")
    server.ok("hooks", "install")

    public.pushed()

    assert public.sent() == (1, 1) and "home is work.example/" in server.ok("ledger", "home")


@pytest.mark.parametrize(
    "address",
    [
        "git@forge.example:ada/blog.git",
        "forge.example:/ada/blog",
        "ssh://git@ssh.forge.example:443/ada/blog.git",
        "https://x-access-token:s3cr@t@Forge.Example/Ada/Blog/",
        "http://www.forge.example:3000//ada/bl%6Fg.git/",
    ],
)
def test_an_address_is_the_same_however_it_is_spelt(address):
    here = location_of(address)
    assert str(here).lower() == "forge.example/ada/blog"
    assert here.is_same(location_of("https://forge.example/ada/blog"))
    others = ("https://forge.example/ben/blog", "https://mirror.example/ada/blog", "/ada/blog.git")
    assert not any(here.is_same(location_of(other)) for other in others)
