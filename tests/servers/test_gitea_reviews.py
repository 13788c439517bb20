"""The cases of tests/flows/review/test_every_forge.py, against a real Gitea."""

from functools import cache

import pytest

from support.blog import Blog, post_text
from support.gitea import GiteaForge
from support.review_team import CASES, ReviewTeam

# A push costs Gitea a second, so `.ci/run` has time for only these.
IN_CI = ("reviews_that_do_not_stand", "a_force_push_that_keeps_the_text")


@cache
def team_on(gitea):
    """One repository serves them all, since each case keeps to a branch of its own."""
    return ReviewTeam(Blog.init(gitea.folder / "team" / "blog"), GiteaForge(gitea))


@pytest.mark.parametrize(
    "case",
    [pytest.param(one, marks=pytest.mark.ci if one.__name__ in IN_CI else pytest.mark.slow) for one in CASES],
)
def test_on_gitea(gitea, case):
    case(team_on(gitea))


@pytest.mark.slow
def test_a_request_for_changes_on_the_second_page_counts(gitea):
    team = team_on(gitea)
    team.submit()
    team.review()
    for _ in range(50):
        team.forge.call("reader", "POST", f"/pulls/{team.number}/reviews", event="COMMENT", body="Hm.")
    team.review("editor", "changes")
    team.refused("a request for changes by editor is open")


@pytest.mark.slow
def test_a_change_of_base_counts_behind_a_whole_page_of_line_comments(gitea):
    team = team_on(gitea)
    team.blog.git("push", "origin", "main:refs/heads/elsewhere")
    team.submit(base="elsewhere")
    team.review()
    lines = [{"path": team.post, "new_position": 1, "body": "Hm."}] * 100
    team.forge.call("reader", "POST", f"/pulls/{team.number}/reviews", event="COMMENT", comments=lines)
    team.forge.retarget(team.number, "main")
    team.refused("got another base")


@pytest.mark.slow
def test_a_forks_post_gets_a_pull_request_at_home(gitea):
    team = team_on(gitea)
    fork = team.forge.call("reader", "POST", "/forks", name="fork")
    team.start()
    team.blog.commit({team.post: post_text()})
    team.blog.git(
        "push", fork["clone_url"].replace("://", f"://reader:{gitea.tokens['reader']}@"), team.branch
    )
    team.number = team.forge.open(f"reader:{team.branch}", "reader")
    team.forge.call("editor", "POST", f"/pulls/{team.number}/reviews", event="APPROVED")
    first, second = team.decide(), team.decide()
    assert first["commit"] and second["commit"] is None and first["merge"] == second["merge"]
    files = team.forge.call("editor", "GET", f"/pulls/{first['merge'].rpartition('/')[2]}/files")
    assert [one["filename"] for one in files] == [team.entry_path, team.post]
