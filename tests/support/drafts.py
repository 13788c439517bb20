"""A small workspace for the draft route, with nothing of publishing in it."""

from copydesk.approval.entry import read_entry
from copydesk.approval.stage import stage_of
from copydesk.config.parse import parse_settings
from copydesk.flows.draft import drafter
from copydesk.flows.draft.context import hashes_in
from copydesk.repo import history
from copydesk.repo.worktree import Worktree
from support.git import git, repo_of, write

POST = "content/posts/kilns.md"
SHARE = "content/linkedin/kilns.txt"
BRIEF = "content/briefs/kilns.md"
SOURCE = "content/sources/kilns/report.md"
BODY = "A kiln cools for 14 hours. Opening it sooner cracks the glaze.\n"
BRIEFED = {BRIEF: "# Kilns\n\nExplain why kilns cool slowly.\n", SOURCE: f"From the pottery's log. {BODY}"}


def post(body=BODY, fields="title: Kilns\n"):
    return f"---\n{fields}---\n\n{body}"


def bare(body=BODY):
    """A post that wants neither a cover nor a share text."""
    return post(body, "title: Kilns\ncover: false\nshare: false\n")


class Desk:
    def __init__(self, root, files, settings=""):
        self.root = root
        self.repo = repo_of(root, {"copydesk.yaml": settings, **files})
        self.settings = parse_settings(settings.encode())
        self.start = git(root, "rev-parse", "HEAD")
        self.told = []

    def write(self, files):
        write(self.root, files)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def git(self, *args):
        return git(self.root, *args)

    def check(self, slug="kilns"):
        return drafter.check(self.repo, self.settings, [slug], self.told.append)[0]

    def advance(self, slug="kilns", budget=None):
        return drafter.advance(self.repo, self.settings, [slug], budget, self.told.append)[0]

    def examine(self, waived=(), slug="kilns"):
        return drafter.examine(self.repo, self.settings, Worktree(self.repo), slug, waived, self.told.append)

    def stage(self, slug="kilns"):
        worktree = Worktree(self.repo)
        return stage_of(hashes_in(worktree, self.settings, slug), read_entry(worktree, self.settings, slug))

    def commits(self):
        """Copydesk's own, oldest first."""
        return [commit for commit in reversed(history.log(self.repo, ["."])) if commit.trailers]

    def steps(self):
        return [commit.trailers["Step"] for commit in self.commits()]

    def changed(self):
        return set(self.git("diff", "--name-only", self.start).split("\n")) - {""}


def rules_of(findings, severity="error"):
    return [finding.rule for finding in findings if finding.severity == severity]
