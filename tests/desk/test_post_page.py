"""What a post's page shows and offers, and what its forms do, without a browser."""

import os
import re
import shutil
import sys
from hashlib import sha256
from html import unescape
from pathlib import Path

import pytest

from copydesk.desk.manuscript import Remark, paragraphs
from copydesk.errors import BadInput
from copydesk.flows.correct_share import corrected
from support.blog import post_text
from support.keys import new_key, sign_as
from support.linkedin import picture
from support.review import BUTTON, COVER, POST, SHARE, served

EXTERNAL = "site: {kind: external, generator: hugo, url: 'https://blog.example/notes/'}\n"
GENERATOR = """
import pathlib
text, out = pathlib.Path("content/posts/tides.md").read_text(), pathlib.Path("public")
(out / "posts/tides").mkdir(parents=True)
(out / "site.css").write_text("body { background: url(/notes/sea.png) }")
(out / "index.html").write_text("Another draft")
if "draft: true" not in text:
    link = '<link rel=stylesheet href="https://blog.example/notes/site.css" integrity=x crossorigin>'
    (out / "posts/tides/index.html").write_text(f"{link}<main>Own theme: {text}</main>")
"""


def marked(page):
    return re.findall("<ins>(.*?)</ins>", page)


def test_marks_stay_until_she_answers_and_cover_a_change_that_was_undone(desk):
    desk.page()
    cover = unescape(re.search('<img src="(.*?)" alt="The cover', desk.page())[1])
    desk.blog.draft(body="Low water is at one. Bring boots.")
    assert marked(desk.page()) == marked(desk.page()) == ["one"]
    desk.blog.draft(body="Low water is at noon. Bring waders.")
    assert marked(desk.page()) == ["noon", "waders", "waders"]
    assert desk.act("read").status == 303 and "since you" not in desk.page()

    shown = (desk.blog.root / COVER).read_bytes()
    desk.blog.write({COVER: picture(colour="red")})
    assert desk.ask(cover).body == shown
    desk.blog.write({"copydesk.yaml": "linkedin: {mode: paste, author: 'urn:li:person:A1'}\n"})
    assert "Share on linkedin: in public, as urn:li:person:A1, pasted by you" in marked(desk.page())[0]


@pytest.mark.ci
def test_what_she_read_on_a_branch_counts_once_it_is_merged(public):
    blog, author = public.blog, public.clone("author")
    author.git("switch", "--create", "sam")
    author.draft()
    author.commit()
    author.git("push", "origin", "sam")
    with served(blog) as desk:
        desk.page("/posts/tides?branch=sam")
        for body in ("Low water is at one. Bring boots.", "Low water is at one. Bring waders."):
            author.draft(body=body)
            author.commit()
        blog.git("pull", str(author.root), "sam")
        assert marked(desk.page()) == ["one", "waders"]


def test_a_page_gives_one_message_and_no_button_that_would_be_refused(desk):
    desk.blog.ok("check", desk.blog.draft(share="false"))
    page = desk.page()
    assert BUTTON in page and "Next:" not in page and 'id="share"' not in page and "shared nowhere" in page
    assert "A few words on tides." in page  # it is covered all the same
    objection = '{"verdict": "fail", "findings": [{"quote": "at noon", "problem": "It is at two."}]}'
    desk.blog.write({"copydesk.yaml": f"roles: {{checker: {{command: [echo, '{objection}']}}}}\n"})
    assert desk.act("check").status == 303
    page = desk.page()
    assert BUTTON not in page and "It is at two." in page and '<mark class="error">at noon</mark>' in page


@pytest.mark.ci
def test_someone_who_may_not_approve_is_told_whom_to_ask(desk, tmp_path):
    desk.blog.commit({"signers": new_key(tmp_path, "ada"), "copydesk.yaml": "approvers: signers\n"})
    new_key(tmp_path, "sam")
    sign_as(desk.blog, "sam")
    page = desk.page()
    assert BUTTON not in page and "Ask <bdi>ada@blog.example</bdi> to approve it" in page
    assert desk.act("approve").status == 409
    sign_as(desk.blog, "ada")
    assert BUTTON in desk.page() and desk.act("approve").status == 303


