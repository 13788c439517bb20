"""What lists and metadata say of a post, worked out without rendering it."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from copydesk.config import Dialect, Settings
from copydesk.errors import BadInput
from copydesk.posts import opening, references
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post, body_of
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build.language import direction_of, language_of
from copydesk.site.build.layout import href, tag_folder
from copydesk.site.build.templates import code_version

_EXCERPT = 200


class BodyInfo(Struct, frozen=True):
    """What takes a read of the body to find out, and so is cached."""

    description: str
    language: str
    linked: tuple[str, ...]  # references, as written, to other Markdown files


class Tag(NamedTuple):
    name: str
    href: str


class Summary(NamedTuple):
    """What a template knows as `post`."""

    title: str
    href: str
    date: datetime
    description: str
    tags: tuple[Tag, ...]
    language: str
    direction: str


def body_info(settings: Settings, files: Snapshot, post: Post) -> BodyInfo:
    site = settings.site
    kind = f"body-info {code_version()} {settings.post_folders} {site.language} {site.markdown}"
    return files.remember(
        kind, post.path, BodyInfo, lambda data: _read_body(settings, post, body(post, data))
    )


def summary_of(post: Post, info: BodyInfo, address: str, date: datetime) -> Summary:
    tags = _tags(post.tags)
    language = info.language
    title = post.title or post.slug
    return Summary(title, href(address), date, info.description, tags, language, direction_of(language))


def body(post: Post, data: bytes) -> str:
    """Empty for a post that cannot be read, so that its front matter never shows."""
    try:
        return body_of(post, data)
    except BadInput:
        return ""


@lru_cache(maxsize=4096)
def _tags(names: tuple[str, ...]) -> tuple[Tag, ...]:
    folders = {tag_folder(name): name for name in reversed(names)}
    return tuple(Tag(name, href(folder)) for folder, name in reversed(folders.items()))


def _read_body(settings: Settings, post: Post, text: str) -> BodyInfo:
    language = language_of(post.language, f"{post.title}\n{text}", settings.site.language.replace("_", "-"))
    return BodyInfo(
        post.description or _excerpt(text, settings.site.markdown), language, _linked(settings, post, text)
    )


def _excerpt(text: str, dialect: Dialect) -> str:
    try:
        words = opening.first_paragraph(text, dialect)
    except BadInput:
        return ""
    if len(words) <= _EXCERPT:
        return words
    cut = words[:_EXCERPT]
    if sentences := re.match(r".{80,}(?:[.!?؟](?= )|[。！？])", cut):
        return sentences[0]
    return re.sub(r"[,;:]? \S{0,30}$", "", cut) + "…"


def _linked(settings: Settings, post: Post, text: str) -> tuple[str, ...]:
    if not re.search(r"\.(md|markdown|mdx)\b", text, re.IGNORECASE) or not references.may_show_files(text):
        return ()
    try:
        targets = [found.target for found in references.references(text, settings.site.markdown, post.path)]
    except BadInput:
        return ()
    return tuple(t for t in targets if references.is_local(t) and is_markdown(re.split("[?#]", t)[0]))
