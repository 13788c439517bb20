"""A post keeps its one share through any move, and a copy of it is a post of its own."""

import json

import pytest
import yaml

from copydesk.posts import frontmatter
from copydesk.search.fingerprint import fingerprint, resembles
from support.blog import post_text
from support.linkedin import picture
from support.posts import corpus_posts
from support.social import network, use_channels
from support.world import essay

POST, SHARE, ENTRY = "content/posts/{}.md", "content/linkedin/{}.txt", "content/manifest/{}.yaml"


def shared(public, slug="tides", title="Tide tables"):
    blog = public.blog
    text = post_text(title, essay(slug), cover="sea.png")
    blog.write(
        {POST.format(slug): text, SHARE.format(slug): f"On {slug}.", "content/posts/sea.png": picture()}
    )
    blog.ok("approve", slug, "--yes")
    blog.git("push", "--no-verify")
    blog.ok("publish")


def follow(blog, advice):
    for command in advice.split(" && "):
        program, *words = command.split()
        if program == "git":
            blog.git(*words)
        else:
            blog.ok(*words, *(["--yes"] if words[0] == "approve" else []))


def post_id(blog, slug):
    return yaml.safe_load(blog.read(ENTRY.format(slug)))["id"]


@pytest.mark.parametrize("path", ["ebb.md", pytest.param("ebb/index.md", marks=pytest.mark.ci)])
def test_a_move_with_small_edits_is_finished_by_rename(public, path):
    blog = public.blog
    shared(public)
    edited = blog.read(POST.format("tides")).replace("Tide tables", "The ebb") + "\nBring boots.\n"
    blog.write({POST.format("tides"): None, f"content/posts/{path}": edited})
    blog.write({SHARE.format("tides"): None, SHARE.format("ebb"): "On tides!"})
    rename = "copydesk rename tides ebb"

    assert blog.status("ebb")["next"] == blog.status("tides")["next"] == rename
    for command in (["advance"], ["approve", "ebb", "--yes"]):
        refused = blog.run(*command)
        assert refused.exit_code == 1 and rename in refused.output
    blog.commit()
    assert json.loads(blog.run("gate", "--json").stdout)["posts"][-1]["next"][0] == rename
    blog.git("push", "--no-verify")
    assert f"Next: {rename}\n" in blog.run("publish").output

    while step := blog.status("ebb")["next"]:
        follow(blog, step)
    assert "Bring boots." in public.page("ebb") and "posts/ebb/" in public.page("tides")
    assert public.sent() == (1, 1)


@pytest.mark.parametrize("has_history", [False, pytest.param(True, marks=pytest.mark.ci)])
@pytest.mark.ci
def test_a_post_like_a_shared_one_is_shared_only_on_a_persons_word(public, has_history):
    """With `has_history`, the ledger is one that has a withdrawn post's text nowhere else."""
    blog = public.blog
    shared(public)
    text = blog.read(POST.format("tides")).replace("Tide tables", "The ebb")
    blog.ok("withdraw", "tides")
    blog.commit({POST.format("tides"): None})
    blog.git("push", "--no-verify")
    blog.ok("publish")
    if has_history:
        ledger = public.clone("ledger", "--branch=copydesk-ledger")
        ledger.git("rm", "-r", "--ignore-unmatch", "shared")
        ledger.commit()
        ledger.git("push")
    blog.write({POST.format("ebb"): text, SHARE.format("ebb"): "Other words."})
    approved = blog.ok("approve", "ebb", "--yes")
    blog.git("push", "--no-verify")

    held = public.clone("runner", "--depth=1").run("publish")

    assert public.sent() == (1, 1) and public.page("ebb")
    assert held.exit_code == 1 and "closely resembles `tides`" in held.output
    assert "copydesk approve ebb --waive resembles" in approved
    assert blog.status("ebb")["next"] == "copydesk approve ebb --no-share"
    assert "Next: git push" in blog.ok("approve", "ebb", "--yes", "--waive", "resembles")
    assert yaml.safe_load(blog.read(ENTRY.format("ebb")))["approval"]["waived"] == ["resembles"]
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert public.sent() == (2, 2)


@pytest.mark.ci
def test_a_move_and_a_lookalike_are_shared_again_on_no_other_channel(public, tmp_path):
    blog, text = public.blog, "content/shares/mastodon/{}.txt"
    with network("mastodon", tmp_path) as mastodon:
        use_channels(public, mastodon=mastodon.account)
        blog.write({text.format("tides"): "On tides."})
        shared(public)
        blog.git("mv", POST.format("tides"), POST.format("ebb"))
        blog.write({text.format("ebb"): "On the ebb."})
        while step := blog.status("ebb")["next"]:
            follow(blog, step)
        blog.write({POST.format("flood"): blog.read(POST.format("ebb")), text.format("flood"): "On floods."})
        blog.ok("approve", "flood", "--yes")
        blog.git("push", "--no-verify")

        assert "closely resembles `ebb`" in blog.run("publish").output

        while step := blog.status("flood")["next"]:
            follow(blog, step)
        blog.ok("publish")
        assert len(mastodon.posts()) == 1 and public.page("ebb") and public.page("flood")


