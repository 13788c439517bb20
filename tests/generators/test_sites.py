from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.config import Settings, Site
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput
from copydesk.posts.covered import resolve
from copydesk.posts.new import cover_home, new_post
from copydesk.posts.post import parse_post, read_post
from copydesk.posts.urls import page_url, url_path
from copydesk.repo.snapshot import BlobSnapshot
from copydesk.setup.detect import detect_site
from copydesk.setup.sections import unguarded_folders
from copydesk.util import yamlfile
from copydesk.util.text import one_line
from support.git import snapshot_of
from support.posts import BUILTIN, external, post_of

POST = "---\ntitle: Low & High Tides\ndate: 2026-05-04\n---\nText\n"
NOW = datetime(2026, 6, 30, 23, tzinfo=UTC)

SITES = [
    (
        "hugo",
        {
            "site/config/_default/hugo.yaml": "baseURL: https://a.example\n"
            "languages: {en: {contentDir: content/en}}",
            "site/config/_default/permalinks.toml": 'articles = "/:year/:title/"',
            "site/content/de/articles/a.md": POST,
            "site/themes/t/exampleSite/hugo.toml": "",
        },
        "site/content/en/articles/tides.md",
        "/2026/low-high-tides/",
    ),
    (
        "jekyll",
        {"docs/_config.yml": "title: A\ntitle: B\npermalink: pretty", "docs/CNAME": "a.example\n"},
        "docs/_posts/2026-05-04-tides.md",
        "/2026/05/04/tides/",
    ),
    (
        "zola",
        {"config.toml": 'base_url = "https://a.example"'},
        "content/log/2026-05-04_Sea Tides/index.md",
        "/log/sea-tides/",
    ),
    (
        "astro",
        {
            "astro.config.mjs": "export default {\n// site: 'https://b.example',\n"
            "site: 'https://a.example' }",
            "src/pages/words/[...slug].astro": "await getCollection('blog')",
        },
        "src/content/blog/Sea Tides.mdx",
        "/words/sea-tides/",
    ),
    (
        "eleventy",
        {
            ".eleventy.js": 'c.addPassthroughCopy("src/assets"); return {dir: {input: "src"}}',
            "src/_data/site.json": '{"url": "https://a.example"}',
            "src/posts/posts.json": '{"permalink": "/p/{{ page.fileSlug }}/"}',
        },
        "src/posts/2026-05-04-tides.md",
        "/p/tides/",
    ),
    (
        "hexo",
        {"_config.yml": "url: https://a.example\npermalink: :category/:year/:title.html"},
        "source/_posts/sea/tides.md",
        "/uncategorized/2026/sea/tides.html",
    ),
    (
        "docusaurus",
        {
            "website/docusaurus.config.ts": "{url: 'https://a.example', baseUrl: '/', "
            "docs: {routeBasePath: '/'}, blog: {routeBasePath: 'news'}}"
        },
        "website/blog/2026-05-04-tides/index.md",
        "/news/2026/05/04/tides",
    ),
    (
        "mkdocs",
        {
            "mkdocs.yml": "site_url: https://a.example\nx: !!python/name:a.b\nplugins:\n- search\n"
            "- blog: {post_url_date_format: yyyy}"
        },
        "docs/blog/posts/tides.md",
        "/blog/2026/low--high-tides/",
    ),
    (
        "pelican",
        {
            "pelicanconf.py": "raise SystemExit\nSITEURL = ''\nARTICLE_URL = '{date:%Y/%m}/{slug}/'",
            "publishconf.py": "SITEURL = 'https://a.example'",
        },
        "content/tides.md",
        "/2026/05/low-high-tides/",
    ),
]


@pytest.mark.parametrize(("generator", "files", "path", "url"), SITES, ids=[site[0] for site in SITES])
def test_a_site_is_read_from_its_own_settings(tmp_path, generator, files, path, url):
    snapshot = snapshot_of(tmp_path, files | {path: POST})
    site = detect_site(snapshot)
    post = read_post(snapshot, site.settings, path)
    assert (site.settings.site.generator, site.settings.site.url) == (generator, "https://a.example/")
    assert url_path(site.settings, post) == url
    assert not site.guessed & {"url", "permalink"}
    assert (
        parse_settings(yamlfile.dump(msgspec.json.decode(msgspec.json.encode(site.settings))).encode())
        == site.settings
    )
    cover, reference = cover_home(snapshot, site.settings, post)
    assert resolve(BlobSnapshot(snapshot.repo, {cover: "0"}), site.settings, post, reference) == cover


