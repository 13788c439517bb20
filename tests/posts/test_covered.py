import pytest

from copydesk.config import Settings
from copydesk.posts.covered import cover_path, covered_files, resolve
from copydesk.posts.paths import bundle_of, find_posts, locate, slug_of
from copydesk.posts.post import read_post
from copydesk.repo.snapshot import snapshot_at
from copydesk.util.slugify import slugify
from support.git import commit, repo_of, snapshot_of
from support.posts import BUILTIN, PATH, external, post_of


@pytest.mark.parametrize(
    ("name", "slug", "bundle"),
    [
        ("a.md", "a", None),
        ("2026/v1.2.MarkDown", "2026/v1.2", None),
        ("a/index.mdx", "a", "content/posts/a"),
        ("a/index.ar.md", "a/index.ar", "content/posts/a"),
        ("index.md", "index", None),
        *(
            (name, None, None)
            for name in ("_index.md", "a/_index.fr.md", "README.md", "a.txt", ".#a.md", "md")
        ),
    ],
)
def test_slugs_and_bundles(name, slug, bundle):
    path = f"content/posts/{name}"
    assert (slug_of(BUILTIN, path), bundle_of(BUILTIN, path)) == (slug, bundle)


def test_the_desk_and_a_generators_own_pages_are_no_posts():
    assert slug_of(Settings(posts=".", desk="_desk"), "_desk/briefs/a.md") is None
    assert slug_of(Settings(posts="notes", desk="."), "notes/a.md") == "a"
    assert slug_of(external("pelican"), "content/pages/about.md") is None
    assert slug_of(external("docusaurus"), "blog/a/_part.mdx") is None


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Crème brûlée: it's 2× good!", "creme-brulee-its-2-good"),
        ("Мой ёжик", "мой-ёжик"),
        ("हिन्दी ブログ 한글", "हिन्दी-ブログ-한글"),
        ("../🚀", "post"),
        ("語" * 99, "語" * 40),
    ],
)
def test_slugify(title, slug):
    assert slugify(title) == slug


def test_locate_agrees_with_find_posts(tmp_path):
    names = ["a.md", "a.mD", "a/index.md", "a/b.md", "a/index.fr.md", "ü b.MDX"]
    snapshot = snapshot_of(tmp_path, {f"content/posts/{name}": "x" for name in names})
    found = find_posts(snapshot, BUILTIN)
    assert {slug: len(paths) for slug, paths in found.items()} == {
        "a": 3,
        "a/b": 1,
        "a/index.fr": 1,
        "ü b": 1,
    }
    assert {slug: locate(snapshot, BUILTIN, slug) for slug in found} == found
    assert locate(snapshot, BUILTIN, "../posts/a") == locate(snapshot, BUILTIN, "gone") == []


def test_a_post_covers_what_it_shows_and_nothing_else(tmp_path):
    body = (
        "---\ncover: c.png\n---\n"
        "![a](my%20a.png?v=2#x) ![b][b] [slides](s.pdf) [post](other.md) ![r](/r.png)\n"
        "![s](sp ace.png) `![c](code.png)` <!-- <img src='comment.png'> --> "
        "[brief](../sources/tides/a.txt)\n\n"
        '<video poster=p.png><source src="v.mp4"></video> <IMG SRCSET="1x.png, 2x.png 2x">\n\n'
        '{{< figure\n  src="f.png" >}}\n\n```\n![c](code.png)\n```\n\n[b]: b.png\n'
    )
    shown = [
        "c.png",
        "my a.png",
        "sp ace.png",
        "b.png",
        "s.pdf",
        "p.png",
        "v.mp4",
        "1x.png",
        "2x.png",
        "f.png",
    ]
    covered = [*(f"content/posts/{name}" for name in shown), "static/r.png", "content/linkedin/tides.txt"]
    others = [
        f"content/{name}"
        for name in ("posts/other.md", "posts/code.png", "posts/comment.png", "sources/tides/a.txt")
    ]
    snapshot = snapshot_of(tmp_path, dict.fromkeys(covered + others, "x") | {PATH: body})
    assert covered_files(snapshot, BUILTIN, post_of(body)) == sorted([PATH, *covered])


def test_a_bundle_is_covered_without_other_posts_and_with_its_links(tmp_path):
    names = ["index.md", "index.ar.md", "data/x.csv", "inner/index.md", "inner/y.png"]
    repo = repo_of(tmp_path, {f"content/posts/a/{name}": "x" for name in names})
    (tmp_path / "content/posts/a/link.png").symlink_to("data/x.csv")
    commit(tmp_path)
    post = read_post(snapshot_at(repo), BUILTIN, "content/posts/a/index.ar.md")
    assert post.language == "ar"
    assert covered_files(snapshot_at(repo), BUILTIN, post) == [
        f"content/posts/a/{name}" for name in ("data/x.csv", "index.ar.md", "link.png")
    ]


def test_no_reference_leaves_the_repository(tmp_path):
    snapshot = snapshot_of(tmp_path / "blog", {PATH: "x", "a.png": "x"})
    (tmp_path / "a.png").write_text("x")
    post = post_of("---\ncover: https://a.example/a.png\n---\n")
    assert resolve(snapshot, BUILTIN, post, "../../a.png") == "a.png"
    for reference in (
        "../../../a.png",
        "%2e%2e/%2e%2e/%2e%2e/a.png",
        "/../../a.png",
        "../../.git/HEAD",
        "a%00",
    ):
        assert resolve(snapshot, BUILTIN, post, reference) is None
    assert cover_path(snapshot, BUILTIN, post) is None


@pytest.mark.parametrize(
    ("generator", "body", "file"),
    [
        ("jekyll", "![a]({{ site.baseurl }}/assets/a.png)", "assets/a.png"),
        ("jekyll", '<img src="{{ "/assets/a.png" | relative_url }}">', "assets/a.png"),
        ("jekyll", "![a](/blog/assets/a.png)", "assets/a.png"),
        ("pelican", "![a]({static}/images/a.png)", "content/images/a.png"),
        ("hexo", "{% asset_img a.png A chart %}", "source/_posts/tides/a.png"),
        ("zola", '{{ picture(path="img/a.png") }}', "static/img/a.png"),
        ("astro", "import a from '../../assets/a.png';\n\n<Image src={a} />", "src/assets/a.png"),
        ("docusaurus", "<img src={require('@site/static/a.png').default} />", "static/a.png"),
        ("mkdocs", '=== "One"\n\n    !!! note\n\n        ![a](a.png)', "docs/blog/posts/a.png"),
    ],
)
def test_each_generators_way_to_show_a_file(tmp_path, generator, body, file):
    settings = external(generator, url="https://a.example/blog/")
    post = post_of(body, settings)
    assert covered_files(snapshot_of(tmp_path, {file: "x"}), settings, post) == sorted([post.path, file])


def test_an_outside_sites_pages_and_components_are_not_covered(tmp_path):
    body = "import A from '../a.jsx';\nimport B from './_b.mdx';\n\n[c](/c.html) {{< ref '../d.md' >}}"
    settings = external("docusaurus")
    snapshot = snapshot_of(tmp_path, dict.fromkeys(["a.jsx", "blog/_b.mdx", "static/c.html", "d.md"], "x"))
    assert covered_files(snapshot, settings, post_of(body, settings)) == ["blog/_b.mdx", "blog/tides.md"]
