"""What Copydesk says of addresses, hiding, new posts and covers, beside what Hugo and Jekyll really build."""

import re
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from copydesk.posts.frontmatter import with_body, with_field
from copydesk.posts.new import cover_home, new_post
from copydesk.posts.paths import find_posts
from copydesk.posts.post import read_post
from copydesk.posts.urls import url_path
from copydesk.repo.snapshot import snapshot_at
from copydesk.setup.detect import detect_site
from support.git import commit, git, repo_of, write
from support.posts import external, picture, post_of

HUGO_POSTS = {
    "plain.md": "title: Plain",
    "Mixed Case & Co.md": 'title: "What\'s new in C++ & Go 1.22?"',
    "slugged.md": "title: Slugged\nslug: My Other_Name",
    "moved.md": "title: Moved\nurl: /Elsewhere/Moved",
    "moved-file.md": "title: Moved file\nurl: /old/file.html",
    "bundle/index.md": "title: A bundle - in/out\ncategories: [Sea]",
    "bundle/index.fr.md": "title: Un été",
    "slugged-bundle/index.md": "title: Slugged bundle\nslug: renamed",
    "2025/2025-01-02-dated.md": "title: Привет, мир — 你好",
    "late.md": "title: Late\ndate: 2025-12-31T23:30:00-08:00",
    "draft.md": "title: Draft\nDraft: true",
    "draft-yes.md": "title: Draft yes\ndraft: yes",
}
JEKYLL_POSTS = {
    "2025-03-04-plain.md": "title: Plain",
    "2025-03-04-Mixed Case & v1.2_b.markdown": "title: Mixed",
    "2025-03-04-slugged.md": "title: Slugged\nslug: My Other_Name",
    "2025-03-04-moved.md": "title: Moved\npermalink: /Elsewhere/Moved/",
    "2025-03-04-moved-bare.md": "title: Moved bare\npermalink: /bare",
    "2025-03-04-patterned.md": "title: Patterned\npermalink: /:year/x/:title.html",
    "2025-03-04-listed.md": "title: Listed\ncategories: [Sea Life, Moon]",
    "2025-03-04-spaced.md": "title: Spaced\ncategories: one Two",
    "2025-03-04-both.md": "title: Both\ncategory: Big Deal\ncategories: [extra]",
    "sub/2025-3-4-привет.md": "title: Nested",
    "2025-03-04-late.md": "title: Late\ndate: 2025-12-31 23:30:00 -0800",
    "2025-03-04-zoneless.md": "title: Zoneless\ndate: 2025-06-30 23:30:00",
    "2025-03-04-minutes.md": "title: Minutes\ndate: 2025-06-30 23:30",
    "2025-03-04-day.md": "title: Day\ndate: 2025-06-30",
    "2025-03-04-hidden.md": "title: Hidden\npublished: false",
    "2025-03-04-quoted.md": "title: Quoted\npublished: 'false'",
    "2025-03-04-capital.md": "title: Capital\nPublished: false",
    "2025-03-04-draft.md": "title: Draft\ndraft: true",
    "undated.md": "title: Undated",
}


def agrees(root, build):
    """Add a new post with a cover, build, and compare each post's page with what was predicted."""
    repo = repo_of(root, {})
    settings = detect_site(snapshot_at(repo)).settings
    path, data = new_post(
        snapshot_at(repo), settings, 'New: "post" #1', datetime(2026, 1, 31, 23, 30, tzinfo=UTC)
    )
    commit(root, {path: data})
    cover, reference = cover_home(snapshot_at(repo), settings, read_post(snapshot_at(repo), settings, path))
    data = with_field(
        with_body(data, path, f"mark:{path}:mark\n"), path, settings.site.cover_field, reference
    )
    commit(root, {path: data, cover: picture()})
    out = root.parent / "out"
    subprocess.run([*build, out], cwd=root, check=True, capture_output=True)
    built = {}
    for page in out.rglob("*.html"):
        for source in re.findall("mark:(.*?):mark", page.read_text().replace("&amp;", "&")):
            built[source] = f"/{page.relative_to(out)}".removesuffix("index.html").removesuffix(".html")
    posts = [
        read_post(snapshot_at(repo), settings, paths[0])
        for paths in find_posts(snapshot_at(repo), settings).values()
    ]
    assert {
        post.path: url_path(settings, post).removesuffix(".html") for post in posts if not post.hidden
    } == built
    assert (out / reference.lstrip("/")).is_file()
    return settings, posts


