"""A post's page. It runs the rules, which cost nothing, and never a model."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flask import Response

from copydesk.approval.hide_post import hidden_on_site_by
from copydesk.approval.shares import due_shares
from copydesk.approval.signing import committed_approvers
from copydesk.approval.stage import Stage
from copydesk.approval.whom_to_ask import whom_to_ask
from copydesk.approval.withdrawals import is_withdrawn
from copydesk.channels.registry import channel_of, replies_of
from copydesk.channels.wanted_shares import takes_text
from copydesk.checks.run import errors
from copydesk.desk import comparisons
from copydesk.desk.actions import Done, FailedCheck, Form
from copydesk.desk.comparisons import Comparison
from copydesk.desk.manuscript import paragraphs
from copydesk.desk.margin import Margin, claims_of, margin_of
from copydesk.desk.offer import Offer, is_left_behind, lookalike_warning, offer_of, waive_command
from copydesk.desk.post_files import is_picture, texts_of
from copydesk.desk.post_view import PostView
from copydesk.desk.preview import Previews, about_theme
from copydesk.desk.readings import note_reading
from copydesk.desk.render import error_page, page, post_href, verb_of
from copydesk.desk.route_diagram import diagrams_for
from copydesk.desk.share_fold import fold
from copydesk.errors import CopydeskError
from copydesk.flows.reconcile import OpenShare, open_shares
from copydesk.flows.share_previews import SharePreview
from copydesk.history.timeline import timeline_of
from copydesk.posts.brief import read_brief
from copydesk.posts.covered import cover_path
from copydesk.util import clock
from copydesk.util.text import printable


class Refusal(NamedTuple):
    heading: str
    error: CopydeskError
    typed: Form

    @property
    def words(self) -> str:
        """Shown apart too, since the page may no longer have the form that they were typed in."""
        return "\n".join(filter(None, map(self.typed.get, ("quote", "text", "wording", "when", "link"))))


def post_page(
    view: PostView, token: str, previews: Previews, said: Done | None = None, refusal: Refusal | None = None
) -> Response:
    state, settings, offer, texts = view.state, view.settings, offer_of(view), texts_of(view)
    check = state.check
    failed = refusal.error.findings if refusal and isinstance(refusal.error, FailedCheck) else ()
    margin = margin_of(view, texts, [*failed, *(check.findings if check else ())])
    waived = state.approval.waived if state.approval else ()
    blocked = errors(margin.findings, waived)
    changes = []
    if view.is_readable:
        earlier = note_reading(view.repo, view.name, view.past.present, offer.destinations)
        changes = comparisons.unread(view, earlier, offer.destinations)
    approvers = view.branch.approvers if view.branch else committed_approvers(view.repo, settings)
    ask, advice, doubts = whom_to_ask(view.repo, settings, approvers), view.advice(), _doubts(view)
    claims, about_sources = claims_of(view)
    approved = state.approved_files
    # With a forge, a writer who cannot sign may still ask, and a review decides.
    may_decide = not ask or bool(settings.forge)
    hidden_by = None if state.approval or is_withdrawn(state) else hidden_on_site_by(settings, view.post)
    return page(
        "post.html",
        409 if refusal else 200,
        view=view,
        state=state,
        settings=settings,
        reason=f"hidden by {hidden_by}" if hidden_by else advice.reason,
        hidden_by=hidden_by,
        next=_next_step(advice.next, has_doubts=bool(doubts)),
        bound={"token": token, "shown": offer.shown, **view.digests},
        said=said,
        refusal=refusal,
        typed=refusal.typed if refusal else Form(),
        offer=offer,
        is_left_behind=is_left_behind(view, offer),
        lookalike=None if said else lookalike_warning(view, offer),
        ask=ask,
        blocked=blocked,
        waive_command=waive_command(view, blocked),
        requests=getattr(state.objection, "requests", ()),
        is_judged=bool(check),
        may_check=not (view.branch or view.kept_pictures or state.approval) and bool(offer.judges or blocked),
        may_withdraw=may_decide
        and not view.branch
        and (bool(approved) or verb_of(advice.next) == "withdraw"),
        schedulable={} if view.branch or (state.approval and not may_decide) else _schedulable(view, offer),
        today=clock.now().astimezone(settings.zone).date(),
        doubts=doubts,
        comparisons=changes,
        margin=margin,
        approved=approved,
        claims=claims,
        about_sources=about_sources,
        brief=None if state.subject else read_brief(view.files, settings, view.slug),
        preview=previews.href(view) if view.is_readable and view.post and not view.post.problem else None,
        theme=about_theme(view),
        cover=cover_path(view.files, settings, view.post) if view.post and view.is_readable else None,
        fold=_fold_of,
        versions=comparisons.version_names(view),
        story=timeline_of(view.past),
        uncommitted=view.past.uncommitted and not view.kept_pictures,
        routes=diagrams_for(state.stage),
        **_files_shown(view, offer, texts, margin, changes),
    )


def refusal_page(status: int, refusal: Refusal, slug: str, branch: str | None) -> Response:
    """For when the post's own page cannot be shown."""
    return error_page(status, refusal.heading, refusal.error, post_href(slug, branch=branch), refusal.words)