@pytest.mark.parametrize(
    ("generator", "permalink", "path", "fields", "url"),
    [
        ("pelican", "/{slug_or_title}.html", "a.md", "title: A - b_c / d", "/a-b_c-d.html"),
        (
            "pelican",
            "/{slug_or_title}.html",
            "a.md",
            "title: Un été à Straße Øre",
            "/un-ete-a-strasse-ore.html",
        ),
        ("pelican", "/{category}/{title}/", "a.md", "title: Top", "/misc/top/"),
        ("pelican", "/{category}/{title}/", "a/b/deep.md", "title: Deep", "/b/deep/"),
        ("pelican", "/{category}/{title}/", "bun/index.md", "title: Bundle", "/bun/bundle/"),
        ("pelican", "/p/{slug_or_title}/", "a.md", "title: Мир\nslug: My_Name\nlang: de", "/My_Name-de.html"),
        ("eleventy", "/posts/{slug}/", "same/same.md", "title: Same", "/posts/same/"),
        (
            "eleventy",
            "/{title}/",
            "a.md",
            "title: What's new in C++ & Go 1.22?",
            "/whats-new-in-c-and-go-1-22/",
        ),
        ("eleventy", "/{title}/", "a.md", "title: Über Straßen", "/ueber-strassen/"),
    ],
)
def test_addresses_that_the_real_generator_gave(generator, permalink, path, fields, url):
    settings = external(generator, permalink=permalink)
    post = parse_post(settings, f"{settings.posts}/{path}", f"---\n{fields}\n---\nText".encode())
    assert url_path(settings, post) == url


@pytest.mark.parametrize(("generator", "key"), [("pelican", "slug"), ("eleventy", "permalink")])
def test_a_title_that_the_generator_romanises_is_not_guessed_at(generator, key):
    settings = external(generator, permalink="/{slug_or_title}/")
    with pytest.raises(BadInput, match=f"Add `{key}`"):
        url_path(settings, parse_post(settings, f"{settings.posts}/a.md", "# Привет".encode()))


@pytest.mark.parametrize(("copied", "folder"), [('"images"', "images"), ('{"./www/": "/"}', "www/images")])
def test_a_cover_goes_where_eleventy_copies_from(tmp_path, copied, folder):
    snapshot = snapshot_of(tmp_path, {".eleventy.js": f"c.addPassthroughCopy({copied})", "posts/a.md": POST})
    settings = detect_site(snapshot).settings
    home = cover_home(snapshot, settings, read_post(snapshot, settings, "posts/a.md"))
    assert home == (f"{folder}/a-cover.png", "/images/a-cover.png")


def test_another_languages_posts_are_named_as_unguarded(tmp_path):
    names = (
        "content/en/posts/a.md",
        "content/en/posts/b.adoc",
        "content/de/posts/a.md",
        "themes/t/posts/a.md",
    )
    for config in ("", 'contentDir = "content/en"'):
        snapshot = snapshot_of(
            tmp_path / str(len(config)), {"hugo.toml": config} | dict.fromkeys(names, POST)
        )
        assert unguarded_folders(snapshot, detect_site(snapshot).settings) == [("content/de/posts", 1)]


def test_what_the_site_does_not_settle_is_marked_as_guessed(tmp_path):
    settings = (
        "baseURL = 'https://example.org/'\ntimeZone = 'Asia/Tokyo'\nbuildDrafts = "
        "true\n[permalinks]\nposts = '/:weekday/'"
    )
    files = {"hugo.toml": settings, "content/posts/a.md": "---\ncover:\n  image: a.png\n---\n"}
    site = detect_site(snapshot_of(tmp_path, files))
    assert (site.settings.timezone, site.settings.site.cover_field, site.guessed) == (
        "Asia/Tokyo",
        "cover.image",
        {"url", "permalink"},
    )
    assert "buildDrafts" in site.notes[0]
    assert "{weekday}" in site.notes[1]


