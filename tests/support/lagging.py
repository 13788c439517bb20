"""An external site whose host builds only when a test tells it to, with a stand-in for LinkedIn."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from copydesk.channels.linkedin.standin import StandIn
from copydesk.net import loopback
from support.blog import Blog, Host, post_text
from support.existing import live_site
from support.git import git
from support.linkedin import running

SINGLE = (
    '<title>{{ .Title }} | Sea</title><h1>{{ .Title }}</h1>{{ .Date.Format "2 January 2006" }}{{ .Content }}'
)
FILES = {
    "hugo.toml": 'baseURL = "URL"\ndisableKinds = ["taxonomy", "term"]\n',
    "layouts/single.html": SINGLE,
    "layouts/list.html": '{{ range site.RegularPages }}<a href="{{ .Permalink }}">{{ .Title }}</a>{{ end }}',
    "content/posts/kelp.md": post_text("Kelp", "It is brown, and taller than a house.", date="2021-03-04"),
}


@dataclass
class LaggingSite:
    blog: Blog
    host: Host
    linkedin: StandIn

    def push_version(self, body, **fields):
        fields = {"title": "Spring tides", "date": "2024-05-04", "cover": "false", **fields}
        self.blog.write({"content/posts/tides.md": post_text(body=body, **fields)})
        self.blog.write({"_desk/linkedin/tides.txt": "A few words on tides.\n"})
        self.blog.ok("approve", "tides", "--yes")
        self.blog.git("push", "--no-verify")

    def build(self, **settings):
        """`settings` are those that the host adds, and that Copydesk cannot know."""
        folder = self.blog.root.parent
        for place in (folder / "checkout", self.host.folder):
            shutil.rmtree(place, ignore_errors=True)
        git(folder, "clone", "--quiet", "remote.git", "checkout")
        env = os.environ | {f"HUGO_{name}": value for name, value in settings.items()}
        command = ["hugo", "--quiet", "--minify", "--destination", self.host.folder]
        subprocess.run(command, cwd=folder / "checkout", env=env, check=True, capture_output=True)

    def shares(self):
        return len(self.linkedin.requests("share"))


@contextmanager
def lagging_site(folder):
    if not shutil.which("hugo"):
        pytest.skip("Hugo is not installed")
    host = Host(folder / "www")
    with loopback.serving(host) as host.url, running(folder / "linkedin") as linkedin:
        blog = live_site(folder, FILES, f"{host.url}/")
        blog.ok("init")
        blog.configure(site={"verify_timeout": 0}, linkedin={"mode": "api", "author": linkedin.author})
        blog.git("push", "--no-verify")
        blog.ok("ledger", "init")
        yield LaggingSite(blog, host, linkedin)
