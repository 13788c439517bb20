from email.message import Message

import pytest

from copydesk.net.loopback import Request
from copydesk.site.build.layout import STAMP
from copydesk.site.deploy.static_server import folder_app
from support.git import write


@pytest.fixture
def get(tmp_path):
    files = {"index.html": "home", "é a/index.html": "post", "x.webp": "", "404.html": "gone", STAMP: "{}"}
    write(tmp_path, {"secret": "secret", **{f"site/{path}": text for path, text in files.items()}})
    (tmp_path / "site/link").symlink_to(tmp_path / "secret")
    return lambda path: folder_app(tmp_path / "site")(Request("GET", path, {}, Message(), b""))


def test_pages_and_their_types(get):
    assert (get("/").body, get("/%C3%A9%20a/").body) == (b"home", b"post")
    assert get("/").headers["Content-Type"] == "text/html; charset=utf-8"
    assert get("/x.webp").headers["Content-Type"] == "image/webp"


def test_a_folder_redirects_by_a_relative_address(get):
    assert get("/%C3%A9%20a").headers["Location"] == "./%C3%A9%20a/"


@pytest.mark.parametrize(
    "path", ["/no", "/../secret", "/%2e%2e/secret", "//", "/link", f"/{STAMP}", "/%00", "/" + "x" * 999]
)
def test_anything_else_gets_the_404_page(get, path):
    assert (get(path).status, get(path).body) == (404, b"gone")
