"""Channels that are added to a workspace from the release."""

import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import yaml

from copydesk.net.loopback import serving
from support.blog import Blog, Host, post_text
from support.existing import HUGO, build, live_site
from support.linkedin import running
from support.networks import serving_networks
from support.social import network

pytestmark = pytest.mark.ci


def versions(blog, remote):
    """Of the settings, every entry and every record."""
    files = [blog.root / "copydesk.yaml", *blog.root.glob("content/manifest/*.yaml")]
    paths = remote.git("ls-tree", "-r", "--name-only", "copydesk-ledger", "posts").split()
    records = [json.loads(remote.git("show", f"copydesk-ledger:{path}")) for path in paths]
    assert records and files[1:]
    return {one["version"] for one in [*records, *(yaml.safe_load(file.read_text()) for file in files)]}


def test_a_typo_fix_sends_no_old_post_to_three_new_channels(released, tmp_path):
    host = Host(tmp_path / "www")
    with (
        serving(host) as url,
        running(tmp_path / "linkedin", duplicate_window=0) as linkedin,
        ExitStack() as stack,
    ):
        old = released.open(live_site(tmp_path, HUGO, url).root)
        old.ok("init")
        old.configure(linkedin={"mode": "api", "author": linkedin.author}, site={"verify_timeout": 0})
        old.ok("ledger", "init")

        def write(site, slug):
            text = post_text(slug.title(), f"The {slug} are teh best part.", date="2024-03-04", cover="false")
            site.write({f"content/posts/{slug}.md": text})

        def publish(site):
            site.git("push", "--no-verify")
            build(tmp_path, ["hugo"], host.folder)
            site.ok("publish")

        for slug in ("caves", "dunes", "reefs"):
            write(old, slug)
        old.write({f"_desk/linkedin/{slug}.txt": f"On {slug}.\n" for slug in ("caves", "dunes")})
        old.ok("approve", "caves", "dunes", "reefs", "--yes")
        publish(old)
        old.ok("withdraw", "dunes")
        assert len(linkedin.shares()) == 2

        site = Blog(old.root)
        place = SimpleNamespace(blog=site, remote=tmp_path / "remote.git")
        networks = stack.enter_context(serving_networks(place, ("bluesky", "mastodon", "devto")))
        site.configure(version=2, linkedin={"mode": "api"})
        # Shared, withdrawn, never shared and adopted.
        slugs = ("caves", "dunes", "reefs", "kelp")
        for path in (f"content/posts/{slug}.md" for slug in slugs):
            site.write({path: site.read(path).replace("teh", "the").replace("title: Kelp", "title: Kelps")})
        site.ok("advance", *slugs)
        assert site.ok("approve", *slugs, "--yes").count("Not on devto") == len(slugs)
        publish(site)
        assert {site.stage(slug) for slug in slugs} == {"published"}
        assert len(linkedin.shares()) == 2 and not any(one.server.log for one in networks.values())
        assert not (site.root / "_desk/shares").exists()

        write(site, "waves")
        site.ok("advance", "waves")
        site.ok("approve", "waves", "--yes")
        publish(site)
        sent = {share["channel"] for share in site.status("waves")["shares"] if share["state"] == "sent"}
        assert sent == {"linkedin", *networks} and all(len(one.seen()) == 1 for one in networks.values())
        assert not list(host.folder.rglob("*.txt"))


def test_files_stay_at_version_1_until_a_channel_is_added_and_the_release_then_asks_to_be_upgraded(
    public, released, tmp_path
):
    blog, remote = public.blog, Blog(public.remote)
    old = released.open(blog.root)
    blog.draft(date="2024-03-04")
    blog.write({"content/linkedin/tides.txt": None})
    blog.ok("advance", "tides")
    blog.ok("approve", "tides", "--yes", "--channel", "linkedin")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    blog.ok("rename", "tides", "ebb")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert versions(blog, remote) == {1} and old.stages() == {"ebb": "published"}

    def assert_refused(file, *command):
        said = old.run(*command).output
        assert file in said and "version 2" in said and "Upgrade" in said, said

    settings, entry = blog.read("copydesk.yaml"), blog.read("content/manifest/ebb.yaml")
    with network("bluesky", tmp_path) as bluesky:
        blog.configure(version=2, channels={"bluesky": {"account": bluesky.account}})
        assert_refused("copydesk.yaml", "status")
        blog.write({"content/shares/bluesky/ebb.txt": "Low water.\n"})
        blog.ok("approve", "ebb", "--yes", "--channel", "bluesky")
        # Each older file is put back in turn, so that the release reads as far as the next.
        blog.write({"copydesk.yaml": settings})
        assert_refused("manifest/ebb.yaml", "approve", "ebb", "--yes")
        blog.git("restore", "copydesk.yaml")
        blog.git("push", "--no-verify")
        blog.ok("publish")
    assert versions(blog, remote) == {2} and len(bluesky.posts()) == 1

    blog.commit({"copydesk.yaml": settings, "content/manifest/ebb.yaml": entry})
    blog.git("push", "--no-verify")
    assert_refused("copydesk-ledger:posts/", "publish")
    assert public.sent() == (1, 1)
