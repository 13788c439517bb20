"""What the gate takes for hidden. No generator is run here: the tests that are named after each do that."""

import json
import subprocess

import pytest

from support.blog import post_text
from support.existing import live_site
from support.small_sites import ELEVENTY, HEXO, HUGO, JEKYLL, MKDOCS, PELICAN, ZOLA, adopted

DRAFT = post_text(draft="true")
UNPUBLISHED = post_text(published="false")


def refusals(blog, files):
    """What the gate says against a commit of these files, by slug."""
    blog.commit(files)
    posts = json.loads(blog.run("gate", "--json", "HEAD^").stdout)["posts"]
    return {post["slug"]: post for post in posts if not post["passed"]}


@pytest.mark.parametrize(
    ("site", "files", "refused"),
    [
        pytest.param(
            HUGO,
            {
                "content/posts/draft/index.md": DRAFT,
                "content/posts/draft/part.md": post_text(),
                "content/posts/_index.md": post_text(),
                "content/posts/_index.en.md": post_text(),
                "content/posts/listed.md": post_text(build="\n  render: never"),
                "content/posts/headless/index.md": post_text(headless="true"),
                "content/posts/headless/chart.svg": "<svg/>",
                "content/posts/_index.old.md": post_text(),
                "content/posts/other.mdown": post_text(),
                "content/posts/copied.mdx": DRAFT,
                "content/posts/kelp/part.md": DRAFT,
            },
            {"listed", "headless", "_index.old", "other", "copied", "kelp"},
            id="hugo",
        ),
        pytest.param(
            HEXO,
            {
                "source/_posts/draft.md": UNPUBLISHED,
                "source/_posts/spaced.md": UNPUBLISHED.replace("---", "--- ", 1),
                "source/_posts/named.md": UNPUBLISHED.replace("---", "---yaml", 1),
                "source/_posts/dotted.md": UNPUBLISHED.replace("\n---", "\n..."),
            },
            {"spaced", "named", "dotted"},
            id="hexo",
        ),
        pytest.param(
            ELEVENTY,
            {
                "posts/draft.md": post_text(permalink="false", eleventyExcludeFromCollections="true"),
                "posts/listed.md": post_text(permalink="false"),
            },
            {"listed"},
            id="eleventy",
        ),
        pytest.param(
            JEKYLL,
            {
                "_posts/undated.md": post_text(),
                "_posts/2026-01-02-tides/index.md": post_text(),
                "_posts/2999-01-02-ahead.md": post_text(),
                "_posts/2026-01-02-old-mac.md": UNPUBLISHED.replace("\n", "\r"),
            },
            {"2026-01-02-tides", "2999-01-02-ahead", "2026-01-02-old-mac"},
            id="jekyll",
        ),
        pytest.param(
            ZOLA,
            {
                "content/blog/draft.md": "+++\ndraft = true\n+++\nText",
                "content/blog/.unread.md": "+++\n+++\nText",
                "content/blog/listed.md": "+++\nrender = false\n+++\nText",
                "content/blog/.old/tides.md": "+++\n+++\nText",
                "content/blog/cut-short.md": post_text(note="One ---", draft="true"),
            },
            {"listed", ".old/tides", "cut-short"},
            id="zola",
        ),
        pytest.param(
            MKDOCS,
            {
                "docs/blog/posts/draft.md": DRAFT,
                "docs/blog/posts/draft.md~": DRAFT,
                "docs/blog/posts/pictured/index.md": DRAFT,
                "docs/blog/posts/pictured/chart.svg": "<svg/>",
                "docs/blog/posts/copied.rst": DRAFT,
            },
            {"pictured", "copied", "docs/blog/posts/draft.md~"},
            id="mkdocs",
        ),
        pytest.param(
            PELICAN,
            {"content/skipped.md": post_text(status="skip"), "content/served.md": post_text(status="draft")},
            {"served"},
            id="pelican",
        ),
    ],
)
def test_what_only_seems_hidden_is_refused(tmp_path, site, files, refused):
    assert set(refusals(adopted(tmp_path, site), files)) == refused


@pytest.mark.parametrize(
    ("site", "draft", "file", "setting"),
    [
        (HUGO, "content/posts/tides.md", "hugo.toml", "buildDrafts = true"),
        (MKDOCS, "docs/blog/posts/tides.md", "mkdocs.yml", "plugins:\n- blog: {draft: true}"),
    ],
    ids=["hugo", "mkdocs"],
)
def test_a_setting_that_shows_drafts_has_them_judged_again(tmp_path, site, draft, file, setting):
    blog = adopted(tmp_path, site | {draft: DRAFT})
    refused = refusals(blog, {file: setting})
    assert set(refused) == {"tides"}
    assert file in refused["tides"]["reason"]
    assert "front matter" not in " ".join(refused["tides"]["next"])


def test_a_post_that_is_named_like_a_section_page_is_refused_until_it_is_a_post(tmp_path):
    blog, misnamed = adopted(tmp_path, HUGO), "content/posts/spring tides/_index.md"
    passing = {
        "content/posts/bare/_index.md": post_text(body=""),
        "content/posts/planned/_index.md": DRAFT,
        "content/posts/series/_index.md": post_text(),
        "content/posts/series/first.md": DRAFT,
    }
    refused = refusals(blog, {misnamed: post_text(), **passing})
    assert set(refused) == {misnamed}
    subprocess.run(refused[misnamed]["next"][0], shell=True, cwd=blog.root / "content", check=True)
    assert blog.stage("spring tides") == "drafted"
    assert set(refusals(blog, {"content/posts/planned/_index.md": post_text()})) == {
        "content/posts/planned/_index.md"
    }


def test_a_draft_that_shows_by_mistake_is_named_and_not_adopted(tmp_path):
    blog = live_site(tmp_path, PELICAN | {"content/tides.md": post_text(status="draft")})
    assert "DRAFT_SAVE_AS" in blog.ok("init")
    assert (blog.stage("kelp"), blog.stage("tides")) == ("published", "drafted")


def test_a_part_becomes_a_post_when_its_bundle_goes(tmp_path):
    bundle = {"content/posts/tides/index.md": DRAFT, "content/posts/tides/part.md": post_text()}
    blog = adopted(tmp_path, HUGO | bundle)
    assert [post["slug"] for post in json.loads(blog.ok("status", "--json"))["posts"]] == ["kelp", "tides"]
    assert set(refusals(blog, {"content/posts/tides/index.md": None})) == {"tides/part"}


@pytest.mark.parametrize(
    ("site", "path", "text", "advice"),
    [
        (
            ELEVENTY,
            "posts/tides.md",
            post_text(),
            "`permalink: false` and `eleventyExcludeFromCollections: true`",
        ),
        (ZOLA, "content/blog/tides.md", "+++\n+++\nText", "`draft = true`"),
    ],
    ids=["eleventy", "zola"],
)
def test_the_advice_on_hiding_is_whole_and_in_the_posts_own_format(tmp_path, site, path, text, advice):
    assert (
        f"add {advice} to its front matter"
        in refusals(adopted(tmp_path, site), {path: text})["tides"]["next"]
    )
