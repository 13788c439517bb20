"""The rules about the files that a post names or covers."""

import posixpath
import re
from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rules import image_files
from copydesk.checks.rules.secrets import secrets_in
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.covered import candidates, covered_files, is_inside, resolve
from copydesk.posts.paths import is_desk_file, locate, slug_of
from copydesk.posts.post import Post
from copydesk.posts.references import Reference, is_local
from copydesk.repo.snapshot import Snapshot
from copydesk.util import limits

_OWN_MACHINE = re.compile(r"file:|[A-Za-z]:(?:[\\/]|%5C)", re.IGNORECASE)
_BARE_DOMAIN = re.compile(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|dev|edu|gov))(?:/|$)")
_FILE = re.compile(r"\.(?!html?$|php$)[a-z][a-z0-9]{1,7}$", re.IGNORECASE)
_DOWNLOADS = (*image_files.EXTENSIONS, ".pdf", ".zip", ".gz", ".csv", ".mp3", ".mp4")


def reference_findings(
    snapshot: Snapshot, settings: Settings, post: Post, reference: Reference, line: int
) -> Iterator[Finding]:
    target = reference.target
    if reference.kind == "hint" or "{" in target:
        return
    if reference.alt == "":
        yield Finding(
            "alt-text", "warning", post.path, line, f"`{target[:80]}` has no alt text. Say what it shows."
        )
    if reference.kind == "link":
        yield from _link(snapshot, settings, post, target, line)
    elif fault := _fault(snapshot, settings, post, target):
        yield Finding(fault[0] or "missing-image", "error", post.path, line, fault[1])


def cover_findings(snapshot: Snapshot, settings: Settings, post: Post, line: int) -> Iterator[Finding]:
    if post.cover is None:
        message = f"It has no cover. Set `{settings.site.cover_field.removesuffix('.0')}` to an image."
        yield Finding("no-cover", "warning", post.path, 1, message)
    elif fault := _fault(snapshot, settings, post, post.cover):
        yield Finding(fault[0] or "cover", "error", post.path, line, f"The cover {fault[1]}")
    elif (path := resolve(snapshot, settings, post, post.cover)) is None:
        message = "The cover is an outside address, so no approval covers it. Keep a copy with the post."
        yield Finding("cover", "warning", post.path, line, message)
    elif (look := _look(snapshot, path)) in ("other", "damaged"):
        cause = "is damaged or cut off" if look == "damaged" else "is no image that a browser shows"
        yield Finding(
            "cover", "error", post.path, line, f"The cover `{post.cover}` {cause}. Use a PNG or a JPEG."
        )
    elif look == "drawing" and post.share and settings.linkedin.audience:
        yield Finding(
            "cover", "warning", post.path, line, "LinkedIn takes no SVG cover. Use a PNG or a JPEG."
        )


def covered_findings(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    for path in covered_files(snapshot, settings, post):
        if not snapshot.has(path):
            message = "No approval can cover a symlink or a submodule. Put a copy of the file in its place."
            yield Finding("symlink", "error", path, 1, message)
        elif path not in (post.path, settings.share_path(post.slug)):
            try:
                yield from _content(snapshot, path)
            except CopydeskError as error:
                yield Finding("file-limit", "error", path, 1, sentences(error.cause, error.fix))


def sentences(cause: str, fix: str | None) -> str:
    return f"{cause[:1].upper()}{cause[1:]}. {fix or ''}".strip()


def _content(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    if path.lower().endswith(image_files.EXTENSIONS):
        look = image_files.look_at(snapshot, path)
        if look == "huge":
            message = f"The image has over {limits.IMAGE_PIXELS:,} pixels. Scale it down."
            yield Finding("file-limit", "error", path, 1, message)
        elif look in ("damaged", "other"):
            yield Finding(
                "damaged-image", "warning", path, 1, "It does not open as an image. Export it again."
            )
        return
    data = snapshot.content(path)
    if len(data) <= limits.TEXT_BYTES and b"\0" not in data:
        for line, kind in secrets_in(data.decode(errors="replace")):
            yield Finding(
                "secret", "error", path, line, f"This looks like {kind}, in a file that the site would serve."
            )


def _look(snapshot: Snapshot, path: str) -> image_files.Look | None:
    try:
        return image_files.look_at(snapshot, path)
    except CopydeskError:
        return None  # reported with the covered files


def _fault(snapshot: Snapshot, settings: Settings, post: Post, target: str) -> tuple[str | None, str] | None:
    """Why a reference to a file leads nowhere: a rule, if one of its own applies, and a message."""
    if _OWN_MACHINE.match(target):
        return "outside-repository", f"`{target}` is a path on one machine. Copy the file next to the post."
    if not target:
        return None, "The address is empty."
    if not is_local(target):
        return None
    if path := resolve(snapshot, settings, post, target):
        if is_desk_file(settings, path):
            return None, f"`{target}` is a working file of the desk, and is never published."
        return None
    likeliest = candidates(settings, post, target)[0]
    if likeliest != "." and not is_inside(likeliest):
        return "outside-repository", f"`{target}` leaves the repository. Copy the file next to the post."
    nearby = snapshot.under(posixpath.dirname(likeliest) or ".")
    if twin := next((path for path in nearby if path.casefold() == likeliest.casefold()), None):
        return None, f"`{target}` differs in letter case from {twin}, and most hosts tell the two apart."
    return None, f"`{target}` is missing: there is no {likeliest}, or Git ignores it."


def _link(snapshot: Snapshot, settings: Settings, post: Post, target: str, line: int) -> Iterator[Finding]:
    path = re.split("[?#]", target)[0]
    fault = _fault(snapshot, settings, post, target) if _names_a_file(settings, path) else None
    if fault is None or (fault[0] is None and _is_page(snapshot, settings, post, target)):
        return
    if _BARE_DOMAIN.match(path):
        fault = None, f"`{target}` leads to a file of this site. Start it with https://."
    # The host may serve more than the repository holds.
    unsure = path.startswith("/")
    yield Finding(fault[0] or "broken-link", "warning" if unsure else "error", post.path, line, fault[1])


def _names_a_file(settings: Settings, path: str) -> bool:
    """Whether a link can be judged by the repository alone. The address of another page cannot."""
    if path.startswith("/"):
        return path.lower().endswith(_DOWNLOADS)
    below_the_page = (
        settings.site.kind == "builtin" and not path.startswith("..") and path not in ("", ".", "./")
    )
    return bool(below_the_page or _FILE.search(path) or _BARE_DOMAIN.match(path) or _OWN_MACHINE.match(path))


def _is_page(snapshot: Snapshot, settings: Settings, post: Post, target: str) -> bool:
    """Whether a link names another post by its slug, as in `tides` or `notes/v1.beta`."""
    slugs = (
        slug_of(settings, f"{path.removesuffix('.html')}.md") for path in candidates(settings, post, target)
    )
    return any(slug and locate(snapshot, settings, slug) for slug in slugs)
