"""What the release stored and installed goes on working after an upgrade in place."""

import os
import signal
import subprocess
import threading

import pytest

from copydesk import Stage
from copydesk.net.loopback import Response, serving
from support.blog import Host, post_text
from support.existing import HUGO, JEKYLL, build, live_site
from support.linkedin import picture, running
from support.models import verdict

pytestmark = pytest.mark.ci

BARE = {"cover": "false", "share": "false"}


def bundle(folder, **fields):
    """A post with its picture, and with what lay about in its folder."""
    return {
        f"{folder}/index.md": post_text("Rock pools", "Look closely.\n\n![A pool](pool.png)", **fields),
        f"{folder}/pool.png": picture(),
        f"{folder}/notes.txt": "Go back in May.\n",
        f"{folder}/.DS_Store": b"\0\0\0\1Bud1",
        f"{folder}/index.md~": "An editor's copy.\n",
    }


def approve_drafts(blog, *slugs):
    blog.ok("approve", *(blog.draft(slug, body=f"Notes on {slug}.") for slug in slugs), "--yes")


def shared(shares):
    """The slug of each share, with its number of comments."""
    return sorted((share.text.split()[-1].rstrip("."), len(share.comments)) for share in shares)


def test_signed_posts_keep_every_stage_and_each_is_shared_once(old_public, installation, server, tmp_path):
    blog, linkedin, host = old_public.blog, old_public.linkedin, old_public.host
    assert blog.run("login", "--token", stdin=os.environ.pop("LINKEDIN_ACCESS_TOKEN")).exit_code == 0
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    blog.commit({"allowed_signers": f"editor@blog.example {(tmp_path / 'key.pub').read_text()}"})
    blog.git("config", "copydesk.signingKey", tmp_path / "key")
    blog.configure(approvers="allowed_signers", roles={"writer": {"model": "writer", "base_url": server.url}})
    approve_drafts(blog, "live", "withdrawn", "first-name", "owed", "unknown", "unverified")
    blog.git("push")
    blog.ok("publish", "live", "withdrawn", "first-name")
    blog.ok("withdraw", "withdrawn")
    blog.ok("rename", "first-name", "renamed")
    blog.git("push")
    host.instead = lambda request: Response(404) if "unverified" in request.path else None
    linkedin.fail("comment", 429)
    assert blog.run("publish", "owed", "unverified", "withdrawn", "renamed").exit_code == 1
    linkedin.fail("share", 504, stored=True)
    assert blog.run("publish", "unknown").exit_code == 1
    approve_drafts(blog, "waiting")
    blog.ok("new", "--brief", "Idea")
    blog.ok("check", blog.draft("sound"))
    blog.commit({"content/posts/faulty.md": post_text(body="TODO: measure.", **BARE)})
    assert blog.run("advance", "faulty", "--budget=0").exit_code == 1
    blog.draft("rough")
    blog.commit()
    stages = {
        **{"idea": "briefed", "rough": "drafted", "faulty": "rejected", "sound": "checked"},
        **{
            "waiting": "approved",
            "unverified": "blog-only",
            "owed": "comment-owed",
            "unknown": "unconfirmed",
        },
        **{"live": "published", "renamed": "published", "withdrawn": "checked"},
    }
    assert blog.stages() == stages and set(stages.values()) == set(Stage)
    assert "signature" in blog.read("content/manifest/live.yaml")

    installation.upgrade()

    assert blog.stages() == stages and blog.git("status", "--porcelain") == ""
    blog.ok("gate", "HEAD", "HEAD")
    blog.git("push")
    clone = installation.open(old_public.clone("runner").root)
    assert clone.stages() == stages

    host.instead = None
    assert clone.run("publish").exit_code == 1
    finished = dict.fromkeys(("waiting", "unverified", "owed"), "published")
    assert clone.stages() == stages | finished
    assert old_public.page("withdrawn") is None and "/posts/renamed/" in old_public.page("first-name")

    (lost,) = (share for share in linkedin.shares() if "unknown" in share.text)
    blog.ok("reconcile", "unknown", "--posted", lost.urn)
    blog.ok("approve", "withdrawn", "--yes")
    blog.git("push")
    blog.ok("publish")
    assert blog.stages() == stages | finished | {"unknown": "published", "withdrawn": "published"}
    once = ["first-name", "live", "owed", "unknown", "unverified", "waiting", "withdrawn"]
    assert shared(linkedin.shares()) == [(slug, 1) for slug in once]
    assert len(linkedin.requests("share")) == len(once)


def test_the_releases_hooks_still_gate_and_publish(old_blog, installation, released):
    blog = old_blog
    blog.write(bundle("content/posts/pools", **BARE))
    blog.ok("approve", "pools", blog.draft("tides"), "--yes")
    blog.git("push")
    assert blog.stages() == {"pools": "published", "tides": "published"}

    installation.upgrade()

    approve_drafts(blog, "ebb")
    # Nothing new is used, so a colleague who has not upgraded can still read the approval.
    assert released.open(blog.root).stage("ebb") == "approved"
    blog.git("push")
    assert blog.stages() == dict.fromkeys(("ebb", "pools", "tides"), "published")
    assert "Notes on ebb" in (blog.local_site / "posts/ebb/index.html").read_text()
    assert (blog.local_site / "posts/pools/pool.png").read_bytes() == picture()
    assert shared(blog.local_shares()) == [("ebb", 1), ("tides", 1)]

    blog.commit({"content/posts/tides.md": post_text(body="Other words.")})
    here, there = blog.push(), blog.push("--no-verify")
    assert here.returncode == 1 and "refused tides" in here.stdout and "remote:" not in here.stdout
    assert "refused tides" in there.stdout and "pre-receive hook declined" in there.stdout


