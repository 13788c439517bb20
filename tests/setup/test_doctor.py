"""Each problem that `doctor` finds comes with a fix, and that fix ends it."""

import json
from datetime import timedelta

import pytest

from copydesk.channels.linkedin import token
from copydesk.util import clock
from support.git import git
from support.linkedin import MEMBER, SECRET


def months_ago(months):
    year, month = divmod(clock.now().year * 12 + clock.now().month - 1 - months, 12)
    return f"{year}{month + 1:02}"


def examine(blog):
    """The state and the fix of each topic that is not in order."""
    result = blog.run("doctor", "--json")
    found = {
        c["topic"]: (c["state"], c["fix"]) for c in json.loads(result.stdout)["checks"] if c["state"] != "ok"
    }
    assert result.exit_code == any(state == "problem" for state, _ in found.values())
    assert all(fix for _, fix in found.values())
    return found


@pytest.fixture
def well(public):
    public.blog.configure(linkedin={"version": months_ago(1)})
    public.pushed()
    assert examine(public.blog) == {}
    return public.blog


def test_a_new_workspace_is_in_order(blog):
    assert "problem" not in blog.ok("doctor")


@pytest.mark.ci
def test_the_commands_that_it_names_mend_hooks_remote_and_ledger(public, well):
    well.ok("hooks", "uninstall")
    for branch in ("main", "copydesk-ledger"):
        git(public.remote, "update-ref", "-d", f"refs/heads/{branch}")
    found = examine(well)
    assert set(found) == {"hooks", "remote", "ledger"} and git(public.remote, "for-each-ref") == ""

    for _, fix in found.values():
        program, *arguments = fix.split()
        (well.git if program == "git" else well.ok)(*arguments)

    assert examine(well) == {"ledger": ("problem", "copydesk reconcile tides")}
    well.ok("reconcile", "tides", "--not-posted")
    assert examine(well) == {}
    assert {request.method for request in public.linkedin.log} == {"GET"} and public.page() is None


def test_a_token_that_is_missing_refused_someone_elses_or_about_to_expire(public, well, monkeypatch):
    public.linkedin.change(token_state="revoked")
    assert "copydesk login" in examine(well)["token"][1]
    public.linkedin.change(token_state="active", member="urn:li:person:other")
    assert "linkedin.author: urn:li:person:other" in examine(well)["token"][1]
    public.linkedin.change(member=MEMBER)
    monkeypatch.delenv(token.VARIABLE)
    assert "copydesk login" in examine(well)["token"][1]
    for days, state in [(3, "warning"), (-1, "problem")]:
        token.save(token.Token(SECRET, MEMBER, clock.now() + timedelta(days=days)))
        assert examine(well) == {"token": (state, "copydesk login")}
        assert "copydesk login" in well.ok("status")
    assert {request.method for request in public.linkedin.log} == {"GET"}


def test_settings_that_would_stop_a_post(well):
    for age, state in [(10, "warning"), (12, "problem"), (-2, "problem")]:
        well.configure(linkedin={"version": months_ago(age)})
        found = examine(well)
        assert found["version"][0] == state and "linkedin.version" in found["version"][1]
    well.configure(site={"output": None}, roles={"reviewer": {"command": ["no-such-program"]}})
    found = examine(well)
    assert found["site"][0] == found["reviewer"][0] == "problem" and found["remote"] == (
        "warning",
        "git push",
    )
