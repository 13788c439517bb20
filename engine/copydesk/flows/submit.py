"""Handing a branch to its reviewers: the push and, on a forge, the pull request."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from copydesk import forges
from copydesk.approval.catch_up import CatchUp, pull_command
from copydesk.approval.entry import Pending, read_entry
from copydesk.approval.left_alone import pushed_commit, pushed_files
from copydesk.approval.manifest import commit_entry, entry_to_change
from copydesk.approval.resemblance import WAIVER
from copydesk.approval.status import PostState
from copydesk.checks.run import errors
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.flows.draft.runs import DraftResult
from copydesk.flows.queue import changed_slugs
from copydesk.flows.review.proposed import has_new_text
from copydesk.repo import remote as remotes
from copydesk.repo.commits import Message
from copydesk.repo.git import Repo, without_credentials
from copydesk.repo.location import location_of
from copydesk.repo.porcelain import porcelain
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.repo.unmerged import unmerged_paths
from copydesk.util import clock
from copydesk.util.slugify import slugify
from copydesk.util.text import argument, one_line, some_of


class Submitted(NamedTuple):
    remote: Remote
    branch: str
    started: bool  # the work was on the publishing branch, and has moved to this new one
    link: str | None  # the forge's own, in its answer to the push: to open the pull request, or to see it


def unmerged_slugs(repo: Repo, settings: Settings) -> list[str]:
    """The posts that HEAD changes, against the publishing branch as it was last fetched."""
    head = repo.resolve("HEAD") or ""
    return changed_slugs(pushed_files(repo, settings), settings, [head]).get(head, [])


def fetch_publishing_branch(repo: Repo, settings: Settings) -> CatchUp | None:
    """What is submitted is judged against it. If it cannot be read, the push will say why."""
    if remote := remotes.named_or_origin(repo, settings.remote):
        repo.attempt("fetch", "--quiet", "--no-tags", "--", remote.name, f"refs/heads/{settings.branch}")
    return CatchUp(remote, settings) if remote else None


def require_current(catch_up: CatchUp, settings: Settings, states: list[PostState], again: str) -> None:
    """No review could approve a post that the publishing branch has decided on since this one left it."""
    missed = [one.slug for one in states if catch_up.missed_decision(one.slug)]
    if missed and all(map(catch_up.is_merged, states)):
        raise Held(f"`{settings.branch}` of the remote has {some_of(missed)} already", fix=catch_up.way_back)
    if missed:
        cause = f"`{settings.branch}` of the remote has a newer decision on {some_of(missed)} than you have"
        raise Held(cause, fix=f"{catch_up.pull(settings.branch)} && {again}")


def is_being_withdrawn(repo: Repo, settings: Settings, state: PostState) -> bool:
    """Once the publishing branch has the withdrawal, to submit the post is to ask for it back."""
    withdrawal = state.entry and state.entry.withdrawal
    there = withdrawal and read_entry(_fork_point(repo, settings), settings, state.slug)
    return bool(state.withdrawal_asked or (withdrawal and not (there and there.withdrawal == withdrawal)))


def passes_with_waivers(repo: Repo, settings: Settings, result: DraftResult, waive: Collection[str]) -> bool:
    """A waiver that is needed is committed as a wish, which counts once a reviewer approves that commit."""
    if result.error:
        return False
    slug, found = result.slug, list(result.findings)
    pending = entry_to_change(repo, settings, slug).pending or Pending()
    if not result.passed and errors(found, {*waive, *pending.waived}):
        return False
    # A likeness to a shared post is no finding, so nothing here can tell whether its waiver is needed.
    rules = {WAIVER} & {*waive, *pending.waived}
    needed = tuple(sorted(rules if result.passed else rules | {finding.rule for finding in errors(found)}))
    if needed != pending.waived:
        subject = f"Ask for {'a' if needed else 'no'} waiver for {slug}"
        _commit_wish(repo, settings, slug, replace(pending, waived=needed), subject)
    return True


def put_forward(repo: Repo, settings: Settings, state: PostState) -> None:
    """A draft that the publishing branch has already is in no diff, so its entry asks for the review."""
    subject, start = state.subject, _fork_point(repo, settings)
    if state.approval or not subject or has_new_text(start, snapshot_at(repo), settings, subject):
        return
    there = read_entry(start, settings, state.slug)
    pending = entry_to_change(repo, settings, state.slug).pending or Pending()
    asked_before = there.pending.submitted if there and there.pending else None
    if not (there and there.approval) and pending.submitted == asked_before:
        wish = replace(pending, submitted=clock.now())
        _commit_wish(repo, settings, state.slug, wish, f"Ask for a review of {state.slug}")


def _commit_wish(repo: Repo, settings: Settings, slug: str, wish: Pending, subject: str) -> None:
    pending = None if wish == Pending() else wish
    message = Message(subject, "submit", slug)
    commit_entry(repo, settings, slug, lambda entry: replace(entry, pending=pending), message)


def _fork_point(repo: Repo, settings: Settings) -> Committed:
    live = pushed_commit(repo, settings)
    return Committed(repo, live and repo.ask("merge-base", "HEAD", live))


def push_for_review(repo: Repo, settings: Settings, name: str, to: str | None, again: str) -> Submitted:
    """Push the current branch, to the remote `to` or its usual one. A new branch is called after `name`.

    `again` is the command to repeat after a refusal.
    """
    branch, live = repo.branch() or "", pushed_commit(repo, settings)
    remote = _push_remote(repo, settings, branch, to)
    head, home = repo.resolve("HEAD") or "", remotes.named_or_origin(repo, settings.remote)
    is_related = live and repo.ask("merge-base", head, live)
    if home and is_related and not unmerged_paths(Committed(repo, live), [head]):
        is_current = head == live and branch == settings.branch
        fix = "copydesk status" if is_current else CatchUp(home, settings).way_back
        raise Held(f"`{settings.branch}` of the remote has all of this already", fix=fix)
    if started := branch == settings.branch:
        branch = _start_branch(remote, f"review-{slugify(name)}", live)
    ref = f"refs/heads/{branch}"
    done = repo.attempt("push", "--porcelain", "--set-upstream", "--", remote.name, f"{ref}:{ref}")
    if b"[rejected]" in done.stdout:
        raise Held(
            f"`{branch}` has commits on the remote that you lack, such as a reviewer's",
            fix=f"{pull_command(remote, settings, branch)} && {again}",
        )
    if done.returncode:
        said = without_credentials(os.fsdecode(done.stdout + done.stderr).strip())
        raise Held(f"`{branch}` could not be pushed:\n{said}", fix=f"Mend that, then run: {again}")
    link = re.search(r"(?m)^remote: +(https?://\S+)\s*$", without_credentials(os.fsdecode(done.stderr)))
    return Submitted(remote, branch, started, link[1] if link else None)


def open_pull_request(settings: Settings, pushed: Submitted, title: str) -> tuple[str, bool]:
    """Its address, and whether it is new."""
    assert settings.forge
    home, path = settings.forge.repo, location_of(pushed.remote.url).path
    # A server may keep its repositories below a path of its own, and only GitLab nests its groups.
    pushed_to = path if settings.forge.kind == "gitlab" else "/".join(path.split("/")[-2:])
    is_home = f"/{path}".casefold().endswith(f"/{home}".casefold()) or pushed.remote.on_this_machine()
    body = "Submitted with Copydesk. An approval counts for the exact text that its reviewer saw."
    pull, is_new = forges.connect(settings).open_pull_request(
        pushed.branch, settings.branch, one_line(title), body, "" if is_home else pushed_to
    )
    return pull.url, is_new


def _push_remote(repo: Repo, settings: Settings, branch: str, to: str | None) -> Remote:
    """As `git push` chooses, so that someone who pushes to a fork goes on doing so."""
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    name = to or next((name for name in map(repo.setting, keys) if name and name != "."), None)
    remote = remotes.named(repo, name) if name else remotes.named_or_origin(repo, settings.remote)
    if remote is None:
        name = name or settings.remote
        raise BadInput(f"this clone has no remote `{name}`", fix=f"git remote add {argument(name)} URL")
    return remote


def _start_branch(remote: Remote, name: str, live: str | None) -> str:
    """The commits move to it. Left on the publishing branch too, they would conflict with a squash merge."""
    repo, publishing = remote.repo, remote.repo.branch() or ""
    if live is None:
        raise Held(
            f"the remote has no `{publishing}` to review against", fix=f"git push {remote.name} {publishing}"
        )
    if repo.resolve(f"refs/heads/{name}") or name in remote.fetch_all():
        name += f"-{(repo.resolve('HEAD') or '')[:7]}"
    porcelain(repo.root, "switch", "--quiet", "--no-track", "--create", name)
    if fork_point := repo.ask("merge-base", "HEAD", live):
        repo.run(
            "update-ref", "-m", f"copydesk submit: moved to {name}", f"refs/heads/{publishing}", fork_point
        )
    return name
