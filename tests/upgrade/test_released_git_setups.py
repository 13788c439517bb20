"""Hooks paths and reverts, as the release left them."""

import pytest

from support.blog import post_text

pytestmark = pytest.mark.ci


def test_the_releases_hooks_path_still_gates_and_is_replaced_after_a_move(old_blog, installation, tmp_path):
    blog = old_blog
    blog.git("config", "core.hooksPath", ".githooks")
    blog.ok("hooks", "install")
    blog.approved()
    blog.commit({"content/posts/tides.md": post_text(body="Other words.")})

    installation.upgrade()

    assert "refused tides" in blog.push("--dry-run").stdout
    blog.root = blog.root.rename(tmp_path / "moved")
    assert "the gate does not run" in blog.run("doctor").output
    blog.ok("hooks", "install")
    assert "refused tides" in blog.push("--dry-run").stdout
    blog.ok("hooks", "uninstall")
    assert blog.git("config", "--get-all", "core.hooksPath") == ".githooks"


def test_a_page_that_a_revert_brought_back_under_the_release_stays_live(old_public, installation):
    blog = old_public.blog
    old_public.pushed()
    blog.ok("withdraw", "tides")
    blog.git("revert", "--no-edit", "HEAD")
    blog.git("push")
    blog.ok("publish")

    installation.upgrade()

    blog.ok("publish")
    blog.ok("gate", "HEAD", "HEAD")
    assert blog.stage() == "published" and old_public.page()
