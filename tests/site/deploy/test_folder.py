import errno
import itertools
import os
import signal
import subprocess
import sys

import pytest

from copydesk.errors import BadInput, Held
from copydesk.site.build.builder import Output
from copydesk.site.build.layout import STAMP
from copydesk.site.deploy.folder import claim, plan_folder, write_folder
from support.git import write

KNOWN = {"a", "b", "c"}
FIRST = {"index.html": "list", "a/index.html": "one", "b/index.html": "two", "b/x": "file"}
SECOND = {"index.html": "new list", "b/index.html": "TWO", "b/x/y": "folder", "c/index.html": "three"}


def site(files):
    return {p: Output(text, p[0] if "/" in p else None, text.encode) for p, text in files.items()}


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != STAMP)
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


@pytest.fixture
def folder(tmp_path):
    assert write_folder(tmp_path / "out", site(FIRST), KNOWN) == list(FIRST)
    return tmp_path / "out"


def test_a_second_run_makes_nothing(folder):
    unmakeable = {path: Output(o.key, o.owner, pytest.fail) for path, o in site(FIRST).items()}
    assert write_folder(folder, unmakeable, KNOWN) == []


def test_a_plan_writes_nothing_and_is_what_happens(folder, tmp_path):
    assert plan_folder(tmp_path / "new", site(FIRST), KNOWN).write == list(FIRST)
    plan = plan_folder(folder, site(SECOND), KNOWN)
    assert held(folder) == FIRST and not (tmp_path / "new").exists()
    assert write_folder(folder, site(SECOND), KNOWN) == plan.remove + plan.write
    assert held(folder) == SECOND and not (folder / "a").exists()
    write_folder(folder, site(FIRST), KNOWN)
    assert held(folder) == FIRST


def test_other_peoples_files_and_unknown_posts_stay(folder):
    write(folder, {"CNAME": "blog.example", "b/mine.txt": "mine"})
    write_folder(folder, site({"index.html": "list"}), {"b"})
    assert set(held(folder)) == {"index.html", "a/index.html", "CNAME", "b/mine.txt"}
    assert write_folder(folder, site({"index.html": "list"}), KNOWN) == ["a/index.html"]


def test_a_file_of_the_users_is_not_overwritten(folder):
    write(folder, {"c/index.html": "mine"})
    with pytest.raises(Held, match=r"c/index\.html in .* is in the way"):
        write_folder(folder, site(SECOND), KNOWN)
    assert held(folder) == FIRST | {"c/index.html": "mine"}


def test_a_missing_file_and_one_damaged_at_the_same_size_and_time_are_restored(folder):
    before = (folder / "b/x").stat()
    write(folder, {"a/index.html": None, "b/x": "FILE"})
    os.utime(folder / "b/x", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert write_folder(folder, site(FIRST), KNOWN) == ["a/index.html", "b/x"]
    assert held(folder) == FIRST


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"notes.txt": "mine"}, "did not write, such as notes.txt"),
        ({STAMP: "{"}, "damaged"),
        ({STAMP: '{"version":1,"files":{"../x":["k",null]}}'}, "damaged"),
        ({STAMP: '{"version":1,"files":{"x":["k","stranger"]}}'}, "another Copydesk blog"),
        ({STAMP: '{"version":2}'}, "Upgrade"),
    ],
)
def test_a_folder_that_is_not_ours_is_refused(tmp_path, files, said):
    write(tmp_path, files)
    for attempt in (lambda: claim(tmp_path, KNOWN), lambda: write_folder(tmp_path, site(FIRST), KNOWN)):
        with pytest.raises((Held, BadInput), match=said):
            attempt()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_no_symlink_is_followed_out(folder, tmp_path):
    outside = tmp_path / "outside"
    (folder / "a").rename(outside)
    (folder / "a").symlink_to(outside)
    (folder / "index.html").unlink()
    (folder / "index.html").symlink_to(outside / "index.html")
    with pytest.raises(Held, match="in the way"):
        write_folder(folder, site(FIRST | {"a/index.html": "new"}), KNOWN)
    write_folder(folder, site(SECOND), KNOWN)
    assert held(outside) == {"index.html": "one"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("then", [FIRST, SECOND])
def test_a_run_cut_short_at_any_write_is_completed_or_undone(tmp_path, monkeypatch, failure, then):
    replace = os.replace
    for step in range(len(SECOND) + 2):
        folder, calls = tmp_path / str(step), itertools.count()
        write_folder(folder, site(FIRST), KNOWN)

        def failing(source, target, step=step, calls=calls):
            if next(calls) == step:
                raise failure
            replace(source, target)

        with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, Held)):
            patch.setattr(os, "replace", failing)
            write_folder(folder, site(SECOND), KNOWN)
        assert held(folder).items() <= FIRST.items() | SECOND.items()
        write_folder(folder, site(then), KNOWN)
        assert held(folder) == then


KILLED = """
import itertools, os, pathlib, sys
from copydesk.site.deploy.folder import write_folder
from copydesk.site.build.lazy_files import Output
calls, replace = itertools.count(), os.replace
os.replace = lambda *paths: os.kill(os.getpid(), 9) if next(calls) == int(sys.argv[2]) else replace(*paths)
write_folder(pathlib.Path(sys.argv[1]), {"c/index.html": Output("k", "c", b"three".strip)}, {"c"})
"""


@pytest.mark.parametrize("step", [0, 1, 2])
def test_a_killed_first_run_leaves_a_folder_that_is_ours_and_gets_tidied(tmp_path, step):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(step)]).returncode == -signal.SIGKILL
    write_folder(tmp_path, site(FIRST), KNOWN)
    assert held(tmp_path) == FIRST
