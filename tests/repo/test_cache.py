"""The cache changes no answer."""

import os
import random
import shutil
import threading

import pytest

from copydesk.repo import worktree
from copydesk.repo.read_ahead import map_reading_ahead
from support.git import snapshot_of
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
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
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
