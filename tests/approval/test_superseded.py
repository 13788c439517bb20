"""An approval that a revert, a merge or a rewritten branch brings back."""

import shutil
import subprocess
from datetime import datetime, timedelta

import pytest
import yaml

from copydesk.util import clock
from support.keys import new_key, sign_as, trust

ENTRY = "content/manifest/tides.yaml"
needs_ssh = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="OpenSSH is not installed")


def publish(public, *options):
    public.blog.git("push", "--no-verify", *options)
    return public.blog.run("publish")


def refusal(blog):
    result = blog.run("gate")
    assert result.exit_code == 1 and "no longer counts" in result.output, result.output
    return result.output


def signing(public):
    trust(public.blog, new_key(public.remote.parent, "editor"))
    sign_as(public.blog, "editor")
    return public.blog


@needs_ssh
@pytest.mark.ci
def test_a_reverted_withdrawal_stands_until_a_signer_approves_anew_whatever_the_clocks_say(
    public, monkeypatch
):
    blog, now = signing(public), clock.now
    blog.approved()
    publish(public)
    with monkeypatch.context() as fast:
        fast.setattr(clock, "now", lambda: now() + timedelta(days=1))
        blog.ok("withdraw", "tides")
    publish(public)
    blog.git("revert", "--no-edit", "HEAD")

    assert "withdrawal by Test Writer" in refusal(blog)
    assert "no longer counts" in blog.status()["reason"] and blog.stage() == "checked"
    blog.git("push", "--no-verify")
    held = public.clone("runner", "--depth=1").run("publish")
    assert held.exit_code == 1 and "no longer counts" in held.output and public.page() is None

    blog.ok("approve", "tides", "--yes")
    blog.git("push")
    blog.ok("publish")
    assert public.page() and public.sent() == (1, 1)


@needs_ssh
@pytest.mark.ci
def test_a_signed_withdrawal_that_is_reverted_before_any_publisher_saw_it_takes_the_page_down(public):
    blog = signing(public)
    blog.approved()
    publish(public)
    blog.ok("withdraw", "tides")
    blog.git("revert", "--no-edit", "HEAD")
    publish(public)
    assert public.page() is None


@pytest.mark.ci
@pytest.mark.parametrize("lag", [timedelta(0), timedelta(hours=1)])
def test_a_withdrawal_dated_no_later_than_the_approval_still_ends_it_after_its_entry_is_gone(public, lag):
    blog = public.blog
    public.pushed()
    approved, entry = blog.git("rev-parse", "HEAD"), yaml.safe_load(blog.read(ENTRY))
    at = datetime.fromisoformat(entry.pop("approval")["at"]) - lag
    blog.commit({ENTRY: yaml.safe_dump(entry | {"withdrawal": {"by": "Ann", "at": at.isoformat()}})})
    blog.commit({ENTRY: None})
    publish(public)
    blog.git("checkout", approved, "--", ENTRY)
    blog.commit()
    refusal(blog)
    assert publish(public).exit_code == 1 and public.page() is None


@pytest.mark.ci
def test_a_withdrawal_under_a_later_name_counts_and_so_does_one_that_only_the_ledger_remembers(public):
    blog = public.blog
    blog.approved()
    publish(public)
    approved = blog.git("rev-parse", "HEAD")
    blog.ok("rename", "tides", "ebb")
    blog.ok("withdraw", "ebb")
    publish(public)
    blog.git("revert", "--no-edit", f"{approved}..HEAD")
    refusal(blog)
    blog.git("reset", "--hard", approved)
    assert publish(public, "--force").exit_code == 1 and public.page() is None
    blog.ok("approve", "tides", "--yes")
    assert publish(public).exit_code == 0 and public.page()


@pytest.mark.ci
def test_approved_bytes_that_a_revert_restores_have_two_ways_out(public):
    blog = public.blog
    public.pushed(body="First words.")
    first = blog.git("rev-parse", "HEAD")
    public.pushed(body="Second words.")
    blog.ok("publish")
    blog.git("revert", "--no-edit", f"{first}..HEAD")
    reverted = blog.git("rev-parse", "HEAD")

    keep = next(line for line in refusal(blog).splitlines() if "git restore" in line)
    subprocess.run(keep, shell=True, cwd=blog.root, check=True, capture_output=True)
    blog.ok("gate")
    assert blog.stage() == "published"

    blog.git("reset", "--hard", reverted)
    assert blog.status()["next"] == "copydesk approve tides"
    blog.ok("approve", "tides", "--yes")
    blog.git("push")
    blog.ok("publish")
    assert "First words." in public.page() and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_revert_does_not_undo_a_later_time_and_the_next_approval_keeps_it(public):
    blog = public.blog
    public.pushed()
    entry = yaml.safe_load(blog.read(ENTRY))
    later = datetime.fromisoformat(entry["approval"]["at"]) + timedelta(seconds=1)
    entry["approval"] |= {"at": later.isoformat(), "times": {"linkedin": "2099-01-01T00:00:00Z"}}
    blog.commit({ENTRY: yaml.safe_dump(entry | {"version": 2})})
    publish(public)
    blog.git("revert", "--no-edit", "HEAD")
    assert "later approval" in refusal(blog)
    assert publish(public).exit_code == 1
    blog.ok("approve", "tides", "--yes")
    publish(public)
    assert "2099" in blog.status()["reason"] and public.sent() == (0, 0)
