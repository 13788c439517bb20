"""The part of GitHub's API that Gitea has too: pull requests, comments and users."""

from collections.abc import Iterable
from urllib.parse import quote

from msgspec import Struct

from copydesk.forges.protocol import Forge, ForgeComment, ForgeUser, PullRequest
from copydesk.forges.rest import RestApi

_ACTIONS_ACCOUNT = "github-actions[bot]"  # nobody can register a name with brackets


class UserJson(Struct):
    id: int
    login: str


class _Identified(Struct):
    id: int


class _Repository(Struct):
    id: int
    full_name: str = ""


class _End(Struct):
    ref: str
    sha: str
    repo: _Repository | None


class _Pull(Struct):
    number: int
    html_url: str
    state: str
    user: UserJson | None
    base: _End
    head: _End


class CommentJson(Struct):
    id: int
    user: UserJson | None
    body: str = ""


class GitHubStyle(Forge):
    def __init__(self, api: RestApi, repo: str) -> None:
        self.api, self.path, self.owner = api, f"/repos/{repo}", repo.partition("/")[0]

    def pull_request(self, number: int) -> PullRequest:
        return _pull_request(self.api.get(f"{self.path}/pulls/{number}", _Pull))

    def user_id(self, name: str) -> int | None:
        user = self.api.find(f"/users/{quote(name, safe='')}", UserJson)
        return user.id if user else None

    def pull_requests_from(self, branch: str, fork: str = "") -> Iterable[PullRequest]:
        head = f"{fork.partition('/')[0] or self.owner}:{branch}"  # Gitea ignores this filter
        for pull in self.api.every(f"{self.path}/pulls", _Pull, state="open", head=head):
            if not fork or (pull.head.repo and pull.head.repo.full_name.casefold() == fork.casefold()):
                yield _pull_request(pull)

    def create_pull_request(
        self, branch: str, base: str, title: str, body: str, fork: str = ""
    ) -> PullRequest:
        head = f"{fork.partition('/')[0]}:{branch}" if fork else branch
        fields = {"head": head, "base": base, "title": title[:250], "body": body}
        return _pull_request(self.api.write("POST", f"{self.path}/pulls", _Pull, **fields))

    def own_comments(self, number: int) -> list[ForgeComment]:
        me = self.api.find("/user", UserJson, absent=403)  # a workflow's own token may not ask
        return [
            ForgeComment(comment.id, comment.body)
            for comment in self._comments(number)
            if (user := comment.user) and (user.id == me.id if me else user.login == _ACTIONS_ACCOUNT)
        ]

    def _comments(self, number: int) -> list[CommentJson]:
        return self.api.every(f"{self.path}/issues/{number}/comments", CommentJson)

    def write_comment(self, number: int, body: str, replacing: int | None) -> None:
        method, path = ("PATCH", f"comments/{replacing}") if replacing else ("POST", f"{number}/comments")
        self.api.write(method, f"{self.path}/issues/{path}", _Identified, body=body)


def user_of(login: UserJson | None) -> ForgeUser | None:
    return ForgeUser(login.id, login.login) if login else None


def _pull_request(pull: _Pull) -> PullRequest:
    return PullRequest(
        number=pull.number,
        url=pull.html_url,
        author=user_of(pull.user),
        is_open=pull.state == "open",
        base=pull.base.ref,
        branch=pull.head.ref,
        head=pull.head.sha,
        # On Gitea, a push to `refs/for/main` makes a pull request that has no branch.
        from_fork=not pull.head.repo or pull.head.repo != pull.base.repo or pull.head.ref.startswith("refs/"),
    )
