"""A share text or a title card that Copydesk made, and that nobody has edited, follows its post."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from copydesk.channels.wanted_shares import takes_text
from copydesk.checks.outdated import is_the_writers, outdated_card, outdated_in, wording_of
from copydesk.checks.rules.placeholders import placeholder_in
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.flows.draft.commit_text import commit_step, commit_user_edits, rules_broken
from copydesk.flows.draft.context import DraftRun, for_channel
from copydesk.flows.draft.share_texts import fitting_excerpt
from copydesk.flows.draft.writer import write_share_text
from copydesk.ledger.progress import Share
from copydesk.posts.paths import locate
from copydesk.posts.post import Post, read_post
from copydesk.posts.share_texts import read_share_text, share_slug
from copydesk.repo.commits import Message
from copydesk.repo.file_origin import last_edit
from copydesk.repo.snapshot import Committed, Snapshot
from copydesk.search.similarity import terms
from copydesk.site.build.language import language_of


def follow_post(run: DraftRun) -> None:
    """Nothing is committed unless something is out of date. A text that has been sent stays as it went."""
    if (steps := steps_to_catch_up(run)) and not rules_broken(run) & {"title", "body", "markdown"}:
        commit_user_edits(run)
        for step in steps:
            step()


def steps_to_catch_up(run: DraftRun) -> list[Callable[[], None]]:
    """Finding them changes nothing."""
    steps: list[Callable[[], None]] = []
    with suppress(BadInput):  # the check reports what cannot be read
        card, shares = left_behind(run.snapshot, run.settings, run.post, run.shares)
        steps += [partial(_redraw, run, card)] if card else []
        steps += (partial(_rewrite, run, share) for share in shares)
    return steps


def left_behind(
    snapshot: Snapshot, settings: Settings, post: Post, shares: Iterable[Share]
) -> tuple[str | None, list[Share]]:
    """The title card's path, and the shares, that `follow_post` would make again."""
    card = None if placeholder_in(post.title) else outdated_card(snapshot, settings, post)
    return card[0] if card else None, [one for one in shares if _is_outdated(snapshot, settings, post, one)]


def card_for(run: DraftRun) -> bytes:
    from copydesk.site.build.title_card import left_off, title_card

    post, site = run.post, run.settings.site
    run.notes += filter(None, [left_off(post.title, site.title)])
    return title_card(post.title, site.title, run.slug, language_of(post.language, post.title, site.language))


def _redraw(run: DraftRun, path: str) -> None:
    message = Message(f"Redraw the cover of {run.slug}", "cover", run.slug, "", {"Title": run.post.title})
    commit_step(run, {path: card_for(run)}, message)


def _is_outdated(snapshot: Snapshot, settings: Settings, post: Post, share: Share) -> bool:
    path = settings.share_path(post.slug, share.channel, share.number)
    if not (snapshot.has(path) and takes_text(share)) or post.problem:
        return False
    if (edit := last_edit(snapshot, path)) is None:
        return False
    then, trailers = Committed(snapshot.repo, edit.commit.id), edit.commit.trailers
    paths = locate(then, settings, share_slug(settings, edit.path) or post.slug)
    if not paths or then.blob(paths[0]) == snapshot.blob(post.path):
        return False
    text = read_share_text(snapshot, path)
    if text == fitting_excerpt(snapshot, settings, post, share):
        return False
    if is_the_writers(snapshot, settings, post, path):
        before = wording_of(settings, paths[0], then.read(paths[0]))
        lost = _phrases(before) - _phrases(wording_of(settings, post.path, snapshot.read(post.path)))
        return not lost.isdisjoint(_phrases(text)) or bool(outdated_in(text, snapshot, settings, post))
    if trailers.get("Step") == "share-text":
        return True
    # A squashed commit has lost its trailers, but an excerpt can be known by making it again.
    return text == fitting_excerpt(then, settings, read_post(then, settings, paths[0]), share)


def _phrases(text: str) -> set[str]:
    """A model's text is paid for again only if it leans on words that the post has lost."""
    pairs = map(" ".join, pairwise(re.findall(r"\w+", text.casefold())))
    return {*terms(text), *pairs}


def _rewrite(run: DraftRun, share: Share) -> None:
    path, role = run.settings.share_path(run.slug, share.channel, share.number), run.settings.roles.writer
    message = Message(f"Update the share text of {run.slug}{for_channel(share)}", "share-text", run.slug)
    if role:
        try:
            write_share_text(run, role, share, [], message)
        except Held as failure:
            run.require_unchanged()
            run.notes.append(f"{path} is older than the post, and was not written again: {failure.cause}")
    elif text := fitting_excerpt(run.snapshot, run.settings, run.post, share):
        commit_step(run, {path: f"{text}\n".encode()}, message)
    else:
        run.notes.append(f"{path} is older than the post, and no sentence will do now: edit it yourself")
