"""The gate, through real hooks and real pushes."""

import json
import subprocess

import pytest

from support.blog import Blog, post_text
from support.git import git
from support.linkedin import picture

POST, ENTRY = "content/posts/tides.md", "content/manifest/tides.yaml"


def gate(blog, *revisions):
    result = blog.run("gate", "--json", *revisions)
    assert result.exit_code in (0, 1), result.output
    return {post["slug"]: post["passed"] for post in json.loads(result.stdout)["posts"]}


def way_out(output, label):
    lines = [line.strip() for line in output.splitlines()]
    return lines[lines.index(f"To {label}:") + 1]


def test_a_draft_passes_and_is_listed_as_staying_one(blog):
    blog.commit({POST: post_text()})
    pushed = blog.push()
    assert pushed.returncode == 0
    assert "tides: not approved, so it stays a draft" in pushed.stdout
    assert not (blog.local_site / "posts/tides").exists()


def test_the_local_target_refuses_what_skips_the_client_hook(blog):
    blog.approved()
    blog.commit({POST: post_text(body="Other words.")})
    pushed = blog.push("--no-verify")
    assert pushed.returncode == 1
    assert f"refused tides: {POST} was changed" in pushed.stdout


def test_the_pushed_commit_is_judged_and_never_the_disk(public):
    blog = public.blog
    blog.approved()
    approved = blog.read(POST)
    blog.write({POST: "scribbles"})
    assert blog.push("--dry-run").returncode == 0
    blog.commit()
    blog.write({POST: approved})
    pushed = blog.push("--dry-run")
    assert pushed.returncode == 1 and "refused tides" in pushed.stdout
    assert public.page() is None


@pytest.mark.parametrize("label", ["restore the approved bytes", "move the edit to a branch"])
def test_a_way_out_works_as_pasted_in_any_folder(public, label):
    blog, slug = public.blog, "it's [a] post"
    blog.approved(slug, title="Odd", cover='"it\'s [a] post.png"')
    edited = blog.commit({f"content/posts/{slug}.md": post_text(), f"content/linkedin/{slug}.txt": None})
    command = way_out(blog.push().stdout, label)
    subprocess.run(command, shell=True, cwd=blog.root / "content", check=True, capture_output=True)
    assert blog.push().returncode == 0
    assert blog.stage(slug) == "approved"
    assert ("draft-its-a-post" in blog.git("branch", "--points-at", edited)) == ("branch" in label)


@pytest.mark.ci
def test_an_edit_can_be_moved_to_a_branch_twice_and_takes_uncommitted_words_along(public):
    blog = public.blog
    blog.approved()
    blog.git("branch", "draft")
    for words in ("First thoughts.", "Second thoughts."):
        blog.commit({POST: post_text(body="Other words.")})
        blog.write({POST: post_text(body=words)})
        command = way_out(blog.push().stdout, "move the edit to a branch")
        subprocess.run(command, shell=True, cwd=blog.root, check=True, capture_output=True)
        assert words in blog.git("show", f"{blog.git('branch', '--points-at', 'HEAD^').strip()}:{POST}")
        assert blog.stage() == "approved"


@pytest.mark.ci
def test_status_follows_a_deleted_post_until_its_page_is_down(blog):
    def advice():
        return blog.status()["reason"], blog.status()["next"]

    blog.approved()
    blog.push()
    blog.commit({POST: None})
    assert advice() == ("it was deleted while approved", "copydesk withdraw tides")
    assert "deleted while approved" in blog.ok("status") and blog.stage() == "drafted"
    blog.ok("withdraw", "tides")
    assert advice() == ("withdrawn, and its page is still up", "git push")
    blog.push()
    assert advice() == ("withdrawn and removed", "")


def test_a_new_name_may_be_given_as_a_path(blog):
    blog.draft()
    for old, new, slug in (
        ("tides", "content/posts/sea/ebb.md", "sea/ebb"),
        ("sea/ebb", "flow.md", "flow"),
        ("flow", "content/posts/neap/", "neap"),
    ):
        blog.ok("rename", old, new)
        assert (blog.root / f"content/posts/{slug}.md").is_file()


