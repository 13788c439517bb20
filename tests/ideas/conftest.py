import pytest

from support.feeds import served
from support.git import repo_of


@pytest.fixture
def site():
    with served() as site:
        yield site


@pytest.fixture
def repo(tmp_path):
    return repo_of(tmp_path / "blog", {})
