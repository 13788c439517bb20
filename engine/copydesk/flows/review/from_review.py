"""`approve --from-review`: an entry for each post that a standing review approves, and for no other."""

from typing import Literal

from msgspec import Struct

from copydesk import config
from copydesk.approval.branches import commit_to_branch
from copydesk.approval.entry import encode
from copydesk.approval.requests import ChangesRequested
from copydesk.approval.subject import find_subject
from copydesk.config import Settings
from copydesk.errors import CopydeskError, Held
from copydesk.flows.review.entries import entry_for
from copydesk.flows.review.proposed import ProposedPost, proposed_posts
from copydesk.flows.review.pull import FetchedPull, fetch_pull
from copydesk.flows.review.recheck import recheck
from copydesk.flows.review.standing import PullReviews
from copydesk.repo.commits import Message
from copydesk.repo.git import Repo
from copydesk.repo.plumbing import COPYDESK, Changes, make_commit
from copydesk.repo.snapshot import Committed
from copydesk.util.text import count, one_line

_TRIES = 3
_FORK_MARKER = "<!-- copydesk: where a fork's posts went -->"


class PostOutcome(Struct, frozen=True):
    slug: str
    outcome: Literal["approved", "withdrawn", "held", "skipped"]
    by: str | None = None
    reason: str | None = None
    fix: str | None = None


class ReviewOutcome(Struct, frozen=True):
    pull_request: int
    posts: list[PostOutcome] = []
    reason: str | None = None  # None if every post that needs an entry has one
    fix: str | None = None
    commit: str | None = None  # the one that this run pushed
    merge: str | None = None  # the address of the pull request that holds the entries


def approve_from_review(repo: Repo, own: Settings, number: int) -> ReviewOutcome:
    """If the branch moves meanwhile, as by a note or another run, all is judged again."""
    fetched = fetch_pull(repo, own, number)
    for _ in range(_TRIES - 1):
        try:
            return _decide(fetched)
        except _PushFailed:
            shown, fetched = fetched.branch.files.commit, fetch_pull(repo, own, number)
            if fetched.branch.files.commit == shown and not fetched.pull.from_fork:
                raise
    return _decide(fetched)


class _PushFailed(Held):
    pass


def _decide(fetched: FetchedPull) -> ReviewOutcome:
    branch, pull, settings = fetched.branch, fetched.pull, fetched.branch.settings
    posts = list(proposed_posts(fetched, branch.files).values())
    outcomes = [PostOutcome(one.state.slug, "skipped", reason=one.why_not) for one in posts if not one.action]
    if not (posts := [post for post in posts if post.action]):
        return ReviewOutcome(pull.number, outcomes, f"pull request {pull.number} has no post to approve")
    reviews, target = PullReviews(fetched), fetched.entry_files
    entries: dict[str, bytes | None] = {}
    carried: dict[str, str | None] = {}
    for checked in recheck(fetched, posts):
        post, slug = checked.post, checked.post.state.slug
        try:
            if checked.obstacle:
                raise checked.obstacle
            entry = entry_for(fetched, checked, reviews, reviews.approving(post), target)
            carried |= _own_changes(fetched, post) if pull.from_fork else {}
        except CopydeskError as error:
            outcomes.append(_held(fetched, slug, error))
            continue
        entries[settings.entry_path(post.former_slug)] = None  # the same path, unless it was renamed
        entries[settings.entry_path(slug)] = encode(entry)
        decision = entry.approval or entry.withdrawal
        by = decision.by if decision else None
        outcomes.append(PostOutcome(slug, "approved" if entry.approval else "withdrawn", by))
    held = [f"{one_line(one.slug)}: {one.reason}" for one in outcomes if one.outcome == "held"]
    commit = merge = None
    if entries:
        message = _message(fetched, [one for one in outcomes if one.by])
        if pull.from_fork:
            commit, merge = _bring_home(fetched, target, {**carried, **entries}, message)
        else:
            commit, merge = _push_entries(fetched, entries, message), pull.url
    return ReviewOutcome(pull.number, outcomes, "\n".join(held) or None, commit=commit, merge=merge)


