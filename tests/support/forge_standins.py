"""GitHub and GitLab as their API descriptions have them, over a real bare repository.

A request that they do not know fails the test. Pages hold two items, so that every list has several.
"""

import json
import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from types import SimpleNamespace

from copydesk.net import loopback
from copydesk.net.loopback import Response
from support.git import git, try_git

PAGE = 2
HOME, FORK = {"id": 1, "full_name": "team/blog"}, {"id": 2, "full_name": "guest/blog"}


def answer(body, status=200, **headers):
    return Response(status, json.dumps(body).encode(), {k.replace("_", "-"): v for k, v in headers.items()})


class ForgeStandIn:
    """What people do on a forge, under the names that `support.gitea.GiteaForge` has too."""

    repo, token = "team/blog", "a-token-only-for-tests"

    def __init__(self, folder):
        self.remote, self.url, self.now = folder / "forge.git", None, datetime(2026, 5, 4, tzinfo=UTC)
        git(folder, "init", "--quiet", "--bare", "--template=", self.remote)
        self.numbers = count(100)
        self.ids = {name: next(self.numbers) for name in ("author", "editor", "leaver", "reader", "bot")}
        self.pulls, self.requests, self.unknown = {}, [], []
        self.fork = folder / "guest/blog.git"  # where the fork `guest/blog` is, once a test has made it
        self.instead = None  # a function that may answer a request first

    def tick(self, seconds=60):
        self.now += timedelta(seconds=seconds)
        return self.now.isoformat().replace("+00:00", "Z")

    def tip(self, ref):
        return git(self.remote, "rev-parse", ref)

    def open(self, branch, who="author", base="main", fork=None):
        number = len(self.pulls) + 1
        self.pulls[number] = pull = SimpleNamespace(
            number=number, branch=branch, base=base, author=self.user(who), fork=fork, head=None, is_open=True
        )
        pull.reviews, pull.events, pull.comments, pull.versions = [], [], [], []
        self.look(number)
        return number

    def look(self, number):
        """The pull request, once the forge has noticed any push."""
        pull = self.pulls[number]
        if pull.fork:
            git(self.remote, "fetch", "--quiet", pull.fork, f"+{pull.branch}:refs/pull/{number}/head")
        head = self.tip(f"refs/pull/{number}/head" if pull.fork else f"refs/heads/{pull.branch}")
        if head != pull.head:
            self.pushed(pull, head)
            pull.head = head
        return pull

    def pass_name_on(self, name):
        self.ids[f"{name}-before"], self.ids[name] = self.ids[name], next(self.numbers)

    def comment(self, number, who, body):
        one = {"id": next(self.numbers), self.BY: self.user(who), "body": body, "created_at": self.tick()}
        self.pulls[number].comments.append(one := one | {"system": False})
        return one

    def comments(self, number):
        return [one["body"] for one in self.pulls[number].comments if not one["system"]]

    def __call__(self, request):
        self.requests.append(request)
        if self.instead and (response := self.instead(request)):
            return response
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return answer({"message": "Bad credentials"}, 401)
        for pattern, serve in self.routes().items():
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                return self.serve(request, serve, found.groupdict())
        self.unknown.append(f"{request.method} {request.path}")
        return answer({"message": "Not Found"}, 404)

    def serve(self, request, serve, named):
        if "pull" in named:
            if int(named["pull"]) not in self.pulls:
                return answer({"message": "Not Found"}, 404)
            look = self.look if request.path.endswith(f"s/{named['pull']}") else self.pulls.get
            named["pull"] = look(int(named["pull"]))
        query = dict(request.query)
        page = int(query.pop("page", 1))
        assert int(query.pop("per_page", 20)) <= 100
        body = serve(**named, **query, **json.loads(request.body or "{}"))
        if isinstance(body, list):
            headers = self.next_page(request, page + 1) if body[page * PAGE :] else {}
            return answer(body[(page - 1) * PAGE : page * PAGE], **headers)
        return body if isinstance(body, Response) else answer(body, 201 if request.method == "POST" else 200)

    def create(self, branch, base, fork=None):
        if any((one.branch, one.base, one.fork) == (branch, base, fork) for one in self.pulls.values()):
            return answer({"message": "It exists already"}, 422)
        return self.shown(self.pulls[self.open(branch, "bot", base, fork)])

    def edit(self, comment, body):
        (one,) = (one for pull in self.pulls.values() for one in pull.comments if one["id"] == int(comment))
        one["body"] = body
        return one


