"""The review desk of a workspace, served on loopback."""

import re
from contextlib import closing, contextmanager
from dataclasses import dataclass
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlencode

from copydesk.desk.app import create_desk
from copydesk.net.loopback import serving
from support.blog import Blog
from support.git import repo_of

POST, SHARE, COVER = "content/posts/tides.md", "content/linkedin/tides.txt", "content/posts/tides.png"
BUTTON = '<button class="approve"'


@dataclass
class Served:
    blog: Blog
    url: str

    def ask(self, path, headers=None, form=None):
        """The response, with its `.body` and `.text`. A form is posted, and no redirect is followed."""
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as connection:
            body = None if form is None else urlencode(form, doseq=True)
            connection.request("GET" if form is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
        response.text = response.body.decode(errors="replace")
        return response

    def page(self, path="/posts/tides"):
        response = self.ask(path)
        assert response.status == 200, response.text
        return response.text

    def form(self, path="/posts/tides"):
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.page(path)))

    def act(self, action, slug="tides", **typed):
        """Press a button on the post's page as it is now."""
        return self.ask(f"/posts/{slug}?do={action}", form=self.form(f"/posts/{slug}") | typed)

    def preview(self, path="/posts/tides"):
        return unescape(re.search('<iframe src="(.*?)"', self.page(path))[1])


def unpublishable(root):
    """A workspace with no remote, which is quicker to make."""
    return Blog(repo_of(root, {"copydesk.yaml": ""}).root)


@contextmanager
def served(blog):
    with serving(create_desk(blog.root)) as url:
        yield Served(blog, url)
