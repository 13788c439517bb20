"""Keeping earlier decisions in force when `approvers` is first set, or loses a key."""

from msgspec.structs import replace

from copydesk import config
from copydesk.approval.entry import encode, entry_slugs
from copydesk.approval.signing import approvers_in, signed, trusted_entry
from copydesk.errors import BadInput
from copydesk.repo.commits import Message, commit_files, identity, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree


def sign_again(repo: Repo, revision: str) -> int:
    """Sign each decision that counted at `revision`, is unchanged, and counts no longer. Returns how many."""
    require_ready(repo)
    head, then, worktree = snapshot_at(repo), snapshot_at(repo, revision), Worktree(repo)
    settings, former = settings_in(head), settings_in(then)
    approvers = approvers_in(head, settings) if settings else None
    if settings is None or approvers is None:
        raise BadInput("`approvers` is not set", file=config.FILE, fix="Set it and commit, then sign.")
    if former is None:
        fix = "Name the commit before the one that changed the approvers."
        raise BadInput(f"`{revision}` names no commit with a {config.FILE}", fix=fix)
    by = identity(repo)
    former_approvers, files = approvers_in(then, former), {}
    for slug in entry_slugs(head, settings):
        path = settings.entry_path(slug)
        now, _ = trusted_entry(head, settings, slug, None)
        if now is None or trusted_entry(head, settings, slug, approvers)[0] == now:
            continue
        earlier, _ = trusted_entry(then, former, slug, former_approvers)
        if earlier and replace(earlier, check=now.check) == now:
            if worktree.blob(path) != head.blob(path):
                raise BadInput("it has changes that are not committed", file=path, fix="Commit or drop them.")
            files[path] = encode(signed(repo, slug, now, approvers, by))
    commit_files(repo, files, Message("Sign earlier decisions", "sign"))
    return len(files)