def assert_nothing_live_is_refused(site, stages):
    assert stages.items() <= site.stages().items()
    site.ok("gate", "HEAD", "HEAD")
    site.commit({"README.txt": "About this site.\n"})
    site.git("push")


def test_an_adopted_hugo_site_stays_live_and_is_not_shared_again(installation, tmp_path):
    include = '{{< include "snippets/safety.md" >}}'
    files = HUGO | {
        # Recent versions of Hugo build a post in HTML only for a site that asks for it.
        "hugo.toml": HUGO["hugo.toml"] + '[security]\nallowContent = ["^text/(markdown|html)$"]\n',
        "layouts/shortcodes/include.html": "{{ readFile (.Get 0) }}",
        "snippets/safety.md": "Never turn your back on the sea.\n",
        "content/posts/cliffs.md": post_text("Cliffs", f"They crumble.\n\n{include}", date="2020-02-03"),
        "content/posts/by-hand.html": post_text("By hand", "<p>Written in HTML.</p>", date="2019-01-02"),
        "content/posts/eels/notes.txt": "Ask about elvers.\n",
    }
    host = Host(tmp_path / "www")
    with serving(host) as url, running(tmp_path / "linkedin", duplicate_window=0) as linkedin:
        site = installation.open(live_site(tmp_path, files, url).root)
        site.ok("init")
        site.configure(linkedin={"mode": "api", "author": linkedin.author}, site={"verify_timeout": 0})
        site.ok("ledger", "init")
        site.write(bundle("content/posts/pools", date="2024-01-02", **BARE))
        site.write(
            {
                "content/posts/caves.md": post_text("Caves", f"They flood.\n\n{include}", date="2024-03-04"),
                "_desk/linkedin/caves.txt": "A few words on caves.\n",
            }
        )
        site.ok("approve", "pools", "caves", "--yes")
        site.git("push")
        build(tmp_path, ["hugo"], host.folder)
        site.ok("publish")
        live = dict.fromkeys(("caves", "cliffs", "eels", "kelp", "pools"), "published")
        assert site.stages() == live | {"someday": "drafted"}

        installation.upgrade()

        assert_nothing_live_is_refused(site, live | {"someday": "drafted"})
        site.ok("publish")
        assert live.items() <= site.stages().items() and shared(linkedin.shares()) == [("caves", 1)]
        site.commit({"content/posts/rumour.md": post_text("Rumour", date="2024-05-06")})
        pushed = site.push()
        assert pushed.returncode == 1 and "refused rumour" in pushed.stdout


def test_files_that_are_now_read_otherwise_keep_their_standing(installation, tmp_path):
    files = HUGO | {
        "content/posts/eels/elvers.md": post_text("Elvers"),
        "content/posts/eels/notes.mdown": "Ask about elvers.\n",
        "content/posts/kelp.mdown": post_text("Kelp, as it was"),
        "content/posts/rare.mdown": post_text("Rare"),
        "content/posts/_index.old.md": post_text("Old"),
        "content/posts/ruled.md": "---" + post_text("Ruled", images="[/ruled.png]"),
        "static/ruled.png": "A picture.",
    }
    site = installation.open(live_site(tmp_path, files).root)
    site.ok("init")
    site.configure(site={"cover_field": "images.0"})
    site.git("push")
    live = dict.fromkeys(("eels", "eels/elvers", "kelp", "ruled"), "published")
    assert live.items() <= site.stages().items()

    installation.upgrade()

    assert_nothing_live_is_refused(site, live)
    site.commit({"content/posts/rare.mdown": post_text("Rarer")})
    assert "refused rare" in site.push().stdout


def test_jekyll_posts_with_includes_keep_their_approvals(installation, tmp_path):
    body = "They crumble.\n\n{% include safety.md %}"
    files = JEKYLL | {
        "_includes/safety.md": "Keep back.\n",
        "_posts/2020-02-03-cliffs.md": post_text(body=body),
    }
    site = installation.open(live_site(tmp_path, files).root)
    site.ok("init")
    site.ok("ledger", "init")
    site.git("push")
    site.write({"_posts/2024-03-04-caves.md": post_text("Caves", body, **BARE)})
    site.ok("approve", "2024-03-04-caves", "--yes")
    stages = site.stages()
    assert (stages["2020-02-03-cliffs"], stages["2024-03-04-caves"]) == ("published", "approved")

    installation.upgrade()

    assert_nothing_live_is_refused(site, stages)


def test_an_interrupted_draft_run_goes_on_from_its_checkpoint(old_blog, installation, server):
    blog, asked = old_blog, threading.Event()
    blog.configure(roles={name: {"model": name, "base_url": server.url} for name in ("writer", "checker")})
    blog.commit({"content/posts/kilns.md": post_text("Kilns", "It takes 41 hours.", **BARE)})
    mended = post_text("Kilns", "It takes 14 hours.", **BARE)
    server.queue("checker", verdict(("41 hours", "It is 14.")), verdict())
    server.queue("writer", lambda body: (asked.set(), server.hang(body))[1], mended)
    with blog.spawn("advance") as process:
        assert asked.wait(120)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130

    installation.upgrade()

    blog.ok("advance")
    assert blog.stage("kilns") == "checked" and blog.read("content/posts/kilns.md") == mended
    assert "It is 14." in server.prompts("writer")[-1] and len(server.asked("checker")) == 2
