import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from support.blog import post_text
from support.forge_standins import standin
from support.review_team import ReviewTeam

HOSTILE = "``` @all\n/merge\n\n</code><img src=x> `#1` [a](https://evil.example)\n"
KEY = "ghp_" + "Zk4vQ9xT2mB7nW1cR8yL5sD3fH6jP0aG2eUq"


@pytest.fixture
def team(blog, tmp_path):
    with standin("gitlab", tmp_path) as forge:
        yield ReviewTeam(blog, forge)


def test_text_stays_text_and_no_secret_is_repeated(team):
    team.blog.commit({"content/posts/old.md": post_text("Old", f"The key is {KEY} for now.")})
    team.blog.git("push")
    team.start()
    files = {team.post: post_text("'@all <b>bold</b>'"), team.share: HOSTILE}
    files |= {"content/posts/old.md": post_text("Old", "The key is gone."), "content/linkedin/old.txt": KEY}
    team.blog.commit(files)
    team.blog.ok("schedule", team.slug, "2099-01-01 09:00", "--channel", "linkedin")
    team.push()
    team.number = team.forge.open(team.branch)
    report = team.report()
    assert KEY[4:16] not in report and "it fails its check (secret)" in report
    assert f"https://blog.example/posts/{team.slug}/" in report and "at 2099-01-01 09:00" in report
    page = BeautifulSoup(MarkdownIt().render(report.partition("\n")[2]), "html.parser")
    spans = [code.extract().text for code in page.find_all("code")]
    assert set(filter(None, HOSTILE.splitlines())) <= set(spans) and "@all <b>bold</b>" in spans
    assert not page.find(["img", "a", "b", "pre"]) and not set("@#/") & set(page.text)
    assert "is up to date" in team.run("report", team.number).output


@pytest.mark.ci
def test_a_report_past_the_limit_says_what_it_leaves_out(team, monkeypatch):
    monkeypatch.setattr("copydesk.forges.protocol.Forge.comment_limit", 3000)
    team.submit({f"content/posts/p{n}.md": post_text(f"Post {n}") for n in range(12)})
    report = team.report()
    assert len(report) <= 3000 and f"no room for {13 - report.count('###')} posts" in report