@pytest.mark.ci
def test_every_action_is_refused_on_a_stale_page_and_keeps_what_was_typed(desk):
    desk.blog.ok("approve", "tides", "--yes")
    form = desk.form()
    desk.blog.commit({SHARE: "Other words.\n"})
    head = desk.blog.git("rev-parse", "HEAD")
    for action, typed in {
        "check": {},
        "comment": {"text": "My long note", "quote": "Bring boots"},
        "resolve": {},
        "read": {},
        "correct": {"wording": "My better words"},
        "schedule": {"when": "tomorrow 9am"},
        "withdraw": {},
    }.items():
        refusal = desk.ask(f"/posts/tides?do={action}", form=form | typed)
        assert refusal.status == 409 and "changed since" in refusal.text, action
        assert all(refusal.text.count(words) > 1 for words in typed.values()), action
    assert desk.blog.git("rev-parse", "HEAD") == head
    assert desk.act("correct", path=POST, wording="No share text").status == 409


@pytest.mark.ci
def test_approving_a_withdrawn_post_shows_its_pictures_and_brings_them_back(desk):
    blog = desk.blog
    blog.commit({"copydesk.yaml": EXTERNAL, COVER: None, "static/sea.png": picture()})
    blog.write({POST: (text := post_text(cover="/sea.png", date="2020-01-01"))})
    blog.ok("approve", "tides", "--yes")
    assert desk.act("withdraw").status == 303 and not (blog.root / "static/sea.png").exists()
    assert BUTTON not in desk.page()
    blog.write({POST: text})
    page = desk.page()
    assert "approving brings it back" in page and not (blog.root / "static/sea.png").exists()
    assert desk.ask(unescape(re.search('<img src="(.*?)"', page)[1])).body == picture()
    assert desk.act("approve").status == 303
    assert blog.stage() == "approved" and (blog.root / "static/sea.png").read_bytes() == picture()


@pytest.mark.ci
def test_a_generated_share_text_that_approving_renews_is_read_first(desk):
    desk.blog.write({SHARE: None})
    desk.blog.ok("advance", "tides")
    desk.blog.write({POST: desk.blog.read(POST).replace("boots", "waders")})
    assert BUTTON not in (page := desk.page()) and "Update and check" in page
    refusal = desk.act("approve")
    assert refusal.status == 409 and "made again" in refusal.text and "Share text changed" in refusal.text
    assert BUTTON in refusal.text and "waders" in desk.blog.read(SHARE)
    desk.blog.write({POST: desk.blog.read(POST).replace("waders", "clogs")})
    assert desk.act("check").status == 303 and BUTTON in desk.page() and "clogs" in desk.blog.read(SHARE)

    # Her own correction is never made again.
    was = sha256((desk.blog.root / SHARE).read_bytes()).hexdigest()
    assert desk.act("correct", path=SHARE, was=was, wording="My own words.").status == 303
    desk.blog.write({POST: desk.blog.read(POST).replace("clogs", "sandals")})
    assert desk.act("approve").status == 303 and desk.blog.read(SHARE) == "My own words.\n"


def test_a_correction_keeps_an_edit_that_was_in_no_commit_unless_that_held_a_secret(desk):
    for edit, is_kept in (("Sam's own words.\n", True), (f"ghp_{'a1B2' * 9}\n", False)):
        desk.blog.write({SHARE: edit})
        was = sha256(edit.encode()).hexdigest()
        assert desk.act("correct", path=SHARE, was=was, wording="Mine.").status == 303
        assert (edit in desk.blog.git("log", "--patch", "--", SHARE)) == is_kept
        assert desk.blog.read(SHARE) == "Mine.\n"


def test_a_share_is_shown_whole_and_with_its_fault_on_its_card(desk):
    desk.blog.write({SHARE: "One.\nTwo.\nThree.\nBelow the fold.\n"})
    assert "Below the fold." in desk.page().partition('id="preview"')[0]
    desk.blog.write({SHARE: "Long. " * 600})
    page = desk.page()
    assert (
        'href="#share">1 error' in page
        and "remark error" in page.partition('id="share"')[2].split("</section>")[0]
    )


def test_a_file_too_long_to_read_is_a_download_of_the_bytes_that_are_covered(desk):
    table = "1,2\n" * 20_000
    desk.blog.write({"content/posts/kelp/index.md": post_text(), "content/posts/kelp/data.csv": table})
    page = desk.page("/posts/kelp")
    link = unescape(re.search('href="([^"]*)">Download it', page)[1])
    file = desk.ask(link)
    assert "1,2" not in page and file.text == table and "attachment" in file.getheader("Content-Disposition")
    desk.blog.write({"content/posts/kelp/data.csv": table * 2})
    assert desk.ask(link).text == table


