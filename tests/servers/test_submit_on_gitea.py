"""`submit` against a real Gitea."""

import pytest

pytestmark = pytest.mark.slow


def test_a_pull_request_is_opened_once_from_a_branch_and_from_a_fork(gitea, blog, monkeypatch):
    home = gitea.new_repository()
    blog.git("remote", "add", "origin", home.remote("author"))
    blog.configure(
        remote="origin", version=2, forge={"kind": "gitea", "repo": home.name, "reviewers": {"editor": 3}}
    )
    blog.git("push", "--no-verify", "--set-upstream", "origin", "main")
    fork = home.call("author", "POST", "/forks", name="fork")["full_name"]
    blog.git("remote", "add", "fork", home.remote("author").replace(home.name, fork))
    monkeypatch.setenv("COPYDESK_FORGE_URL", gitea.url)
    monkeypatch.setenv("COPYDESK_FORGE_TOKEN", gitea.tokens["author"])

    blog.ok("check", blog.draft())
    assert blog.status()["next"] == "copydesk submit tides"
    for flags in ((), ("--remote", "fork")):
        assert "Opened the pull request" in blog.ok("submit", "tides", *flags)
        assert "Updated the pull request" in blog.ok("submit")
    pulls = home.call("editor", "GET", "/pulls")
    assert sorted((pull["head"]["repo"]["full_name"], pull["title"]) for pull in pulls) == [
        (home.name, "About tides"),
        (fork, "About tides"),
    ]
