"""The posts that wait on the remote's branches, and what moves each on from there."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

from copydesk import config
from copydesk.approval.advice import Advice, advise
from copydesk.approval.branches import ReviewBranch
from copydesk.approval.entry import entry_slug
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


def waiting_posts(branches: Iterable[ReviewBranch]) -> list[WaitingPost]:
    """By branch. They are those of one `open_branches`."""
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
        rows += base.repo.cache.get(
            "queue",
            branch.name,
            f"{branch.files.commit} {branch.remote.name} {policy} {changed}",
            list[WaitingPost],
            lambda: _rows(branch, changed, ask),  # noqa: B023 (called at once)
        )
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
        return Advice(f"{done}, and waits to be merged", _merge_command(branch))
    check = entry.check if entry and entry.check and entry.check.files == state.hashes else None
    has_failed, flags = check and check.verdict != "passed", branch.flag
    wished = entry.pending.waived if entry and entry.pending else ()
    if check and check.failed_rules and set(check.failed_rules) <= set(wished):
        reason += f"; its writer asks to waive {', '.join(check.failed_rules)}"
        has_failed, flags = False, flags + "".join(f" --waive {argument(one)}" for one in check.failed_rules)
    is_ready = step in (command("approve", slug), command("advance", slug)) and not (
        has_failed or _is_hidden(state, settings)
    )
    if is_ready and state.subject and not ask:
        return Advice(reason, command("approve", slug, flags=flags))
    return Advice(
        reason + f"; ask {ask} to approve it" * bool(is_ready and ask),
        command("diff", slug, flags=branch.flag),
    )


def _is_hidden(state: PostState, settings: Settings) -> bool:
    post = state.subject.post if state.subject else None
    return bool(post and post.hidden and settings.site.kind == "external")


def _merge_command(branch: ReviewBranch) -> str:
    remote, base = argument(branch.remote.name), argument(branch.settings.branch)
    pull = f"git pull --no-rebase --no-edit {remote}"
    own = argument(f"refs/heads/{branch.name}")
    return f"git switch {base} && {pull} {base} && {pull} {own} && git push {remote} {base}"


def _rows(branch: ReviewBranch, slugs: list[str], ask: str | None) -> list[WaitingPost]:
    if not slugs:
        return []
    rows, notes = [], NoteFiles(branch.files, branch.settings)
    for slug in slugs:
        try:
            state = committed_state(branch.files, branch.settings, slug, branch.approvers)
            if not (state.subject or (state.entry and (state.entry.approval or state.entry.withdrawal))):
                continue
            state = replace(state, objection=objection_to(notes, slug))
            (reason, step), post = advise_on_branch(branch, state, ask), state.subject and state.subject.post
            rows.append(WaitingPost(slug, branch.name, state.stage, step, reason, post.title if post else ""))
        except CopydeskError as error:
            rows.append(WaitingPost(slug, branch.name, Stage.DRAFTED, "", error.summary, ""))
    return rows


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
