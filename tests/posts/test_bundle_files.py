"""What lies in a bundle without being its post's, and what is its post's under another path."""

import subprocess

import pytest

from support.blog import post_text
from support.existing import HUGO, live_site, refused
from support.linkedin import picture

BARE = {"cover": "false", "share": "false"}
LEFTOVERS = ("index.md~", "#index.md#", ".index.md.swp", "index.md.orig", "pool.png.bak", ".DS_Store")


def bundle(**fields):
    files = {
        "index.md": post_text("Pools", "![A pool](pool.png)", **BARE, **fields),
        "index.fr.md": post_text("Mares", "![Une mare](pool.png) ![Un secret](secret.png)", draft="true"),
        **dict.fromkeys(("pool.png", "secret.png"), picture()),
        **dict.fromkeys((*LEFTOVERS, "depths.csv"), "Some words.\n"),
    }
    return {f"content/posts/pools/{name}": data for name, data in files.items()}


def test_leftovers_and_a_drafts_picture_are_neither_committed_nor_served(blog):
    blog.write(bundle())
    blog.ok("approve", "pools", "--yes")
    committed = blog.git("ls-files", "content/posts/pools").split()
    assert [path.rpartition("/")[2] for path in committed] == ["depths.csv", "index.md", "pool.png"]
    blog.commit()
    blog.git("push")
    served = {file.name for file in (blog.local_site / "posts/pools").iterdir()}
    assert served == {"depths.csv", "index.html", "pool.png"} and blog.stage("pools") == "published"


@pytest.mark.ci
def test_an_outside_site_is_not_sent_what_it_would_serve_unapproved(tmp_path):
    site = live_site(tmp_path, HUGO)
    site.ok("init")
    site.ok("ledger", "init")
    site.write(bundle(date="2024-01-02"))
    site.ok("approve", "pools", "--yes")
    site.git("push")
    for name in ("index.md.orig", "index.fr.md", "secret.png"):
        path = f"content/posts/pools/{name}"
        assert site.git("ls-files", path) == ""
        site.git("add", path)
        site.git("commit", "--message=Add too much")
        assert refused(site) == {"pools"}
        if name == "index.md.orig":
            advice = next(line for line in site.push().stdout.splitlines() if "git rm -q --cached" in line)
            subprocess.run(advice[advice.index("git rm") :], shell=True, cwd=site.root, check=True)
            assert refused(site, "origin/main") == set() and (site.root / path).exists()


def test_a_picture_that_is_named_by_its_served_path_is_found_and_covered(tmp_path):
    shown = {
        "/maps/bay.png": "maps/bay.png",
        "/2024/rock-pools/pool.png": "posts/pools/pool.png",
        "/2022/eels/img/eel.png": "posts/eels/img/eel.png",
        "../../2022/eels/elver.png": "posts/eels/elver.png",
    }
    files = {path.replace("content/", "content/en/"): text for path, text in HUGO.items()}
    files |= {f"content/en/{path}": "A picture." for path in shown.values()}
    site = live_site(tmp_path, files | {"hugo.toml": 'contentDir = "content/en"\n' + HUGO["hugo.toml"]})
    site.ok("init")
    body = " ".join(f"![A picture]({address})" for address in shown)
    site.write({"content/en/posts/pools/index.md": post_text("Rock pools", body, date="2024-01-02", **BARE)})
    said = site.ok("approve", "pools", "--yes")
    assert all(f"content/en/{path}" in said for path in shown.values())
    site.commit({"content/en/maps/bay.png": "Another picture."})
    assert refused(site) == {"pools"}

    site.write(
        {"content/en/posts/pools/index.md": post_text(body="![](/2023/eels/elver.png)", date="2024-01-02")}
    )
    assert "[missing-image]" in site.run("check", "pools").output
