"""A workspace that an early release stored opens whole, and work goes on from where it stood."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from copydesk.channels.linkedin import token
from copydesk.ledger.store import record_path
from copydesk.net import loopback
from copydesk.site.deploy.static_server import folder_app
from support.blog import Blog
from support.git import commit, git, repo_of, write
from support.linkedin import running
from support.models import scripted, verdict

STORED = yaml.safe_load(Path(__file__).with_name("version-1.yaml").read_text(encoding="utf-8"))
STAGES = {
    "adopted": "published",
    "briefed": "briefed",
    "interrupted": "drafted",
    "owed": "comment-owed",
    "refused": "blog-only",
    "rejected": "rejected",
    "renamed": "published",
    "signed": "approved",
    "unknown": "unconfirmed",
    "withdrawn": "checked",
}


@pytest.fixture
def old(tmp_path):
    git(tmp_path, "init", "--bare", "--template=", "remote.git")
    for folder, branch, files in (("ledger", "copydesk-ledger", "ledger"), ("blog", "main", "main")):
        repo_of(tmp_path / folder, STORED[files])
        git(tmp_path / folder, "remote", "add", "origin", tmp_path / "remote.git")
        git(tmp_path / folder, "push", "--set-upstream", "origin", f"main:{branch}")
    write(tmp_path, STORED["beside"])
    return Blog(tmp_path / "blog")


def stages(blog):
    return {post["slug"]: post["stage"] for post in json.loads(blog.run("status", "--json").stdout)["posts"]}


def test_every_stage_is_read(old):
    assert stages(old) == STAGES
    assert "No source says so." in old.status("rejected")["reason"]


def test_publishing_goes_on_and_repeats_nothing(old, tmp_path):
    www = tmp_path / "www"
    with loopback.serving(folder_app(www)) as url, running(tmp_path / "linkedin", duplicate_window=0) as feed:
        old.configure(site={"url": url})
        old.git("push")
        assert old.run("publish").exit_code == 1
        assert (len(feed.requests("share")), len(feed.requests("comment"))) == (1, 2)
    assert stages(old) == STAGES | {"owed": "published", "refused": "published"}
    assert "posts/renamed/" in (www / "posts/first/index.html").read_text()
    assert not (www / "posts/withdrawn").exists()


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="OpenSSH is not installed")
def test_a_signature_still_counts(old):
    old.configure(approvers="allowed_signers")
    assert (old.stage("signed"), old.stage("renamed")) == ("approved", "checked")


def test_an_interrupted_run_resumes(old):
    with scripted() as server:
        old.configure(roles=yaml.safe_load(server.roles_yaml("writer", "checker", "reviewer"))["roles"])
        server.queue("reviewer", verdict())
        old.ok("advance", "interrupted")
        assert server.asked("checker") == []
    assert old.stage("interrupted") == "checked"


def test_seen_items_ideas_and_the_token_are_read(old, sealed):
    assert json.loads(old.run("scan", "--json").stdout) == {"items": [], "errors": []}
    assert "Kilns cool slowly" in old.ok("ideas")
    write(sealed, STORED["home"])
    token.path().chmod(0o600)
    assert token.load().author == "urn:li:person:Ab3-x_9"


@pytest.mark.parametrize("path", ["copydesk.yaml", "content/manifest/renamed.yaml"])
def test_a_newer_file_is_refused_and_left_as_it_is(old, path):
    newer = old.read(path).replace("version: 1", "version: 3") + "surprise: 1\n"
    old.commit({path: newer})
    for args in (["check", "renamed"], ["approve", "renamed", "--yes"], ["withdraw", "renamed"]):
        result = old.run(*args)
        assert result.exit_code == 2 and "Upgrade Copydesk" in result.output, result.output
    assert old.read(path) == newer


def test_a_newer_record_stops_the_publisher_and_is_not_mended(old, tmp_path):
    path = record_path(yaml.safe_load(old.read("content/manifest/owed.yaml"))["id"])
    newer = STORED["ledger"][path].replace('"version": 1', '"version": 3')
    tip = commit(tmp_path / "ledger", {path: newer})
    git(tmp_path / "ledger", "push", "origin", "main:copydesk-ledger")
    for args in (["status"], ["publish"], ["ledger", "init"]):
        result = old.run(*args)
        assert result.exit_code == 2 and "Upgrade Copydesk" in result.output, result.output
    assert git(tmp_path / "remote.git", "rev-parse", "copydesk-ledger") == tip
