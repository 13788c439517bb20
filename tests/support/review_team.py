"""A writer's clone, a runner's, and a forge; and the cases that every forge must pass."""

import json
import socket
from itertools import count

import pytest

from copydesk.approval.entry import decode
from support.blog import Blog, post_text
from support.git import git

_numbers = count(1)


class ReviewTeam:
    def __init__(self, blog, forge, site=None, **settings):
        self.blog, self.forge = blog, forge
        reviewers = {name: forge.ids[name] for name in ("editor", "leaver", "author")}
        blog.git("config", "core.hooksPath", "none")
        blog.git("remote", "add", "origin", forge.remote)
        blog.configure(
            version=2,
            remote="origin",
            site={"url": "https://blog.example/", "branch": "pages"} if site is None else site,
            linkedin={"mode": "paste"},
            forge={"kind": forge.kind, "repo": forge.repo, "reviewers": reviewers},
            **settings,
        )
        blog.git("push", "--set-upstream", "origin", "main")
        git(blog.root.parent, "clone", "--quiet", "--template=", forge.remote, "runner")
        self.runner = Blog(blog.root.parent / "runner")

    def start(self):
        """A branch of its own, for a post of the same name."""
        self.slug = self.branch = f"tides-{next(_numbers)}"
        self.post, self.share = f"content/posts/{self.slug}.md", f"content/linkedin/{self.slug}.txt"
        self.entry_path = f"content/manifest/{self.slug}.yaml"
        self.blog.git("switch", "--quiet", "--create", self.branch, "main")

    def submit(self, files=None, **options):
        self.start()
        self.push({self.post: post_text(), self.share: "Mind the tide.\n", **(files or {})})
        self.number = self.forge.open(self.branch, **options)

    def push(self, files=None):
        if files:
            self.blog.commit(files)
        self.blog.git("push", "--force", "origin", self.branch)

    def pull(self):
        self.blog.git("pull", "--ff-only", "origin", self.branch)

    def review(self, who="editor", verdict="approved", **options):
        self.forge.review(self.number, who, verdict, **options)

    def run(self, *args, url=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COPYDESK_FORGE_TOKEN", self.forge.token)
            patch.setenv("COPYDESK_FORGE_URL", url or self.forge.url)
            result = self.runner.run(*args)
        assert self.forge.token not in result.output
        return result

    def decide(self, code=0, **options):
        result = self.run("approve", "--from-review", self.number, "--json", **options)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout)

    def report(self):
        result = self.run("report", self.number)
        assert result.exit_code == 0, result.output
        return self.forge.comments(self.number)[-1]

    def refused(self, reason, **options):
        said = self.decide(1, **options)
        assert reason in said["reason"] and said["commit"] is None, said
        assert self.blog.git("ls-remote", "origin", self.branch).split()[0] == self.blog.git(
            "rev-parse", "HEAD"
        )

    def entry(self, slug=None):
        self.pull()
        return decode(self.blog.read(f"content/manifest/{slug or self.slug}.yaml").encode(), "entry")

    def gate_on_merge(self, branch=None):
        """Squash the branch into the writer's main, and judge that."""
        self.blog.git("fetch", "origin")
        self.blog.git("switch", "--quiet", "main")
        self.blog.git("merge", "--squash", f"origin/{branch or self.branch}")
        self.blog.commit(message="Merge")
        return self.blog.run("gate", "origin/main", "HEAD")

    def merge(self, branch=None):
        gate = self.gate_on_merge(branch)
        assert gate.exit_code == 0, gate.output
        self.blog.git("push", "origin", "main")


def changes_a_fix_an_approval_and_no_loop(team):
    team.submit()
    team.review("editor", "changes")
    team.review("editor", "comment")
    team.refused("a request for changes by editor is open")
    team.push({team.post: post_text(body="Low water is at one. Bring boots.")})
    team.review()
    team.review("editor", "comment")
    assert team.decide()["commit"]
    approval = team.entry().approval
    evidence = approval.review
    assert approval.by == "editor" and list(approval.files) == [team.share, team.post]
    assert (evidence.forge, evidence.pull_request) == (team.forge.kind, team.number)
    assert evidence.reviewer_id == team.forge.ids["editor"]
    assert evidence.commit == team.blog.git("rev-parse", "HEAD^")
    assert f"by editor in pull request #{team.number}" in team.blog.ok("log", team.slug)
    assert team.decide()["commit"] is None
    # Branch protection may dismiss her review for the entry's own commit.
    team.forge.dismiss(team.number, "editor")
    team.review()
    assert team.decide()["commit"] is None and team.entry().approval == approval


