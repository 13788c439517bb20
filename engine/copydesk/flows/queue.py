"""The posts that wait on the remote's branches, and what moves each on from there."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

from copydesk import config
from copydesk.approval.advice import Advice, advise, waits_for
from copydesk.approval.branches import ReviewBranch
from copydesk.approval.catch_up import pull_command
from copydesk.approval.entry import entry_slug
from copydesk.approval.gate.embargo import unheld_approval
from copydesk.approval.hide_post import hidden_on_site_by
from copydesk.approval.manifest import readable_entries
from copydesk.approval.notes import NoteFiles
from copydesk.approval.requests import ChangesRequested, objection_to
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState, committed_state
from copydesk.approval.whom_to_ask import whom_to_ask
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts.covered import may_cover
from copydesk.posts.paths import slug_of
from copydesk.posts.share_texts import share_slug
from copydesk.repo.snapshot import Committed
from copydesk.repo.unmerged import unmerged_paths
from copydesk.util.text import argument, command


@dataclass(frozen=True, slots=True)
class WaitingPost:
    slug: str
    branch: str
    stage: Stage
    next: str
    reason: str
    title: str


class _Rows(NamedTuple):
    rows: list[WaitingPost]
    is_lasting: bool  # false if one waits for a time, or could not be read just now


def waiting_posts(branches: Iterable[ReviewBranch]) -> list[WaitingPost]:
    """Branch by branch. All must come from one call of `open_branches`, so that they share a base."""
    if not (branches := list(branches)):
        return []
    base, settings, approvers = branches[0].base, branches[0].settings, branches[0].approvers
    ask = whom_to_ask(base.repo, settings, approvers)
    slugs = changed_slugs(base, settings, [branch.files.commit or "" for branch in branches])
    policy = f"{base.blob(config.FILE)} {approvers and approvers.blob} {ask}"
    rows = []
    for branch in branches:
        changed = slugs.get(branch.files.commit or "", [])
        # Reading a post costs more than all the rest, so a branch is read once for each push to it.
        version = f"{branch.files.commit} {branch.remote.name} {policy} {changed}"
        read = partial(_rows, branch, changed, ask)
        rows += base.repo.cache.get(
            "queue", branch.name, version, _Rows, read, lambda found: found.is_lasting
        ).rows
    base.repo.cache.save()
    return rows


def changed_slugs(base: Committed, settings: Settings, tips: list[str]) -> dict[str, list[str]]:
    """For each commit, the posts to which it has done something that `base` lacks."""
    showing = cache(lambda: _approved_files(base, settings))
    return {
        tip: sorted({slug for path in paths for slug in _slugs_of(base, settings, path, showing)})
        for tip, paths in unmerged_paths(base, set(tips)).items()
    }


def advise_on_branch(branch: ReviewBranch, state: PostState, ask: str | None) -> Advice:
    """With no checkout. `ask` names the approvers, unless this person is one."""
    slug, settings, entry = state.slug, branch.settings, state.entry
    reason, step = advise(state, settings)
    if isinstance(state.objection, ChangesRequested):
        # Until the post is edited, there is only the request to read.
        is_edited = all(note.sha256 not in state.hashes.values() for note in state.objection.requests)
        return Advice(reason, command("resolve" if is_edited else "log", slug, flags=branch.flag))
    if state.approval and state.stage is not Stage.APPROVED and not (entry and entry.pending):
        return Advice(reason, command("log", slug, flags=branch.flag))
    if entry and not (entry.pending or state.objection) and (state.approval or entry.withdrawal):
        done = "approved" if state.approval else "withdrawn"
        if settings.forge:
            return Advice(f"{done}, and waits for its pull request to be merged")
        if unheld_approval(settings, state.post, state.approval):
            return Advice(reason)
        return Advice(f"{done}, and waits to be merged", _merge_command(branch))
    return _advise_approver(branch, state, Advice(reason, step), ask)


def _advise_approver(branch: ReviewBranch, state: PostState, usual: Advice, ask: str | None) -> Advice:
    """To approve the post if it is ready and this person may, or else to read it."""
    slug, check, reason, flags = state.slug, state.check, usual.reason, branch.flag
    has_failed = check and check.verdict != "passed"
    wished = state.entry.pending.waived if state.entry and state.entry.pending else ()
    if check and check.failed_rules and set(check.failed_rules) <= set(wished):
        reason += f"; its writer asks to waive {', '.join(check.failed_rules)}"
        flags += "".join(f" --waive {argument(rule)}" for rule in check.failed_rules)
        has_failed = False
    is_next = usual.next in (command("approve", slug), command("advance", slug))
    if is_next and not has_failed and not hidden_on_site_by(branch.settings, state.post):
        if ask:
            reason += f"; ask {ask} to approve it"
        elif state.subject:
            return Advice(reason, command("approve", slug, flags=flags))
    return Advice(reason, command("diff", slug, flags=branch.flag))


def _merge_command(branch: ReviewBranch) -> str:
    remote, settings, base = branch.remote, branch.settings, argument(branch.settings.branch)
    pulls = [pull_command(remote, settings, name) for name in (settings.branch, branch.name)]
    return " && ".join([f"git switch {base}", *pulls, f"git push {argument(remote.name)} {base}"])


def _rows(branch: ReviewBranch, slugs: list[str], ask: str | None) -> _Rows:
    if not slugs:
        return _Rows([], is_lasting=True)
    rows, is_lasting, notes = [], True, NoteFiles(branch.files, branch.settings)
    for slug in slugs:
        try:
            state = committed_state(branch.files, branch.settings, slug, branch.approvers)
            if not (state.subject or (state.entry and (state.entry.approval or state.entry.withdrawal))):
                continue
            state = replace(state, objection=objection_to(notes, slug))
            reason, step = advise_on_branch(branch, state, ask)
            title = state.post.title if state.post else ""
            rows.append(WaitingPost(slug, branch.name, state.stage, step, reason, title))
            is_lasting &= not (state.approval and waits_for(state.post, branch.settings, state.approval))
        except CopydeskError as error:
            rows.append(WaitingPost(slug, branch.name, Stage.DRAFTED, "", error.summary, ""))
            is_lasting = False
    return _Rows(rows, is_lasting)


def _slugs_of(
    base: Committed, settings: Settings, path: str, showing: Callable[[], dict[str, list[str]]]
) -> list[str]:
    if slug := slug_of(settings, path) or entry_slug(settings, path) or share_slug(settings, path):
        return [slug]
    if not may_cover(settings, path):
        return []
    if base.has(path):
        return showing().get(path, [])
    bundle = slug_of(settings, f"{posixpath.dirname(path)}/index.md")
    return [bundle] if bundle and base.has(settings.entry_path(bundle)) else []


def _approved_files(base: Committed, settings: Settings) -> dict[str, list[str]]:
    slugs: dict[str, list[str]] = {}
    for slug, entry in readable_entries(base, settings).items():
        for path in entry.approval.files if entry.approval else ():
            slugs.setdefault(path, []).append(slug)
    return slugs