def hugo_site(root, settings, folder="content/posts"):
    top = (
        'baseURL = "https://a.example/blog/"\ntimeZone = '
        '"Europe/Berlin"\ndisableKinds = ["taxonomy", "term", "rss"]\n'
    )
    write(root, {"hugo.toml": f"{top}{settings}\n[languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n"})
    write(root, {"layouts/_default/single.html": "{{ .RawContent }}"})
    for name, fields in HUGO_POSTS.items():
        date = "" if "date:" in fields else "\ndate: 2025-03-04"
        write(root, {f"{folder}/{name}": f"---\n{fields}{date}\n---\nmark:{folder}/{name}:mark\n"})


@pytest.mark.parametrize(
    "settings",
    [
        "",
        '[permalinks]\nposts = "/:year/:month/:day/:slug/"',
        '[permalinks.page]\nposts = "/:section/:2006/:Jan/:title"',
        'uglyURLs = true\n[permalinks]\nposts = "/:sections/:monthname/:slugorcontentbasename/"',
        'defaultContentLanguageInSubdir = true\n[permalinks]\nposts = "/p/:contentbasename/"',
    ],
)
def test_addresses_and_hiding_agree_with_hugo(tmp_path, settings):
    hugo_site(tmp_path / "site", settings)
    agrees(tmp_path / "site", ["hugo", "--destination"])


def listed_path(root, settings, post):
    return settings.generator.ask_address(root, settings.site.root, settings.site.url, post.path)


def test_hugo_lists_the_address_and_leaves_nothing_behind(tmp_path):
    hugo_site(tmp_path, '[permalinks]\nposts = "/:title/"')
    snapshot = snapshot_at(repo_of(tmp_path, {}))
    settings = detect_site(snapshot).settings
    post = read_post(snapshot, settings, "content/posts/2025/2025-01-02-dated.md")
    before = set(tmp_path.iterdir())
    assert listed_path(tmp_path, settings, post) == url_path(settings, post) == "/привет-мир-你好/"
    assert (set(tmp_path.iterdir()), git(tmp_path, "status", "--porcelain")) == (before, "")


def test_a_hugo_that_fails_or_is_missing_is_no_obstacle(tmp_path, monkeypatch):
    write(tmp_path, {"hugo.toml": "broken"})
    settings = external("hugo", url="https://a.example/")
    assert listed_path(tmp_path, settings, post_of("")) is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert listed_path(tmp_path, settings, post_of("")) is None


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("jekyll"), reason="Jekyll is not installed")
@pytest.mark.parametrize(
    ("settings", "folder"),
    [
        ("timezone: UTC", "_posts"),
        ("timezone: Europe/Berlin\npermalink: pretty", "blog/_posts"),
        ("timezone: America/Denver\npermalink: ordinal", "_posts"),
        ("timezone: UTC\npermalink: /:slugified_categories/:short_year/:i_month/:slug", "_posts"),
        (
            "timezone: UTC\npermalink: none\ndefaults:\n- scope: {path: '', type: posts}\n"
            "  values: {permalink: '/p/:title/'}",
            "_posts",
        ),
    ],
)
def test_addresses_and_hiding_agree_with_jekyll(tmp_path, monkeypatch, settings, folder):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    posts = {
        f"{folder}/{name}": f"---\n{fields}\n---\nmark:{folder}/{name}:mark\n"
        for name, fields in JEKYLL_POSTS.items()
    }
    plain = "markdown: kramdown\nfuture: true\n"
    write(tmp_path / "site", posts | {"_config.yml": plain + settings})
    agrees(tmp_path / "site", ["jekyll", "build", "--destination"])
