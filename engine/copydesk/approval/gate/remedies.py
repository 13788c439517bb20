"""The ways out of a refusal, as commands to paste."""

from typing import NamedTuple

from copydesk import config
from copydesk.approval.approvers_lock import LOCK_FILE, SIGN
from copydesk.approval.manifest import readable_entries
from copydesk.approval.status import PostState
from copydesk.approval.subject import Subject
from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.ledger.record import Hashes
from copydesk.posts.paths import locate
from copydesk.repo import history
from copydesk.repo.git import Repo
from copydesk.repo.index import is_sparse
from copydesk.repo.snapshot import Committed, Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.util.slugify import slugify
from copydesk.util.text import argument, command


class Remedy(NamedTuple):
    what: str
    how: str


def for_changed_bytes(head: Committed, live: Committed, now: PostState) -> list[Remedy]:
    assert now.entry and now.entry.approval
    paths = list(now.changes)
    # An included file that an older approval does not list goes back to what is live.
    unlisted = paths if now.subject and now.entry.approval.covers < now.subject.covers else []
    approved = {path: digest for path in unlisted if (digest := _hash(live, path))} | now.entry.approval.files
    remedies = [Remedy("approve it", command("approve", now.slug))] if now.subject else [_withdraw(now.slug)]
    if source := commit_with(head, approved, paths):
        restore = restore_command(head.repo, source, paths, "Restore the approved bytes")
        keep = _keep_edits(head.repo, paths)
        remedies.append(Remedy("restore the approved bytes", keep + restore))
        if now.subject:
            remedies.append(
                Remedy("move the edit to a branch", f"{keep}{_branch(head, now.slug)} && {restore}")
            )
    return remedies


def for_lost_approval(base: Committed, settings: Settings, now: PostState) -> list[Remedy]:
    path = settings.entry_path(now.slug)
    restore = Remedy(
        "restore the entry", restore_command(base.repo, base.commit or "", [path], "Restore the entry")
    )
    approve = [Remedy("approve it", command("approve", now.slug))] if now.subject else []
    return [*approve, _withdraw(now.slug), restore]


def for_unsigned_approvers(base: Committed, head: Committed, listing: str | None) -> list[Remedy]:
    paths = [
        path for path in (config.FILE, listing, LOCK_FILE) if path and base.blob(path) != head.blob(path)
    ]
    restore = restore_command(head.repo, base.commit, paths, "Restore the approvers") if base.commit else None
    return [
        Remedy("sign it, as a present approver", SIGN),
        *([Remedy("undo it", restore)] if restore else []),
    ]


def for_taken_slug(head: Committed, settings: Settings, slug: str, post_id: str) -> list[Remedy]:
    """The post with this id has lost its approval, and its slug now names another."""
    for renamed, entry in readable_entries(head, settings).items():
        if entry.id == post_id and locate(head, settings, renamed):
            return [Remedy("approve it", command("approve", renamed)), _withdraw(renamed)]
    aside = command("rename", slug, f"{slug}-{(head.commit or '')[:7]}")
    return [Remedy("move the other post aside, and withdraw it", f"{aside} && {command('withdraw', slug)}")]


def for_unapproved(head: Committed, settings: Settings, subject: Subject) -> list[Remedy]:
    path = _from_root(subject.path)
    remove = f"git rm -q -- {path} && git commit -m 'Keep a draft on its branch' -- {path}"
    post = subject.post
    hiders = [post.hide_with] if post and post.hide_with and not post.cannot_hide else []
    return [
        Remedy("approve it", command("approve", subject.slug)),
        *(Remedy("hide it", f"add {hider} to its front matter") for hider in hiders),
        Remedy("move it to a branch", f"{_branch(head, subject.slug)} && {remove}"),
    ]


def for_stray_file(path: str) -> list[Remedy]:
    untrack = f"git rm -q --cached -- {_from_root(path)} && git commit -m 'Keep a file off the site'"
    return [Remedy("keep it on your disk alone", untrack)]


def for_misnamed_bundle(path: str) -> list[Remedy]:
    paths = (path, path.replace("/_index.", "/index."))
    # `git mv` takes no pathspec, so it runs at the top.
    move = f'git -C "$(git rev-parse --show-toplevel)" mv -- {" ".join(map(argument, paths))}'
    rename = f"{move} && git commit -m 'Name a post' -- {' '.join(map(_from_root, paths))}"
    return [
        Remedy("make it a post, which you can approve", rename),
        Remedy("keep it as a section's page", "mark it as a draft until its folder has a post"),
    ]


def commit_with(head: Committed, hashes: Hashes, paths: list[str]) -> str | None:
    """The newest commit in which these paths are as the hashes say; one that they leave out is absent."""
    commits = history.log(head.repo, paths, head.commit) if head.commit else []
    candidates = [*(commit.id for commit in commits), *(f"{commit.id}^" for commit in commits)]
    for commit in filter(None, map(head.repo.resolve, candidates)):
        snapshot = Committed(head.repo, commit)
        if all(_hash(snapshot, path) == hashes.get(path) for path in paths):
            return commit
    return None


def _hash(snapshot: Snapshot, path: str) -> str | None:
    try:
        return snapshot.sha256(path)
    except CopydeskError:
        return None


def _withdraw(slug: str) -> Remedy:
    return Remedy("withdraw it", command("withdraw", slug))


def _branch(head: Committed, slug: str) -> str:
    """The commit makes the name a new one each time. With no slash, a branch `draft` is not in the way."""
    return f"git branch draft-{slugify(slug)}-{(head.commit or '')[:7]}"


def _keep_edits(repo: Repo, paths: list[str]) -> str:
    """`git restore` overwrites what is not committed, so any such edit is committed before it."""
    if repo.is_bare:
        return ""
    disk, head = Worktree(repo), snapshot_at(repo)
    edited = [path for path in paths if _hash(disk, path) not in (None, _hash(head, path))]
    files = " ".join(map(_from_root, edited))
    return f"git add -- {files} && git commit -m 'Keep the latest edits' -- {files} && " if edited else ""


def restore_command(repo: Repo, commit: str, paths: list[str], subject: str) -> str:
    flags = "-SW --ignore-skip-worktree-bits" if is_sparse(repo) else "-SW"
    files = " ".join(map(_from_root, paths))
    return f"git restore {flags} --source={commit[:12]} -- {files} && git commit -m '{subject}' -- {files}"


def _from_root(path: str) -> str:
    """A pathspec that means this file alone, in whichever folder it is pasted."""
    return argument(f":(top,literal){path}" if set(path) & set("*?[\\") else f":/{path}")