class GitHubStandIn(ForgeStandIn):
    kind, BY = "github", "user"
    as_workflow = False  # the token is the one that Actions hands out

    def user(self, name):
        if name == "bot" and self.as_workflow:
            return {"id": 41898282, "login": "github-actions[bot]", "type": "Bot"}
        return {"id": self.ids[name], "login": name, "type": "User"}

    def pushed(self, pull, head):
        parents = [{"sha": sha} for sha in git(self.remote, "rev-parse", f"{head}^@").split()]
        # This kind has no `created_at`.
        made = {"event": "committed", "sha": head, "parents": parents, "committer": {"date": self.tick()}}
        pull.events.append(made)
        # An approval follows a merge of the base, too.
        for review in pull.reviews if parents[1:] else ():
            if (review["state"], review["commit_id"]) == ("APPROVED", parents[0]["sha"]):
                review["commit_id"] = head
        if pull.head and try_git(self.remote, "merge-base", "--is-ancestor", pull.head, head).returncode:
            pull.events.append({"event": "head_ref_force_pushed", "created_at": self.tick()})
            for review in pull.reviews:
                review["commit_id"] = head if review["state"] == "APPROVED" else None

    def review(self, number, who, verdict="approved"):
        pull = self.look(number)
        state = {"approved": "APPROVED", "changes": "CHANGES_REQUESTED", "comment": "COMMENTED"}[verdict]
        review = {"id": next(self.numbers), "user": self.user(who), "state": state, "commit_id": pull.head}
        pull.reviews.append(review | {"submitted_at": self.tick()})

    def dismiss(self, number, who):
        *_, last = (one for one in self.pulls[number].reviews if one["user"] == self.user(who))
        last["state"] = "DISMISSED"

    def retarget(self, number, base):
        self.pulls[number].base = base
        self.pulls[number].events.append({"event": "base_ref_changed", "created_at": self.tick()})

    def next_page(self, request, page):
        return {"Link": f'<{self.url}{request.path}?page={page}>; rel="next"'}

    def serve(self, request, serve, named):
        if request.headers["X-GitHub-Api-Version"] not in ("2022-11-28", "2026-03-10"):
            return answer({"message": "This version of the API is not supported"}, 400)
        return super().serve(request, serve, named)

    def shown(self, pull):
        return {
            "number": pull.number,
            "html_url": f"{self.url}/{self.repo}/pull/{pull.number}",
            "state": "open" if pull.is_open else "closed",
            "user": pull.author,
            "base": {"ref": pull.base, "sha": "0" * 40, "repo": HOME},
            "head": {"ref": pull.branch, "sha": pull.head, "repo": FORK if pull.fork else HOME},
        }

    def propose(self, head, base, title, body):
        owner, _, branch = head.rpartition(":")
        return self.create(branch, base, {"": None, "team": None, "guest": self.fork}[owner])

    def routes(self):
        top, pull = f"/api/v3/repos/{self.repo}", r"(?P<pull>\d+)"
        refusal = answer({"message": "Resource not accessible by integration"}, 403)
        return {
            "GET /api/v3/user": lambda: refusal if self.as_workflow else self.user("bot"),
            "GET /api/v3/users/(?P<name>.+)": lambda name: (
                self.user(name) if name in self.ids else answer({"message": "Not Found"}, 404)
            ),
            f"GET {top}/pulls": lambda state, head: [
                self.shown(one)
                for one in self.pulls.values()
                if f"{'guest' if one.fork else 'team'}:{one.branch}" == head
            ],
            f"POST {top}/pulls": self.propose,
            f"GET {top}/pulls/{pull}": self.shown,
            f"GET {top}/pulls/{pull}/reviews": lambda pull: pull.reviews,
            f"GET {top}/issues/{pull}/timeline": lambda pull: pull.events,
            f"GET {top}/issues/{pull}/comments": lambda pull: pull.comments,
            f"POST {top}/issues/{pull}/comments": lambda pull, body: (
                answer({"message": "Body is too long"}, 422)
                if len(body) > 65_536
                else self.comment(pull.number, "bot", body)
            ),
            rf"PATCH {top}/issues/comments/(?P<comment>\d+)": self.edit,
        }


