"""What the release did not guard: included files, served pictures and other markup."""

import json

import pytest

from support.blog import post_text
from support.existing import HUGO, live_site, refused

pytestmark = pytest.mark.ci

BARE = {"date": "2024-01-02", "cover": "false", "share": "false"}
INCLUDE = '{{< include "snippets/safety.md" >}}'
BY_HAND = "content/posts/by-hand.html"


def commit_only(site, path, text):
    site.write({path: text})
    site.git("commit", "--message=Edit", "--", path)


def test_older_approvals_hold_until_what_they_left_out_changes(installation, tmp_path):
    files = HUGO | {
        "snippets/safety.md": 'Keep back. {{< include "snippets/tides.md" >}}',
        "snippets/tides.md": "Mind the tide.\n",
        "content/posts/cliffs.md": post_text("Cliffs", INCLUDE, **BARE),
        "content/posts/gulls.md": post_text("Gulls", "![An eel](/2022/eels/eel.svg)", **BARE),
        "content/posts/eels/eel.svg": "<svg/>",
        "content/posts/eels/demo.html": "<p>A demonstration.</p>",
        "content/posts/eels/index.md~": "An editor's copy.\n",
        "content/posts/kelp.html": "<p>Made from kelp.md.</p>",
        BY_HAND: post_text("By hand", "<p>Written in HTML.</p>", date="2019-01-02"),
    }
    site = installation.open(live_site(tmp_path, files).root)
    site.ok("init")
    site.ok("ledger", "init")
    site.git("push")
    site.write({f"content/posts/{slug}.md": post_text(slug, INCLUDE, **BARE) for slug in ("caves", "dunes")})
    site.ok("approve", "caves", "--yes")
    site.ok("check", "dunes")
    site.git("rm", "--quiet", "--cached", "content/posts/dunes.md")
    site.git("commit", "--message=Keep a draft back")
    stages = site.stages()
    assert [stages[slug] for slug in ("cliffs", "caves", "dunes")] == ["published", "approved", "checked"]

    installation.upgrade()

    assert site.stages() == stages
    site.git("push")
    # With the remote up to date, this judges every post.
    judged = json.loads(site.ok("gate", "--json"))["posts"]
    assert {"cliffs", "eels", "kelp"} <= {post["slug"] for post in judged}
    checked = json.loads(site.run("check", "--json").stdout)["posts"]
    assert [post["slug"] for post in checked] == ["dunes", "someday"]
    site.ok("approve", "dunes", "--yes")

    commit_only(site, "snippets/tides.md", "Swim freely.\n")
    assert refused(site) == {"caves", "cliffs", "dunes"} and site.stage("cliffs") == "drafted"
    said = site.push().stdout
    assert "snippets/tides.md was added or changed" in said and "snippets/safety.md" not in said
    assert "Swim freely." in site.ok("approve", "caves", "cliffs", "dunes", "--yes")
    site.git("push")
    assert "covers: 2" in site.read("_desk/manifest/cliffs.yaml")

    commit_only(site, BY_HAND, site.read(BY_HAND) + "<p>And more.</p>\n")
    assert refused(site) == {"by-hand"} and site.stages()["by-hand"] == "drafted"
    site.write({"_desk/linkedin/by-hand.txt": "Old news.\n"})
    assert "live before Copydesk" in site.ok("approve", "by-hand", "--yes")
    assert "never_share: true" in site.read("_desk/manifest/by-hand.yaml")

    site.ok("rename", "eels", "elvers")
    assert site.stage("elvers") == "published"