@pytest.mark.ci
def test_a_text_that_was_shared_for_another_post_has_a_way_out(public):
    blog = public.blog
    shared(public)
    blog.write({POST.format("ebb"): post_text("Ebb", essay("ebb")), SHARE.format("ebb"): "On tides."})
    blog.ok("approve", "ebb", "--yes")
    blog.git("push", "--no-verify")
    assert blog.run("publish").exit_code == 1

    assert blog.status("ebb")["next"] == "copydesk approve ebb --no-share"

    follow(blog, blog.status("ebb")["next"])
    follow(blog, blog.status("ebb")["next"])
    blog.ok("publish")
    blog.write({POST.format("ebb"): post_text("The ebb", essay("ebb"))})
    assert "not among the channels" in blog.ok("approve", "ebb", "--yes") and public.sent() == (1, 1)


@pytest.mark.parametrize(
    "state", ["committed", *(pytest.param(one, marks=pytest.mark.ci) for one in ("uncommitted", "pushed"))]
)
def test_a_post_copied_with_its_entry_gets_an_id_of_its_own(public, state):
    blog = public.blog
    shared(public)
    entry = blog.read(ENTRY.format("tides"))
    blog.write({POST.format("ebb"): post_text("Ebb", essay("ebb")), SHARE.format("ebb"): "On the ebb."})
    blog.write({ENTRY.format("ebb"): entry})
    if state != "uncommitted":
        blog.commit()
    if state == "pushed":
        blog.git("push", "--no-verify")

    assert blog.status("ebb")["next"] == "copydesk approve ebb"
    blog.ok("approve", "ebb", "--yes")

    assert post_id(blog, "ebb") != post_id(blog, "tides") and blog.read(ENTRY.format("tides")) == entry
    blog.ok("gate")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    assert (blog.stage("tides"), blog.stage("ebb"), public.sent()) == ("published", "published", (2, 2))


@pytest.mark.ci
def test_two_published_posts_swap_their_slugs(public):
    blog = public.blog
    shared(public, "tides", "Tide tables")
    shared(public, "ebb", "The ebb")
    for old, new in [("tides", "spare"), ("ebb", "tides"), ("spare", "ebb")]:
        blog.ok("rename", old, new)
    blog.git("push")

    result = blog.run("publish")

    assert essay("tides") in public.page("ebb") and essay("ebb") in public.page("tides")
    assert result.exit_code == 0 and public.sent() == (2, 2)


def test_the_next_of_a_series_is_no_lookalike_but_a_retitled_post_is():
    def notes(version):
        return fingerprint(f"Harbour {version} is out", f"Harbour {version} mends a fault. {essay('notes')}")

    assert not resembles(notes("1.4.1"), notes("1.4.2"))
    assert resembles(notes("1.4.1"), fingerprint("Upgrade now", essay("notes")))
    assert not resembles(
        fingerprint("Ebb", "Low water is at noon."), fingerprint("Flood", "Low water is at noon.")
    )
    japanese = "".join(chr(0x4E00 + number * 7 % 500) for number in range(300))
    assert resembles(fingerprint("潮", japanese), fingerprint("満潮", f"{japanese[:100]}あ{japanese[100:]}"))


def test_no_real_post_resembles_another(corpus):
    documents = [frontmatter.split(data.decode(), path) for _, path, data in corpus_posts(corpus)]
    prints = [fingerprint(str(one.get("title") or one.body[:80]), one.body) for one in documents]
    alike = [
        (one.title, other.title)
        for at, one in enumerate(prints)
        for other in prints[:at]
        if resembles(one, other)
    ]
    assert len(prints) == 120 and alike == []


def test_an_approval_that_a_merge_brings_for_the_old_name_follows_a_rename(blog):
    blog.draft()
    blog.commit()
    blog.git("switch", "--create", "editor")
    blog.ok("approve", "tides", "--yes")
    blog.git("switch", "main")
    blog.ok("rename", "tides", "ebb")
    blog.git("merge", "--no-edit", "editor")
    assert blog.status("ebb")["next"] == "copydesk rename tides ebb"
    blog.ok("rename", "tides", "ebb")
    assert blog.stage("ebb") == "approved"
