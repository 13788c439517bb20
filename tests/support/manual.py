"""Someone who does what a page of the manual says, and a GitHub that runs the workflows they push."""

import os
import re
import shlex
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import yaml

from copydesk.net import loopback
from support.blog import Blog, Host
from support.forge_standins import standin
from support.git import git
from support.runners import Runner

ROOT = Path(__file__).parents[2]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


class Page:
    """`own` maps the page's examples, such as an address, to the reader's own."""

    def __init__(self, name, own):
        text = read(name)
        for example, value in own.items():
            assert example in text, f"{name} no longer says {example}"
            text = text.replace(example, str(value))
        self.sections = dict(re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", text, re.DOTALL | re.MULTILINE))
        self.steps = [(title, *block) for title, body in self.sections.items() for block in blocks(body)]

    def take(self, heading):
        """The page's next block, which must stand under this heading."""
        title, kind, code = self.steps.pop(0)
        assert title.startswith(heading), f"the next block is under {title}"
        return kind, code


class Reader:
    def __init__(self, page, folder):
        self.page, self.blog = page, Blog(folder)

    def follow(self, heading, after=None):
        """Do what the next block says, and give what that printed. `after` does what prose asks for."""
        kind, code = self.page.take(heading)
        if kind == "yaml":
            return self.set(code)
        said = ""
        for line in code.splitlines():
            for command in line.split(" && "):
                said += self.type(command)
            for words, act in (after or {}).items():
                if line.startswith(words):
                    act()
        return said

    def set(self, code):
        """Edit copydesk.yaml, and commit nothing."""
        # Copydesk reads `off` as a word, and PyYAML as false.
        old, new = (
            yaml.safe_load(text.replace(": off", ": 'off'"))
            for text in (self.blog.read("copydesk.yaml"), code)
        )
        for key, value in new.items():
            old[key] = old.get(key, {}) | value if isinstance(value, dict) else value
        self.blog.write({"copydesk.yaml": yaml.safe_dump(old)})
        return ""

    def type(self, line):
        program, *args = shlex.split(line, comments=True)
        if program == "cd":
            self.blog = Blog(self.blog.root / args[0])
            return ""
        if (program, *args) == ("copydesk", "serve"):
            return self.open_desk()
        if program == "copydesk":
            # A reader answers the question; a test has no terminal.
            done = self.blog.run(*args, *["--yes"] * (args[0] == "approve"))
            code, said = done.exit_code, done.output
        else:
            streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            done = subprocess.run(line, shell=True, cwd=self.blog.root, check=False, **streams)
            code, said = done.returncode, done.stdout
        # `doctor` gives a reviewer's missing id as a problem to mend.
        assert code == bool(re.search("# is refused|doctor .*# finds", line)), f"{line}\n{said}"
        return said

    def open_desk(self):
        with self.blog.spawn("serve", "--port", "0") as desk:
            try:
                address = next(found[0] for said in desk.stdout if (found := re.search(r"http://\S+", said)))
                with urllib.request.urlopen(address) as board:
                    return board.read().decode()
            finally:
                desk.terminate()


class GitHub:
    """The stand-in's repository, a runner for its workflows, and the host of its site."""

    def __init__(self, folder, forge, host):
        self.folder, self.forge, self.host, self.secrets = folder, forge, host, {}
        self.runner = Runner(folder, forge.remote, WWW=str(host.folder))

    def run(self, job, *, ref="main", number=None, fails=False):
        workflow = git(self.forge.remote, "show", f"main:.github/workflows/copydesk-{job}.yml")
        event = {"workflow_run": {"display_title": f"Review of {number}"}}
        github = {"token": self.forge.token, "api_url": f"{self.forge.url}/api/v3", "event": event}
        steps = yaml.safe_load(workflow)["jobs"][job]["steps"]
        done = self.runner.run(steps, ref, github=github, secrets=self.secrets)
        assert done.returncode == fails, done.stdout
        return done.stdout

    def merge(self, branch):
        """As when a branch must be up to date, and `gate` is a required check."""
        remote = self.forge.remote
        git(remote, "merge-base", "--is-ancestor", "main", branch)
        merged = git(remote, "commit-tree", f"{branch}^{{tree}}", "-p", "main", "-p", branch, "-m", "Merge")
        git(remote, "update-ref", "refs/pull/merge", merged)
        self.run("gate", ref="refs/pull/merge")
        git(remote, "update-ref", "refs/heads/main", merged)

    def page(self, path):
        return (self.host.folder / path / "index.html").read_text(encoding="utf-8")

    def sign_in(self, monkeypatch):
        """A writer's own token, for `submit` and `doctor`."""
        monkeypatch.setenv("COPYDESK_FORGE_URL", self.forge.url)
        monkeypatch.setenv("COPYDESK_FORGE_TOKEN", self.forge.token)

    def keep_secrets(self, monkeypatch, names):
        """Move these from the environment, so that a job has only those that its workflow passes on."""
        for name in names:
            self.secrets[name] = os.environ[name]
            monkeypatch.delenv(name)


@contextmanager
def serving_github(folder):
    host = Host(folder / "www")
    with standin("github", folder) as forge, loopback.serving(host) as host.url:
        yield GitHub(folder, forge, host)
