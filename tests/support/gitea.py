"""The users and repositories of a real Gitea."""

import os
from itertools import count
from types import SimpleNamespace

import httpx2

PEOPLE = {"author": "write", "editor": "write", "reader": "read", "bot": "write"}
_numbers = count(1)


class GiteaServer:
    def __init__(self, started):
        self.url, self.folder = started.url, started.folder
        self.tokens, self.ids = {"admin": started.token}, {}
        self.http = httpx2.Client(base_url=f"{self.url}/api/v1", timeout=120, trust_env=False)
        for name in PEOPLE:
            self.add_user(name)

    def call(self, who, method, path, **body):
        headers = {"Authorization": f"token {self.tokens[who]}"}
        answer = self.http.request(method, path, json=body or None, headers=headers)
        assert answer.is_success, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer.json() if answer.content else None

    def add_user(self, name):
        password = os.urandom(8).hex()
        person = {"username": name, "email": f"{os.urandom(4).hex()}@blog.example", "password": password}
        self.ids[name] = self.call("admin", "POST", "/admin/users", must_change_password=False, **person)[
            "id"
        ]
        wanted = {"name": "tests", "scopes": ["all"]}
        answer = self.http.post(f"/users/{name}/tokens", json=wanted, auth=(name, password))
        self.tokens[name] = answer.json()["sha1"]

    def new_repository(self):
        """An empty one that `admin` owns. `remote(who)` is its address for Git, with that person's token."""
        name = f"admin/blog-{next(_numbers)}"
        self.call("admin", "POST", "/user/repos", name=name.partition("/")[2], default_branch="main")
        for person, right in PEOPLE.items():
            self.call("admin", "PUT", f"/repos/{name}/collaborators/{person}", permission=right)
        return SimpleNamespace(
            name=name,
            call=lambda who, method, path, **body: self.call(who, method, f"/repos/{name}{path}", **body),
            remote=lambda who: f"{self.url}/{name}.git".replace("://", f"://{who}:{self.tokens[who]}@"),
        )


class GiteaForge:
    """A repository there, with what people do on it under the names that the stand-ins have too."""

    kind = "gitea"

    def __init__(self, server):
        self.server, self.url, self.ids, self.token = server, server.url, server.ids, server.tokens["bot"]
        made = server.new_repository()
        self.repo, self.call, self.remote = made.name, made.call, made.remote("bot")
        server.add_user("leaver")

    def open(self, branch, who="author", base="main"):
        return self.call(who, "POST", "/pulls", head=branch, base=base, title=branch)["number"]

    def review(self, number, who, verdict="approved"):
        event = {"approved": "APPROVED", "changes": "REQUEST_CHANGES", "comment": "COMMENT"}[verdict]
        # A page that a person reads shows the last push, and `refs/pull` lags behind that.
        branch = self.call(who, "GET", f"/pulls/{number}")["head"]["ref"]
        seen = self.call(who, "GET", f"/branches/{branch}")["commit"]["id"]
        self.call(who, "POST", f"/pulls/{number}/reviews", event=event, body="Read.", commit_id=seen)

    def dismiss(self, number, who):
        reviews = self.call("admin", "GET", f"/pulls/{number}/reviews")
        *_, last = (one["id"] for one in reviews if one["user"]["login"] == who and one["state"] != "COMMENT")
        self.call("admin", "POST", f"/pulls/{number}/reviews/{last}/dismissals", message="No longer.")

    def retarget(self, number, base):
        self.call("author", "PATCH", f"/pulls/{number}", base=base)

    def pass_name_on(self, name):
        self.server.call("admin", "POST", f"/admin/users/{name}/rename", new_username=f"{name}-before")
        self.server.add_user(name)

    def comment(self, number, who, body):
        self.call(who, "POST", f"/issues/{number}/comments", body=body)

    def comments(self, number):
        return [one["body"] for one in self.call("editor", "GET", f"/issues/{number}/comments")]
