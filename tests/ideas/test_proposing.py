import pytest
from lxml import html

from copydesk.config import Roles
from copydesk.flows.ideas import ideas, scan
from copydesk.ideas.style import topics_in
from copydesk.posts.markdown import render
from support.feeds import days_ago, item, rss, settings_for
from support.git import git, write
from support.models import scripted, status

NEWS = {
    "Postgres 19 speeds up vacuum": "The release runs vacuum in parallel on large tables.",
    "Sourdough in a cold kitchen": "A starter needs warmth, flour and patience in winter.",
    "Ferry timetable changes in spring": "Crossings to the island move to the early morning.",
}
ECHO = {"Parallel vacuum lands in Postgres": "Large tables get a faster vacuum in the new release."}


def feed(news, title):
    items = (
        item(headline, f"https://{title}.example/{abs(hash(headline))}", None, days_ago(1), summary)
        for headline, summary in news.items()
    )
    return {f"{title}.xml": rss(*items, title=title)}


def proposed(repo, files, **more):
    write(repo.root, {"a.xml": rss(), "b.xml": rss(), **files})
    settings = settings_for("a.xml", "b.xml", **more)
    scan(repo, settings)
    return ideas(repo, settings)


def test_related_items_make_one_idea_and_it_leads(repo):
    found = proposed(repo, feed(NEWS, "a") | feed(ECHO, "b")).open
    assert len(found) == 3
    assert found[0].reason.startswith("2 items in 2 feeds")
    assert "https://a.example/" in found[0].text and "https://b.example/" in found[0].text
    assert git(repo.root, "status", "--short", "content") == ""


def test_a_topic_counts_for_more_than_wide_coverage(repo):
    style = {"content/style.md": "## Topics\n\n- Baking: sourdough, rye\n"}
    best = proposed(repo, feed(NEWS, "a") | feed(ECHO, "b") | style).open[0]
    assert best.slug == "sourdough-in-a-cold-kitchen"
    assert "Fits your topic “Baking”" in best.reason


def test_a_name_among_the_topics_is_not_found_in_ordinary_words(repo):
    style = {"content/style.md": "## Topics\n\n- Linux: Red Hat\n- Go\n"}
    news = {
        "Red Dead Redemption 2 ist da": "Das Spiel hat eine große Welt.",
        "Ferry timetable changes": "Boats go to the island earlier.",
        "IBM buys Red Hat": "The price is thirty billion.",
        "Go 1.30 has a faster linker": "Builds take half the time.",
    }
    fitting = {idea.title for idea in proposed(repo, feed(news, "a") | style).open if "Fits" in idea.reason}
    assert fitting == {"IBM buys Red Hat", "Go 1.30 has a faster linker"}


def test_a_commit_sinks_even_on_ones_own_topic(repo):
    bump = item("Bump the Postgres driver", "https://forge.example/a/commit/0123abc", None, days_ago(1))
    files = {"b.xml": rss(bump), "content/style.md": "## Topics\n\n- Postgres\n"}
    assert proposed(repo, feed(NEWS, "a") | files).open[-1].title == "Bump the Postgres driver"


def test_a_title_loses_a_time_stamp_and_a_version_gains_its_feed(repo):
    news = {"13/08/2020 21:27 - The court reopens": "After 150 days.", "5.7-rc4: mainline": "A patch."}
    titles = {idea.title for idea in proposed(repo, feed(news, "a")).open}
    assert titles == {"The court reopens", "a: 5.7-rc4: mainline"}


def test_what_the_blog_has_covered_is_marked_and_what_is_near_it_rises(repo):
    posts = {
        "content/posts/dough.md": "# Sourdough in a cold kitchen\n\nMy starter wants warmth in winter.",
        "content/posts/island.md": "# A week on the island\n\nWe took the ferry, walked the cliffs and swam.",
    }
    found = proposed(repo, feed(NEWS, "a") | posts).open
    assert [idea.title.split()[0] for idea in found] == ["Ferry", "Postgres", "Sourdough"]
    assert [idea.covered_by for idea in found] == [None, None, "dough"]
    assert "Close to your post “A week on the island”" in found[0].reason


def test_a_deleted_idea_stays_gone_and_an_edited_one_stays_edited(repo):
    first = {idea.title.split()[0]: idea.path for idea in proposed(repo, feed(NEWS, "a")).open}
    write(repo.root, {first["Postgres"]: None, first["Ferry"]: "# My ferry idea\n"})
    again = proposed(repo, feed(ECHO, "b"))
    assert again.new == ideas(repo, settings_for(), more=True).new == []
    assert {idea.title for idea in again.open} == {"My ferry idea", "Sourdough in a cold kitchen"}


def test_ten_at_a_time_and_no_more_until_asked(repo):
    news = {f"Alpha{n} beta{n}": "" for n in range(13)}
    assert len(proposed(repo, feed(news, "a")).new) == 10
    assert ideas(repo, settings_for()).new == []
    assert len(ideas(repo, settings_for(), more=True).new) == 3


def test_a_feeds_boilerplate_groups_nothing(repo):
    news = dict.fromkeys(
        ["Tides", "Looms", "Comets", "Yeast", "Chess"], "Submitted by a member. Comments link."
    )
    assert len(proposed(repo, feed(news, "a")).new) == 5


def test_markup_in_a_title_stays_text(repo):
    title = "<script>x</script> ![a](b) *c* {{< d >}} ../../e #"
    (idea,) = proposed(repo, feed({title: "&lt;img src=x&gt; [f](g)"}, "a")).open
    page = html.fromstring(render(idea.text, "commonmark"))
    assert page.findtext("h1") == page.findtext(".//a") == idea.title == title
    assert page.xpath("//script | //img | //em") == [] and len(page.xpath("//a")) == 1
    assert idea.path == "content/ideas/script-x-script-a-b-c-d-e.md"


def test_a_writer_adds_angles_and_its_failure_loses_no_idea(repo):
    with scripted() as server:
        server.queue("writer", "Vacuum is a cost. https://made.example/up\n\n## Sources", status(401))
        made = proposed(repo, feed(NEWS, "a"), roles=Roles(writer=server.role("writer")))
    assert ["## Angle\n\nVacuum is a cost." in idea.text for idea in made.open] == [True, False, False]
    assert "made.example" not in made.open[0].text and made.held
    assert made.open[0].title in server.prompts("writer")[0]
    assert "Copydesk-Model: writer" in git(repo.root, "log", "-1")


@pytest.mark.parametrize(
    "style",
    [
        "# Style and topics\n## Topics\nThese:\n- Kilns: raku\n* **Glaze** (ash)\n## Voice\n- Plain",
        "TOPICS\n------\n\n1. Kilns\n2. Glaze - and its faults",
        "### Topics we cover\n\nKilns,\nGlaze.",
        "Be brief.\n\n**Topics:** Kilns, Glaze",
    ],
)
def test_topics_as_people_list_them(style):
    assert [topic.name for topic in topics_in(style)] == ["Kilns", "Glaze"]