def test_a_brief_with_no_writer_says_so_from_the_start(blog):
    assert "roles.writer" in blog.run("new", "--brief", "Tides").stderr
    blog.run("advance", "tides")
    again = blog.run("advance", "tides")
    assert again.exit_code == 2 and "interrupted" not in again.output


def test_no_edit_to_an_entry_ends_an_approval_that_the_remote_has(public):
    blog = public.blog
    public.pushed()
    base, entry = blog.git("rev-parse", "HEAD"), blog.read(ENTRY)
    for change in (
        {ENTRY: None},
        {ENTRY: entry.partition("approval:")[0]},
        {ENTRY: "version: [1"},
        {ENTRY: entry.replace("id: ", "id: 0")[:-1]},
        {POST: None},
        {POST: None, ENTRY: None},
    ):
        blog.git("reset", "--hard", base)
        blog.commit(change)
        assert gate(blog) == {"tides": False}, change
    assert "copydesk withdraw tides" in blog.push().stdout
    blog.ok("withdraw", "tides")
    assert blog.push().returncode == 0


def test_a_post_is_touched_through_any_file_that_it_covers(public):
    blog = public.blog
    blog.write({"content/posts/trip/index.md": post_text(), "art/a b.png": picture()})
    blog.ok("approve", "trip", "--yes")
    public.pushed(body="![A map](../../art/a%20b.png)")
    base = blog.git("rev-parse", "HEAD")
    for change, results in (
        ({"art/a b.png": picture(colour="red")}, {"tides": False}),
        ({"art/a b.png": None}, {"tides": False}),
        ({"content/posts/trip/data/new.csv": "1,2"}, {"trip": False}),
        ({"content/linkedin/trip.txt": "Words that nobody approved."}, {"trip": False}),
        ({"README.md": "Hello", "elsewhere/tides.png": picture()}, {}),
    ):
        blog.git("reset", "--hard", base)
        blog.commit(change)
        assert gate(blog) == results, change


@pytest.mark.ci
def test_other_branches_tags_and_remotes_pass_freely(public, tmp_path):
    blog = public.blog
    public.pushed()
    blog.commit({POST: post_text(body="Other words.")})
    blog.git("tag", "--annotate", "--message=Tag", "v1")
    git(tmp_path, "init", "--bare", "backup.git")
    assert blog.push(tmp_path / "backup.git", "main").returncode == 0
    assert blog.push("origin", "HEAD:refs/heads/side", "v1").returncode == 0
    # Only the last of these refs publishes, and the remote is named by its address.
    pushed = blog.push(public.remote, "HEAD:refs/heads/a", "HEAD@{0 seconds ago}:main")
    assert pushed.returncode == 1 and "refused tides" in pushed.stdout
    blog.commit({"copydesk.yaml": "nonsense: ["})
    assert blog.push("origin", "HEAD:refs/heads/broken", ":side").returncode == 0


@pytest.mark.parametrize("loosened", [{"branch": "other"}, {"posts": "moved"}, {"remote": "nowhere"}])
def test_the_settings_are_those_that_the_remote_has(public, loosened):
    public.pushed()
    public.blog.commit({POST: post_text(body="Other words.")})
    public.blog.configure(**loosened)
    assert "refused tides" in public.blog.push().stdout


def test_broken_settings_are_refused_and_can_be_mended(public):
    blog = public.blog
    good = blog.read("copydesk.yaml")
    blog.commit({"copydesk.yaml": good + "tmezone: UTC\n"})
    pushed = blog.push()
    assert pushed.returncode == 1 and "did you mean `timezone`" in pushed.stdout
    blog.git("push", "--no-verify")
    blog.commit({"copydesk.yaml": good})
    assert blog.push().returncode == 0


def test_a_force_push_without_a_fetch_cannot_drop_a_teammates_approval(public):
    other = public.clone("other")
    other.approved()
    other.git("push")
    public.blog.commit({"README.md": "Hello"})
    pushed = public.blog.push("--force")
    assert pushed.returncode == 1
    assert "refused tides" in pushed.stdout and "git pull" in pushed.stdout


