"""A locked list of approvers."""

import shutil
import subprocess

import pytest

from support.keys import new_key, sign_as, trust

pytestmark = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="OpenSSH is not installed")

LOCK, LIST = ".copydesk-approvers.yaml", "allowed_signers"


@pytest.fixture
def team(public, tmp_path):
    blog = public.blog
    trust(blog, new_key(tmp_path, "ann"))
    sign_as(blog, "ann")
    blog.git("push", "--no-verify")
    blog.configure(lock_approvers=True)
    assert "no present signer has signed" in refusal(blog)
    blog.ok("approvers", "sign", "--yes")
    blog.git("push")
    return public


def refusal(blog):
    result = blog.run("gate")
    assert result.exit_code == 1 and "refused copydesk.yaml" in result.output, result.output
    return result.output


def add_key(blog, name):
    blog.commit({LIST: blog.read(LIST) + new_key(blog.root.parent, name)})


@pytest.mark.ci
def test_a_key_that_no_signer_added_counts_neither_at_the_gate_nor_for_the_publisher(team):
    blog = team.blog
    add_key(blog, "eve")
    sign_as(blog, "eve")
    assert "not among the present approvers" in blog.run("approvers", "sign", "--yes").output
    refusal(blog)
    team.pushed()
    held = team.clone("runner", "--depth=1").run("publish")
    assert held.exit_code == 1 and "locked" in held.output and team.page() is None

    sign_as(blog, "ann")
    assert "+ eve@blog.example" in blog.ok("approvers", "sign", "--yes")
    blog.git("push")
    blog.ok("publish")
    assert team.page()


@pytest.mark.ci
def test_the_lock_and_its_settings_cannot_be_dropped_moved_or_started_afresh(team, tmp_path):
    blog = team.blog
    locked = blog.git("rev-parse", "HEAD")
    blog.ok("publish")
    eve = new_key(tmp_path, "eve")
    for settings, files in (
        ({"lock_approvers": False}, {}),
        ({"approvers": "others"}, {"others": eve}),
        ({"lock_approvers": False, "approvers": None}, {LOCK: None}),
    ):
        blog.git("reset", "--hard", locked)
        blog.commit(files)
        blog.configure(**settings)
        undo = next(line for line in refusal(blog).splitlines() if "git restore" in line)
        subprocess.run(undo, shell=True, cwd=blog.root, check=True, capture_output=True)
        blog.ok("gate")

    blog.git("reset", "--hard", f"{locked}~")
    blog.commit({LIST: eve})
    sign_as(blog, "eve")
    blog.ok("approvers", "sign", "--yes")
    refusal(blog)
    blog.git("push", "--force", "--no-verify")
    held = team.clone("runner").run("publish")
    assert held.exit_code == 1 and "replaced" in held.output


@pytest.mark.ci
def test_signed_changes_survive_a_squash_and_a_rebase_and_are_of_no_use_twice(team):
    blog = team.blog
    blog.git("switch", "--create", "keys")
    for name, signer in (("bob", "ann"), ("cat", "bob")):
        add_key(blog, name)
        sign_as(blog, signer)
        blog.ok("approvers", "sign", "--yes")
    blog.git("switch", "main")
    blog.commit({"README.md": "Hello"})
    blog.git("rebase", "main", "keys")
    blog.ok("gate")
    blog.git("switch", "main")
    blog.git("merge", "--squash", "keys")
    with_cat = blog.commit()
    blog.git("push")

    blog.write({LIST: "".join(blog.read(LIST).splitlines(keepends=True)[:2])})
    assert "- cat@blog.example" in blog.ok("approvers", "sign", "--yes")
    blog.git("push")
    blog.git("revert", "--no-edit", f"{with_cat}..HEAD")
    assert "rewound" in refusal(blog)

    blog.git("reset", "--hard", "origin/main")
    blog.configure(lock_approvers=False)
    blog.ok("approvers", "sign", "--yes")
    blog.git("push")
    add_key(blog, "dan")
    blog.git("push")
    blog.ok("publish")
