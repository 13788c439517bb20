"""`init` in a repository that already holds a site."""

import json
from pathlib import Path

import pytest
import yaml

from support.blog import Blog, post_text, run_in
from support.existing import HUGO, JEKYLL, live_site
from support.git import git, repo_of
from support.posts import corpus_posts

KELP = "content/posts/kelp.md"


@pytest.fixture
def site(tmp_path):
    return live_site(tmp_path)


def stages(blog):
    return {post["slug"]: post["stage"] for post in json.loads(blog.run("status", "--json").stdout)["posts"]}


def settings_of(blog):
    return yaml.safe_load(blog.read("copydesk.yaml"))


def test_init_only_adds_files_and_leaves_unfinished_work_as_it_is(site):
    site.commit({"content/posts/unpushed.md": post_text("Unpushed")})
    site.write({KELP: post_text("Kelp", "Half an edit"), "staged.txt": "1", "content/posts/loose.md": "# Hm"})
    site.git("add", "staged.txt")
    before, remote = site.git("status", "--porcelain"), site.git("ls-remote", "origin")
    said = site.ok("init")
    assert (site.git("status", "--porcelain"), site.git("ls-remote", "origin")) == (before, remote)
    assert site.git("diff", "--name-only", "--diff-filter=a", "HEAD~", "HEAD") == ""
    drafts = dict.fromkeys(["kelp", "loose", "someday", "unpushed"], "drafted")
    assert stages(site) == {"eels": "published", **drafts}
    assert "Adopted 2 posts on origin/main" in said and "copydesk ledger init" in said
    assert "unpushed: origin/main does not show it" in said and "kelp: it differs" in said
    pushed = site.push()
    assert pushed.returncode and "refused unpushed" in pushed.stdout and "refused kelp" not in pushed.stdout


@pytest.mark.parametrize("has_remote", [True, False])
def test_on_a_feature_branch_main_still_publishes_and_only_its_posts_are_adopted(site, has_remote):
    site.git("switch", "--create", "idea")
    site.commit({"content/posts/idea.md": post_text("Idea")})
    site.git(
        *(("push", "--set-upstream", "origin", "idea") if has_remote else ("remote", "remove", "origin"))
    )
    said = site.ok("init")
    assert settings_of(site)["branch"] == "main" and "git switch main && git merge idea" in said
    assert stages(site) == {"eels": "published", "kelp": "published", "idea": "drafted", "someday": "drafted"}
    site.git("switch", "main")
    site.git("merge", "idea")
    pushed = site.push()
    assert pushed.returncode and "refused idea" in pushed.stdout


def test_a_default_branch_that_holds_the_built_site_does_not_publish(site):
    site.git("branch", "--move", "source")
    site.git("push", "--set-upstream", "origin", "source")
    site.git("switch", "--orphan", "main")
    site.commit({"index.html": "Built"})
    site.git("push", "--force", "origin", "main")
    site.git("remote", "set-head", "origin", "main")
    site.git("switch", "source")
    assert "Adopted 2 posts on origin/source" in site.ok("init")


def test_broken_old_posts_are_adopted_where_they_can_be_hashed_and_block_no_push(site):
    broken = {"yaml": "---\ntitle: [open\n---\nText", "empty": "", "latin": b"caf\xe9", "twin": "# A"}
    files = {f"content/posts/{name}.md": text for name, text in broken.items()}
    (site.root / "content/posts/link.md").symlink_to("kelp.md")
    site.commit(files | {"content/posts/twin/index.md": "# B", "content/posts/潮 汐.md": "# 潮"})
    site.git("push")
    said = site.ok("init")
    assert "has the same slug" in said and "link: " in said
    assert {slug for slug, stage in stages(site).items() if stage != "published"} == {
        "link",
        "twin",
        "someday",
    }
    site.ok("ledger", "init")
    site.git("push")
    site.ok("publish")


def test_of_two_sites_in_subfolders_the_named_one_is_adopted(tmp_path):
    docs = {f"a/{path}": text for path, text in JEKYLL.items()}
    site = live_site(tmp_path, docs | {f"web/sites/blog/{path}": text for path, text in HUGO.items()})
    assert run_in(site.root / "web/sites/blog", "init").exit_code == 0
    assert settings_of(site)["site"]["root"] == "web/sites/blog"
    site.git("push")
    site.commit({"web/sites/blog/content/posts/new.md": post_text()})
    assert "refused new" in site.push().stdout


