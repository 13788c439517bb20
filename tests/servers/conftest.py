import pytest

from support import servers
from support.gitea import GiteaServer


@pytest.fixture(scope="session")
def gitea(tmp_path_factory):
    """Started once. Each test makes a repository of its own there."""
    with servers.gitea(tmp_path_factory.mktemp("gitea")) as started:
        server = GiteaServer(started)
        yield server
        server.http.close()
