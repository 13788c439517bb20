import pytest

from support.forge_standins import standin
from support.review_team import ReviewTeam


@pytest.fixture
def kind():
    return "github"


@pytest.fixture
def team(kind, blog, tmp_path):
    with standin(kind, tmp_path) as forge:
        yield ReviewTeam(blog, forge)
