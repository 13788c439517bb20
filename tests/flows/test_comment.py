"""Review notes in one clone."""

import json

import pytest

from copydesk.errors import Held
from copydesk.flows.comment import add_note
from copydesk.workspace import Workspace
from support.blog import post_text
from support.drafts import POST, Desk, bare
from support.existing import build, live_site

BODY = "Low water is at noon.\nBring boots, and bring a stick for the mud by the old harbour wall."


def notes(blog, slug="tides"):
    events = json.loads(blog.run("log", slug, "--json").stdout)["events"]
    return [event for event in events if event["kind"] == "note"]


def test_a_request_follows_its_post_and_stops_every_approval_until_it_is_resolved(blog):
    blog.draft(body=BODY)
    workspace = Workspace(blog.root)
    proposal = workspace.propose("tides")
    for words, cause in (
        (("Hm", "--quote", "high water"), "not in the post"),
        (("Hm", "--quote", "the"), "2 times"),
        (("Use ghp_" + "aB3dE5gH7jK9" * 3,), "a GitHub token"),
        ((" ",), "empty"),
    ):
        result = blog.run("comment", "tides", *words)
        assert result.exit_code == 2 and cause in result.output
    blog.ok("comment", "tides", "Which \x1b[2Jday?", "--quote", "water is at noon. Bring", "--changes")
    for post in (proposal, "tides"):
        with pytest.raises(Held, match="asks for changes"):
            workspace.approve(post)

    blog.ok("rename", "tides", "ebb")
    assert [file.name for file in (blog.root / "content/reviews/tides").iterdir()] == [".renamed"]
    blog.git("mv", "content/posts/ebb.md", "content/posts/mud.md")
    blog.commit(
        {"content/posts/mud.md": post_text("About tides", "On Monday:\n\n" + BODY.replace("noon", "*noon*"))}
    )
    row = blog.status("mud")
    assert (
        "edited since" in row["reason"]
        and "\x1b" not in row["reason"]
        and row["next"] == "copydesk resolve mud"
    )
    assert notes(blog, "mud")[0]["notes"][0].endswith("(line 7)")
    assert "asks for changes" in blog.run("approve", "mud", "--yes", "--waive", "checker").output
    blog.ok("resolve", "mud")
    blog.ok("approve", "mud", "--yes")
    assert "reviews" not in blog.read("content/manifest/mud.yaml")


@pytest.mark.ci
def test_a_request_from_another_branch_merges_with_a_rename_and_holds_the_post_everywhere(public):
    blog = public.blog
    blog.approved(body=BODY)
    blog.ok("comment", "tides", "Good.")
    blog.git("switch", "--create", "editors")
    blog.ok("comment", "tides", "Which day?", "--changes")
    blog.git("switch", "main")
    blog.ok("rename", "tides", "ebb")
    blog.git("merge", "--no-edit", "editors")
    assert blog.git("ls-files", "content/reviews/tides/*.yaml")
    blog.git("push", "--no-verify", "origin", "main:waiting")
    assert "Which day?" in blog.ok("queue")
    refused = blog.push()
    assert refused.returncode and "copydesk resolve ebb" in refused.stdout
    blog.git("push", "--no-verify")
    assert "Which day?" in blog.run("publish").output and public.page("ebb") is None


def test_a_corrupt_note_holds_its_own_post_alone(blog):
    blog.draft("kelp"), blog.draft()
    blog.commit({"content/reviews/tides/0badf00d.yaml": "text: ["})
    workspace = Workspace(blog.root)
    kelp, tides = workspace.status()
    assert "0badf00d.yaml:2: the note is corrupt" in tides.reason and kelp.reason == "not checked yet"
    assert blog.run("approve", "tides", "--yes").exit_code == 2


def test_the_writer_gets_a_request_once_in_a_run_and_cannot_resolve_it(tmp_path, server):
    desk = Desk(tmp_path, {POST: bare()}, server.roles_yaml("writer"))
    add_note(desk.repo, desk.settings, "kilns", "Say why.", quote="cracks the glaze", changes=True)
    assert desk.advance(budget=0).passed and not server.requests
    server.queue("writer", "A kiln cools slowly, since sudden cold cracks the glaze.")
    result = desk.advance()
    (prompt,) = server.prompts("writer")
    assert 'kilns.md:7 changes: A reviewer asks about "cracks the glaze": Say why.' in prompt
    assert "sudden cold" in desk.read(POST) and "copydesk resolve kilns" in result.first


@pytest.mark.ci
def test_a_request_after_an_approval_holds_what_is_not_out_and_takes_nothing_down(public):
    blog = public.blog
    blog.approved()
    blog.ok("comment", "tides", "Wait for the tide table.", "--changes")
    assert blog.stage() == "approved" and "held" in blog.status()["reason"]
    refused = blog.run("publish", "--push")
    assert refused.exit_code == 1 and "copydesk resolve tides" in refused.output
    blog.git("push", "--no-verify")
    assert blog.run("publish").exit_code == 1 and public.page() is None

    blog.ok("resolve", "tides")
    assert "nothing publishes" not in blog.ok("publish", "--push")
    assert "live already" in blog.ok("comment", "tides", "A typo.", "--changes")
    blog.ok("publish", "--push")
    assert blog.stage() == "published" and "typo" not in public.page() and public.sent() == (1, 1)
    blog.write({"content/posts/tides.md": blog.read("content/posts/tides.md") + "More.\n"})
    assert (
        "asks for changes" in blog.run("approve", "--changed", "--yes").output and blog.stage() == "drafted"
    )


@pytest.mark.ci
def test_hugo_publishes_no_note_from_a_desk_inside_its_content(tmp_path):
    site = live_site(tmp_path)
    site.ok("init")
    site.git("mv", "_desk", "content/desk")
    site.git("commit", "--message=Move the desk")
    site.configure(desk="content/desk")
    site.ok("comment", "kelp", "Between ourselves.")
    site.ok("resolve", "kelp")
    site.git("push", "--no-verify")
    build(tmp_path, ["hugo"], tmp_path / "www")
    built = [str(file) for file in (tmp_path / "www").rglob("*.yaml")]
    assert any("manifest" in name for name in built) and not any("reviews" in name for name in built)

    site.write({"content/posts/someday.md": post_text("Someday", date="2021-03-05", draft="true")})
    last = site.ok("advance", "someday").splitlines()[-1]
    assert "draft: true" in last and "copydesk approve" not in last