ROUTE = {
    "src/pages/notes/[slug].astro": "getCollection('blog')",
    "src/pages/a/long/way/below/about.astro": "",
}


@pytest.mark.parametrize(("pages", "permalink"), [({}, "/blog/{slug}/"), (ROUTE, "/notes/{slug}/")])
def test_astros_route_is_looked_for_among_all_its_pages(tmp_path, pages, permalink):
    files = {"astro.config.mjs": "", "src/content/blog/a.md": POST} | pages
    assert detect_site(snapshot_of(tmp_path, files)).settings.site.permalink == permalink


def test_another_programs_settings_are_no_site(tmp_path):
    files = {
        "config.toml": "port = 1",
        "config.json": "{",
        "content/posts/a.md": POST,
        "node_modules/a/mkdocs.yml": "",
    }
    assert detect_site(snapshot_of(tmp_path, files)) is None


def test_front_matter_does_not_move_a_builtin_page():
    post = post_of("---\nslug: b\nurl: /c/\n---\n", name="ü/a #1.md")
    assert (
        page_url("https://a.example/blog/", url_path(BUILTIN, post))
        == "https://a.example/blog/posts/%C3%BC/a%20%231/"
    )


@pytest.mark.parametrize(
    ("settings", "fields", "cause"),
    [
        (Settings(site=Site(permalink="/{nope}/")), "", "no field {nope}"),
        (Settings(site=Site(permalink="/{year}/{slug}/")), "", "no date"),
        (external("hugo"), "url: /../a/", "no plain path"),
        (external("hugo"), "url: https://b.example/a/", "no plain path"),
        (external("eleventy"), "permalink: '/{{ a }}/'", "template"),
    ],
)
def test_an_address_that_cannot_be_worked_out(settings, fields, cause):
    with pytest.raises(BadInput, match=cause):
        url_path(settings, post_of(f"---\n{fields}\n---\n", settings))


def test_the_builtin_starter_has_a_title_and_todays_date():
    made = new_post(BlobSnapshot(None, {}), Settings(timezone="Asia/Tokyo"), "Keeping a log", NOW)
    assert made == ("content/posts/keeping-a-log.md", b"---\ntitle: Keeping a log\ndate: 2026-07-01\n---\n\n")


def test_a_new_post_follows_the_newest_one_and_replaces_none(tmp_path):
    newest = '{"title": "B", "pubDate": "2026-05-05", "layout": "note", "description": "D"}\n'
    files = {"src/content/blog/old.md": POST, "src/content/blog/2026/06/b/index.mdx": newest}
    snapshot, settings = snapshot_of(tmp_path, files), external("astro")
    path, data = new_post(snapshot, settings, "C", NOW)
    assert path == "src/content/blog/2026/06/c/index.mdx"
    assert msgspec.json.decode(data) == {
        "title": "C",
        "pubDate": "2026-06-30",
        "layout": "note",
        "description": "",
    }
    with pytest.raises(BadInput, match="exists"):
        new_post(snapshot, settings, "B", NOW)


@given(st.text().filter(one_line), st.sampled_from([BUILTIN, *map(external, ("hugo", "jekyll", "pelican"))]))
def test_any_title_is_read_back(title, settings):
    post = parse_post(settings, *new_post(BlobSnapshot(None, {}), settings, title, NOW))
    assert (post.title, post.problem, post.hidden, post.date.day) == (one_line(title), None, False, 30)
    assert (settings.site.generator == "pelican" and not title.isascii()) or url_path(settings, post)


def test_a_cover_replaces_no_file_and_stays_out_of_a_shared_bundle(tmp_path):
    names = ["a/index.md", "a/cover.png", "b/index.md", "b/index.fr.md", "c.md"]
    snapshot = snapshot_of(tmp_path, {f"content/posts/{name}": POST for name in names})
    homes = [
        cover_home(snapshot, BUILTIN, post_of(POST, name=name))[1]
        for name in ("a/index.md", "b/index.md", "c.md")
    ]
    assert homes == ["cover-2.png", "../_covers/b-cover.png", "c-cover.png"]
