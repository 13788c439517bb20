import pytest

from support.blog import post_text

POST, SHARE = "content/posts/jobs.md", "content/linkedin/jobs.txt"


@pytest.mark.ci
def test_a_correction_reaches_a_share_that_waits_and_approve_names_one_that_has_gone(public):
    blog = public.blog

    def claim(number):
        blog.write({POST: post_text("Jobs", f"It runs {number} jobs a second.", cover="false")})

    claim(9000)
    blog.ok("advance", "jobs")
    claim(900)
    assert "Update the share text" in blog.ok("approve", "jobs", "--yes")
    blog.git("push")
    blog.ok("publish")
    assert blog.read(SHARE) == "It runs 900 jobs a second.\n"

    blog.write({POST: blog.read(POST) + "\nThat is a lot.\n"})
    assert "wrong" not in blog.ok("approve", "jobs", "--yes")
    blog.write({POST: blog.read(POST).replace("It runs", "It drops")})
    assert "no longer has “It runs 900 jobs a second.”" in blog.ok("approve", "jobs", "--yes")
    url = blog.status("jobs")["shares"][0]["url"]
    for number, named in ((90, "jobs"), (9, "--changed")):
        claim(number)
        said = blog.ok("approve", named, "--yes")
        assert "now wrong: the post no longer has the number 900" in said and url in said
    assert blog.read(SHARE) == "It runs 900 jobs a second.\n"
