"""More folders of posts than one."""

import json
import shlex

import pytest

from support.blog import post_text
from support.existing import HUGO, JEKYLL, live_site, refused

BARE = {"cover": "false", "share": "false"}
LOGS = {
    "content/logs/knots.md": post_text("Knots", date="2020-01-02"),
    "content/logs/ropes/index.md": post_text("Ropes", date="2020-03-04"),
    "content/logs/later.md": post_text("Later", draft="true"),
    "content/about/index.md": post_text("About"),
}


def named_folders(output):
    return [line.partition("init --section ")[2] for line in output.splitlines() if "init --section" in line]


@pytest.mark.ci
def test_an_unguarded_folder_is_named_adopted_and_then_gated(tmp_path):
    config = HUGO["hugo.toml"] + 'logs = "/n/:year/:title/"\n'
    site = live_site(tmp_path, HUGO | LOGS | {"hugo.toml": config})
    assert named_folders(site.ok("init")) == ["content/logs", "content"]
    site.ok("ledger", "init")
    site.commit({"copydesk.yaml": "# Ask Ada first.\n" + site.read("copydesk.yaml").replace("\n", "\r\n")})
    site.git("push")
    before = site.read("copydesk.yaml")
    checks = json.loads(site.run("doctor", "--json").stdout)["checks"]
    fix = next(check["fix"] for check in checks if "content/logs" in check["said"])

    said = site.ok(*shlex.split(fix)[1:])

    assert "Adopted 2 posts" in said and named_folders(said) == ["content"]
    assert site.read("copydesk.yaml").startswith(before.replace("version: 1", "version: 2"))
    assert site.git("status", "--porcelain") == ""
    site.git("push")
    assert [site.stage(f"logs/{name}") for name in ("knots", "ropes", "later")] == [
        *("published", "published", "drafted")
    ]
    assert "guarded already" in site.ok("init", "--section", "content/posts")

    site.ok("new", "--section", "logs", "Sea legs")
    assert (site.root / "content/logs/sea-legs/index.md").exists()
    site.commit({"content/logs/sea-legs/index.md": post_text("Sea legs", date="2024-05-06", **BARE)})
    assert refused(site) == {"logs/sea-legs"}
    address = "https://sea.example/n/2024/sea-legs/"
    assert site.status("logs/sea-legs")["url"] == address
    for command in (["status"], ["check", "sea-legs"], ["approve", "logs/sea-legs", "--yes"]):
        assert address in site.ok(*command)
    site.ok("rename", "logs/sea-legs", "content/logs/legs")
    site.git("push", "--no-verify")
    assert site.stage("logs/legs") == "approved" and "Renamed from logs/sea-legs" in site.ok("log", "legs")


def test_a_push_cannot_escape_by_changing_the_sections(tmp_path):
    site = live_site(tmp_path, HUGO | LOGS | {"content/essays/old.md": post_text()})
    site.ok("init", "--section", "content/logs")
    settings, start = site.read("copydesk.yaml"), site.git("rev-parse", "HEAD")

    def judged(text, files):
        site.git("reset", "--hard", start)
        site.commit({"copydesk.yaml": text, **files})
        return refused(site, start)

    added = settings + "  essays: {posts: content/essays}\n"
    assert judged(added, {"content/essays/new.md": post_text()}) == {"essays/new"}
    adopted, rumour = {"logs/knots", "logs/ropes"}, {"content/logs/rumour.md": post_text()}
    assert judged(settings.partition("sections:")[0], rumour) == {*adopted, "logs/rumour"}
    moved = settings.replace("content/logs", "content/essays")
    both = rumour | {"content/essays/new.md": post_text()}
    assert judged(moved, both) == {*adopted, "logs/rumour", "logs/new"}

    site.git("reset", "--hard", start)
    site.git("mv", "content/logs", "content/jottings")
    site.commit({"copydesk.yaml": settings.replace("content/logs", "content/jottings")})
    site.ok("approve", *adopted, "--yes")
    assert refused(site, start) == set()


def test_a_jekyll_collection_hides_nothing_for_lack_of_a_date(tmp_path):
    config = JEKYLL["_config.yml"] + "collections: {notes: {output: true}}\n"
    site = live_site(tmp_path, JEKYLL | {"_config.yml": config, "_notes/knots.md": post_text()})
    assert named_folders(site.ok("init")) == ["_notes"]
    site.ok("init", "--section", "_notes")
    assert site.status("notes/knots")["url"] == "https://sea.example/notes/knots.html"
    site.commit({"_notes/rumour.md": post_text(), "_notes/draft.md": post_text(published="false")})
    assert refused(site) == {"notes/rumour"}


@pytest.mark.ci
def test_the_builtin_site_publishes_a_section_and_adopts_none_of_it(blog):
    blog.commit({"essays/knots.md": post_text("Knots", **BARE), "essays/draft.md": post_text()})
    blog.git("push", "--no-verify")
    blog.ok("init", "--section", "essays")
    blog.ok("approve", "essays/knots", "--yes")
    blog.git("push")
    assert [page.name for page in (blog.local_site / "essays").iterdir()] == ["knots"]


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ("[notes]", "a line for each"),
        ("{a/b: {posts: notes}}", "must be a name"),
        ("{notes: {}}", "needs `posts`"),
        ("{notes: {posts: content/posts/}}", "the posts folder"),
        ("{notes: {posts: ../notes}}", "inside the repository"),
    ],
)
def test_a_bad_section_is_refused_at_its_line(blog, sections, cause):
    blog.write({"copydesk.yaml": f"version: 2\nsections: {sections}\n"})
    said = blog.run("status").output
    assert cause in said and "copydesk.yaml:2" in said
