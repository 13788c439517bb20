"""A real workspace for tests, and a public-looking set-up whose every server is on loopback."""

import json
import subprocess
import sys
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from click.testing import CliRunner

from copydesk.channels.linkedin.standin import StandIn
from copydesk.net import loopback
from copydesk.site.deploy.static_server import folder_app
from copydesk_cli.main import main
from support.git import commit, git, try_git, write
from support.linkedin import picture, running

COPYDESK = [sys.executable, "-P", "-m", "copydesk_cli"]


def post_text(title="Tide tables", body="Low water is at noon. Bring boots.", **fields):
    front = "".join(f"{key}: {value}\n" for key, value in {"title": title, **fields}.items())
    return f"---\n{front}---\n\n{body}\n"


def run_in(folder, *args, stdin=None):
    """A command, in this process. The result has `.exit_code`, `.stdout`, and both streams in `.output`."""
    with chdir(folder):
        result = CliRunner().invoke(main, list(map(str, args)), input=stdin, catch_exceptions=False)
    assert "Traceback" not in result.output, result.output
    return result


@dataclass
class Blog:
    root: Path

    @classmethod
    def init(cls, root):
        root.mkdir(parents=True, exist_ok=True)
        blog = cls(root)
        blog.ok("init")
        return blog

    def run(self, *args, stdin=None):
        return run_in(self.root, *args, stdin=stdin)

    def ok(self, *args):
        result = self.run(*args)
        assert result.exit_code == 0, result.output
        return result.output

    def spawn(self, *args, **options):
        """A command in a process of its own."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([*COPYDESK, *args], cwd=self.root, text=True, **pipes | options)

    def git(self, *args):
        return git(self.root, *args)

    def push(self, *args):
        return try_git(self.root, "push", *args)

    def write(self, files):
        write(self.root, files)

    def commit(self, files=None, message="Edit"):
        return commit(self.root, files, message)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def configure(self, **settings):
        """Merge these into copydesk.yaml, one level deep, and commit it."""
        merged = yaml.safe_load(self.read("copydesk.yaml"))
        for key, value in settings.items():
            merged[key] = {**merged.get(key, {}), **value} if isinstance(value, dict) else value
        self.write({"copydesk.yaml": yaml.safe_dump(merged)})
        self.git("commit", "--allow-empty", "--message=Configure", "--", "copydesk.yaml")

    def draft(self, slug="tides", **fields):
        """Write a post with a cover and a share text, and commit nothing."""
        fields = {"title": f"About {slug}", "cover": f"{slug.rpartition('/')[2]}.png", **fields}
        self.write(
            {
                f"content/posts/{slug}.md": post_text(**fields),
                f"content/posts/{slug}.png": picture(),
                f"content/linkedin/{slug}.txt": f"A few words on {slug}.\n",
            }
        )
        return slug

    def approved(self, slug="tides", **fields):
        self.ok("approve", self.draft(slug, **fields), "--yes")
        return slug

    def status(self, slug="tides"):
        result = self.run("status", "--json", slug)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["posts"][0]

    def stage(self, slug="tides"):
        return self.status(slug)["stage"]

    @property
    def local_site(self):
        return self.root / ".git/copydesk/site"

    def local_shares(self):
        return StandIn(self.root / ".git/copydesk/linkedin").shares()


class Host:
    """Serves a folder. A function in `instead` may answer a request first, or return None to let it by."""

    def __init__(self, folder):
        self.folder, self.url, self.instead, self.log = folder, None, None, []

    def __call__(self, request):
        response = (self.instead and self.instead(request)) or folder_app(self.folder)(request)
        self.log.append((request.path, response.status))
        return response


@dataclass
class Public:
    """A blog that pushes to a plain bare remote, and is published by hand with `linkedin.mode: api`."""

    blog: Blog
    remote: Path
    host: Host
    linkedin: StandIn

    def clone(self, name, *options):
        git(self.remote.parent, "clone", "--quiet", *options, self.remote.as_uri(), name)
        return Blog(self.remote.parent / name)

    def pushed(self, slug="tides", **fields):
        self.blog.approved(slug, **fields)
        self.blog.git("push", "--no-verify")
        return slug

    def page(self, slug="tides"):
        file = self.host.folder / "posts" / slug / "index.html"
        return file.read_text(encoding="utf-8") if file.exists() else None

    def sent(self):
        """How many share and comment requests LinkedIn has had."""
        return len(self.linkedin.requests("share")), len(self.linkedin.requests("comment"))


@contextmanager
def public_setup(folder, blog=None, origin=None, **switches):
    """LinkedIn's own guard against duplicates is off, so that only ours is tested."""
    blog, remote, host = blog or Blog.init(folder / "blog"), folder / "remote.git", Host(folder / "www")
    with (
        loopback.serving(host) as host.url,
        running(folder / "linkedin", **{"duplicate_window": 0, **switches}) as linkedin,
    ):
        git(folder, "init", "--quiet", "--bare", "--template=", remote)
        blog.git("remote", "add", "origin", origin or remote)
        blog.configure(
            remote="origin",
            site={"url": host.url, "output": str(host.folder), "verify_timeout": 0},
            linkedin={"mode": "api", "author": linkedin.author},
        )
        blog.git("push", "--no-verify", "--set-upstream", "origin", "main")
        blog.ok("ledger", "init")
        yield Public(blog, remote, host, linkedin)