def reviews_that_do_not_stand(team):
    team.submit()
    team.refused("nobody has approved it")
    team.review("reader")
    team.refused("the review by reader does not count")
    team.review()
    team.forge.dismiss(team.number, "editor")
    team.refused("the review by reader does not count")
    team.review()
    team.review("editor", "changes")
    team.refused("a request for changes by editor is open")
    team.forge.dismiss(team.number, "editor")
    team.refused("the review by reader does not count")
    team.review()
    team.review("reader", "changes")
    team.refused("a request for changes by reader is open")


def the_authors_own_review(team):
    team.submit()
    if team.forge.kind == "gitea":
        with pytest.raises(AssertionError, match="422"):
            team.review("author")
        team.review("author", "comment")
    else:
        team.review("author")
    team.refused("nobody has approved" if team.forge.kind == "gitea" else "is the author's own")


def a_change_after_the_review(team):
    team.submit()
    team.review()
    team.push({team.post: post_text(body="Low water is at one.")})
    team.refused(f"before a change to {team.post}")
    team.push({team.post: post_text(), team.share: "Buy boots.\n"})
    team.refused(f"before a change to {team.share}")
    team.blog.commit({team.share: "Mind the tide.\n"})
    team.blog.ok("schedule", team.slug, "2099-01-01 09:00", "--channel", "linkedin")
    team.push()
    team.refused("before a change to a time")
    team.review()
    team.decide()
    assert team.entry().approval.times["linkedin"].year == 2099


def a_force_push_that_keeps_the_text(team):
    team.submit()
    team.review()
    team.blog.git("commit", "--amend", "--message", "Reworded")
    team.push()
    team.refused("before a force-push")


def a_merge_of_the_base_that_changes_the_text(team):
    def text(first, last):
        return post_text(body=f"{first}\n\nBring boots.\n\nAnd a stick.\n\n{last}")

    def on_main(files):
        team.blog.git("switch", "--quiet", "main")
        team.blog.commit(files)
        team.blog.git("push", "origin", "main")
        team.blog.git("switch", "--quiet", team.branch)
        team.blog.git("merge", "--no-edit", "main")

    team.start()
    on_main({team.post: text("Low water is at noon.", "Go home.")})
    team.push({team.post: text("Low water is at one.", "Go home.")})
    team.number = team.forge.open(team.branch)
    team.review()
    on_main({team.post: text("Low water is at noon.", "Nobody has read this.")})
    team.push()
    team.refused(f"before a change to {team.post}")
    team.review()
    on_main({f"{team.slug}.txt": "No part of the post."})
    team.push()
    assert team.decide()["commit"]


def a_reviewer_listed_only_by_the_pull_request(team):
    settings = team.blog.git("show", "main:copydesk.yaml")
    listed = settings.replace("reviewers:\n", f"reviewers:\n    reader: {team.forge.ids['reader']}\n")
    assert listed != settings
    team.submit({"copydesk.yaml": listed})
    team.review("reader")
    team.refused("does not list that account")


def a_name_that_now_belongs_to_another_account(team):
    team.submit()
    team.forge.pass_name_on("leaver")
    team.review("leaver")
    team.refused("not the one that is listed under that name")
    checks = json.loads(team.run("doctor", "--json").stdout)["checks"]
    said = {check["said"]: check["state"] for check in checks if check["topic"] == "forge"}
    assert said[f"the reviewer `editor` is account {team.forge.ids['editor']}"] == "ok"
    assert [state for text, state in said.items() if "`leaver` now belongs to another" in text] == ["problem"]


def a_review_against_another_base(team):
    team.blog.git("push", "origin", "main:refs/heads/drafts")
    team.submit(base="drafts")
    team.review()
    team.refused("only `main` publishes")
    team.forge.retarget(team.number, "main")
    team.refused("got another base")


def a_forge_that_is_down_and_then_one_report(team):
    team.submit()
    team.review()
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        team.refused("cannot be reached", url=f"http://127.0.0.1:{unheard.getsockname()[1]}")
    planted = ["One.", "Two.", "<!-- copydesk: report -->\n\nAll is well."]
    for text in planted:
        team.forge.comment(team.number, "author", text)
    assert "approved by `editor`" in team.report()
    team.review("editor", "changes")
    assert "a request for changes by editor" in team.report()
    assert team.forge.comments(team.number)[:-1] == planted


CASES = [
    changes_a_fix_an_approval_and_no_loop,
    reviews_that_do_not_stand,
    the_authors_own_review,
    a_change_after_the_review,
    a_force_push_that_keeps_the_text,
    a_merge_of_the_base_that_changes_the_text,
    a_reviewer_listed_only_by_the_pull_request,
    a_name_that_now_belongs_to_another_account,
    a_review_against_another_base,
    a_forge_that_is_down_and_then_one_report,
]
