"""The rules about the files that a post names or covers."""

import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import quote

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule, at_words, did_you_mean, nearest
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


class _Fault(NamedTuple):
    message: str
    rule: Rule | None = None  # if one of its own applies
    instead: str | None = None


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    snapshot, settings, post = parsed.snapshot, parsed.settings, parsed.post
    for line, reference in parsed.references:
        target = reference.target
        if reference.kind == "hint" or "{" in target:
            continue
        if reference.alt == "":
            message = f"`{target[:80]}` has no alt text. Say what it shows."
            yield at_words(ALT_TEXT.finding(post.path, line, message), parsed.text, target, -1)
        if reference.kind == "link":
            yield from file_link_findings(parsed, target, line)
        elif fault := _fault(snapshot, settings, post, target):
            found = (fault.rule or MISSING_IMAGE).finding(post.path, line, fault.message)
            yield at_words(found, parsed.text, target, -1, fault.instead)
    if yamlfile.boolean(parsed.document.get(settings.site.cover_field)) is not False:
        for found in _cover(snapshot, settings, post, parsed.document.line(settings.site.cover_field)):
            yield at_words(found, parsed.text, post.cover or "", -1)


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


def _cover(snapshot: Snapshot, settings: Settings, post: Post, line: int) -> Iterator[Finding]:
    if post.cover is None:
        message = f"It has no cover. Set `{settings.site.cover_field.removesuffix('.0')}` to an image."
        yield NO_COVER.finding(post.path, 1, message)
    elif fault := _fault(snapshot, settings, post, post.cover):
        yield (fault.rule or COVER).finding(post.path, line, f"The cover {fault.message}")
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


def _fault(snapshot: Snapshot, settings: Settings, post: Post, target: str) -> _Fault | None:
    """Why a reference to a file leads nowhere."""
    if _OWN_MACHINE.match(target):
        return _Fault(
            f"`{target}` is a path on one machine. Copy the file next to the post.", OUTSIDE_REPOSITORY
        )
    if not target:
        return _Fault("The address is empty.")
    if not is_local(target):
        return None
    if path := resolve(snapshot, settings, post, target):
        if is_desk_file(settings, path):
            return _Fault(f"`{target}` is a working file of the desk, and is never published.")
        return None
    likeliest = candidates(settings, post, target)[0]
    if likeliest != "." and not is_inside(likeliest):
        return _Fault(
            f"`{target}` leaves the repository. Copy the file next to the post.", OUTSIDE_REPOSITORY
        )
    nearby, name = snapshot.under(posixpath.dirname(likeliest) or "."), posixpath.basename(likeliest)

    def naming(other: str | None) -> str | None:
        before, found, after = target.rpartition(name)
        return before + quote(posixpath.basename(other)) + after if other and found else None

    if twin := next((path for path in nearby if path.casefold() == likeliest.casefold()), None):
        message = f"`{target}` differs in letter case from {twin}, and most hosts tell the two apart."
        return _Fault(message, instead=naming(twin))
    start = likeliest[: likeliest.rfind("/") + 2]  # a folder may hold thousands of files
    meant = nearest(name, [posixpath.basename(one) for one in nearby if one.startswith(start)])
    message = f"`{target}` is missing: there is no {likeliest}, or Git ignores it. {did_you_mean(meant)}"
    return _Fault(message.strip(), instead=naming(meant))


def file_link_findings(parsed: ParsedPost, target: str, line: int) -> Iterator[Finding]:
    snapshot, settings, post = parsed.snapshot, parsed.settings, parsed.post
    path = re.split("[?#]", target)[0]
    fault = _fault(snapshot, settings, post, target) if _names_a_file(settings, path) else None
    if fault is None or (fault.rule is None and _is_page(snapshot, settings, post, target)):
        return
    if _BARE_DOMAIN.match(path):
        fault = _Fault(
            f"`{target}` leads to a file of this site. Start it with https://.", None, f"https://{target}"
        )
    # The host may serve more than the repository holds.
    found = (fault.rule or BROKEN_LINK).finding(
        post.path, line, fault.message, warn_only=path.startswith("/")
    )
    yield at_words(found, parsed.text, target, -1, fault.instead)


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
