"""GitLab. An approval there names no commit and may outlive any push, so its time must tell what was seen."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from urllib.parse import quote

from msgspec import Struct

from copydesk.forges.protocol import (
    RETARGETED,
    CommitId,
    Forge,
    ForgeComment,
    ForgeReview,
    ForgeUser,
    Moment,
    PullRequest,
)
from copydesk.forges.rest import RestApi

_UNSETTLED = ("checking", "approvals_syncing", "preparing")
_RETARGET = re.compile(r"\Achanged (automatically )?target branch|\Adeleted the .* now targets")
_NEAR_TIE = timedelta(seconds=10)


class _User(Struct):
    id: int
    username: str


class _Project(Struct):
    id: int


class _MergeRequest(Struct):
    iid: int
    web_url: str
    state: str
    author: _User | None
    source_branch: str
    target_branch: str
    source_project_id: int | None
    target_project_id: int
    sha: str | None
    detailed_merge_status: str = ""


class _Approval(Struct):
    user: _User
    approved_at: Moment | None = None


class _Approvals(Struct):
    approved_by: list[_Approval]  # `approved` is true with nobody here, when no rule applies


class _Reviewer(Struct):
    user: _User
    state: str


class _Version(Struct):
    head_commit_sha: CommitId
    created_at: Moment


class _Note(Struct):
    id: int
    author: _User | None
    body: str
    system: bool
    created_at: Moment


class GitLab(Forge):
    how_to_review_again = "Someone who has approved revokes that first."

    def __init__(self, repo: str) -> None:
        self.api = RestApi("gitlab", "/api/v4", {"per_page": 100}, {})
        self.repo, self.path = repo, f"/projects/{quote(repo, safe='')}/merge_requests"

    def pull_request(self, number: int) -> PullRequest:
        return _pull_request(self.api.get(f"{self.path}/{number}", _MergeRequest))

    def reviews(self, pull: PullRequest) -> list[ForgeReview]:
        path = f"{self.path}/{pull.number}"
        while (status := self.api.get(path, _MergeRequest).detailed_merge_status) in _UNSETTLED:
            self.api.wait(2, "is still working out this merge request's approvals")
        approvals = self.api.get(f"{path}/approvals", _Approvals).approved_by
        versions = sorted(self.api.every(f"{path}/versions", _Version), key=lambda one: one.created_at)
        notes = self.api.every(f"{path}/notes", _Note)
        retargets = [n.created_at for n in notes if n.system and _RETARGET.search(n.body)]
        reviewers = self.api.every(f"{path}/reviewers", _Reviewer)
        objectors = [_user(one.user) for one in reviewers if one.state == "requested_changes"]
        # A request for changes outlasts its maker's place among the reviewers.
        objectors = objectors or ([None] if status == "requested_changes" else [])
        return [
            *(_review(approval, versions, retargets) for approval in approvals),
            *(ForgeReview(id=None, reviewer=user, verdict="changes") for user in objectors),
        ]

    def user_id(self, name: str) -> int | None:
        return next((user.id for user in self.api.get("/users", list[_User], username=name)), None)

    def pull_requests_from(self, branch: str, fork: str = "") -> Iterable[PullRequest]:
        found = self.api.every(self.path, _MergeRequest, state="opened", source_branch=branch)
        source = self._project_id(fork) if fork else None
        return (_pull_request(one) for one in found if not fork or one.source_project_id == source)

    def create_pull_request(
        self, branch: str, base: str, title: str, body: str, fork: str = ""
    ) -> PullRequest:
        fields = {"source_branch": branch, "target_branch": base, "title": title[:250], "description": body}
        path = self.path
        if fork:  # it is made in the fork, and names the project that it goes to
            path = f"/projects/{quote(fork, safe='')}/merge_requests"
            fields["target_project_id"] = str(self._project_id(self.repo))
        return _pull_request(self.api.write("POST", path, _MergeRequest, **fields))

    def _project_id(self, name: str) -> int:
        return self.api.get(f"/projects/{quote(name, safe='')}", _Project).id

    def own_comments(self, number: int) -> list[ForgeComment]:
        me = self.api.get("/user", _User)
        notes = self.api.every(f"{self.path}/{number}/notes", _Note)
        return [ForgeComment(note.id, note.body) for note in notes if note.author and note.author.id == me.id]

    def write_comment(self, number: int, body: str, replacing: int | None) -> None:
        method, path = ("PUT", f"notes/{replacing}") if replacing else ("POST", "notes")
        self.api.write(method, f"{self.path}/{number}/{path}", _Note, body=body)


def _user(user: _User | None) -> ForgeUser | None:
    return ForgeUser(user.id, user.username) if user else None


def _pull_request(request: _MergeRequest) -> PullRequest:
    return PullRequest(
        number=request.iid,
        url=request.web_url,
        author=_user(request.author),
        is_open=request.state == "opened",
        base=request.target_branch,
        branch=request.source_branch,
        head=request.sha or "",
        from_fork=request.source_project_id != request.target_project_id,
    )


def _review(approval: _Approval, versions: list[_Version], retargets: list[datetime]) -> ForgeReview:
    at, doubt = approval.approved_at, None
    before = [version for version in versions if at and version.created_at <= at]
    if at is None:
        doubt = "has no time, which an older GitLab does not give"
    elif before[1:] and at - before[-1].created_at < _NEAR_TIE:
        doubt = "came so soon after a push that it may be of the text before it"
    elif any(moment > at - _NEAR_TIE for moment in retargets):
        doubt = RETARGETED
    commit = before[-1].head_commit_sha if before else None
    return ForgeReview(id=None, reviewer=_user(approval.user), verdict="approved", commit=commit, doubt=doubt)
