"""The cache changes no answer."""

import os
import random
import shutil
import signal
import threading

import pytest

from copydesk import Workspace
from copydesk.approval.superseded import known_decisions
from copydesk.checks.site_index import SiteIndex
from copydesk.errors import Held
from copydesk.repo import read_ahead, worktree
from copydesk.repo.cache import Cache
from copydesk.repo.objects import Objects
from copydesk.repo.read_ahead import map_reading_ahead
from support.blog import Blog, post_text
from support.git import git, repo_of, snapshot_of
from support.keys import new_key, sign_as, trust
from support.posts import picture

POST = "content/posts/tides.md"


@pytest.fixture(autouse=True)
def settled(monkeypatch):
    """As if each file had been saved long ago, so that its answers are kept."""
    monkeypatch.setattr(worktree, "_SETTLED_NS", 0)


def flip_a_bit(data):
    place = random.Random(len(data)).randrange(len(data))
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.ci
def test_a_lost_or_damaged_cache_gives_the_same_status_and_site(blog):
    blog.approved()
    blog.git("push")
    blog.draft("ebb")
    cache, page = blog.root / ".git/copydesk/cache", blog.local_site / "posts/tides/index.html"
    expected = blog.ok("status", "--json"), page.read_bytes()

    def answers():
        page.unlink()
        blog.ok("publish")
        return blog.ok("status", "--json"), page.read_bytes()

    for damage in (flip_a_bit, lambda data: data[: len(data) // 2], lambda data: b""):
        files = list(cache.iterdir())
        assert len(files) > 3
        for file in files:
            file.write_bytes(damage(file.read_bytes() or b"empty"))
        assert answers() == expected
    shutil.rmtree(cache)
    assert answers() == expected
    shutil.rmtree(cache)
    cache.write_text("a file in the folder's place")
    assert answers() == expected


def test_an_edit_that_keeps_size_and_time_ends_the_approval(blog):
    blog.approved()
    assert blog.stage() == "approved"
    file = blog.root / POST
    before = file.stat()
    file.write_text(file.read_text().replace("noon", "nine"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (file.stat().st_size, file.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)
    assert blog.stage() == "drafted"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_ends_the_approval(blog, flag):
    blog.approved()
    blog.git("update-index", flag, POST)
    blog.write({POST: blog.read(POST) + "More.\n"})
    assert blog.stage() == "drafted"


def test_answers_follow_the_settings_that_they_depend_on(blog):
    blog.approved(date="2999-01-01")
    assert "UTC" in blog.status()["reason"]
    blog.configure(timezone="Asia/Tokyo")
    assert "2999-01-01 00:00" in blog.status()["reason"] and "UTC" not in blog.status()["reason"]


def test_a_file_that_an_approved_post_comes_to_show_ends_the_approval(blog):
    blog.draft(body="The tide turns at noon.\n\n![The tide](tide.png)\n\nIt comes back by night.\n")
    blog.ok("approve", "tides", "--yes", "--waive", "missing-image")
    assert blog.stage() == "approved"
    blog.write({"content/posts/tide.png": picture()})
    assert blog.stage() == "drafted"


@pytest.mark.parametrize("helpers_fail", [False, True])
def test_other_processes_fill_the_cache_and_change_no_result(tmp_path, monkeypatch, helpers_fail):
    monkeypatch.setattr(read_ahead, "usable_cores", lambda: 3)
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    files = snapshot_of(tmp_path, {f"{number}.txt": str(number) for number in range(310)})
    parent, read_here = os.getpid(), []

    def doubled(data):
        assert os.getpid() == parent or not helpers_fail
        read_here.append(data)
        return 2 * int(data)

    def work(number):
        return files.remember("doubled", f"{number}.txt", int, doubled)

    assert map_reading_ahead(files.repo.cache, work, range(310), "") == list(range(0, 620, 2))
    assert len(read_here) == (310 if helpers_fail else 110)


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux says which cores are allowed")
@pytest.mark.parametrize(("cores", "children"), [({0}, signal.SIG_DFL), ({0, 1}, signal.SIG_IGN)])
def test_no_process_is_started_on_one_core_or_for_a_program_that_reaps_them(
    tmp_path, monkeypatch, cores, children
):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: cores)
    monkeypatch.setattr(signal, "getsignal", lambda _: children)
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("it forked"))
    cache = repo_of(tmp_path, {"a": ""}).cache

    def work(number):
        return cache.get("same", str(number), "", int, lambda: number)

    assert map_reading_ahead(cache, work, range(310), "") == list(range(310))


def withdrawals_known(blog):
    """As `status` and the gate read them when many posts are in question."""
    workspace = Workspace(blog.root)
    post_id = workspace.standings(["tides"])[0].entry.id
    with workspace.repo.cache.saving():
        known = known_decisions(workspace.repo, workspace.settings, ["tides", *map(str, range(500))])
    return sum(past.withdraws for past in known.of(post_id))


@pytest.fixture
def revived(blog):
    """A withdrawal that only history holds."""
    blog.approved()
    blog.ok("withdraw", "tides")
    blog.git("revert", "--no-edit", "HEAD")
    return blog


def test_a_withdrawal_is_seen_once_a_shallow_clone_is_deepened(revived, tmp_path):
    git(tmp_path, "clone", "--quiet", "--depth=1", revived.root.as_uri(), "shallow")
    clone = Blog(tmp_path / "shallow")
    assert withdrawals_known(clone) == 0
    clone.git("fetch", "--unshallow")
    assert withdrawals_known(clone) == 1


def test_a_withdrawal_is_seen_once_git_can_read_it(revived, monkeypatch):
    blob, read = revived.git("rev-parse", "HEAD^:content/manifest/tides.yaml"), Objects.read
    shutil.rmtree(revived.root / ".git/copydesk/cache")

    def offline(objects, name, path=""):
        if name == blob:
            raise Held("Git cannot read it")
        return read(objects, name, path)

    with monkeypatch.context() as patch:
        patch.setattr(Objects, "read", offline)
        assert withdrawals_known(revived) == 0
    assert withdrawals_known(revived) == 1


@pytest.mark.parametrize("failure", ["kill -9 $$", "echo 'Invalid option \"verify-time\"' >&2; exit 255"])
def test_an_approval_outlasts_an_ssh_keygen_that_could_not_answer(blog, tmp_path, monkeypatch, failure):
    trust(blog, new_key(tmp_path, "ada"))
    sign_as(blog, "ada")
    blog.approved()
    shutil.rmtree(blog.root / ".git/copydesk/cache")
    (tmp_path / "ssh-keygen").write_text(f"#!/bin/sh\n{failure}\n")
    (tmp_path / "ssh-keygen").chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        assert "ssh-keygen" in blog.run("status").output
    assert blog.stage() == "approved"


def test_a_pages_address_and_hiding_follow_the_files_around_it(tmp_path):
    draft = "content/posts/eels/more.md"
    files = {
        "copydesk.yaml": "site: {kind: external, generator: hugo, url: 'https://sea.example/'}\n",
        "hugo.toml": "",
        "content/guides/kelp.md": post_text(),
        draft: post_text(draft="true"),
    }
    blog = Blog(repo_of(tmp_path / "site", files).root)
    workspace = Workspace(blog.root)

    def page(path):
        return SiteIndex(worktree.Worktree(workspace.repo), workspace.settings).page(path)

    assert page("content/guides/kelp.md").address == "/guides/kelp/" and page(draft).hidden
    blog.write({"hugo.toml": '[permalinks]\nguides = "/how/:filename/"\n'})
    assert page("content/guides/kelp.md").address == "/how/kelp/"
    blog.write({"content/posts/eels/index.md": post_text()})
    assert not page(draft).hidden


def test_two_versions_of_a_file_are_kept_and_each_gets_its_own_answer(tmp_path):
    computed = []

    def answer(version):
        with (cache := Cache(tmp_path)).saving():
            return cache.get(
                "kind", "a.md", version, str, lambda: computed.append(version) or version.upper()
            )

    assert [*map(answer, "ababcba")] == [*"ABABCBA"] and computed == [*"abca"]
