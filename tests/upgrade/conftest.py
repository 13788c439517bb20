"""To add a case, take `old_blog`, work in it, call `installation.upgrade()`, and go on in the same blog.

`released.open(blog.root)` runs the release on files that the new code wrote. Use only commands and the
public API here. A library that the release imports must stay installed, if only in the `test` extra.
"""

import pytest

from support.blog import public_setup
from support.installed import PROJECT, Installation, build_wheel, export_release


@pytest.fixture(scope="session")
def released_source(tmp_path_factory):
    return export_release(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def install_release(tmp_path_factory, released_source):
    wheels = [build_wheel(source, tmp_path_factory.mktemp("wheel")) for source in (released_source, PROJECT)]
    return lambda: Installation(tmp_path_factory.mktemp("environment"), *wheels)


@pytest.fixture(scope="session")
def released(install_release):
    """Shared by all tests, so never upgrade it."""
    return install_release()


@pytest.fixture(scope="session")
def upgraded(install_release):
    return install_release().upgrade()


@pytest.fixture
def installation(install_release):
    """The release, for this test alone to upgrade."""
    return install_release()


@pytest.fixture
def old_blog(installation, tmp_path):
    """A workspace that the release made, on the local target, with the release's hooks."""
    return installation.init(tmp_path / "blog")


@pytest.fixture
def old_public(old_blog, tmp_path):
    """The same, with a plain remote, a web host and LinkedIn's stand-in."""
    with public_setup(tmp_path, old_blog) as setup:
        yield setup
