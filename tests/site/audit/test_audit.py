"""`copydesk audit`, on a site whose build is made by hand, so that each test can plant what it likes."""

import html
import json
import shutil

import pytest

from copydesk.net import loopback
from copydesk.net.loopback import Response
from copydesk.site.audit import sources
from support.blog import Host, post_text
from support.existing import live_site
from support.git import write
from support.site import image

SHARED = "The harbour office opens at nine on weekdays."
FOOTER = "Written on a boat, and sent ashore by pigeon."
THEME = "This site keeps no cookies and counts no visitors."  # from a theme that is not in the repository
SECRET = "We haven't told the crew that the \"Marten\" is sold -- R&D's *whole* budget went on her engine."
AS_BUILT = (
    "We haven’t told the crew that the “Marten” is sold – R&amp;D’s <em>whole</em> budget went on her engine."
)
JAPANESE, ARABIC = (
    "来月から港の使用料が二倍になることが決まりました。",
    "قَرَّرَ المجلس إغلاق الميناء القديم في الشهر المقبل.",
)
DRAFT = "\n\n".join(
    [SECRET, SHARED, FOOTER, THEME, "## Contents", JAPANESE, ARABIC, "![](/logo.png) ![](plan.png)"]
)
FILES = {
    "hugo.toml": 'baseURL = "URL"\n',
    "layouts/single.html": f'<img src="/logo.png">{{{{ .Content }}}}<footer>{FOOTER}</footer>',
    "static/logo.png": image("teal"),
    "content/posts/kelp.md": post_text("Kelp", f"It is brown and tall. {SHARED}"),
    "content/posts/eels.md": post_text("Eels", "They travel as far as the Sargasso Sea to spawn."),
    "content/posts/sale/index.md": post_text("Farewell", DRAFT, draft="true"),
    "content/posts/sale/plan.png": image("red"),
}


def page(title, body):
    top = f"<title>{title} | Sea</title><a href=/about/>Us</a><a href=/contact/><a href=/links/>"
    return f"{top}<h2>Contents</h2><h1>{title}</h1><p>{body}<footer>{FOOTER}<p>{THEME}"


BUILD = {
    "index.html": page("Home", "<a href=posts/kelp/>Kelp</a>"),
    **{f"{name}/index.html": page(name, "Ask us.") for name in ("about", "contact", "links")},
    "logo.png": image("teal"),
    "posts/kelp/index.html": page("Kelp", f"It is brown and tall. {SHARED}"),
    "posts/eels/index.html": page("Eels", "They travel as far as the Sargasso Sea to spawn."),
}


@pytest.fixture
def host(tmp_path):
    host = Host(tmp_path / "www")
    write(host.folder, BUILD)
    with loopback.serving(host) as host.url:
        yield host


@pytest.fixture
def site(tmp_path, host):
    site = live_site(
        tmp_path, {path: text for path, text in FILES.items() if isinstance(text, str)}, host.url
    )
    site.commit({path: data for path, data in FILES.items() if isinstance(data, bytes)})
    site.git("push")
    site.ok("init")
    return site


def audited(site, *folder):
    result = site.run("audit", "--json", *folder)
    report = json.loads(result.stdout)
    assert result.exit_code == int(any(report.values())), result.output
    return {(one["slug"], one["where"]) for one in report["leaks"]}, report["missing"]


