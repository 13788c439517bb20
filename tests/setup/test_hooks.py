import shutil
import subprocess
import sys

import pytest

from support.blog import Blog, post_text, run_in
from support.git import git, try_git, write


def script(file, body):
    write(file.parent, {file.name: f"#!/bin/sh\n{body}\n"})
    file.chmod(0o755)


@pytest.fixture
def tampered(public):
    """A blog whose next push only the client hook can refuse."""
    public.blog.approved()
    public.blog.commit({"content/posts/tides.md": post_text(body="Other words.")})
    return public.blog


def test_the_users_own_hooks_still_run_with_their_input(tampered, tmp_path):
    hook, log = tampered.root / ".git/hooks/pre-push", tmp_path / "log"
    for name in ("first", "second"):
        script(hook, f'echo {name} "$1" "$(cut -d" " -f3)" >> {log}')
        tampered.ok("hooks", "install")
        tampered.ok("hooks", "install")
    pushed = tampered.push()
    assert pushed.returncode == 1 and "refused tides" in pushed.stdout
    assert log.read_text() == "first origin refs/heads/main\nsecond origin refs/heads/main\n"

    tampered.ok("hooks", "uninstall")
    assert "second" in hook.read_text() and tampered.push().returncode == 0


def test_a_failing_hook_of_the_users_fails_the_push(public):
    blog, before = public.blog, git(public.remote, "rev-parse", "main")
    script(blog.root / ".git/hooks/pre-push", "[ -e .git/allowed ] || { echo not today; exit 1; }")
    blog.ok("hooks", "install")
    blog.approved()

    # Ours ran and passed, so the refusal is theirs, handed on by ours.
    pushed = blog.push()
    assert pushed.returncode == 1 and "not today" in pushed.stdout and "tides: approved" in pushed.stdout
    assert git(public.remote, "rev-parse", "main") == before
    blog.write({".git/allowed": ""})
    assert blog.push().returncode == 0


def test_a_manager_that_chains_our_hook_is_not_called_in_a_circle(tampered, tmp_path):
    hook, log = tampered.root / ".git/hooks/pre-push", tmp_path / "log"
    manager = f'echo manager >> {log}; [ ! -x "$0.legacy" ] || "$0.legacy" "$@"'
    script(hook, manager)
    tampered.ok("hooks", "install")
    hook.rename(hook.with_name("pre-push.legacy"))
    script(hook, manager)
    assert "refused tides" in tampered.push().stdout
    tampered.ok("hooks", "install")
    assert "refused tides" in tampered.push().stdout
    assert log.read_text() == "manager\n" * 2


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_a_hooks_path_keeps_its_files_and_its_hooks(tampered, tmp_path, scope):
    folder = tampered.root / ".githooks" if scope == "--local" else tmp_path / "shared hooks"
    value, log = ".githooks" if scope == "--local" else str(folder), tmp_path / "log"
    for name in ("pre-push", "pre-commit"):
        script(folder / name, f'basename "$0" >> {log}')
    tampered.commit()
    tampered.git("config", scope, "core.hooksPath", value)
    for _ in range(2):
        assert "still runs" in tampered.ok("hooks", "install")

    tampered.commit()
    assert "refused tides" in tampered.push().stdout
    assert log.read_text() == "pre-commit\npre-push\n"
    assert sorted(file.name for file in folder.iterdir()) == ["pre-commit", "pre-push"]
    tampered.ok("hooks", "uninstall")
    assert tampered.git("config", "--get-all", "core.hooksPath") == value


@pytest.mark.ci
def test_a_global_hooks_path_does_not_switch_off_the_local_target(tmp_path):
    git(tmp_path, "config", "--global", "core.hooksPath", "")
    blog = Blog.init(tmp_path / "blog")
    blog.approved()
    assert "tides: approved" in blog.push().stdout and blog.stage() == "published"


def test_nothing_in_the_repository_can_stand_in_for_our_code(tampered):
    tampered.commit({"copydesk_cli/__init__.py": "raise SystemExit(0)", "yaml.py": "raise SystemExit(0)"})
    assert "refused tides" in tampered.push().stdout


def test_when_its_python_is_gone_the_hook_uses_the_path_or_refuses(tampered, monkeypatch):
    hook = tampered.root / ".git/hooks/pre-push"
    assert sys.executable in hook.read_text()
    hook.write_text(hook.read_text().replace(sys.executable, "/gone/python"))
    assert "refused tides" in tampered.push().stdout
    hook.write_text(hook.read_text().replace("-v copydesk", "-v no-such-command"))
    pushed = tampered.push()
    assert pushed.returncode == 1 and "copydesk hooks install" in pushed.stdout


@pytest.mark.ci
def test_a_bare_remote_of_ones_own_gates_and_publishes(public):
    assert run_in(public.remote, "hooks", "install").exit_code == 0
    public.blog.approved()
    pushed = public.blog.push().stdout
    assert "tides: published" in pushed and "nothing publishes by itself" not in pushed
    assert public.sent() == (1, 1)


@pytest.mark.ci
def test_a_copied_workspace_publishes_to_its_own_target(blog, tmp_path):
    blog.approved()
    copy = Blog(shutil.copytree(blog.root, tmp_path / "a copy", symlinks=True))
    copy.git("push")
    assert (copy.stage(), blog.stage()) == ("published", "approved")


@pytest.mark.ci
def test_a_linked_worktree_is_gated_and_sees_the_local_target(blog, tmp_path):
    blog.approved()
    blog.git("push")
    blog.git("worktree", "add", "-b", "side", tmp_path / "linked")
    linked = Blog(tmp_path / "linked")
    assert linked.stage() == "published" and "Nothing is due" in linked.ok("publish")
    linked.commit({"content/posts/tides.md": post_text(body="Other words.")})
    pushed = try_git(linked.root, "push", blog.root / ".git/copydesk/local.git", "HEAD:main")
    assert pushed.stdout.startswith("copydesk: refused tides")


def test_hooks_and_status_load_no_heavy_library(blog, monkeypatch):
    blog.approved()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")

    def loaded(output):
        return {line.rpartition("|")[2].strip() for line in output.splitlines() if "|" in line}

    status = blog.spawn("status", "--json", stderr=subprocess.STDOUT).communicate()[0]
    for output in (status, blog.push("--dry-run").stdout):
        assert "copydesk.approval.stage" in loaded(output)
        assert loaded(output).isdisjoint({"openai", "git", "PIL", "jinja2", "httpx2", "rich"})
    publishing = loaded(blog.push().stdout)
    assert "copydesk.flows.publish.publisher" in publishing and "openai" not in publishing
