"""docs/teams.md on a real Gitea, which starts the workflows that `init --ci gitea` wrote."""

import time

import pytest

from support.blog import Blog, post_text, public_setup
from support.git import git
from support.keys import new_key, trust
from support.linkedin import SECRET
from support.runners import SOURCE, GiteaRunner

pytestmark = pytest.mark.ci
POST = "content/posts/tides.md"


def test_from_submit_to_published_with_an_editor_who_has_only_the_forge(gitea, blog, tmp_path, monkeypatch):
    home = gitea.new_repository()
    with public_setup(tmp_path, blog, home.remote("admin")) as public:
        trust(blog, new_key(tmp_path, "runner"))
        blog.configure(
            version=2,
            forge={"kind": "gitea", "repo": home.name, "reviewers": {"editor": gitea.ids["editor"]}},
        )
        blog.ok("init", "--ci", "gitea")
        secrets = {"COPYDESK_FORGE_TOKEN": gitea.tokens["bot"], "LINKEDIN_ACCESS_TOKEN": SECRET}
        for name, secret in (secrets | {"COPYDESK_SIGNING_KEY": (tmp_path / "runner").read_text()}).items():
            home.call("admin", "PUT", f"/actions/secrets/{name}", data=secret)
        home.call("admin", "POST", "/actions/variables/COPYDESK_SOURCE", value=SOURCE)
        runner = GiteaRunner(tmp_path, gitea, home)
        blog.git("push", "--no-verify")
        rule = {"required_approvals": 1, "enable_status_check": True, "block_on_rejected_reviews": True}
        home.call(
            "admin",
            "POST",
            "/branch_protections",
            rule_name="main",
            status_check_contexts=["Copydesk gate / *"],
            **rule,
        )

        def run(*jobs):
            results = runner.take(*jobs)
            assert not any(done.returncode for done in results.values()), [
                one.stdout for one in results.values()
            ]
            return results

        def report():
            (comment,) = home.call("editor", "GET", "/issues/1/comments")
            return comment["body"]

        def review(event):
            home.call("editor", "POST", "/pulls/1/reviews", event=event, body="Read on my phone.")
            return run("reviewed", "review")["review"].stdout

        run("publish")
        git(tmp_path, "clone", "--quiet", home.remote("author"), "writer")
        writer = Blog(tmp_path / "writer")
        writer.ok("init")
        monkeypatch.setenv("COPYDESK_FORGE_URL", gitea.url)
        monkeypatch.setenv("COPYDESK_FORGE_TOKEN", gitea.tokens["author"])
        writer.write({POST: post_text(body="Low water is at noon.")})
        writer.ok("advance", "tides")
        assert writer.status()["next"] == "copydesk submit tides"
        assert "/pulls/1" in writer.ok("submit", "tides")
        run("gate", "review")
        assert "Low water is at noon." in report()

        assert "changes" in review("REQUEST_CHANGES")
        writer.write({POST: writer.read(POST).replace("noon", "dusk")})
        writer.ok("advance", "tides")
        writer.ok("submit", "tides")
        run("gate", "review")
        assert "Low water is at dusk." in report() and public.page() is None

        review("APPROVED")
        # The entry's own push starts the checks again, and that run adds nothing.
        assert "tides: approved" in run("gate", "review")["gate"].stdout
        merge(home)
        run("publish")

        assert "at dusk" in public.page() and public.sent() == (1, 1)
        writer.git("switch", "main")
        writer.git("pull")
        assert "tides" in writer.ok("status", "--fetch") and writer.stage() == "published"
        (approved,) = (line for line in writer.ok("log", "tides").splitlines() if "pull request" in line)
        assert "editor" in approved and "#1" in approved


def merge(home):
    """Gitea refuses a merge until it has worked out, in the background, that there is no conflict."""
    deadline = time.monotonic() + 120
    while not home.call("editor", "GET", "/pulls/1")["mergeable"]:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    home.call("editor", "POST", "/pulls/1/merge", Do="squash", delete_branch_after_merge=True)
