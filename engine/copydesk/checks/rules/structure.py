"""Whether a post can be read and shown: its front matter, title, address and body."""

import re
from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule, at_words, sentences
from copydesk.checks.rules.placeholders import HTML_COMMENT
from copydesk.errors import BadInput
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import body_of
from copydesk.posts.urls import url_path

FRONT_MATTER = Rule(
    "front-matter",
    "error",
    "The file or its front matter cannot be read, or a value in it is ambiguous.",
    waivable=False,
)
MARKDOWN = Rule(
    "markdown",
    "error",
    "The Markdown is nested too deeply, or is past another of the limits.",
    waivable=False,
    adopted="strict",
)
UNREADABLE = Rule(
    "unreadable", "error", "The post cannot be hashed, as when two files have one slug.", waivable=False
)
TITLE = Rule("title", "error", "The post has no title.", waivable=False, revisable=True)
BODY = Rule("body", "error", "The post has no text.")
URL = Rule("url", "error", "The page's address cannot be worked out.")
DRAFT = Rule("draft", "warning", "The site hides the post, or shows it although it says `draft: true`.")
SPACED_PATH = Rule("spaced-path", "warning", "A space in a path keeps an image or a link from being one.")

_SPACED = re.compile(r"\]\((?=[^()\n]*\S \S)[^()\n]{1,200}\.[A-Za-z]{3,4}\)")


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    settings, post, document = parsed.settings, parsed.post, parsed.document
    if post.problem:
        cause, line, fix = post.problem
        yield FRONT_MATTER.finding(post.path, line, sentences(cause, fix))
    else:
        try:
            url_path(settings, post)
        except BadInput as error:
            line = document.line((post.url and settings.generator.path_field) or "slug")
            yield URL.from_error(error, post.path, line)
    if not post.title:
        yield TITLE.finding(
            post.path,
            document.line("title"),
            "The post has no title. Set `title`.",
            warn_only=not is_markdown(post.path),
        )
    if not HTML_COMMENT.sub("", body_of(post, parsed.snapshot.read(post.path))).strip():
        yield BODY.finding(post.path, document.body_line, "The post has no text yet. Write it here.")
    if (
        document.format != "none"
        and document.fields
        and not settings.generator.reads_front_matter(parsed.text, document)
    ):
        message = "The site may take this front matter for text. Start it on line 1, in the site's format."
        yield FRONT_MATTER.finding(post.path, 1, message, warn_only=True)
    if post.hidden_by and settings.site.kind == "external":
        message = f"The site leaves the post out, because of {post.hidden_by}."
        yield at_words(DRAFT.finding(post.path, document.line("draft"), message), parsed.text, "draft")
    elif str(document.get("draft")).lower() in ("true", "yes", "on"):
        message = "`draft` hides nothing here: an approval alone decides what is published. Remove it."
        yield at_words(DRAFT.finding(post.path, document.line("draft"), message), parsed.text, "draft")
    if settings.site.markdown == "commonmark" and not settings.generator.allows_spaced_paths:
        message = "A path with a space is shown as text. Write each space as %20."
        for line, passage in parsed.passages:
            if spaced := _SPACED.search(passage):
                found = SPACED_PATH.finding(post.path, line + passage.count("\n", 0, spaced.start()), message)
                written = spaced[0][2:-1]
                yield at_words(found, parsed.without_code, written, -1, written.replace(" ", "%20"))
