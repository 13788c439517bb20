"""What the hook shims run. A push waits for it, so it does without click and loads only what it uses."""

import os
import sys
from pathlib import Path

from copydesk import config
from copydesk.approval.gate.judge import judge, usable_settings
from copydesk.approval.gate.pushes import (
    Update,
    is_destination,
    protect_ledger,
    publishing_settings,
    updates_in,
)
from copydesk.repo import lfs_upload
from copydesk.repo.git import Repo, open_git_dir, open_repo
from copydesk.repo.remote import Remote, SelfRemote, absolute
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk_cli.error_handler import handled
from copydesk_cli.render.gate_report import say_how_to_publish, show_gate_results
from copydesk_cli.render.output import say


def main(arguments: list[str]) -> None:
    name, *rest = arguments
    lines = os.fsdecode(sys.stdin.buffer.read())
    with handled(arguments):
        if name == "pre-push":
            repo, (remote, url) = open_repo(Path.cwd()), rest
            if passed := pre_push(updates_in(lines, sending=True), remote, url, repo):
                lfs_upload.upload(Remote(repo, remote, absolute(repo, url)), os.fsencode(lines))
        else:
            hook = pre_receive if name == "pre-receive" else post_receive
            passed = hook(updates_in(lines, sending=False))
    sys.exit(0 if passed else 1)


def pre_push(updates: list[Update], name: str, url: str, repo: Repo | None = None) -> bool:
    repo, passed = repo or open_repo(Path.cwd()), True
    protect_ledger(repo, updates)
    for update in updates:
        applying = [s for s in publishing_settings(repo, update) if is_destination(repo, s, name, url)]
        if not applying:
            continue
        remote = Remote(repo, name, absolute(repo, url))
        base = remote.fetch_commit(update.old) if update.old else None
        results = judge(repo, base, update.new, by_pusher=True)
        behind = bool(
            base and update.new and any(r.refused for r in results) and not repo.is_ancestor(base, update.new)
        )
        if show_gate_results(results, behind=behind):
            say_how_to_publish(results, Committed(repo, update.new), remote)
        else:
            passed = False
    return passed


def pre_receive(updates: list[Update]) -> bool:
    repo = open_git_dir(Path.cwd(), quarantined=True)
    protect_ledger(repo, updates)
    judged = (judge(repo, u.old, u.new) for u in updates if publishing_settings(repo, u))
    # Pre-push has listed what passes, so only a refusal is worth saying again.
    refusals = [result for results in judged for result in results if result.refused]
    return not refusals or show_gate_results(refusals)


def post_receive(updates: list[Update]) -> bool:
    repo = open_git_dir(Path.cwd())
    # Ledger pushes come from a publisher that may hold the lock, so they are dropped before it is taken.
    pushed = [update for update in updates if update.new and update.branch != config.LEDGER_BRANCH]
    branch = _publishing_branch(repo, pushed)
    if branch is None:
        return True
    from copydesk.flows.publish.publisher import publish
    from copydesk_cli.render.publish_report import show_published

    published = publish(SelfRemote(repo, config.LOCAL if repo.is_local_target else "origin"), branch, [], say)
    show_published(published)
    return not published.held


def _publishing_branch(repo: Repo, pushed: list[Update]) -> str | None:
    """The default branch says which branch publishes, so that a side branch cannot name itself."""
    default = usable_settings(snapshot_at(repo)) if pushed else None
    for update in pushed:
        settings = default or usable_settings(Committed(repo, update.new))
        if settings and settings.branch == update.branch:
            if repo.is_local_target and settings.remote != config.LOCAL:
                say(f"The settings now publish to `{settings.remote}`, so the local target does nothing.")
                return None
            return update.branch
    return None


if __name__ == "__main__":
    main(sys.argv[1:])
