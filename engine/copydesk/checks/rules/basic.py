"""The checks that need no model and no network."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.channels.linkedin import text_format
from copydesk.checks.rules import local_files, placeholders
from copydesk.checks.rules.local_files import sentences
from copydesk.checks.rules.secrets import secrets_in
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import frontmatter, markdown
from copydesk.posts.frontmatter import Document
from copydesk.posts.generators import facts_of, generator_of
from copydesk.posts.hiding import sees_front_matter
from copydesk.posts.post import Post, body_of
from copydesk.posts.references import references
from copydesk.posts.urls import url_path
from copydesk.repo.snapshot import Snapshot
from copydesk.util import yamlfile
from copydesk.util.text import command, decode, one_line

RULES = {
    "front-matter": "The file or its front matter cannot be read, or a value in it is ambiguous.",
    "title": "The post has no title.",
    "body": "The post has no text.",
    "markdown": "The Markdown is nested too deeply, or one paragraph holds too many marks.",
    "missing-image": "A local image, video or sound is missing.",
    "broken-link": "A link leads to a local file that is missing.",
    "outside-repository": "A path leaves the repository.",
    "symlink": "A covered file is a symlink or lies in a submodule.",
    "file-limit": "A covered file is too large or cannot be read, or an image has too many pixels.",
    "unreadable": "The post cannot be hashed, as when two files have one slug.",
    "cover": "The cover is missing or is no image.",
    "placeholder": "A placeholder such as TODO stands outside code.",
    "conflict": "A merge left its conflict markers.",
    "secret": "The text holds what looks like a key, a token or a password.",
    "share-text": "The share text is empty, too long or unreadable.",
    "url": "The page's address cannot be worked out.",
    "dead-link": "An outside link answers 404 or 410. Needs `check.links`.",
    "no-cover": "Warning: the post has no cover, and does not say `cover: false`.",
    "no-share-text": "Warning: there is no share text, so nothing will be shared.",
    "alt-text": "Warning: an image has no alt text.",
    "damaged-image": "Warning: an image does not open.",
    "spaced-path": "Warning: a space in a path keeps an image or a link from being one.",
    "draft": "Warning: the site hides the post, or shows it although it says `draft: true`.",
}
# Nothing could be published with these. `secret` is not among them, since a post may show a made-up key.
UNWAIVABLE = frozenset(
    {"front-matter", "title", "markdown", "symlink", "file-limit", "unreadable", "share-text"}
)

# A person needs no more than this of one rule in one file, and a model's prompt no more either.
_MOST = 50
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SPACED = re.compile(r"\]\((?=[^()\n]*\S \S)[^()\n]{1,200}\.[A-Za-z]{3,4}\)")


def run_rules(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    """Errors first, then by file and line."""
    found = [
        *_post(snapshot, settings, post),
        *_share(snapshot, settings, post),
        *local_files.covered_findings(snapshot, settings, post),
    ]
    secret_lines = {(finding.file, finding.line) for finding in found if finding.rule == "secret"}
    kept: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in dict.fromkeys(found):
        # Other messages quote the post, so near a secret they say only what the rule is.
        near = finding.rule != "secret" and (finding.file, finding.line) in secret_lines
        message = (
            RULES[finding.rule] if near or secrets_in(finding.message) else one_line(finding.message)[:400]
        )
        kept.setdefault((finding.rule, finding.severity, finding.file), []).append(
            replace(finding, message=message)
        )
    shown = (finding for group in kept.values() for finding in group[:_MOST])
    return sorted(shown, key=lambda finding: (finding.severity, finding.file, finding.line, finding.rule))


def _post(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    if not snapshot.has(post.path) and snapshot.is_link(post.path):
        return  # reported with the covered files
    text = ""
    try:
        data = snapshot.read(post.path)
        text = decode(data, post.path)
        yield from _secrets(post.path, text)
        document = frontmatter.split(text, post.path)
    except BadInput as error:
        yield Finding("front-matter", "error", post.path, error.line or 1, sentences(error.cause, error.fix))
        yield from _conflicts(post.path, text)
        return
    try:
        yield from _body(snapshot, settings, post, text, document)
    except BadInput as error:
        line = document.body_line + (error.line or 1) - 1
        yield Finding("markdown", "error", post.path, line, sentences(error.cause, error.fix))
        return
    if not _COMMENT.sub("", body_of(post, data)).strip():
        yield Finding(
            "body", "error", post.path, document.body_line, "The post has no text yet. Write it here."
        )
    yield from _fields(settings, post, text, document)
    key = settings.site.cover_field
    if yamlfile.boolean(document.get(key)) is not False:
        yield from local_files.cover_findings(snapshot, settings, post, document.line(key))


def _fields(settings: Settings, post: Post, text: str, document: Document) -> Iterator[Finding]:
    if post.problem:
        cause, line, fix = post.problem
        yield Finding("front-matter", "error", post.path, line, sentences(cause, fix))
    elif fault := _url_fault(settings, post):
        line = document.line((post.url and facts_of(settings).moved_by) or "slug")
        yield Finding("url", "error", post.path, line, sentences(fault.cause, fault.fix))
    if not post.title:
        yield Finding(
            "title", "error", post.path, document.line("title"), "The post has no title. Set `title`."
        )
    for key, value in (
        ("title", post.title),
        ("description", post.description),
        ("tags", "\n".join(post.tags)),
    ):
        yield from (replace(found, line=document.line(key)) for found in _placeholders(post.path, 1, value))
    if document.fields and not sees_front_matter(settings, text, document):
        message = "The site may take this front matter for text. Start it on line 1, in the site's format."
        yield Finding("front-matter", "warning", post.path, 1, message)
    if post.hidden_by and settings.site.kind == "external":
        message = f"The site leaves the post out, because of {post.hidden_by}."
        yield Finding("draft", "warning", post.path, document.line("draft"), message)
    elif str(document.get("draft")).lower() in ("true", "yes", "on"):
        message = "`draft` hides nothing here: an approval alone decides what is published. Remove it."
        yield Finding("draft", "warning", post.path, document.line("draft"), message)


def _url_fault(settings: Settings, post: Post) -> BadInput | None:
    try:
        url_path(settings, post)
    except BadInput as error:
        return error
    return None


def _body(
    snapshot: Snapshot, settings: Settings, post: Post, text: str, document: Document
) -> Iterator[Finding]:
    dialect, above = settings.site.markdown, document.body_line - 1
    for reference in references(document.body, dialect, post.path):
        line = above + reference.line
        yield from _placeholders(post.path, line, reference.alt or "")
        if reference.target.strip("#").upper() in ("TODO", "TBD", "URL"):
            yield from _placeholders(post.path, line, f"[{reference.target.strip('#')}]")
        yield from local_files.reference_findings(snapshot, settings, post, reference, line)
    for line, passage in markdown.passages(document.body, dialect, code_spans=False):
        yield from _placeholders(post.path, above + line, passage)
        if dialect == "commonmark" and generator_of(settings) != "jekyll" and _SPACED.search(passage):
            message = "A path with a space is shown as text. Write each space as %20."
            yield Finding("spaced-path", "warning", post.path, above + line, message)
    code: set[int] = set()
    for line, token in markdown.blocks(document.body, dialect):
        if token.type in ("fence", "code_block") and token.map:
            code.update(range(above + line, above + token.map[1] + 1))
        for part in token.children or [token]:
            if part.type.startswith("html") and any(
                map(placeholders.placeholder_in, _COMMENT.findall(part.content))
            ):
                message = "A comment holds a note to yourself, which readers may see in the page's source."
                yield Finding("placeholder", "warning", post.path, above + line, message)
    # In a code block the markers may be what the post is about.
    for found in _conflicts(post.path, text):
        yield replace(found, severity="warning") if found.line in code else found


def _share(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    path = settings.share_path(post.slug)
    if not snapshot.has(path):
        if post.share and settings.linkedin.audience and not snapshot.is_link(path):
            message = (
                f"Nothing will be shared: there is no {path}. `{command('advance', post.slug)}` writes one."
            )
            yield Finding("no-share-text", "warning", post.path, 1, message)
        return
    try:
        data = snapshot.read(path)
        text, shared = decode(data, path), text_format.share_text(data, path)
    except BadInput as error:
        yield Finding("share-text", "error", path, error.line or 1, sentences(error.cause, error.fix))
        return
    yield from _secrets(path, text)
    yield from _conflicts(path, text)
    if not post.share and not post.problem:
        return
    yield from _placeholders(path, 1, text)
    if control := _CONTROL.search(text):
        message = f"The share text holds the control character U+{ord(control[0]):04X}. Remove it."
        yield Finding("share-text", "error", path, text.count("\n", 0, control.start()) + 1, message)
    if not shared:
        yield Finding(
            "share-text", "error", path, 1, "The share text is empty. Write it, or remove the file."
        )
    elif (length := text_format.length(shared)) > text_format.LIMIT:
        message = (
            f"LinkedIn counts {length:,} characters here, and the limit is {text_format.LIMIT:,}. Shorten it."
        )
        yield Finding("share-text", "error", path, 1, message)


def _placeholders(path: str, first_line: int, text: str) -> Iterator[Finding]:
    for line, written in enumerate(text.split("\n"), first_line):
        if mark := placeholders.placeholder_in(written):
            yield Finding(
                "placeholder", "error", path, line, f"`{mark}` is a placeholder. Finish it or remove it."
            )


def _conflicts(path: str, text: str) -> Iterator[Finding]:
    for line in placeholders.conflict_lines(text):
        yield Finding(
            "conflict", "error", path, line, "A merge left conflict markers. Keep one side, and remove them."
        )


def _secrets(path: str, text: str) -> Iterator[Finding]:
    for line, kind in secrets_in(text):
        yield Finding(
            "secret", "error", path, line, f"This looks like {kind}. Remove it, and revoke it if it is real."
        )
