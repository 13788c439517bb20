"""The rules about the files that a post names or covers."""

import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule, did_you_mean, line_starts
from copydesk.checks.rules.secrets import SECRET
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.covered import candidates, covered_files, resolve
from copydesk.posts.linked_posts import LinkedPosts
from copydesk.posts.paths import is_desk_file, is_inside, is_markdown, locate, slug_of
from copydesk.posts.post import Post
from copydesk.posts.references import is_local
from copydesk.posts.share_texts import text_paths
from copydesk.repo.snapshot import Snapshot
from copydesk.util import limits, yamlfile
from copydesk.util.secret_patterns import secrets_in

MISSING_IMAGE = Rule(
    "missing-image", "error", "A local image, video or sound is missing.", revisable=True, adopted="by-files"
)
BROKEN_LINK = Rule(
    "broken-link", "error", "A link leads to a missing local file.", revisable=True, adopted="by-files"
)
OUTSIDE_REPOSITORY = Rule("outside-repository", "error", "A path leaves the repository.", revisable=True)
SYMLINK = Rule(
    "symlink",
    "error",
    "A covered file is a symlink or lies in a submodule.",
    waivable=False,
    adopted="strict",
)
FILE_LIMIT = Rule(
    "file-limit",
    "error",
    "A covered file is too large or cannot be read, or an image has too many pixels.",
    waivable=False,
    adopted="by-files",
)
COVER = Rule("cover", "error", "The cover is missing or is no image.", adopted="by-files")
NO_COVER = Rule(
    "no-cover", "warning", "The post has no cover, and does not say `cover: false`.", adopted="skip"
)
ALT_TEXT = Rule("alt-text", "warning", "An image has no alt text.")
DAMAGED_IMAGE = Rule("damaged-image", "warning", "An image does not open.")

_OWN_MACHINE = re.compile(r"file:|[A-Za-z]:(?:[\\/]|%5C)", re.IGNORECASE)
_BARE_DOMAIN = re.compile(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|dev|edu|gov))(?:/|$)")
_FILE = re.compile(r"\.(?!html?$|php$)[a-z][a-z0-9]{1,7}$", re.IGNORECASE)
ImageKind = Literal["picture", "drawing", "huge", "damaged", "other"]

EXTENSIONS = (".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg")
_DOWNLOADS = (*EXTENSIONS, ".pdf", ".zip", ".gz", ".csv", ".mp3", ".mp4")

# Only what browsers show. Pillow would hand some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO")
_SVG = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?>)*+<svg\b", re.DOTALL
)


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    snapshot, settings, post = parsed.snapshot, parsed.settings, parsed.post
    for line, reference in parsed.references:
        target = reference.target
        if reference.kind == "hint" or "{" in target:
            continue
        if reference.alt == "":
            yield ALT_TEXT.finding(post.path, line, f"`{target[:80]}` has no alt text. Say what it shows.")
        if reference.kind == "link":
            found = file_link_findings(snapshot, settings, post, target, line)
            yield from (_with_column(one, parsed.text, target) for one in found)
        elif fault := _fault(snapshot, settings, post, target):
            yield _with_column(
                (fault[0] or MISSING_IMAGE).finding(post.path, line, fault[1]), parsed.text, target
            )
    if yamlfile.boolean(parsed.document.get(settings.site.cover_field)) is not False:
        yield from _cover(snapshot, settings, post, parsed.document.line(settings.site.cover_field))


