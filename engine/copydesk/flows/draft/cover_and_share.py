"""The cover and the share texts of a post that lacks them."""

import posixpath

from copydesk.checks.rules.placeholders import placeholder_in
from copydesk.errors import BadInput
from copydesk.flows.draft.commit_text import commit_step, rules_broken
from copydesk.flows.draft.context import DraftRun
from copydesk.flows.draft.follow_post import card_for, follow_post
from copydesk.flows.draft.share_texts import write_missing_texts
from copydesk.posts import frontmatter
from copydesk.posts.new import cover_home
from copydesk.posts.paths import bundle_of, is_markdown
from copydesk.repo.commits import Message
from copydesk.repo.locks import locked
from copydesk.util import clock
from copydesk.util.text import command, decode


def add_cover_and_share(run: DraftRun) -> None:
    if rules_broken(run) & {"title", "body", "markdown"}:
        return
    follow_post(run)
    is_adopted = run.entry and run.entry.never_share
    if not is_markdown(run.post.path):
        run.notes += (
            [] if is_adopted else ["it is not Markdown, so a cover and a share text are yours to add"]
        )
        return
    try:
        # Two posts could otherwise pick the same free name.
        with locked(run.repo, "cover"):
            if not is_adopted:
                _add_cover(run)
    except BadInput as error:
        run.notes.append(f"no cover was added: {error.summary}")
    write_missing_texts(run, run.shares)


def _add_cover(run: DraftRun) -> None:
    post, key = run.post, run.settings.site.cover_field
    if post.cover or placeholder_in(post.title):
        return
    data = run.snapshot.read(post.path)
    value = frontmatter.split(decode(data, post.path), post.path).get(key)
    if isinstance(value, str | bool) and value != "":  # as in `cover: false`
        return
    path, reference = cover_home(run.snapshot, run.settings, post)
    _require_withheld(run, path)
    files = {path: card_for(run), post.path: frontmatter.with_field(data, post.path, key, reference)}
    message = Message(f"Add a cover to {run.slug}", "cover", run.slug, "", {"Title": post.title})
    commit_step(run, files, message)


def _require_withheld(run: DraftRun, cover: str) -> None:
    """The cover shows the title, and outside a bundle it is served even while its post is left out."""
    post, settings = run.post, run.settings
    is_held = post.options.holds_future and post.due and post.due > clock.now()
    is_in_bundle = posixpath.dirname(cover) == bundle_of(settings, post.path)
    if settings.site.kind != "external" or (is_in_bundle and not settings.generator.serves_bundles):
        return
    if post.hidden:
        again = command("advance", run.slug)
        raise BadInput(f"the site would serve it while the post is hidden; unhide that, and run `{again}`")
    if is_held:
        raise BadInput(
            "the site would serve it before the post's date; only a bundle's own files wait for that"
        )
