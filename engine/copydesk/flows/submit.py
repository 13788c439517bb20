"""Handing a branch to its reviewers: the push and, on a forge, the pull request."""

import os
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from copydesk import forges
from copydesk.approval.entry import Pending
from copydesk.approval.left_alone import pushed_commit
from copydesk.approval.manifest import commit_entry, entry_to_change
from copydesk.checks.run import errors
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.flows.draft.drafter import DraftResult
from copydesk.flows.queue import changed_slugs
from copydesk.repo import remote as remotes
from copydesk.repo.commits import Message
from copydesk.repo.git import Repo, without_credentials
from copydesk.repo.location import location_of
from copydesk.repo.porcelain import porcelain
from copydesk.repo.remote import Remote
from copydesk.repo.snapshot import Committed
from copydesk.util.slugify import slugify
from copydesk.util.text import argument, one_line


class Submitted(NamedTuple):
    remote: Remote
    branch: str
    started: bool  # the work was on the publishing branch, and has moved to this new one


def unmerged_slugs(repo: Repo, settings: Settings) -> list[str]:
    """The posts that HEAD changes, against the publishing branch as it was last fetched."""
    head = repo.resolve("HEAD") or ""
    return changed_slugs(Committed(repo, pushed_commit(repo, settings)), settings, [head]).get(head, [])


def passes_with_waivers(repo: Repo, settings: Settings, result: DraftResult, waive: Collection[str]) -> bool:
    """A waiver that is needed is committed as a wish, which counts once a reviewer approves that commit."""
    if result.passed or result.error:
        return result.passed
    slug, found = result.slug, list(result.findings)
    pending = entry_to_change(repo, settings, slug).pending or Pending()
    if errors(found, {*waive, *pending.waived}):
        return False
    asked = replace(pending, waived=tuple(sorted({finding.rule for finding in errors(found)})))
    message = Message(f"Ask for a waiver for {slug}", "submit", slug)
    commit_entry(repo, settings, slug, lambda entry: replace(entry, pending=asked), message)
    return True


def push_for_review(repo: Repo, settings: Settings, name: str, to: str | None, again: str) -> Submitted:
    """Push the current branch, to the remote `to` or its usual one. A new branch is called after `name`.

    `again` is the command to repeat after a refusal.
    """
    branch, live = repo.branch() or "", pushed_commit(repo, settings)
    remote = _push_remote(repo, settings, branch, to)
    if live and repo.is_ancestor("HEAD", live):
        raise Held(f"`{settings.branch}` of the remote has all of this already", fix="copydesk status")
    if started := branch == settings.branch:
        branch = _start_branch(remote, f"review-{slugify(name)}", live)
    ref = f"refs/heads/{branch}"
    done = repo.attempt("push", "--porcelain", "--set-upstream", "--", remote.name, f"{ref}:{ref}")
    if b"[rejected]" in done.stdout:
        pull = f"git pull --no-rebase --no-edit {argument(remote.name)} {argument(ref)}"
        raise Held(
            f"`{branch}` has commits on the remote that you lack, such as a reviewer's",
            fix=f"{pull} && {again}",
        )
    if done.returncode:
        said = without_credentials(os.fsdecode(done.stdout + done.stderr).strip())
        raise Held(f"`{branch}` could not be pushed:\n{said}", fix=f"Mend that, then run: {again}")
    return Submitted(remote, branch, started)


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
