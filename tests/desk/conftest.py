import pytest

from support.review import served, unpublishable


@pytest.fixture
def desk(tmp_path):
    """It holds the draft `tides`."""
    blog = unpublishable(tmp_path / "blog")
    blog.draft()
    with served(blog) as desk:
        yield desk