def _message(fetched: FetchedPull, decided: list[PostOutcome]) -> Message:
    only = None if decided[1:] else decided[0].slug
    verb = "Approve" if any(one.outcome == "approved" for one in decided) else "Withdraw"
    author = fetched.pull.author
    body = f"Reviewed by {', '.join(sorted({f'{one.by}' for one in decided}))}"
    body += f" in pull request {fetched.pull.number}{f', which {author.name} opened' if author else ''}."
    return Message(f"{verb} {only or count(len(decided), 'post')}", verb.lower(), only, body)


def _has(files: Committed, changes: Changes) -> bool:
    def has(path: str, new: object) -> bool:
        if isinstance(new, bytes):
            return files.has(path) and files.read(path) == new
        return files.blob(path) == new  # a blob's id, or None for a file that is removed

    return all(has(path, new) for path, new in changes.items())


def _push_entries(fetched: FetchedPull, entries: dict[str, bytes | None], message: Message) -> str | None:
    if _has(fetched.branch.files, entries):
        return None
    try:
        return commit_to_branch(fetched.branch, entries, message, COPYDESK).files.commit
    except Held as failure:
        raise _PushFailed(failure.cause, fix="See that this job may push there, then run it again.") from None


def _held(fetched: FetchedPull, slug: str, error: CopydeskError) -> PostOutcome:
    reason, fix = error.summary, error.fix
    if not isinstance(error, ChangesRequested) and (earlier := fetched.earlier_review(slug)):
        reason += f". But it has an entry from an earlier review by {one_line(earlier.reviewer)}"
        reason += ", so a merge still publishes it"
        fix = f"{fix or ''}\n{fetched.how_to_hold(slug)}".strip()
    return PostOutcome(slug, "held", reason=reason, fix=fix)


def _own_changes(fetched: FetchedPull, post: ProposedPost) -> dict[str, str | None]:
    """What a fork did to a post's files. No more is taken: at home, its workflows would get secrets."""
    files, settings = fetched.branch.files, fetched.branch.settings
    start = fetched.start_of(files)
    subjects = (find_subject(start, settings, post.former_slug), post.state.subject)
    paths = {path for one in subjects if one for path in one.hashes if files.blob(path) != start.blob(path)}
    for path in paths:
        if path.startswith(".") or path in (config.FILE, settings.approvers):
            raise Held(
                "a post from a fork cannot bring this file", file=path, fix="Leave it out of the post."
            )
    return {path: files.blob(path) for path in sorted(paths)}


def _bring_home(
    fetched: FetchedPull, there: Committed, changes: Changes, message: Message
) -> tuple[str | None, str]:
    """The runner cannot push to a fork, so the posts get a branch and a pull request at home."""
    branch, name, commit = fetched.branch, fetched.entry_branch, None
    if not _has(there, changes):
        commit = make_commit(there.repo, [f"{fetched.start_of(branch.files).commit}"], changes, str(message))
        pushed = branch.remote.push(commit, name, there.commit, remember=False)
        if not pushed.moved:
            raise _PushFailed(f"the remote did not take the branch `{name}`:\n{pushed.output}")
    body = f"The reviewed posts of {fetched.pull.url}, with their entries. Merge this, and close that one."
    title = f"Publish what was reviewed in pull request {fetched.pull.number}"
    home, _ = fetched.forge.open_pull_request(name, branch.settings.branch, title, body)
    said = f"Copydesk cannot push to a fork, so the reviewed posts and their entries are in {home.url}."
    fetched.forge.keep_comment(fetched.pull.number, _FORK_MARKER, f"{said} Merge that, and close this one.")
    return commit, home.url
