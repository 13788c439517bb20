import pytest

from support.blog import Blog, post_text
from support.git import repo_of
from support.linkedin import picture

POST, SHARE, COVER = "content/posts/tides.md", "content/linkedin/tides.txt", "content/posts/tides.png"


def at(hour):
    return {POST: post_text(body=f"Low water is at {hour}.")}


@pytest.fixture
def plain(tmp_path):
    """One revision, and nowhere to publish."""
    repo_of(tmp_path, {"copydesk.yaml": "", **at("one")})
    return Blog(tmp_path)


def changes(output):
    """The diff itself, without its heading and the next step."""
    return output.partition("\n")[2].rpartition("\nNext:")[0]


@pytest.mark.ci
def test_every_kind_of_revision_name(blog):
    first = blog.commit(at("one"))
    blog.git("tag", "first")
    for hour, command in (("two", "approve"), ("three", "approve"), ("four", "check")):
        blog.write(at(hour))
        blog.ok(command, "tides", *["--yes"] * (command == "approve"))
        if hour == "two":
            blog.git("push")
    blog.write(at("five"))
    names = {"1": "one", "first": "one", first[:7]: "one", "local/main": "two", "published": "two"}
    for name, hour in (
        names | {"3": "three", "approved": "three", "checked": "four", "HEAD": "four"}
    ).items():
        assert f"[-{hour}-]{{+five+}}" in blog.ok("diff", "tides", name), name
    assert "[-three-]{+five+}" in blog.ok("diff", POST)
    assert "[-four-]{+two+}" in blog.ok("diff", "tides", "checked", "published")
    assert "No change" in blog.ok("diff", "tides", "2", "published")


def test_with_no_approval_it_compares_the_last_two_revisions_and_shows_the_whole_post(plain):
    assert "from nothing to revision 1" in plain.ok("diff", "tides")
    plain.commit(at("two"))
    plain.commit({"notes.txt": "No revision of the post."})
    assert "from revision 1 to revision 2" in plain.ok("diff", "tides")
    plain.write(at("three"))
    latest, _, whole = plain.ok("diff", "tides").partition("as it is now:")
    assert "[-two-]{+three+}" in latest and "title: Tide tables" in whole and "is at three." in whole


def test_a_name_that_means_nothing_is_bad_usage(plain):
    said = {"approved": "no approval", "checked": "never passed", "published": "not published"}
    for name in ["0", "2", "9" * 5000, "nope", "--all", "HEAD:copydesk.yaml", "HEAD..HEAD", "a\nb", *said]:
        result = plain.run("diff", "tides", "--", name)
        assert result.exit_code == 2 and said.get(name, "is no revision") in result.output, name


def test_approve_shows_the_same_diff(plain):
    plain.draft(body="Low water is at two.")
    before = changes(plain.ok("diff", "tides"))
    first = plain.ok("approve", "tides", "--yes")
    assert "[-one-]{+two+}" in before and "\n    Low water is at two.\n" in first
    # A new share text is shown once, with its account, and not in the diff too.
    assert [part.split("\n")[0] for part in before.split("\n\n") if part not in first] == [
        f"{SHARE}: share text added"
    ]
    assert first.count("A few words on tides.") == 1

    plain.draft(body="Low water is at three.")
    plain.write({SHARE: "A few notes on tides.\n", COVER: picture(size=(60, 30))})
    since = changes(plain.ok("diff", "tides"))
    for change in ("[-two-]{+three+}", "[-words-]{+notes+}", "image changed", "40 × 20", "60 × 30"):
        assert change in since
    assert since in plain.ok("approve", "tides", "--yes")


def test_a_change_that_marks_no_word_is_still_told(plain):
    text = post_text(body="The café opens at low water.")
    plain.commit({POST: text})
    for edited, note in {
        text.replace("opens ", "opens\n"): "Only whitespace changed",
        text.replace("\n", "\r\n"): "from LF to CRLF",
        "\ufeff" + text: "byte-order mark was added",
        text.replace("é", "e\u0301"): "accents are encoded otherwise",
    }.items():
        plain.write({POST: edited})
        assert note in plain.ok("diff", "tides")


def test_a_post_cannot_steer_the_terminal(plain):
    plain.write(at("\x1b[2Jtwo\u202e"))
    output = plain.ok("diff", "tides")
    assert "two" in output and "\x1b" not in output and "\u202e" not in output


def test_revisions_keep_their_numbers_through_a_rename(plain):
    plain.commit(at("two"))
    plain.ok("rename", "tides", "sea/tables")
    plain.commit({"content/posts/sea/tables.md": at("three")[POST]})
    assert "[-one-]{+three+}" in plain.ok("diff", "sea/tables", "1", "3")
    assert "[-two-]{+three+}" in plain.ok("diff", "sea/tables", "HEAD~2")


def test_approved_bytes_that_a_squash_lost_are_named_and_do_not_stop_an_approval(plain):
    plain.write(at("two"))
    start = plain.git("rev-parse", "HEAD")
    plain.ok("approve", "tides", "--yes")
    plain.git("reset", "--soft", start)
    plain.commit(at("three"))
    result = plain.run("diff", "tides")
    assert result.exit_code == 1 and "in no commit of this branch" in result.output
    output = plain.ok("approve", "tides", "--yes")
    assert "nothing to compare with" in output and "Low water is at three." in output
