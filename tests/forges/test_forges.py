"""Where the token goes, and each forge's quirks."""

import pytest

from copydesk import forges
from copydesk.config import ForgeSettings, Settings
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput, Held
from copydesk.net import loopback
from support.forge_standins import answer, standin
from support.git import git, repo_of


def connect(kind, repo="team/blog"):
    return forges.connect(Settings(forge=ForgeSettings(kind, repo)))


@pytest.fixture
def there(kind, tmp_path, monkeypatch):
    """A stand-in with one pull request."""
    with standin(kind, tmp_path) as forge:
        repo_of(tmp_path / "clone", {"a": "a"})
        git(tmp_path / "clone", "push", forge.remote, "main", "main:tides")
        forge.open("tides")
        monkeypatch.setenv("COPYDESK_FORGE_TOKEN", forge.token)
        monkeypatch.setenv("COPYDESK_FORGE_URL", forge.url)
        yield forge


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr("copydesk.forges.rest.time.sleep", (waits := []).append)
    return waits


def reviews(there):
    forge = connect(there.kind)
    return forge.reviews(forge.pull_request(1))


@pytest.mark.parametrize(
    ("kind", "token", "url", "root"),
    [
        ("github", "ghs_a", "", "https://api.github.com"),
        ("gitlab", "glpat-a", "", "https://gitlab.com/api/v4"),
        ("github", "a", "https://github.com/", "https://api.github.com"),
        ("github", "a", "https://git.example/api/v3/", "https://git.example/api/v3"),
        ("gitea", "a", "https://git.example/sub", "https://git.example/sub/api/v1"),
        ("gitlab", "ghs_a", "https://git.example/api/v3", "https://git.example/api/v4"),
        ("gitlab", "ghs_a", "", None),
        ("github", "glpat-a", "", None),
        ("github", "0123abc", "", None),
        ("gitea", "ghs_a", "", None),
    ],
)
def test_no_setting_chooses_the_server(kind, token, url, root, monkeypatch):
    monkeypatch.setenv("COPYDESK_FORGE_TOKEN", f"{token}-only-for-tests")
    monkeypatch.setenv("COPYDESK_FORGE_URL", url)
    if root:
        assert connect(kind).api.root == root
    else:
        with pytest.raises(Held, match="COPYDESK_FORGE_URL"):
            connect(kind)


@pytest.mark.parametrize("repo", ["a/..", "../b", "a/b/c", "a/b?c", "https://git.example/a", "a", "a/b@c"])
def test_a_repo_is_only_a_name(repo):
    with pytest.raises(BadInput, match="owner/blog"):
        parse_settings(f"forge: {{kind: gitea, repo: '{repo}'}}".encode())


@pytest.mark.parametrize("kind", ["github"])
def test_neither_a_link_nor_a_redirect_leads_the_token_away(there):
    got = []
    with loopback.serving(got.append) as elsewhere:
        there.next_page = lambda request, page: {"Link": f'<{elsewhere}/?page={page}>; rel="next"'}
        for verdict in ("approved", "comment", "comment", "approved", "changes"):
            there.review(1, "editor", verdict)
        assert [one.verdict for one in reviews(there)] == ["approved", "approved", "changes"]
        there.instead = lambda request: answer({}, 307, Location=elsewhere)
        with pytest.raises(Held, match="follows no redirect"):
            reviews(there)
    assert not got


@pytest.mark.parametrize("kind", ["github", "gitlab"])
def test_a_rate_limit_is_waited_out_for_a_while_and_nonsense_is_refused(there, waits):
    limits = [answer({}, 429, retry_after="7"), answer({"message": "secondary rate limit"}, 403)]
    there.instead = lambda request: limits and limits.pop()
    assert reviews(there) == [] and waits == [60, 7]
    for response, reason in [
        (answer({}, 403, x_ratelimit_remaining="0", x_ratelimit_reset="99999999999"), "is limiting"),
        (answer({}, 429), "is limiting"),
        (answer({"message": f"bad {there.token}"}, 500), r"answered 500 .*: bad \*\*\*"),
        (loopback.Response(200, b"<h1>Sign in</h1>"), "makes no sense"),
        (answer({"approved": True}), "makes no sense"),
    ]:
        there.instead = lambda request, response=response: response
        with pytest.raises(Held, match=reason):
            reviews(there)
    assert waits == [60, 7, 60]


@pytest.mark.parametrize("kind", ["github"])
def test_github_with_a_workflows_token_and_with_what_it_has_forgotten(there):
    there.as_workflow, forge = True, connect("github")
    there.comment(1, "author", "<!-- m -->")
    outcomes = [forge.keep_comment(1, "<!-- m -->", text) for text in "abb"]
    assert outcomes == ["created", "updated", "unchanged"]
    assert there.comments(1) == ["<!-- m -->", "<!-- m -->\n\nb"]
    there.review(1, "editor")
    there.pulls[1].reviews[0] |= {"user": None, "commit_id": None}
    assert [(one.reviewer, one.commit) for one in reviews(there)] == [(None, None)]


@pytest.mark.parametrize("kind", ["gitlab"])
def test_gitlab_believes_only_a_settled_approval_that_is_clear_of_a_push(there, waits, tmp_path):
    there.syncing = 3
    assert reviews(there) == [] and waits == [2, 2]
    git(tmp_path / "clone", "commit", "--allow-empty", "--message=More")
    git(tmp_path / "clone", "push", there.remote, "main:tides")
    there.review(1, "editor", after=2)
    assert "so soon after a push" in reviews(there)[0].doubt
    there.review(1, "editor")
    assert [(one.commit, one.doubt) for one in reviews(there)] == [(there.tip("tides"), None)]
    del there.pulls[1].reviews[0]["approved_at"]
    assert "has no time" in reviews(there)[0].doubt
    there.syncing = 1000
    with pytest.raises(Held, match="still working out"):
        reviews(there)