def compare_page(view: PostView, old: str, new: str) -> Response:
    """It has no action, since it need not show the post as it is now."""
    comparison = comparisons.chosen(view, old, new or None)
    versions = comparisons.version_names(view)
    return page("compare.html", 200, view=view, comparison=comparison, versions=versions, old=old, new=new)


def _files_shown(
    view: PostView, offer: Offer, texts: dict[str, str], margin: Margin, changes: list[Comparison]
) -> dict[str, object]:
    carded = {
        view.settings.share_path(view.slug, one.share.channel, one.share.number): one
        for one in _carded(offer)
    }
    manuscripts = {}
    for path, text in texts.items():
        remarks = [one for one in margin.remarks if one.file == path]
        # A share text stands among the texts too, unless a card shows all of it and it has no remark.
        if remarks or path not in carded or _is_folded(carded[path]):
            changed = {line for one in changes for line in one.lines_in(path)}
            manuscripts[path] = paragraphs(text, remarks, changed)
    # The page shows a stand-in for a character that cannot be printed, and saving would write that.
    editable = {
        path: text.strip() for path, text in texts.items() if path in carded and printable(text) == text
    }
    attachments = {path: is_picture(path) for path in view.hashes if path not in texts and view.is_readable}
    return {"texts": manuscripts, "editable": editable, "attachments": attachments}


def _carded(offer: Offer) -> list[SharePreview]:
    return [one for one in offer.sendable if one.share in offer.choosable and takes_text(one.share)]


def _fold_of(preview: SharePreview) -> int:
    """How much of its first part the network shows before "more"."""
    text = preview.parts[0].text
    return fold(text) if preview.share.kind == "linkedin" else len(text)


def _is_folded(preview: SharePreview) -> bool:
    return _fold_of(preview) < len(preview.parts[0].text)


def _next_step(step: str, *, has_doubts: bool) -> str:
    """Only one that this page has no control for."""
    verb = verb_of(step)
    # `advance` still has work that no button does: a draft to write, a cover to draw, a revision.
    has_control = (
        verb in ("check", "resolve", "withdraw", "diff", "log")
        or (verb == "reconcile" and has_doubts)
        or (verb == "approve" and "--no-share" not in step)
    )
    return "" if has_control else step


def _schedulable(view: PostView, offer: Offer) -> dict[str, str]:
    if not view.is_readable:
        return {}
    is_live = view.state.approval and view.state.stage is not Stage.APPROVED
    shares = [one.share for one in offer.plan.previews if one.share in offer.choosable]
    choices = {} if is_live else {"": "The page"}
    return choices | {share.channel: f"The share on {share.name}" for share in shares}


def _doubts(view: PostView) -> list[OpenShare]:
    """The shares that wait for a person's word, each with where to look for it."""
    if view.branch:
        return []
    state, found = view.state, []
    due = due_shares(state.approval, state.record) if state.approval and state.record else []
    unlinked = [OpenShare(one, []) for one in due if one.lacks_id and not one.is_done]
    for doubt in open_shares(view.settings, state, None) or unlinked:
        with suppress(CopydeskError):  # its plug-in may have gone since
            channel = channel_of(doubt.progress.share, view.settings)
            doubt = replace(doubt, where=channel.where_to_look(next(iter(replies_of(doubt.progress)), None)))
        found.append(doubt)
    return found
