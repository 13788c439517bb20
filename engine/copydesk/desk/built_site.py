"""A post's page as the site's own generator builds it, with its addresses turned to the preview."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urljoin, urlsplit

from copydesk.checks.judges.site_build import build_in
from copydesk.desk.post_view import PostView
from copydesk.errors import BadInput, CopydeskError
from copydesk.posts import frontmatter
from copydesk.posts.post import Post
from copydesk.posts.urls import url_path
from copydesk.repo.worktree import Worktree
from copydesk.util import yamlfile
from copydesk.util.redact import scrubbed

_CSS_URL = re.compile(r"""(?<=url\()['"]?([^'")\s]+)['"]?|(?<=@import )['"]([^'"]+)['"]""")
_LOADED = ("src", "poster", "href")
_SITE = "site/"  # below the preview's address, whose own `index.html` is the post


class BuiltSite:
    """Its folder is removed when it is dropped."""

    def __init__(self, view: PostView, post: Post, href: str) -> None:
        self._scratch = TemporaryDirectory(prefix="copydesk-", ignore_cleanup_errors=True)
        self._href, self._site_url = href + _SITE, view.settings.site.url or "http://localhost/"
        self._tree = _tree_of(view)
        try:
            self.failure = self._build(view, post)
        except CopydeskError as error:
            self.failure = f"Your site cannot be built: {error.summary}"

    def is_current(self, view: PostView) -> bool:
        return self._tree == _tree_of(view)

    def read(self, path: str) -> bytes | None:
        if path == "index.html":
            return self._turned_page(self._page.read_text("utf-8", "replace")).encode()
        file = (self._output / path.removeprefix(_SITE)).resolve()
        # Only the post is to be read here, and other drafts may have been built too.
        if not (file.is_relative_to(self._output) and file.is_file()) or file.suffix in (".html", ".xml"):
            return None
        if file.suffix != ".css":
            return file.read_bytes()
        return self._turned_css(file.read_text("utf-8", "replace"), quote(path.removeprefix(_SITE))).encode()

    def _build(self, view: PostView, post: Post) -> str | None:
        settings, copy = view.settings, Path(self._scratch.name).resolve() / "site"
        files = {path: view.files.content(path) for path in view.hashes}
        # Most posts are read while they are still hidden from the generator.
        for key, value in settings.generator.hides if post.hidden else ():
            if (switch := yamlfile.boolean(value)) is not None and key != settings.generator.path_field:
                with suppress(BadInput):
                    files[post.path] = frontmatter.with_field(files[post.path], post.path, key, not switch)
        variables = settings.generator.builds_future_with
        if output := build_in(copy, Worktree(view.repo), settings, files, [], **variables):
            return f"Your site’s build fails: {scrubbed(output)[-400:]}"
        self._address = url_path(settings, post).lstrip("/")
        name = self._address.rstrip("/")
        # No generator says where its output is, so it is the new folder that holds the page.
        for file in (f"{name}/index.html", f"{name}.html", name):
            for folder in (one for depth in ("*", "*/*") for one in (copy / settings.site.root).glob(depth)):
                page = folder / file
                is_new = page.is_file() and page.relative_to(copy).as_posix() not in self._tree
                if is_new and page.resolve().is_relative_to(copy):
                    self._output, self._page = folder, page
                    return None
        return (
            f"Your site’s build made no page at /{self._address}. It may leave out a hidden or future post."
        )

    def _turned(self, address: str, base: str) -> str:
        """One on the site leads to the build. The policy stops any other from loading."""
        with suppress(ValueError):
            site, found = urlsplit(self._site_url), urlsplit(urljoin(urljoin(self._site_url, base), address))
            if found.netloc == site.netloc and not address.startswith("#"):
                return self._href + found.path.removeprefix(site.path).lstrip("/")
        return address

    def _turned_css(self, css: str, base: str) -> str:
        return _CSS_URL.sub(
            lambda url: url[0].replace(url[1] or url[2], self._turned(url[1] or url[2], base)), css
        )

    def _turned_page(self, html: str) -> str:
        from bs4 import BeautifulSoup

        soup, base = BeautifulSoup(html, "lxml"), quote(self._address)
        for tag in soup.find_all("base"):
            tag.decompose()
        for tag in soup.find_all(True):
            # A sandboxed page has no origin, so a request that needs one would fail.
            given = {
                key: value for key, value in tag.attrs.items() if key not in ("integrity", "crossorigin")
            }
            for key, value in given.items():
                if tag.name == "a" and key == "href" and not str(value).startswith("#"):
                    with suppress(ValueError):
                        given[key] = urljoin(urljoin(self._site_url, base), str(value))
                elif key in _LOADED:
                    given[key] = self._turned(str(value), base)
                elif key == "srcset":
                    given[key] = re.sub(
                        r"(^|,\s+)(\S+)", lambda one: one[1] + self._turned(one[2], base), str(value)
                    )
                elif key == "style":
                    given[key] = self._turned_css(str(value), base)
            tag.attrs = given
            if tag.name == "style" and tag.string:
                tag.string = self._turned_css(tag.string, base)
        return str(soup)


def _tree_of(view: PostView) -> dict[str, int]:
    """Enough to tell that the theme was edited. Notes and entries change no page."""
    root, desk = view.repo.root, tuple(map(view.settings.on_desk, ("manifest/", "reviews/")))
    paths = (path for path in Worktree(view.repo).under(".") if not path.startswith(desk))
    return {path: (root / path).lstat().st_mtime_ns for path in paths if (root / path).exists()}
