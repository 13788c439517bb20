"""What stays on the site and what leaves it, whatever Git and other publishers do meanwhile."""

import shutil

import pytest

from support.blog import post_text
from support.git import git
from support.ledgers import before_push, on_site_branch, use_site_branch
from support.linkedin import picture

POST, COVER = "content/posts/tides.md", "content/posts/tides.png"


@pytest.mark.ci
def test_a_rename_leaves_a_redirect_and_shares_nothing(public):
    blog = public.blog
    public.pushed()
    blog.ok("publish")
    for old, new in [("tides", "sea/tides"), ("sea/tides", "ebb")]:
        blog.ok("rename", old, new)
        blog.git("push", "--no-verify")
        assert f"{new}: published" in blog.ok("publish")

    assert "Bring boots" in public.page("ebb") and public.sent() == (1, 1)
    for old in ("tides", "sea/tides"):
        assert f"{public.host.url}/posts/ebb/" in public.page(old) and "Bring boots" not in public.page(old)
    blog.ok("withdraw", "ebb")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert [public.page(slug) for slug in ("tides", "sea/tides", "ebb")] == [None] * 3


@pytest.mark.ci
def test_neither_a_reverted_approval_nor_a_rewound_branch_takes_a_page_down(public):
    blog, start = public.blog, public.blog.git("rev-parse", "HEAD")
    public.pushed()
    blog.ok("publish")
    page = public.page()
    for accident in (["revert", "--no-edit", "HEAD"], ["reset", "--hard", start]):
        blog.git(*accident)
        blog.git("push", "--force", "--no-verify")
        blog.ok("publish")
        assert public.page() == page

    blog.draft(body="The same post, written anew.")
    blog.write({"content/linkedin/tides.txt": "Other words."})
    blog.ok("approve", "tides", "--yes")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert "written anew" in public.page() and public.sent() == (1, 1)


def test_a_shallow_clone_rebuilds_the_last_published_page_of_a_refused_post(public):
    public.pushed()
    public.blog.ok("publish")
    page, cover = public.page(), (public.blog.root / COVER).read_bytes()
    public.blog.commit({POST: post_text(body="Unapproved."), COVER: picture(colour="red")})
    public.blog.git("push", "--no-verify")
    shutil.rmtree(public.host.folder)

    result = public.clone("runner", "--depth=1").run("publish")

    assert result.exit_code == 1 and "its last published page stays" in result.output
    assert public.page() == page and (public.host.folder / "posts/tides/tides.png").read_bytes() == cover


@pytest.mark.ci
def test_a_site_branch_is_served_under_a_prefix_and_stamped_with_each_source(public):
    blog = public.blog
    use_site_branch(public, "/notes")
    public.pushed()
    public.clone("runner", "--depth=1").ok("publish")

    (share,) = public.linkedin.shares()
    assert share.comments[0].text == f"{public.host.url}/notes/posts/tides/"
    assert share.comments[0].text.encode() in on_site_branch(public, "feed.xml")
    assert not public.host.folder.exists()
    source = blog.commit({"README.md": "Nothing that the site shows."})
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert source in git(public.remote, "log", "-1", "--format=%B", "gh-pages")


@pytest.mark.parametrize(
    "overtaken_at", ["Render the site", pytest.param("Record 1 page", marks=pytest.mark.ci)]
)
@pytest.mark.ci
def test_a_slow_publisher_does_not_put_its_older_page_over_a_newer_one(public, overtaken_at):
    blog = public.blog
    use_site_branch(public)
    public.pushed(body="The older words.")
    slow = public.clone("slow")
    blog.approved(body="The newer words.")

    def overtake():
        blog.git("push", "--no-verify")
        blog.ok("publish")

    with before_push(overtaken_at, overtake):
        slow.run("publish")

    assert b"The newer words." in on_site_branch(public, "posts/tides/index.html")
    assert blog.stage() == "published" and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_slow_publisher_reads_the_source_again_once_it_has_the_folder(public, monkeypatch):
    from copydesk.flows.publish import write

    public.pushed(body="The older words.")
    slow, lock = public.clone("slow"), write.folder_locked
    public.blog.approved(body="The newer words.")

    def overtaken(folder):
        monkeypatch.setattr(write, "folder_locked", lock)
        public.blog.git("push", "--no-verify")
        public.blog.ok("publish")
        return lock(folder)

    monkeypatch.setattr(write, "folder_locked", overtaken)
    slow.ok("publish")
    assert "The newer words." in public.page() and public.sent() == (1, 1)


@pytest.mark.ci
def test_export_attributes_and_the_execute_bit_change_nothing_and_a_submodule_is_refused(public):
    blog = public.blog
    blog.commit({".gitattributes": "*.md export-subst\n*.png export-ignore\n"})
    blog.approved(body="Git spells it $Format:%H$ here.")
    (blog.root / POST).chmod(0o755)
    head = blog.commit()
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert "$Format:%H$" in public.page() and public.linkedin.shares()[0].image

    blog.git("update-index", "--cacheinfo", f"160000,{head},{COVER}")
    blog.git("commit", "--message=A submodule")
    blog.git("push", "--no-verify")
    result = blog.run("publish")
    assert result.exit_code == 1 and f"refused: {COVER}" in result.output


@pytest.mark.ci
@pytest.mark.skipif(shutil.which("git-lfs") is None, reason="Git LFS is not installed")
def test_a_cover_in_lfs_is_resolved_or_holds_its_post_alone(public):
    blog = public.blog
    blog.git("lfs", "install", "--skip-repo", "--skip-smudge")
    blog.git("remote", "set-url", "origin", public.remote.as_uri())
    blog.ok("hooks", "uninstall")
    blog.git("lfs", "update")
    blog.ok("hooks", "install")
    blog.commit({".gitattributes": "tides.png filter=lfs -text\n"})
    blog.approved("plain")
    public.pushed()
    assert blog.git("show", f"HEAD:{COVER}").startswith("version https://git-lfs")

    result = public.clone("early").run("publish")
    assert result.exit_code == 1 and "git lfs push" in result.output
    assert public.page() is None and public.page("plain") and public.sent() == (1, 1)

    # This push runs the hooks, and LFS's own uploads the file.
    blog.draft()
    blog.write({COVER: picture(colour="red")})
    blog.ok("approve", "tides", "--yes")
    blog.git("push")
    public.clone("later", "--depth=1").ok("publish")
    uploaded = public.linkedin.store.image(public.linkedin.shares()[-1].image)
    assert uploaded == (public.host.folder / "posts/tides/tides.png").read_bytes() == picture(colour="red")


@pytest.mark.ci
def test_an_address_that_is_taken_or_reserved_holds_only_the_post_that_wants_it(public):
    blog = public.blog
    blog.configure(site={"permalink": "/{year}/"})
    blog.approved("first", date="2020-01-01")
    blog.approved("second", date="2020-06-01", body="High water is at six.")
    blog.git("push", "--no-verify")
    result = blog.run("publish")
    assert result.exit_code == 1 and "its address, /2020/, belongs to `first`" in result.output
    assert (blog.stage("first"), blog.stage("second")) == ("published", "approved")

    blog.configure(site={"permalink": "/{slug}/"})
    blog.approved("tags", body="Labels wash off.")
    blog.git("push", "--no-verify")
    result = blog.run("publish")
    assert result.exit_code == 1 and "belongs to the site's own pages" in result.output
    assert [blog.stage(slug) for slug in ("first", "second", "tags")] == [
        "published",
        "published",
        "approved",
    ]
