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
        events = self._timeline(pull.number)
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

    def _timeline(self, number: int) -> list[_Event]:
        """Line comments are dropped from a page after it is cut, so an empty page need not be the last.

        Asked for no page, 1.25 sends everything. The pages are for a server that would send only the first.
        """
        path = f"{self.path}/issues/{number}/timeline"
        whole: list[_Event] | None = self.api.get(path, list[_Event] | None)  # type: ignore[arg-type]
        return [*(whole or ()), *self.api.every(path, _Event)]

    def _comments(self, number: int) -> list[CommentJson]:
        """This one list has no pages: each would repeat the whole of it."""
        return self.api.get(f"{self.path}/issues/{number}/comments", list[CommentJson])
