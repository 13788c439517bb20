"""Looking at a remote's ledger and site branch from outside, and putting rivals in a publisher's way."""

import subprocess
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

from copydesk.ledger.store import LedgerView
from copydesk.repo.git import open_git_dir
from copydesk.repo.remote import Remote
from copydesk.site.deploy.static_server import site_app
from support.git import git

LEDGER = "refs/heads/copydesk-ledger"


def ledger_tip(public):
    return git(public.remote, "rev-parse", LEDGER)


def records(public):
    """By slug."""
    repo = open_git_dir(public.remote)
    return {record.slug: record for record in LedgerView(repo, repo.resolve(LEDGER)).records.values()}


def on_site_branch(public, path):
    shown = ["git", "cat-file", "blob", f"gh-pages:{path}"]
    done = subprocess.run(shown, cwd=public.remote, capture_output=True, check=False)
    return None if done.returncode else done.stdout


def use_site_branch(public, prefix=""):
    """Publish to `gh-pages`, which the host serves under this prefix and nowhere else."""
    app = site_app(lambda path: on_site_branch(public, path))

    def host(request):
        inside = request.path.startswith(f"{prefix}/")
        return app(replace(request, path=request.path.removeprefix(prefix))) if inside else None

    public.host.instead = host
    public.blog.configure(site={"url": f"{public.host.url}{prefix}/", "branch": "gh-pages", "output": None})


def once(when, action):
    """A hook for a server: it acts at the first request whose path holds these words, and answers none."""
    pending = [action]

    def hook(request):
        if when in request.path and pending:
            pending.pop()()

    return hook


@contextmanager
def at_push(subject, instead):
    """The first push of a commit with this subject goes through `instead(push)`, which returns its result."""
    real, pending = Remote.push, [instead]

    def push(remote, commit, branch, expected):
        def go():
            return real(remote, commit, branch, expected)

        title = remote.repo.ask("show", "--no-patch", "--format=%s", commit).removeprefix("[skip ci] ")
        if pending and title.startswith(subject):
            return pending.pop()(go)
        return go()

    with mock.patch.object(Remote, "push", push):
        yield
    assert not pending, f"no push of `{subject}` was made"


def before_push(subject, action):
    def instead(push):
        action()
        return push()

    return at_push(subject, instead)
