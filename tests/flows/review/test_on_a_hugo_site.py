"""Reviews where the site's own generator builds whatever is merged."""

import pytest

from support.blog import picture, post_text
from support.existing import build, live_site
from support.forge_standins import standin
from support.git import git
from support.review_team import ReviewTeam

pytestmark = pytest.mark.ci

BUNDLE = "content/posts/tides/index.md"


def test_a_hidden_bundle_is_approved_only_once_unhidden_and_with_each_of_its_files(tmp_path):
    site = live_site(tmp_path)
    site.ok("init")
    site.git("remote", "remove", "origin")
    with standin("github", tmp_path) as forge:
        team = ReviewTeam(site, forge, site={})
        team.slug, team.branch = "tides", "review-tides"
        text = post_text(
            body="Low water is at noon. ![The flats](flats.png)", date="2024-05-04", draft="true"
        )
        site.write({BUNDLE: text, "content/posts/tides/flats.png": picture()})
        assert "no review approves tides while `draft: true` hides it" in site.ok("submit", "tides")
        team.number = forge.open(team.branch)
        team.review()
        team.refused("has no post to approve")
        assert "To publish it, change that before the review" in team.report()

        team.push({BUNDLE: text.replace("draft: true\n", "")})
        team.refused("before a change to")
        said = site.run("gate", "origin/main").output
        assert "copydesk submit tides" in said and "copydesk approve" not in said
        team.review()
        team.push({"content/posts/tides/table.csv": "noon,0.4\n"})
        team.refused("before a change to content/posts/tides/table.csv")
        team.review()
        team.decide()
        team.merge()
    git(tmp_path, "clone", "--quiet", forge.remote, "host")
    build(tmp_path, ["hugo"], tmp_path / "www")
    page = tmp_path / "www/2024/tide-tables"
    assert sorted(file.name for file in page.iterdir()) == ["flats.png", "index.html", "table.csv"]
