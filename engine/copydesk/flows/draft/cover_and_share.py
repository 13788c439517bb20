"""The cover and the share text of a post that lacks them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from copydesk.channels.linkedin import text_format
from copydesk.checks.rules.placeholders import placeholder_in
from copydesk.config import Dialect
from copydesk.errors import BadInput
from copydesk.flows.draft.commit_text import commit_step, rules_broken
from copydesk.flows.draft.context import DraftRun
from copydesk.flows.draft.writer import write_share_text
from copydesk.posts import frontmatter, markdown
from copydesk.posts.covered import cover_path
from copydesk.posts.new import cover_home
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post, body_of
from copydesk.repo import history
from copydesk.repo.commits import Message
from copydesk.repo.locks import locked
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode

_TARGET_LENGTH = 240  # no further paragraph is begun after this many characters
_MAX_LENGTH = 600

_CLOSERS = "\"'”’»)」』）"
_END = re.compile(rf"[.!?…؟।][{_CLOSERS}]*(?= |$)|[。！？][{_CLOSERS}]*")
_ABBREVIATION = re.compile(r"(?:^|[\s(.])(?:[^\W\d]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|No|Fig|vs|cf|approx)\.$")
# An aside in italics or brackets, a callout, or something that only a generator can show.
_NOT_PROSE = re.compile(
    r"\{[{%]|\$\$|:::|!!!|\A(?:[*_][^*_].*[*_]\.?|[(\[].*[)\]])\Z"
    r"|\A\W*(?:Note|Updated?|Last updated?|Edit)\b.{0,30}:",
    re.DOTALL,
)
_UNSHAREABLE = re.compile(r"://|\[\^|[<=>]{7}|\\[a-z]{2,}")
_BETWEEN_UNSPACED = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])")


def add_cover_and_share(run: DraftRun) -> None:
    entry = run.entry
    if (entry and entry.never_share) or rules_broken(run) & {"title", "body", "markdown"}:
        return
    if not is_markdown(run.post.path):
        run.notes.append("it is not Markdown, so a cover and a share text are yours to add")
        return
    try:
        # Two posts could otherwise pick the same free name.
        with locked(run.repo, "cover"):
            _add_cover(run)
    except BadInput as error:
        run.notes.append(f"no cover was added: {error.summary}")
    _add_share_text(run)


def _add_cover(run: DraftRun) -> None:
    post, key = run.post, run.settings.site.cover_field
    if placeholder_in(post.title):
        return
    if post.cover:
        _redraw_cover(run)
        return
    data = run.snapshot.read(post.path)
    value = frontmatter.split(decode(data, post.path), post.path).get(key)
    if isinstance(value, str | bool) and value != "":  # as in `cover: false`
        return
    path, reference = cover_home(run.snapshot, run.settings, post)
    files = {path: _card(run, post.title), post.path: frontmatter.with_field(data, post.path, key, reference)}
    message = Message(f"Add a cover to {run.slug}", "cover", run.slug, "", {"Title": post.title})
    commit_step(run, files, message)


def _redraw_cover(run: DraftRun) -> None:
    """A title card follows the title, unless the user has touched it."""
    title, path = run.post.title, cover_path(run.snapshot, run.settings, run.post)
    commits = history.log(run.repo, [path]) if path else []
    drawn = commits[0].trailers.get("Title") if commits else None
    if path and drawn and drawn != title and run.snapshot.read(path) == _card(run, drawn):
        message = Message(f"Redraw the cover of {run.slug}", "cover", run.slug, "", {"Title": title})
        commit_step(run, {path: _card(run, title)}, message)


def _card(run: DraftRun, title: str) -> bytes:
    from copydesk.site.build.title_card import title_card

    return title_card(title, run.settings.site.title, run.slug)


def _add_share_text(run: DraftRun) -> None:
    post, settings, path = run.post, run.settings, run.settings.share_path(run.slug)
    if not post.share or not settings.linkedin.audience or run.snapshot.has(path):
        return
    message = Message(f"Add a share text to {run.slug}", "share-text", run.slug)
    if settings.roles.writer:
        write_share_text(run, settings.roles.writer, [], message)
    elif text := excerpt(post, body_of(post, run.snapshot.read(post.path)), settings.site.markdown):
        commit_step(run, {path: f"{text}\n".encode()}, message)


def excerpt(post: Post, body: str, dialect: Dialect) -> str | None:
    """The whole sentences that a post opens with, or else its title. None if even that will not do."""
    paragraphs: list[str] = []
    for text in _paragraphs(post, body, dialect):
        used = sum(map(len, paragraphs))
        taken = _whole_sentences(text, _MAX_LENGTH - used)
        if taken and not any(taken in earlier or earlier in taken for earlier in paragraphs):
            paragraphs.append(taken)
        # Stop at the first thing left out, since later sentences may refer to it.
        if paragraphs and (taken != text or used + len(taken) >= _TARGET_LENGTH):
            break
    text = "\n\n".join(paragraphs) or post.title
    return text if _is_shareable(text) and text_format.length(text) <= text_format.LIMIT else None


def _paragraphs(post: Post, body: str, dialect: Dialect) -> Iterator[str]:
    """The description, then the body's own paragraphs. A block that breaks the flow is a space."""
    if _whole_sentences(post.description, _MAX_LENGTH) == post.description:
        yield post.description
    said, lines = dict(markdown.prose(body, dialect)), body.split("\n")
    for line, token in markdown.blocks(body, dialect):
        if token.level == 0 and token.map:
            source = "\n".join(lines[token.map[0] : token.map[1]]).strip()
            if token.type != "paragraph_open" or _NOT_PROSE.search(source):
                yield "" if token.type == "html_block" else " "
            else:
                yield _BETWEEN_UNSPACED.sub("", said.get(line, ""))


def _whole_sentences(text: str, room: int) -> str:
    ends = [0, *(end.end() for end in _END.finditer(text, 0, room + 2) if _ends_sentence(text, end.end()))]
    for start, end in pairwise(ends):
        if end > room or not _is_shareable(text[:end]):
            return text[:start]
    return text[: ends[-1]]


def _ends_sentence(text: str, end: int) -> bool:
    before, after = text[:end], text[end:].lstrip()
    is_open = before.count("(") > before.count(")") or before.count("“") > before.count("”")
    return not after or not (
        is_open or before.count('"') % 2 or after[0].islower() or _ABBREVIATION.search(before)
    )


def _is_shareable(text: str) -> bool:
    return bool(text) and not (
        _UNSHAREABLE.search(text) or secrets_in(text) or any(map(placeholder_in, text.split("\n")))
    )
