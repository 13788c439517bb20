"""What Copydesk asks of a forge. Every method raises `Held` unless the answer is whole and well formed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

CommitId = Annotated[str, Meta(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})\Z")]
Moment = Annotated[datetime, Meta(tz=True)]
Verdict = Literal["approved", "changes", "dismissed"]

RETARGETED = "was given before the pull request got another base"
FORCE_PUSHED = "was given before a force-push"


class ForgeUser(NamedTuple):
    id: int  # a name can pass to another account, and this cannot
    name: str


class PullRequest(Struct, frozen=True, kw_only=True):
    number: int
    url: str
    author: ForgeUser | None  # None once the account is gone
    is_open: bool
    base: str
    branch: str  # in the fork, if it comes from one
    head: str
    from_fork: bool


class ForgeReview(Struct, frozen=True, kw_only=True):
    """An approval or a request for changes. A mere comment is neither."""

    id: int | None  # GitLab gives none
    reviewer: ForgeUser | None
    verdict: Verdict
    commit: str | None = None  # the head that the reviewer saw
    doubt: str | None = None  # why `commit` cannot be believed, as the end of a sentence about the review


class ForgeComment(NamedTuple):
    id: int
    body: str


class Forge(ABC):
    comment_limit = 65_000  # characters
    how_to_review_again = ""  # a sentence, where approving once more is not enough

    @abstractmethod
    def pull_request(self, number: int) -> PullRequest: ...

    @abstractmethod
    def reviews(self, pull: PullRequest) -> list[ForgeReview]:
        """All of them, oldest first."""

    @abstractmethod
    def user_id(self, name: str) -> int | None:
        """Of the account that has this name today."""

    @abstractmethod
    def pull_requests_from(self, branch: str, fork: str = "") -> Iterable[PullRequest]:
        """The open ones, with all that come from this branch. Given `fork`, only those of that one."""

    @abstractmethod
    def create_pull_request(
        self, branch: str, base: str, title: str, body: str, fork: str = ""
    ) -> PullRequest: ...

    @abstractmethod
    def own_comments(self, number: int) -> list[ForgeComment]:
        """Those that the token's account wrote."""

    @abstractmethod
    def write_comment(self, number: int, body: str, replacing: int | None) -> None: ...

    def open_pull_request(
        self, branch: str, base: str, title: str, body: str, fork: str = ""
    ) -> tuple[PullRequest, bool]:
        """The branch's pull request, and whether it is new. `fork` is the repository that has the branch.

        A push is what updates an open one. Its title and text are left as people have edited them.
        """
        for pull in self.pull_requests_from(branch, fork):
            if (pull.branch, pull.base, pull.from_fork) == (branch, base, bool(fork)):
                return pull, False
        return self.create_pull_request(branch, base, title, body, fork), True

    def keep_comment(self, number: int, marker: str, text: str) -> Literal["created", "updated", "unchanged"]:
        """Anyone can type the marker, so only a comment of the token's own account is replaced."""
        body = f"{marker}\n\n{text}".strip()
        old = next((one for one in self.own_comments(number) if one.body.startswith(marker)), None)
        if old and old.body.strip() == body:
            return "unchanged"
        self.write_comment(number, body, old.id if old else None)
        return "updated" if old else "created"
