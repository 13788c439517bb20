"""Write, check, approve, push; and the three things that must never happen."""

import hashlib
import subprocess
from datetime import UTC, datetime

import pytest
import yaml

from copydesk.net.loopback import Response
from copydesk.util import clock
from support.blog import Blog, post_text

POST, COVER, SHARE = "content/posts/tides.md", "content/posts/tides.png", "content/linkedin/tides.txt"


def test_a_push_publishes_shares_once_and_comments(blog):
    blog.ok("new", "Keeping a log")
    path = "content/posts/keeping-a-log.md"
    blog.write({path: blog.read(path) + "A log (a plain one) keeps what a day taught.\n"})
    assert blog.stage("keeping-a-log") == "drafted"
    blog.ok("advance", "keeping-a-log")
    assert blog.stage(path) == "checked"
    assert "Next: git push" in blog.ok("approve", "keeping-a-log", "--yes")
    head = blog.git("rev-parse", "HEAD")

    pushed = blog.push().stdout

    assert "keeping-a-log: published" in pushed
    assert "copydesk serve" in pushed and "nothing public was posted" in pushed
    assert "keeps what a day taught" in (blog.local_site / "posts/keeping-a-log/index.html").read_text()
    (share,) = blog.local_shares()
    assert share.text == "A log (a plain one) keeps what a day taught." and share.image
    assert [comment.text for comment in share.comments] == [blog.status("keeping-a-log")["reason"]]
    assert blog.git("rev-parse", "local/main") == head and blog.git("status", "--short") == ""
    assert "Nothing is due" in blog.ok("publish") and len(blog.local_shares()) == 1


def test_the_manifest_can_be_audited_with_git_and_sha256sum(blog):
    blog.approved()
    files = yaml.safe_load(blog.read("content/manifest/tides.yaml"))["approval"]["files"]
    assert list(files) == [SHARE, POST, COVER]
    for path, digest in files.items():
        stored = subprocess.check_output(["git", "show", f"HEAD:{path}"], cwd=blog.root)
        assert hashlib.sha256(stored).hexdigest() == digest


@pytest.mark.parametrize("path", [POST, SHARE, COVER])
def test_one_changed_byte_is_drafted_and_refused_by_push_and_publisher(public, path):
    blog = public.blog
    blog.approved()
    data = (blog.root / path).read_bytes()
    blog.write({path: data[:-2] + b"!" + data[-1:]})
    assert blog.stage() == "drafted"
    blog.commit()

    pushed = blog.push()
    assert pushed.returncode == 1 and f"refused tides: {path} was changed" in pushed.stdout
    blog.git("push", "--no-verify")
    for arguments in ([], ["tides"]):
        published = blog.run("publish", *arguments)
        assert published.exit_code == 1 and f"{path} was changed" in published.output
    assert public.page() is None and public.sent() == (0, 0)


SOFT_404 = Response(200, b"<h1>Not found</h1>", {"Content-Type": "text/html"})


@pytest.mark.parametrize(
    "fault",
    [
        lambda request: Response(404),
        lambda request: SOFT_404,
        lambda request: Response(404) if request.path.endswith(".png") else None,
        lambda request: SOFT_404 if request.path.endswith(".png") else None,
    ],
    ids=["404", "soft 404", "missing cover", "cover is a page"],
)
def test_a_page_that_is_not_verified_is_not_shared_until_it_is(public, fault):
    public.pushed()
    public.host.instead = fault
    assert public.blog.run("publish").exit_code == 1
    assert public.blog.stage() == "blog-only" and public.linkedin.log == []

    public.host.instead = None
    public.blog.ok("publish")
    assert public.blog.stage() == "published" and public.sent() == (1, 1)


@pytest.mark.parametrize("stored", [True, False])
def test_an_unconfirmed_share_is_held_until_it_is_reconciled(public, stored):
    blog = public.blog
    public.pushed()
    public.linkedin.fail("share", 504, stored=stored)
    for _ in range(2):
        assert blog.run("publish").exit_code == 1
        assert blog.stage() == "unconfirmed" and public.sent() == (1, 0)

    blog.ok(
        "reconcile", "tides", *(["--posted", public.linkedin.shares()[0].urn] if stored else ["--not-posted"])
    )
    blog.ok("publish")
    assert blog.stage() == "published"
    assert [len(share.comments) for share in public.linkedin.shares()] == [1]