def test_a_shallow_clone_fetches_its_base_or_else_judges_every_post(public):
    public.pushed("old")
    base = public.blog.git("rev-parse", "HEAD")
    public.pushed()
    clone = public.clone("ci", "--depth=1")
    assert gate(clone, "0" * 40) == gate(clone, "1" * 40) == gate(clone) == {"old": True, "tides": True}
    assert gate(clone, base) == {"tides": True}
    unknown = clone.run("gate", "no-such-branch")
    assert unknown.exit_code == 2 and "`no-such-branch` names no commit" in unknown.output


def test_the_last_line_says_to_publish_where_nothing_does_by_itself(public):
    public.blog.approved()
    assert public.blog.push("--quiet").stdout.strip().endswith("copydesk publish")


def test_an_approval_survives_squash_and_cherry_pick(blog):
    blog.git("switch", "--create", "draft")
    blog.approved()
    blog.git("switch", "main")
    blog.git("merge", "--squash", "draft")
    blog.git("commit", "--message=Squashed")
    blog.git("switch", "--create", "picked", "HEAD^")
    blog.commit({"README.md": "Hello"})
    blog.git("cherry-pick", "main")
    assert blog.stage() == "approved"


def test_the_ledger_cannot_be_deleted_by_a_push(blog):
    for options in (["local", ":copydesk-ledger"], ["--no-verify", "--mirror", "local"]):
        pushed = blog.push(*options)
        assert pushed.returncode == 1 and "delete or rewind" in pushed.stdout


def test_a_symlink_is_never_approved(blog):
    blog.draft()
    cover = blog.root / "content/posts/tides.png"
    cover.rename(blog.root / "real.png")
    cover.symlink_to("../../real.png")
    result = blog.run("approve", "tides", "--yes")
    assert result.exit_code == 1 and "[symlink]" in result.output


@pytest.mark.ci
def test_a_sha256_repository_publishes(tmp_path):
    git(tmp_path, "init", "--object-format=sha256", "blog")
    blog = Blog.init(tmp_path / "blog")
    blog.approved()
    assert blog.push("local", "main", "main:side").returncode == 0
    assert blog.push("local", ":side").returncode == 0
    assert blog.stage() == "published"


@pytest.mark.parametrize(
    "moves",
    [{"posts/tides": "posts/ebb"}, {"posts/tides": "posts/ebb", "linkedin/tides.txt": "linkedin/ebb.txt"}],
)
@pytest.mark.ci
def test_a_post_moved_by_hand_keeps_its_approval_by_the_way_out(public, moves):
    blog = public.blog
    blog.write({"content/posts/tides/index.md": post_text(), "content/posts/tides/data.csv": "1"})
    blog.write({"content/linkedin/tides.txt": "Words."})
    blog.ok("approve", "tides", "--yes")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    for old, new in moves.items():
        blog.git("mv", f"content/{old}", f"content/{new}")
    blog.commit()
    assert (
        way_out(blog.push().stdout, "keep its approval and share under the new name")
        == "copydesk rename tides ebb"
    )
    blog.ok("rename", "tides", "ebb")
    assert blog.git("status", "--short") == "" and blog.push().returncode == 0
    blog.ok("publish")
    assert (blog.stage("ebb"), public.sent()) == ("published", (1, 1))
    assert "posts/ebb/" in public.page("tides")


def test_a_post_moved_and_edited_by_hand_keeps_its_id_and_not_its_approval(blog):
    blog.approved()
    identity = blog.read("content/manifest/tides.yaml").splitlines()[1]
    blog.write({POST: None, "content/posts/ebb.md": blog.read(POST) + "More.\n"})
    blog.ok("rename", "tides", "ebb")
    assert blog.stage("ebb") == "drafted" and identity in blog.read("content/manifest/ebb.yaml")
    assert blog.git("status", "--short") == ""


def test_a_deleted_post_cannot_take_the_place_of_an_approved_one(blog):
    blog.approved(), blog.approved("ebb")
    blog.commit({POST: None})
    result = blog.run("rename", "tides", "ebb")
    assert result.exit_code == 2 and "is taken" in result.output and blog.stage("ebb") == "approved"
