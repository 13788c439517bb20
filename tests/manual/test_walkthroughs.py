"""The README's story and the three walkthroughs, with each command read from its page."""

import re
import subprocess

import pytest

from support.blog import Blog, post_text
from support.existing import HUGO
from support.git import git, repo_of
from support.linkedin import running
from support.manual import ROOT, Page, Reader, blocks, serving_github
from support.social import network

pytestmark = pytest.mark.ci


@pytest.fixture
def github(tmp_path):
    with serving_github(tmp_path) as served:
        yield served


@pytest.fixture
def networks(tmp_path):
    with network("bluesky", tmp_path) as bluesky, network("mastodon", tmp_path) as mastodon:
        yield {"bluesky": bluesky, "mastodon": mastodon}


def test_someone_with_no_blog_gets_a_post_on_github_pages(github, tmp_path):
    own = {"https://ada.github.io/blog/": github.host.url, "git@github.com:ada/blog.git": github.forge.remote}
    reader = Reader(Page("first-post.md", own), tmp_path)
    reader.follow("Write a post")
    assert "Keeping a log" in reader.follow("Check, approve and push").partition("<html")[2]
    assert "was changed since the approval" in reader.follow("Change it")
    reader.follow("Change it")
    assert (reader.blog.stage("keeping-a-log"), len(reader.blog.local_shares())) == ("published", 1)

    reader.follow("Go public")
    reader.follow("Go public")
    github.run("publish")
    assert "1 published" in reader.follow("Go public")
    assert "plain text file" in github.page("posts/keeping-a-log") and not reader.page.steps


def test_a_hugo_blog_is_adopted_and_shares_only_its_new_post(github, networks, tmp_path, monkeypatch):
    site, remote = tmp_path / "site", github.forge.remote
    repo_of(site, {path: text.replace('"URL"', f'"{github.host.url}"') for path, text in HUGO.items()})
    git(site, "remote", "add", "origin", remote)
    git(site, "push", "--quiet", "--set-upstream", "origin", "main")
    own = {"ada.example": networks["bluesky"].account, "ada@social.example": networks["mastodon"].account}
    reader = Reader(Page("hugo.md", own), site)

    assert "Adopted 2 posts" in reader.follow("Adopt the site")
    reader.follow("Adopt the site")
    reader.follow("Let GitHub publish")
    listed = re.findall(r"^\| `(\w+)`", reader.page.sections["Let GitHub publish"], re.MULTILINE)
    github.keep_secrets(monkeypatch, [*listed, "COPYDESK_BLUESKY_URL"])
    reader.follow("Write a post", after={"copydesk new": lambda: write_on(site, "spring-tides/index.md")})
    github.merge(reader.blog.git("branch", "--show-current"))
    git(tmp_path, "clone", "--quiet", remote, "host")
    subprocess.run(
        ["hugo", "--quiet", "--destination", github.host.folder], cwd=tmp_path / "host", check=True
    )
    github.run("publish")

    assert "1 post: 1 published" in reader.follow("See it go out")
    assert [len(one.posts()) for one in networks.values()] == [1, 1]
    reader.follow("See it go out")
    assert not reader.page.steps


def test_a_teams_week_on_github(github, blog, tmp_path, monkeypatch):
    forge = github.forge
    forge.ids["grace"] = 583
    go_public(blog, github, linkedin={"mode": "off"})
    github.sign_in(monkeypatch)
    page = Page("teams.md", {"gitea": "github", "git clone URL blog": f"git clone {forge.remote} blog"})

    def fill_in_the_id():
        assert "`grace: 583`" in blog.run("doctor").output
        blog.write({"copydesk.yaml": blog.read("copydesk.yaml").replace("grace: null", "grace: 583")})

    owner = Reader(page, blog.root)
    owner.follow("Monday")
    owner.set("version: 2")
    owner.follow("Monday")
    owner.follow("Monday", after={"copydesk doctor": fill_in_the_id})
    github.secrets["COPYDESK_SIGNING_KEY"] = (tmp_path / "runner-key").read_text()

    (tmp_path / "ada").mkdir()
    ada = Reader(page, tmp_path / "ada")
    assert "/pull/1" in ada.follow(
        "Tuesday", after={"copydesk new": lambda: write_on(ada.blog.root, "tides.md")}
    )
    forge.review(1, "grace")
    github.run("review", number=1)
    assert "Tides" in forge.comments(1)[0]
    github.merge(forge.pulls[1].branch)
    github.run("publish")

    said = ada.follow("Friday")
    assert "1 published" in said and re.search("grace.*#1", said)
    assert "Bring boots" in github.page("posts/tides") and not page.steps


def test_the_readme_shows_what_is_really_printed(github, networks, blog, tmp_path, monkeypatch):
    forge = github.forge
    forge.ids["grace"] = 583
    with running(tmp_path / "linkedin") as linkedin:
        go_public(
            blog,
            github,
            version=2,
            site={"url": github.host.url, "output": str(github.host.folder)},
            linkedin={"mode": "api", "author": linkedin.author},
            channels={name: {"account": one.account} for name, one in networks.items()},
            forge={"kind": "github", "repo": forge.repo, "reviewers": {"grace": 583}},
        )
        github.sign_in(monkeypatch)
        git(tmp_path, "clone", "--quiet", forge.remote, "ci")
        (_, story), *_ = blocks((ROOT / "README.md").read_text(encoding="utf-8"))
        (edit, _), *steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", story, re.MULTILINE)
        blog.write({edit.split()[1]: post_text("Tides", "Low water is at noon, and we recieve guests.")})
        for line, shown in steps:
            if "when Grace approves" in line:
                forge.review(1, "grace")
            if "after the merge" in line:
                git(forge.remote, "update-ref", "refs/heads/main", forge.pulls[1].branch)
            place = Blog(tmp_path / "ci") if "CI runs this" in line else blog
            printed = iter(without_addresses(place.ok(*line.partition("#")[0].split()[1:])))
            assert [one for one in without_addresses(shown) if one not in printed] == [], line
        assert [len(one) for one in (linkedin.shares(), *(n.posts() for n in networks.values()))] == [1, 1, 1]


def without_addresses(text):
    return re.sub(r"https?://\S+", "URL", text).splitlines()


def write_on(root, name):
    with (root / "content/posts" / name).open("a") as post:
        post.write("Bring boots.\n")


def go_public(blog, github, **settings):
    """A blog that is on GitHub already, with no workflows yet."""
    blog.git("remote", "add", "origin", github.forge.remote)
    blog.configure(**{"remote": "origin", "site": {"url": github.host.url, "branch": "gh-pages"}} | settings)
    blog.git("push", "--no-verify", "--set-upstream", "origin", "main")
    blog.ok("ledger", "init")
