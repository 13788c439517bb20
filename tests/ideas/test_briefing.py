import pytest

from copydesk.config import Research
from copydesk.errors import BadInput
from copydesk.flows.ideas import brief, ideas, scan
from copydesk.ideas.sanitize import without_secrets
from copydesk.net.loopback import Response
from copydesk.posts.brief import read_brief, read_sources
from copydesk.repo.snapshot import snapshot_at
from copydesk.util import clock
from support.feeds import TOKEN, article, days_ago, item, rss, settings_for
from support.git import git, write

FACT = "The new elements last for 400 firings, which is twice as long as the old ones did in the same test."
SLUG = "kiln-elements-last-longer"


@pytest.fixture
def settings(repo, site):
    page = site.put("/kilns", article("Elements | Kiln News", FACT, f"Our build uses {TOKEN} to sign in."))
    feed = rss(
        item("Kiln elements last longer", page, date=days_ago(0), summary="A maker doubles their life.")
    )
    write(repo.root, {"feed.xml": feed, "content/style.md": "## Audience\n\nStudio potters.\n"})
    scan(repo, settings_for("feed.xml"))
    ideas(repo, settings_for())
    return settings_for()


def test_a_brief_with_its_sources_saved(repo, site, settings):
    assert site.requests == []
    assert brief(repo, settings, f"content/ideas/{SLUG}.md").missed == []
    made, (source,) = (
        read_brief(snapshot_at(repo), settings, SLUG),
        read_sources(snapshot_at(repo), settings, SLUG),
    )
    assert made.title == source.title == "Kiln elements last longer"
    for part in ("## Audience\n\nStudio potters.", "## Angle", "## Outline\n\n1. ", f"]({site.url}/kilns)"):
        assert part in made.text
    assert (source.url, source.date) == (f"{site.url}/kilns", f"{clock.now():%Y-%m-%d}")
    assert FACT in source.text and "Visit our shop" not in source.text
    assert TOKEN not in git(repo.root, "log", "--patch")
    assert ideas(repo, settings).open == []


def test_a_page_that_cannot_be_read_leaves_its_summary_until_it_can(repo, site, settings):
    (missed,) = brief(repo, settings_for(research=Research()), "kiln").missed
    assert "private address" in missed.cause and site.requests == []
    (excerpt,) = read_sources(snapshot_at(repo), settings, SLUG)
    assert excerpt.excerpt and "doubles their life" in excerpt.text
    write(repo.root, {settings.brief_path(SLUG): f"My own words. {site.url}/kilns"})
    assert [len(brief(repo, settings, SLUG).pages) for _ in range(2)] == [1, 0]
    assert site.paths == ["/kilns"]
    assert (repo.root / settings.brief_path(SLUG)).read_text().startswith("My own words.")


def test_the_links_of_ones_own_brief_are_saved(repo, site):
    text = site.put("/log", Response(200, "Cône 6".encode(), {"Content-Type": "text/plain"}))
    paper = site.put("/paper", Response(200, b"%PDF", {"Content-Type": "application/pdf"}))
    write(repo.root, {"content/briefs/窯.MD": f"Read {text} and <{paper}>."})
    made = brief(repo, settings_for(), "窯")
    assert [source.text for source in read_sources(snapshot_at(repo), settings_for(), "窯")] == ["Cône 6"]
    assert "application/pdf" in made.missed[0].cause


def test_an_idea_that_does_not_exist(repo):
    with pytest.raises(BadInput, match="no idea called `nothing`"):
        brief(repo, settings_for(), "nothing")


def test_every_line_of_a_private_key_is_left_out():
    lines = ["-----BEGIN " + "PRIVATE KEY-----", *["Mq3Zk8Lw1Xc7Vb5N" * 4] * 3, "-----END PRIVATE KEY-----"]
    assert (
        without_secrets("\n".join(["Before", *lines, "After"])) == "Before\n[left out: a private key]\nAfter"
    )
