"""What a review would approve that the pull request's own diff does not show."""

from copydesk.approval.subject import find_subject
from copydesk.flows.review.proposed import ProposedPost
from copydesk.flows.review.pull import FetchedPull
from copydesk.history.file_diff import Change, changes_between
from copydesk.history.versions import version_of


def unseen_files(fetched: FetchedPull, post: ProposedPost) -> list[Change]:
    """Those that nobody has approved, and that the publishing branch has already, as it may a draft."""
    files, settings, entry = fetched.branch.files, fetched.branch.settings, post.state.entry
    start = fetched.start_of(files)
    approved = set(entry.approval.files.values()) if entry and entry.approval else set()
    old = version_of("", "", start, find_subject(start, settings, post.former_slug))
    old = old._replace(hashes={path: digest for path, digest in old.hashes.items() if digest in approved})
    # A forge shows only the edits to a file that it takes for renamed, so this takes more for that than any.
    flags = ("-r", "-z", "--name-only", "--diff-filter=A", "--find-renames=30%")
    shown = files.repo.paths("diff-tree", *flags, f"{start.commit}", f"{files.commit}")
    changes = changes_between(files.repo, settings, old, version_of("", "", files, post.state.subject))
    return [
        one for one in changes if one.how == "added" and one.role != "share text" and one.path not in shown
    ]
