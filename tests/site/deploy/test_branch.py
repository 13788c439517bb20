import pytest

from copydesk.errors import Held
from copydesk.repo.plumbing import make_commit
from copydesk.repo.snapshot import Committed
from copydesk.site.build.builder import Output
from copydesk.site.build.layout import STAMP
from copydesk.site.deploy import branch
from copydesk.site.deploy.branch import plan_branch, site_commit
from support.git import git, repo_of

SOURCE, LATER = "1" * 40, "2" * 40
SITE = {"index.html": Output("1", None, b"list".strip), "a/é.html": Output("2", "a", b"one".strip)}


@pytest.fixture
def repo(tmp_path):
    return repo_of(tmp_path, {})


def held(repo, tip):
    tree = Committed(repo, tip)
    return {path: tree.read(path) for path in tree.under(".") if path != STAMP}


def test_the_source_is_stamped_even_when_the_render_is_unchanged(repo):
    first = site_commit(repo, None, SITE, {"a"}, SOURCE)
    assert site_commit(repo, first, SITE, {"a"}, SOURCE) is None
    second = site_commit(repo, first, SITE, {"a"}, LATER)
    assert git(repo.root, "diff", "--name-only", f"{second}^", second) == STAMP
    assert LATER.encode() in Committed(repo, second).read(STAMP)


def test_it_keeps_what_it_did_not_write_and_restores_what_it_did(repo):
    start = make_commit(repo, [], {"CNAME": b"blog.example", "README.md": b"Hello"}, "Start")
    tip = make_commit(repo, [site_commit(repo, start, SITE, {"a"}, SOURCE)], {"index.html": b"LIST"}, "Edit")
    smaller = {"index.html": SITE["index.html"]}
    plan = plan_branch(repo, tip, smaller, {"a"})
    assert (plan.write, plan.remove) == (["index.html"], ["a/é.html"])
    tip = site_commit(repo, tip, smaller, {"a"}, SOURCE)
    assert held(repo, tip) == {"CNAME": b"blog.example", "README.md": b"Hello", "index.html": b"list"}


def test_someone_elses_site_is_refused(repo):
    with pytest.raises(Held, match=r"such as index\.html"):
        site_commit(repo, make_commit(repo, [], {"index.html": b"theirs"}, "Site"), SITE, {"a"}, SOURCE)
    with pytest.raises(Held, match="another Copydesk blog"):
        site_commit(repo, site_commit(repo, None, SITE, {"a"}, SOURCE), {}, {"z"}, SOURCE)


@pytest.mark.parametrize("path", ["a", "a/é.html", "a/é.html/x"])
def test_a_file_of_the_users_is_not_overwritten(repo, path):
    tip = make_commit(repo, [site_commit(repo, None, {}, {"a"}, SOURCE)], {path: b"mine"}, "Add")
    with pytest.raises(Held, match="in the way"):
        site_commit(repo, tip, SITE, {"a"}, SOURCE)


def test_a_large_site_is_stored_in_parts_and_committed_once(repo, monkeypatch):
    monkeypatch.setattr(branch, "_BUFFER_BYTES", 3)
    tip = site_commit(repo, None, SITE, {"a"}, SOURCE)
    assert held(repo, tip) == {"index.html": b"list", "a/é.html": b"one"}
    assert git(repo.root, "rev-list", "--count", tip) == "1"
