"""The builtin site as a set of files, each with a digest of its inputs."""

from collections.abc import Callable
from functools import partial

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.linked_posts import LinkedPosts
from copydesk.posts.post import Post, read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build import layout
from copydesk.site.build.assets import LivePost, PlacedPost
from copydesk.site.build.layout import reserved
from copydesk.site.build.lazy_files import Output, Portable, Task, render
from copydesk.site.build.lists import site_pages
from copydesk.site.build.page import page_html
from copydesk.site.build.templates import Theme, code_version, fill, theme_of
from copydesk.util import clock
from copydesk.util.progress import counted

__all__ = ["LivePost", "Output", "clashes", "outputs", "preview", "render"]


def outputs(
    settings: Settings,
    base_url: str,
    posts: list[LivePost],
    source: Snapshot,
    fetch_history: Callable[[], None] = lambda: None,
) -> dict[str, Output]:
    """By path in the site, each file after those that it links to. Refuses posts that `clashes` names."""
    theme = theme_of(settings, base_url, source)
    site = settings.site
    theme_key = layout.digest(
        code_version(), theme, settings.post_folders, site.url, site.markdown, site.static, site.cover_field
    )
    taken = layout.UsedPaths()
    for problem in clashes(posts, taken).values():
        raise problem
    newest = sorted(
        posts, key=lambda post: (post.date, post.written or post.date, post.address), reverse=True
    )
    addresses = {post.path: post.address for post in posts}
    linked = LinkedPosts(source, settings, fetch_history)

    def address_of(post: Post, reference: str) -> str | None:
        return addresses.get(linked.find(post, reference, addresses.__contains__) or "")

    placed = [PlacedPost(settings, post, taken, address_of) for post in counted(newest, "Placing pages")]
    found = {
        ".nojekyll": Output("empty", None, bytes),
        "style.css": Output(theme_key, None, partial(fill, theme, "style.css")),
    }
    for post in placed:
        found |= _own_files(theme, theme_key, post)
    for published in newest:
        found |= _redirects(theme, theme_key, published, taken)
    return found | site_pages(theme, theme_key, placed, site.page_size)


def preview(settings: Settings, snapshot: Snapshot, path: str, base_url: str) -> dict[str, bytes]:
    """One draft as `index.html`, with its files and the stylesheet. Other pages lie at `base_url`."""
    theme = theme_of(settings, base_url, snapshot)
    post = read_post(snapshot, settings, path)
    taken = layout.UsedPaths()
    taken.take("index.html")
    taken.take("style.css")
    placed = PlacedPost(settings, LivePost("", path, snapshot, post.date or clock.now(), "/"), taken)
    return {
        "index.html": page_html(placed.page(theme), root=theme.site.url),
        "style.css": fill(theme, "style.css"),
        **{place: snapshot.content(asset) for asset, place in placed.assets.items()},
    }


def clashes(posts: list[LivePost], taken: layout.UsedPaths | None = None) -> dict[str, BadInput]:
    """By id, the posts that cannot have their address. The others' are added to `taken`, in order."""
    taken, refused = taken or layout.UsedPaths(), {}
    for post in posts:
        file = layout.page_file(post.address)
        if not layout.is_plain(file):
            cause = "is no plain path on the site"
        elif reserved(post.address):
            cause = "belongs to the site's own pages"
        elif not taken.take(file):
            cause = "is taken by another post"
        else:
            continue
        fix = "Give it another name with `copydesk rename`, or change `site.permalink`."
        refused[post.id] = BadInput(f"its address, {post.address!r}, {cause}", file=post.path, fix=fix)
    return refused


def _own_files(theme: Theme, theme_key: str, post: PlacedPost) -> dict[str, Output]:
    files, owner = post.published.files, post.published.id

    def prepare() -> Task:
        return partial(page_html, post.page(theme))

    found = {
        place: Output(files.blob(path) or "", owner, partial(files.content, path))
        for path, place in post.assets.items()
    }
    found[post.file] = Output(layout.digest(theme_key, post.key), owner, Portable(prepare))
    return found


def _redirects(theme: Theme, theme_key: str, post: LivePost, taken: layout.UsedPaths) -> dict[str, Output]:
    """An old address that another post now has stays with that post."""
    found = {}
    for address in post.former:
        file = layout.page_file(address)
        if layout.is_plain(file) and not reserved(address) and taken.take(file):
            target, url = layout.from_page(file, post.address[1:]), theme.site.url + layout.href(post.address)
            make = partial(
                fill, theme, "redirect.html", target=target, url=url, keep_fragment=layout.KEEP_FRAGMENT
            )
            found[file] = Output(layout.digest(theme_key, post.address), post.id, make)
    return found
