import json
import subprocess
from urllib.parse import unquote, urljoin

import pytest

from copydesk.approval.entry import Entry, encode
from copydesk.checks.run import run_rules
from copydesk.checks.site_index import SiteIndex
from copydesk.posts.post import read_post
from support.git import snapshot_of
from support.posts import BUILTIN, external
from support.real_sites import INSTALLED, installed

RULES = ("missing-page", "missing-anchor", "unpublished-link", "broken-link")
LIVE = encode(Entry(version=1, id="0" * 16, never_share=True))


def page(fields="", body="Text.\n"):
    return f"---\ntitle: A\n{fields}\n---\n{body}"


def linking(links):
    return page(body="## Here\n\n" + "".join(f"[a]({link})\n\n" for link in links) + "A.[^n]\n\n[^n]: B.\n")


def faults(folder, settings, files, links, name="new.md"):
    """The finding on each link that has one."""
    path = f"{settings.posts}/{name}"
    snapshot = snapshot_of(folder, files | {path: linking(links)})
    found = run_rules(snapshot, settings, read_post(snapshot, settings, path))
    return {links[(one.line - 7) // 2]: one for one in found if one.rule in RULES}


HELLO = "## Set up\n\n## Set up\n\n## C++ & `Go`?\n\n## Été {#summer}\n\n## 潮\n\n"
HELLO += '<a id="raw"></a>\n\n```\n## Code\n```\n'
HUGO_SITE = {
    "hugo.toml": 'baseURL = "https://sea.example/"\n[markup.goldmark.renderer]\nunsafe = true\n'
    '[permalinks]\nnotes = "/n/:title/"\n',
    "layouts/_default/single.html": '<nav id="menu"></nav>{{ .Content }}',
    "layouts/_default/list.html": "{{ .Title }}.",
    "content/about.md": page(body="## Team\n"),
    "content/contact/index.md": page(),
    "content/docs/deep/_index.md": page(),
    "content/docs/deep/Guide One.md": page(),
    "content/notes/first.md": page(),
    "content/posts/hello.md": page("tags: [Sea Life]\ncategories: [Moon]\naliases: [/old/hi/]", HELLO),
    "content/posts/filed.md": page("slug: renamed"),
    "content/posts/bundle/index.md": page(),
    "content/posts/bundle/data.txt": "1",
    "content/posts/secret.md": page("draft: true\ntags: [hush]"),
    "content/posts/later.md": page("date: 2999-01-01"),
    "static/files/a.txt": "1",
    "static/app/index.html": "1",
    **{f"_desk/manifest/{slug}.yaml": LIVE for slug in ("hello", "filed", "bundle", "later")},
}
SOUND = """
/ /posts/ /posts/hello/ /posts/hello /posts/hello/index.html /posts/hello/?a=b ../hello/ ../../about/#team
https://sea.example/posts/hello/#set-up /posts/renamed/ /old/hi/ /tags/ /tags/sea-life/ /categories/moon/
/contact/ /docs/ /docs/deep/ /docs/deep/guide-one/ /n/a/ /files/a.txt /app/ /posts/bundle/data.txt /index.xml
#here #fn:1 #menu #top /posts/hello/#set-up-1 /posts/hello/#c--go /posts/hello/#summer /posts/hello/#raw
/posts/hello/#%E6%BD%AE https://other.example/posts/helo/
""".split()  # noqa: SIM905
DEAD = """
/posts/helo/ /posts/Hello/ ../helo/ hello/ https://sea.example/posts/gone/ /posts/filed/ /posts/hello.html
/abuot/ /nowhere/ /notes/first/ /tags/sea/ /tags/hush/ /files/b.txt /files/b.pdf /posts/bundle/gone.txt
hello.md /posts/secret/ /posts/later/ #there #Here #fn:2 /about/#staff /posts/hello/#set-up-2
/posts/hello/#été /posts/hello/#code /posts/hello/#c-go
""".split()  # noqa: SIM905
HUGO = external("hugo", url="https://sea.example/")


def test_a_hugo_site_is_followed_with_no_build(tmp_path):
    refs = [
        f'{{{{< ref "{name}" >}}}}' for name in ("hello", "/about.md#team", "helo.md", "secret", "hello#no")
    ]
    found = faults(tmp_path, HUGO, HUGO_SITE, SOUND + DEAD + refs)
    assert set(found) == {*DEAD, *refs[2:]}
    slip = found["/posts/helo/"]
    assert (slip.column, slip.end_column) == (5, 17) and "mean `/posts/hello/`?" in slip.message
    assert "mean `#here`?" in found["#Here"].message and "mean `hello.md`?" in found[refs[2]].message
    assert "a draft" in found["/posts/secret/"].message and "for 2999" in found["/posts/later/"].message


@pytest.mark.parametrize("checker", [pytest.param("lychee", marks=installed("lychee"))])
def test_a_link_checker_finds_the_same_in_what_hugo_builds(tmp_path, checker):
    found, out = faults(tmp_path, HUGO, HUGO_SITE, SOUND + DEAD), tmp_path / "public"
    subprocess.run(["hugo", "--quiet"], cwd=tmp_path, check=True)
    flags = [
        "--offline",
        "--include-fragments",
        "--index-files=index.html",
        "--format=json",
        f"--root-dir={out}",
    ]
    flags += ["--remap", f"https://sea.example/(.*) file://{out}/$1", out / "posts/new/index.html"]
    ran = subprocess.run(
        [INSTALLED / checker / "env/bin" / checker, *flags], capture_output=True, check=False
    )
    (errors,) = json.loads(ran.stdout)["error_map"].values()

    def place(link):
        return urljoin(
            "/posts/new/", unquote(link).removeprefix(f"file://{out}").removeprefix(HUGO.site.url[:-1])
        )

    def plain(link):
        return place(link).replace("index.html", "").replace("/#", "#").rstrip("/")

    assert {plain(error["url"]) for error in errors} == set(map(plain, found))


def test_nothing_is_said_of_what_only_a_theme_or_the_host_knows(tmp_path):
    files = HUGO_SITE | {
        "hugo.toml": 'theme = "elsewhere"',
        "static/_redirects": "/posts/was/* /posts/ 301\n",
    }
    unknown = ["/search/", "/posts/page/2/", "/posts/was/here/", "hello.md", "/fonts/a.woff"]
    dead = ["/posts/gone/", "/abuot/", "/tags/gone/"]
    assert list(faults(tmp_path, HUGO, files, unknown + dead)) == dead


def test_jekyll_has_tags_of_its_own_and_dates_in_its_addresses(tmp_path):
    files = {
        "_posts/2026-01-02-tides.md": page("redirect_from: /2020/01/01/old.html", "## Neap\n"),
        "_desk/manifest/2026-01-02-tides.yaml": LIVE,
        "team.md": page("permalink: /about/", "## Who\n"),
    }
    sound = [
        "{% post_url 2026-01-02-tides %}#neap",
        "{% link team.md %}",
        "/about/#who",
        "/2020/01/01/old.html",
    ]
    sound += ["{{ site.baseurl }}/2026/01/02/tides", "/archive/", "/2026/01/"]
    dead = ["{% post_url 2026-01-03-tides %}", "{% link gone.md %}", "/2026/01/03/tides.html", "/about/#why"]
    found = faults(tmp_path, external("jekyll"), files, sound + dead, "2026-02-02-new.md")
    assert list(found) == dead and all(one.column for one in found.values())
    assert "mean `/2026/01/02/tides.html`?" in found[dead[2]].message


def test_the_builtin_site_names_a_draft_and_a_withdrawn_post(tmp_path):
    withdrawn = {"version": 1, "id": "1" * 16, "withdrawal": {"by": "Ada", "at": "2026-01-01T00:00:00Z"}}
    files = {f"content/posts/{slug}.md": page("tags: [C++]", HELLO) for slug in ("hello", "draft", "down")}
    files |= {"content/manifest/hello.yaml": LIVE, "content/manifest/down.yaml": json.dumps(withdrawn)}
    sound = ["hello.md#set-up-1", "../hello/#summer", "/tags/c-plus-plus/", "/feed.xml", "/page/2/", "#fn1"]
    found = faults(tmp_path, BUILTIN, files, [*sound, "draft.md", "/posts/down/", "hello.md#code", "hello"])
    assert [one.message.partition("` ")[2] for one in found.values()] == [
        "leads to draft, which is a draft. Publish it first, or with this post.",
        "leads to down, which is withdrawn. Link elsewhere.",
        "names no heading or id in content/posts/hello.md.",
        "leads to no page of the site. Did you mean `/posts/hello/`?",
    ]
    assert SiteIndex(snapshot_of(tmp_path / "again", files), BUILTIN).tags == ["C++"]


@pytest.mark.parametrize("settings", [BUILTIN, HUGO], ids=["builtin", "hugo"])
def test_a_file_in_the_posts_own_bundle_is_served(tmp_path, settings):
    files = {"content/posts/new/data.csv": "1", "content/posts/new/more/a b.pdf": "1"}
    links = ["data.csv", "./data.csv?v=2", "more/a%20b.pdf", "gone.csv"]
    assert list(faults(tmp_path, settings, files, links, "new/index.md")) == ["gone.csv"]