def test_settings_written_by_hand_adopt_a_site_of_any_generator(tmp_path):
    site = live_site(tmp_path, {"pages/essays/kelp.mdx": post_text("Kelp")})
    text = "# Mine\nposts: pages/essays\ndesk: _desk\nremote: origin\nsite: {kind: external}\n"
    site.write({"copydesk.yaml": text})
    site.ok("init")
    assert (stages(site), site.git("show", "HEAD:copydesk.yaml")) == ({"kelp": "published"}, text.strip())


def test_a_second_set_up_adopts_nothing_and_says_what_to_do(site, tmp_path):
    git(tmp_path, "clone", "--quiet", "remote.git", "behind")
    behind = Blog(tmp_path / "behind")
    site.ok("init")
    site.git("push")
    behind.git("fetch")
    site.write({"copydesk.yaml": None})
    for clone, advice in ((behind, "git merge origin/main"), (site, "git restore")):
        head, result = clone.git("rev-parse", "HEAD"), clone.run("init")
        assert (result.exit_code, clone.git("rev-parse", "HEAD")) == (1, head) and advice in result.output


def test_the_gate_passes_what_the_generator_hides_and_approve_explains_it(site):
    site.ok("init")
    site.commit({"content/posts/later.md": post_text(draft="true"), "content/about.md": post_text()})
    assert "hidden by `draft: true`" in site.git("push")
    refused = site.run("approve", "later", "--yes")
    assert refused.exit_code == 1 and "would keep this post hidden" in refused.output
    for change, cause in (
        ({"content/posts/later.md": post_text(draft="false")}, "is not approved"),
        ({"content/posts/eels/map.svg": "<svg/>"}, "map.svg was added"),
        ({KELP: None}, "deleted while approved"),
    ):
        site.commit(change)
        pushed = site.push()
        assert pushed.returncode and cause in pushed.stdout
        site.git("reset", "--hard", "origin/main")


def test_an_approved_post_waits_for_its_date_in_the_sites_own_zone(tmp_path):
    site = live_site(tmp_path, HUGO | {"hugo.toml": f'timeZone = "Pacific/Auckland"\n{HUGO["hugo.toml"]}'})
    site.ok("init")
    dates = {"later": "2099-11-02", "soon": "2099-03-10"}
    site.write({f"content/posts/{slug}.md": post_text(slug, date=date) for slug, date in dates.items()})
    site.ok("approve", *dates, "--yes")
    site.ok("ledger", "init")
    site.git("push")
    site.ok("publish")
    queue = site.ok("status")
    assert site.stage("soon") == "approved" and "2099-03-10 00:00 NZDT; your host must build again" in queue
    assert queue.index("soon") < queue.index("later") and "once it is due" in queue


@pytest.mark.parametrize("ignores", [None, "README.md\n"])
def test_eleventy_is_kept_out_of_the_desk_without_changing_a_file(tmp_path, ignores):
    files = {"eleventy.config.js": "", "posts/kelp.md": post_text()}
    site = Blog(repo_of(tmp_path, files | ({".eleventyignore": ignores} if ignores else {})).root)
    said = site.ok("init")
    assert site.read(".eleventyignore") == (ignores or "_desk/\n")
    assert ("Add `_desk/` to .eleventyignore" in said) == bool(ignores)


@pytest.mark.slow
def test_ten_thousand_posts_are_adopted_and_pushed(tmp_path):
    site = live_site(
        tmp_path, HUGO | {f"content/posts/p{n}.md": post_text(f"Post {n}") for n in range(9_998)}
    )
    assert "Adopted 10,000 posts" in site.ok("init")
    assert "all passing" in site.git("push")


@pytest.mark.slow
def test_checking_real_posts_changes_no_byte_of_them(tmp_path, corpus):
    posts = {
        f"content/posts/{number}{Path(path).suffix}": data
        for number, (_, path, data) in enumerate(corpus_posts(corpus))
    }
    site = live_site(tmp_path)
    site.ok("init")
    site.commit(posts)
    before = site.git("rev-parse", "HEAD:content")
    checked = json.loads(site.run("check", "--json").stdout)["posts"]
    assert len(posts) == 120 and {str(number) for number in range(120)} <= {one["slug"] for one in checked}
    assert (site.git("rev-parse", "HEAD:content"), site.git("status", "--porcelain")) == (before, "")
    assert all((site.root / path).read_bytes() == data for path, data in posts.items())
