"""GitHub, and GitHub Enterprise Server."""

from msgspec import Struct

from copydesk.forges.github_style import GitHubStyle, UserJson, user_of
from copydesk.forges.protocol import (
    FORCE_PUSHED,
    RETARGETED,
    CommitId,
    ForgeReview,
    Moment,
    PullRequest,
    Verdict,
)
from copydesk.forges.rest import RestApi

_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_VERDICTS: dict[str, Verdict] = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes",
    "DISMISSED": "dismissed",
}
# After a force-push that keeps the diff, GitHub moves an approval to a commit that the reviewer never saw.
_DOUBTS = {
    "head_ref_force_pushed": FORCE_PUSHED,
    "base_ref_changed": RETARGETED,
    "automatic_base_change_succeeded": RETARGETED,
}


class _Review(Struct):
    id: int
    user: UserJson | None
    state: str
    commit_id: CommitId | None
    submitted_at: Moment | None = None


class _Parent(Struct):
    sha: CommitId


class _Committer(Struct):
    date: Moment


class _Event(Struct):
    event: str = ""
    created_at: Moment | None = None
    # Only a `committed` event has these.
    sha: str | None = None
    parents: list[_Parent] = []
    committer: _Committer | None = None


class GitHub(GitHubStyle):
    def __init__(self, repo: str) -> None:
        super().__init__(RestApi("github", "/api/v3", {"per_page": 100}, _HEADERS), repo)

    def reviews(self, pull: PullRequest) -> list[ForgeReview]:
        reviews = self.api.every(f"{self.path}/pulls/{pull.number}/reviews", _Review)
        # Asked second, so that it holds any force-push that moved the reviews above.
        events = self.api.every(f"{self.path}/issues/{pull.number}/timeline", _Event)
        return [
            ForgeReview(
                id=review.id,
                reviewer=user_of(review.user),
                verdict=_VERDICTS[review.state],
                commit=_commit_seen(review, events),
                doubt=_doubt(review, events),
            )
            for review in reviews
            if review.state in _VERDICTS
        ]


def _commit_seen(review: _Review, events: list[_Event]) -> str | None:
    """GitHub moves an approval to a later merge too, as from "Update branch", which can change the post."""
    commits = {one.sha: one for one in events if one.event == "committed"}
    seen = commit = review.commit_id
    while (one := commits.pop(commit, None)) and one.parents and one.committer:
        if review.submitted_at and one.committer.date < review.submitted_at:
            break
        commit = one.parents[0].sha
        # An ordinary commit with a late date shows only that its writer's clock is fast.
        seen = commit if one.parents[1:] else seen
    return seen


def _doubt(review: _Review, events: list[_Event]) -> str | None:
    """Times are in whole seconds, so a tie is in doubt too."""
    at = review.submitted_at
    later = (one for one in events if not (at and one.created_at and one.created_at < at))
    return next((_DOUBTS[one.event] for one in later if one.event in _DOUBTS), None)