def check_files(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    for path in covered_files(snapshot, settings, post):
        if not snapshot.has(path):
            message = "No approval can cover a symlink or a submodule. Put a copy of the file in its place."
            yield SYMLINK.finding(path, 1, message)
        elif path not in (post.path, *text_paths(snapshot, settings, post.slug)):
            try:
                yield from _content(snapshot, path)
            except CopydeskError as error:
                yield FILE_LIMIT.from_error(error, path, 1)


def _with_column(finding: Finding, text: str, target: str) -> Finding:
    start, end = line_starts(text)[finding.line - 1 : finding.line + 1]
    column = text.rfind(target, start, end) - start + 1
    return (
        replace(finding, column=column, end_column=column + len(target)) if target and column > 0 else finding
    )


def _cover(snapshot: Snapshot, settings: Settings, post: Post, line: int) -> Iterator[Finding]:
    if post.cover is None:
        message = f"It has no cover. Set `{settings.site.cover_field.removesuffix('.0')}` to an image."
        yield NO_COVER.finding(post.path, 1, message)
    elif fault := _fault(snapshot, settings, post, post.cover):
        yield (fault[0] or COVER).finding(post.path, line, f"The cover {fault[1]}")
    elif (path := resolve(snapshot, settings, post, post.cover)) is None:
        message = "The cover is an outside address, so no approval covers it. Keep a copy with the post."
        yield COVER.finding(post.path, line, message, warn_only=True)
    else:
        with suppress(CopydeskError):  # `check_files` reports a file that cannot be read
            if (kind := image_kind(snapshot, path)) in ("other", "damaged"):
                cause = "is damaged or cut off" if kind == "damaged" else "is no image that a browser shows"
                yield COVER.finding(
                    post.path, line, f"The cover `{post.cover}` {cause}. Use a PNG or a JPEG."
                )


def _content(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    if path.lower().endswith(EXTENSIONS):
        if (kind := image_kind(snapshot, path)) == "huge":
            yield FILE_LIMIT.finding(
                path, 1, f"The image has over {limits.IMAGE_PIXELS:,} pixels. Scale it down."
            )
        elif kind in ("damaged", "other"):
            yield DAMAGED_IMAGE.finding(path, 1, "It does not open as an image. Export it again.")
    elif len(data := snapshot.content(path)) <= limits.TEXT_BYTES and b"\0" not in data:
        for line, what in secrets_in(data.decode(errors="replace")):
            yield SECRET.finding(path, line, f"This looks like {what}, in a file that the site would serve.")


def _fault(snapshot: Snapshot, settings: Settings, post: Post, target: str) -> tuple[Rule | None, str] | None:
    """Why a reference to a file leads nowhere: a rule, if one of its own applies, and a message."""
    if _OWN_MACHINE.match(target):
        return OUTSIDE_REPOSITORY, f"`{target}` is a path on one machine. Copy the file next to the post."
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
        return OUTSIDE_REPOSITORY, f"`{target}` leaves the repository. Copy the file next to the post."
    nearby = snapshot.under(posixpath.dirname(likeliest) or ".")
    if twin := next((path for path in nearby if path.casefold() == likeliest.casefold()), None):
        return None, f"`{target}` differs in letter case from {twin}, and most hosts tell the two apart."
    start = likeliest[: likeliest.rfind("/") + 2]  # a folder may hold thousands of files
    advice = did_you_mean(
        posixpath.basename(likeliest), [posixpath.basename(one) for one in nearby if one.startswith(start)]
    )
    return None, f"`{target}` is missing: there is no {likeliest}, or Git ignores it. {advice}".strip()


def file_link_findings(
    snapshot: Snapshot, settings: Settings, post: Post, target: str, line: int
) -> Iterator[Finding]:
    path = re.split("[?#]", target)[0]
    fault = _fault(snapshot, settings, post, target) if _names_a_file(settings, path) else None
    if fault is None or (fault[0] is None and _is_page(snapshot, settings, post, target)):
        return
    if _BARE_DOMAIN.match(path):
        fault = None, f"`{target}` leads to a file of this site. Start it with https://."
    # The host may serve more than the repository holds.
    yield (fault[0] or BROKEN_LINK).finding(post.path, line, fault[1], warn_only=path.startswith("/"))


def _names_a_file(settings: Settings, path: str) -> bool:
    """Whether a link can be judged by the repository alone. The address of another page cannot."""
    if path.startswith("@/") and settings.generator.page_tag:
        return False
    if path.startswith("/"):
        return path.lower().endswith(_DOWNLOADS)
    below_the_page = (
        settings.site.kind == "builtin" and not path.startswith("..") and path not in ("", ".", "./")
    )
    return bool(below_the_page or _FILE.search(path) or _BARE_DOMAIN.match(path) or _OWN_MACHINE.match(path))


def _is_page(snapshot: Snapshot, settings: Settings, post: Post, target: str) -> bool:
    """Whether a link names another post by its slug, as in `tides` or `notes/v1.beta`, or by an old name."""
    if settings.site.kind == "builtin" and is_markdown(re.split("[?#]", target)[0]):
        return LinkedPosts(snapshot, settings).find(post, target) is not None
    slugs = (
        slug_of(settings, f"{path.removesuffix('.html')}.md") for path in candidates(settings, post, target)
    )
    return any(slug and locate(snapshot, settings, slug) for slug in slugs)


def image_kind(snapshot: Snapshot, path: str) -> ImageKind:
    return snapshot.remember("image", path, ImageKind, lambda _: _classify(snapshot.content(path)))  # type: ignore[arg-type]


def _classify(data: bytes) -> ImageKind:
    if _SVG.match(data[:65_536]):
        return "drawing"
    from PIL import Image, UnidentifiedImageError

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > limits.IMAGE_PIXELS:
                return "huge"
            if image.format == "JPEG":
                # At an eighth of the size, this finds a cut-off file in little memory.
                image.draft(None, (1, 1))
                image.load()
            else:
                image.verify()
    except Image.DecompressionBombError:
        return "huge"
    except UnidentifiedImageError:
        return "other"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError):
        return "damaged"
    return "picture"