def test_a_draft_is_found_in_every_disguise_and_the_sites_own_words_are_not(site, host):
    assert audited(site, host.folder) == (set(), [])
    planted = {
        "page.html": page("News", AS_BUILT),
        "excerpt.html": page(
            "News", "We haven&rsquo;t told\nthe crew that the &ldquo;Marten&rdquo; is sold&hellip;"
        ),
        "meta.html": f'<meta name=description content="{html.escape(SECRET)}">',
        "list.html": page("Posts", "<li><a href=/posts/sale/>Farewell</a> 3 min"),
        "feed.xml": f"<rss><item><description>{html.escape(f'<p>{AS_BUILT}</p>')}</description></item></rss>",
        "atom.xml": f"<feed><content><![CDATA[<p>{ARABIC.replace('َ', '')}</p>]]></content></feed>",
        "index.json": json.dumps([{"body": f"Intro\n{JAPANESE[:20]}"}]),
        "search.js": f"for(i=0;i<n;i++);var d=JSON.parse({json.dumps(json.dumps([AS_BUILT]))});a>b",
        "assets/3f9a.png": image("red"),
    }
    write(
        host.folder, planted | {"app.js": 'say("Farewell")', "tide.html": page("Tide", "A farewell to it.")}
    )
    assert audited(site, host.folder) == ({("sale", path) for path in planted}, [])
    said = site.run("audit", host.folder).output
    assert "assets/3f9a.png: content/posts/sale/plan.png" in said and "9 leaks" in said
    # A build that is committed must not pass for the site's templates.
    site.commit({"docs/sale.html": page("Farewell", DRAFT)})
    assert ("sale", "page.html") in audited(site, host.folder)[0]


def test_edits_embargoes_and_withdrawals_leak_and_a_due_post_is_missed(site, host):
    edit, later = "Ours grows a foot a day in June.", "The new crane arrives from Rotterdam by barge."
    site.write({"content/posts/crane.md": post_text("The crane", later, date="2999-01-01")})
    site.write({"content/posts/note.md": post_text("A note", "Only for the lists.", build="{render: never}")})
    site.ok("approve", "crane", "note", "--yes")
    write(host.folder, {"notes.html": page("A note", "Only for the lists.")})
    site.commit({"content/posts/kelp.md": post_text("Kelp", f"It is brown and tall. {edit} {SHARED}")})
    assert audited(site, host.folder) == (set(), [])

    (host.folder / "posts/eels").rename(host.folder / "elsewhere")
    assert audited(site, host.folder) == (set(), [])
    (host.folder / "elsewhere/index.html").rename(host.folder / "eels.txt")
    assert audited(site, host.folder) == (set(), [{"slug": "eels", "url": f"{host.url}/posts/eels/"}])

    site.ok("withdraw", "eels")
    site.commit({"content/posts/eels.md": None, "_desk/manifest/eels.yaml": None})
    write(host.folder, {"posts/kelp/index.html": page("Kelp", edit), "soon.html": page("Soon", later)})
    leaks = {("eels", "eels.txt"), ("kelp", "posts/kelp/index.html"), ("crane", "soon.html")}
    assert audited(site, host.folder) == (leaks, [])


def test_the_live_site_is_searched_on_its_own_host_and_within_limits(site, host, tmp_path, monkeypatch):
    other = Host(tmp_path / "other")
    with loopback.serving(other) as other.url:
        host.instead = lambda r: Response(302, headers={"Location": other.url}) if r.path == "/away" else None
        write(
            host.folder,
            {"index.html": page("Home", f'<a href="{other.url}/">Friend</a><a href=/away>Go</a>')},
        )
        assert audited(site) == (set(), [])
    assert other.log == [] and ("/away", 302) in host.log

    planted = {
        "unlinked/": page("News", AS_BUILT),
        "feed.xml": JAPANESE,
        "posts/sale/": page("News", ARABIC),
        "posts/sale/plan.png": image("red"),
    }
    write(host.folder, {path + "index.html" * path.endswith("/"): data for path, data in planted.items()})
    write(host.folder, {"sitemap.xml": f"<urlset><url><loc>{host.url}/unlinked/</loc></url></urlset>"})
    shutil.rmtree(host.folder / "posts/eels")
    leaks, missing = audited(site)
    assert leaks == {("sale", f"{host.url}/{path}") for path in planted}
    assert [one["slug"] for one in missing] == ["eels"]

    shutil.rmtree(host.folder)
    assert "answers 404" in site.run("audit").output and site.run("audit", host.folder).exit_code == 2
    write(host.folder, BUILD)
    host.instead = lambda request: Response(503) if request.path == "/feed.xml" else None
    monkeypatch.setattr(sources, "MOST_ADDRESSES", 8)
    result = site.run("audit")
    assert result.exit_code == 1 and "answers 503" in result.output and "at the limit" in result.output
