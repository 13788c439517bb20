"""Gitea. Its `stale` and `official` flags are late or wrong too often to be read."""

from msgspec import Struct

from copydesk.forges.github_style import CommentJson, GitHubStyle, UserJson, user_of
from copydesk.forges.protocol import RETARGETED, ForgeReview, Moment, PullRequest, Verdict
from copydesk.forges.rest import RestApi

_VERDICTS: dict[str, Verdict] = {"APPROVED": "approved", "REQUEST_CHANGES": "changes"}


class _Review(Struct):
    id: int
    user: UserJson | None
    state: str  # stays as it was when the review is dismissed
    dismissed: bool
    commit_id: str
    submitted_at: Moment


class _Event(Struct):
    type: str
    created_at: Moment


class Gitea(GitHubStyle):
    def __init__(self, repo: str) -> None:
        super().__init__(RestApi("gitea", "/api/v1", {"limit": 50}, {}), repo)

    def reviews(self, pull: PullRequest) -> list[ForgeReview]:
        reviews = self.api.every(f"{self.path}/pulls/{pull.number}/reviews", _Review)
        events = self.api.every(f"{self.path}/issues/{pull.number}/timeline", _Event)
        retargets = [event.created_at for event in events if event.type == "change_target_branch"]
        return [
            ForgeReview(
                id=review.id,
                reviewer=user_of(review.user),
                verdict="dismissed" if review.dismissed else _VERDICTS[review.state],
                commit=review.commit_id or None,
                doubt=RETARGETED if any(at >= review.submitted_at for at in retargets) else None,
            )
            for review in reviews
            if review.state in _VERDICTS
        ]

    def _comments(self, number: int) -> list[CommentJson]:
        """This one list has no pages: each would repeat the whole of it."""
        return self.api.get(f"{self.path}/issues/{number}/comments", list[CommentJson])