@pytest.mark.ci
def test_a_post_like_one_that_was_shared_says_so_before_it_is_approved(public):
    body = " ".join(f"On day {day} the water stood at {day * 7} inches." for day in range(30))
    public.blog.approved(body=body)
    public.blog.git("push")
    public.blog.ok("publish")
    public.blog.draft("again", body=body)
    with served(public.blog) as desk:
        assert "Its share will be held" in desk.page("/posts/again")


@pytest.mark.ci
def test_hugo_previews_a_post_that_is_hidden_and_dated_ahead(desk):
    hugo = shutil.which("hugo", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not hugo:
        pytest.skip("Hugo is not installed")
    desk.blog.draft(draft="true", date="2099-01-01")
    site = {"hugo.toml": "title = 'Sea'\n", "layouts/_default/single.html": "Own theme: {{ .Content }}"}
    desk.blog.commit({"copydesk.yaml": f"{EXTERNAL}check: {{build: ['{hugo}']}}\n", **site})
    assert "Own theme" in desk.page(desk.preview())
    assert "while the site hides it" in (page := desk.page()) and "copydesk a" not in page


@pytest.mark.ci
def test_the_preview_is_the_sites_own_build_but_never_another_branchs(desk):
    blog, build = desk.blog, f"check: {{build: ['{sys.executable}', build.py]}}\n"
    blog.draft(draft="true")
    blog.commit({"copydesk.yaml": EXTERNAL + build, "build.py": GENERATOR})
    preview = desk.preview()
    page = desk.ask(preview)
    assert "Own theme" in page.text and page.getheader("Content-Security-Policy").startswith("sandbox")
    assert f'<link href="{preview}site/site.css" rel="stylesheet"/>' in page.text
    assert f"url({preview}site/sea.png)" in desk.page(f"{preview}site/site.css")
    for path in ("site/index.html", "site/../build.py", "site/%2e%2e/build.py"):
        assert desk.ask(preview + path).status == 404
    blog.write({"build.py": "raise SystemExit('no <theme>')"})
    assert "build fails: no &lt;theme&gt;" in (page := desk.page(preview)) and "Low water" in page
    blog.git("switch", "--create", "colleague")
    assert "build fails" not in desk.page(preview) and "builds your site only on" in desk.page()
    assert not (blog.root / "public").exists()


@pytest.mark.ci
def test_the_local_site_names_the_port_that_it_is_served_on_and_may_download(blog):
    blog.approved()
    blog.git("push")
    blog.draft(body="Edited.")
    with served(blog) as desk:
        page = desk.ask("/site/posts/tides/")
        assert f"{desk.url}/site/posts/tides/" in page.text and ":8040" not in page.text
        assert "allow-downloads" in page.getheader("Content-Security-Policy")
        assert ":8040" not in desk.page(f"/posts/{blog.draft('kelp')}") + desk.page() + desk.page("/feed/")
        assert "Published <b>1</b>" in desk.page("/")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"Old.\n", b"One.\nTwo.\n"),
        (b"Old.", b"One.\nTwo."),
        (b"\xef\xbb\xbfOld.\r\nText.\r\n", b"\xef\xbb\xbfOne.\r\nTwo.\r\n"),
        (b"\nOne.\r\nTwo. \n", b"\nOne.\r\nTwo. \n"),
    ],
    ids=["plain", "no last line end", "from Windows", "the same words"],
)
def test_a_corrected_text_is_saved_as_the_old_one_was(before, after):
    assert corrected(before, "One.\r\nTwo.", SHARE) == after
    for unfit in (" \r\n", "ghp_" + "a1B2" * 9):
        with pytest.raises(BadInput):
            corrected(before, unfit, SHARE)


def test_a_remark_marks_its_words_across_lines_and_stands_beside_their_paragraph():
    text = f"---\na: 1\n\nb: 2\n---\n{'far ' * 185}one two\nthree four\n\n```\n\n```\nEnd.\n"
    note, fault = Remark("note", "", POST, (6, 741), (7, 6)), Remark("error", "", POST, (7, 1), (7, 11))
    found = paragraphs(text, [fault, note, Remark("warning", "", POST, (99, 0), (99, 0))], {12})
    assert [(one.kind, len(one.lines), len(one.remarks), one.is_changed) for one in found] == [
        ("code", 5, 0, False),
        ("prose", 2, 2, False),
        ("code", 3, 0, False),
        ("prose", 1, 1, True),
    ]
    assert [line.pieces for line in found[1].lines] == [
        [("", "far " * 185), ("note", "one two")],
        [("error note", "three"), ("error", " four")],
    ]