def test_a_clone_with_autocrlf_is_still_approved(public):
    public.pushed()
    clone = public.clone("windows", "--config=core.autocrlf=true")
    assert b"\r\n" in (clone.root / POST).read_bytes()
    assert clone.stage() == "approved"
    clone.write({POST: (clone.root / POST).read_bytes() + b"More.\r\n"})
    assert clone.stage() == "drafted"
    clone.ok("approve", "tides", "--yes")
    assert clone.stage() == "approved"


@pytest.mark.ci
def test_a_byte_order_mark_stays_in_the_file_and_off_the_page(blog):
    saved = b"\xef\xbb\xbf---\r\ntitle: Tide tables\r\n---\r\nLow water at noon."
    blog.write({POST: saved})
    blog.ok("approve", "tides", "--yes")
    blog.git("push")
    page = (blog.local_site / "posts/tides/index.html").read_text()
    assert "Tide tables" in page and "title:" not in page
    assert (blog.root / POST).read_bytes() == saved
    assert hashlib.sha256(saved).hexdigest() in blog.read("content/manifest/tides.yaml")


def test_a_date_is_due_by_the_blogs_own_zone(public, monkeypatch):
    public.blog.configure(timezone="Pacific/Auckland")
    public.pushed(date="2027-03-10")
    monkeypatch.setattr(clock, "now", lambda: datetime(2027, 3, 9, 10, tzinfo=UTC))
    public.blog.ok("publish")
    status = public.blog.status()
    assert status["stage"] == "approved" and "waits for its date" in status["reason"]
    monkeypatch.setattr(clock, "now", lambda: datetime(2027, 3, 9, 13, tzinfo=UTC))
    public.blog.ok("publish")
    assert public.blog.stage() == "published"


def test_dates_of_any_spelling_sort_together(public):
    blog = public.blog
    blog.configure(timezone="Europe/Berlin", linkedin={"mode": "off"})
    dates = {"b": "2026-05-04", "c": "2026-05-04 09:00:00", "a": "2026-05-04T08:00:00Z"}
    blog.write(
        {f"content/posts/{slug}.md": post_text(f"Post {slug}", date=date) for slug, date in dates.items()}
    )
    blog.commit({"content/posts/undated.md": post_text()})
    blog.ok("approve", *dates, "--yes")
    blog.git("push", "--no-verify")
    blog.ok("publish")
    index = (public.host.folder / "index.html").read_text()
    assert index.index("Post a") < index.index("Post c") < index.index("Post b")
    assert "4 posts: 3 published, 1 drafted" in blog.ok("status")


def test_withdrawing_takes_the_page_down_and_approving_again_shares_nothing(public):
    blog = public.blog
    public.pushed()
    blog.ok("publish")
    blog.ok("withdraw", "tides")
    assert blog.stage() == "checked"
    blog.git("push")
    blog.ok("publish")
    assert public.page() is None
    assert "no second share" in blog.ok("approve", "tides", "--yes")
    blog.git("push")
    blog.ok("publish")
    assert public.page() and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_fresh_clone_of_the_local_target_knows_every_stage(blog, tmp_path):
    blog.approved()
    blog.git("push")
    blog.git("clone", ".git/copydesk/local.git", tmp_path / "clone")
    assert Blog(tmp_path / "clone").stage() == "published"


@pytest.mark.parametrize("slug", ["Tides", "tags"])
@pytest.mark.ci
def test_an_address_with_no_room_holds_only_its_own_post(public, slug):
    public.blog.configure(site={"permalink": "/{slug}/"})
    public.pushed("tides")
    public.blog.ok("publish")
    public.pushed(slug)
    public.pushed("ebb")
    result = public.blog.run("publish")
    assert result.exit_code == 1 and "copydesk rename" in result.output
    assert [public.blog.stage(one) for one in ("tides", slug, "ebb")] == [
        "published",
        "approved",
        "published",
    ]