class GitLabStandIn(ForgeStandIn):
    """The free edition, where an approval outlives any push, and the author may give one."""

    kind, BY = "gitlab", "author"
    syncing = 0  # how many more answers say that the approvals are not settled

    def user(self, name):
        return {"id": self.ids[name], "username": name, "state": "active"}

    def pushed(self, pull, head):
        pull.versions.insert(
            0, {"id": next(self.numbers), "head_commit_sha": head, "created_at": self.tick()}
        )

    def review(self, number, who, verdict="approved", after=60):
        pull = self.look(number)
        if verdict == "comment":
            self.comment(number, who, "A remark.")
            return
        self.dismiss(number, who)
        state = "approved" if verdict == "approved" else "requested_changes"
        pull.reviews.append({"user": self.user(who), "state": state, "approved_at": self.tick(after)})

    def dismiss(self, number, who):
        pull = self.pulls[number]
        pull.reviews = [one for one in pull.reviews if one["user"] != self.user(who)]

    def retarget(self, number, base):
        pull = self.pulls[number]
        self.comment(number, "author", f"changed target branch from `{pull.base}` to `{base}`")["system"] = (
            True
        )
        pull.base = base

    def next_page(self, request, page):
        return {"x_next_page": str(page)}

    def shown(self, pull):
        status, self.syncing = "approvals_syncing" if self.syncing else "mergeable", max(0, self.syncing - 1)
        return {
            "iid": pull.number,
            "web_url": f"{self.url}/{self.repo}/-/merge_requests/{pull.number}",
            "state": "opened" if pull.is_open else "merged",
            "author": pull.author,
            "source_branch": pull.branch,
            "target_branch": pull.base,
            "source_project_id": 2 if pull.fork else 1,
            "target_project_id": 1,
            "sha": pull.head,
            "detailed_merge_status": status,
        }

    def approvals(self, pull):
        assert not self.syncing, "the approvals were read before they had settled"
        given = (one for one in pull.reviews if one["state"] == "approved")
        return {"approved": True, "approved_by": [{k: one[k] for k in one if k != "state"} for one in given]}

    def note(self, pull, body):
        assert not re.search(r"(?m)^\s*/\w", body), "a quick action would run"
        return self.comment(pull.number, "bot", body.strip())

    def propose_from_fork(self, source_branch, target_branch, title, description, target_project_id):
        assert int(target_project_id) == HOME["id"]
        return self.create(source_branch, target_branch, self.fork)

    def routes(self):
        top = "/api/v4/projects/team%2Fblog/merge_requests"
        one = rf"{top}/(?P<pull>\d+)"
        return {
            "GET /api/v4/user": lambda: self.user("bot"),
            "GET /api/v4/users": lambda username: [self.user(username)] if username in self.ids else [],
            "GET /api/v4/projects/team%2Fblog": lambda: {"id": HOME["id"]},
            "GET /api/v4/projects/guest%2Fblog": lambda: {"id": FORK["id"]},
            "POST /api/v4/projects/guest%2Fblog/merge_requests": self.propose_from_fork,
            f"GET {top}": lambda state, source_branch: [
                self.shown(pull) for pull in self.pulls.values() if pull.branch == source_branch
            ],
            f"POST {top}": lambda source_branch, target_branch, title, description: self.create(
                source_branch, target_branch
            ),
            f"GET {one}": self.shown,
            f"GET {one}/approvals": self.approvals,
            f"GET {one}/versions": lambda pull: pull.versions,
            f"GET {one}/reviewers": lambda pull: [
                {"user": r["user"], "state": r["state"]} for r in pull.reviews
            ],
            f"GET {one}/notes": lambda pull: pull.comments[::-1],
            f"POST {one}/notes": self.note,
            rf"PUT {one}/notes/(?P<comment>\d+)": lambda pull, comment, body: self.edit(
                comment, body.strip()
            ),
        }


@contextmanager
def standin(kind, folder):
    forge = {"github": GitHubStandIn, "gitlab": GitLabStandIn}[kind](folder)
    with loopback.serving(forge) as forge.url:
        yield forge
    assert not forge.unknown
