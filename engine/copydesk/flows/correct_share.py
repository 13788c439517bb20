"""Correcting a share text that a person was shown, and committing just that."""

from codecs import BOM_UTF8

from copydesk.approval.branches import ReviewBranch, commit_to_branch
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.posts.share_texts import text_paths
from copydesk.repo.commits import Message, commit_files, on_disk, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.worktree import Worktree
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode


def correct_share(
    repo: Repo, settings: Settings, slug: str, path: str, shown: str, text: str, branch: ReviewBranch | None
) -> bool:
    """`shown` is the hash of the file as it was read. False if the words are the same."""
    files = branch.files if branch else Worktree(repo)
    if path not in text_paths(files, settings, slug) or files.sha256(path) != shown:
        raise Held("it changed since it was shown", file=path, fix="Read it again, and correct that.")
    # On the disk it may have other line ends than Git stores.
    is_on_disk = not branch and on_disk(repo, path).is_file()
    before = on_disk(repo, path).read_bytes() if is_on_disk else files.read(path)
    after, message = corrected(before, text, path), Message(f"Correct a share text of {slug}", "edit", slug)
    if after == before:
        return False
    if branch:
        commit_to_branch(branch, {path: after}, message)
    else:
        require_ready(repo)
        # Someone's edit may be in no commit yet. A secret, though, is better lost than kept for ever.
        if not secrets_in(decode(before, path)):
            commit_files(repo, {path: before}, Message(f"Edit a share text of {slug}", "edit", slug))
        commit_files(repo, {path: after}, message)
    return True


def corrected(before: bytes, text: str, path: str) -> bytes:
    """The new words, saved as the old ones were: the same line ends, final line end and byte-order mark."""
    old, new = decode(before, path), decode(text.encode(), path).strip()
    if not new:
        raise BadInput("the text is empty", fix="To share nothing there, untick that channel as you approve.")
    if secrets := secrets_in(new):
        raise BadInput(f"the text holds what looks like {secrets[0][1]}", fix="Take it out.")
    if new == old.strip():
        return before
    line_end = "\r\n" if b"\r\n" in before else "\r" if b"\r" in before else "\n"
    new += old[len(old.rstrip("\n")) :]
    return BOM_UTF8 * before.startswith(BOM_UTF8) + new.replace("\n", line_end).encode()
