"""Seeded stories of editing, Git accidents and faults, in which the five promises hold after every step.

A post carries its own name through every rename, and each edit gives it a new version number. The checks
read those words from the files, the pages and the feed, and never ask the product what it did.
"""

import hashlib
import json
import random
import re
from collections import Counter
from itertools import count

import pytest
import yaml

from copydesk.net.loopback import Response
from support.blog import post_text
from support.git import git, try_git

NAMES = ("alder", "birch", "cedar")
MARK = re.compile(rf"({'|'.join(NAMES)}) version (\d+)")
APPROVED = {"approved", "blog-only", "comment-owed", "published"}
WEIGHTS = {
    "edit": 3, "approve": 5, "push": 4, "force_push": 1, "revert": 2,
    "rename": 2, "withdraw": 1, "publish": 6, "fault": 3, "reconcile": 3,
}  # fmt: skip


class Story:
    def __init__(self, public, seed):
        self.public, self.blog, self.random = public, public.blog, random.Random(seed)
        self.numbers, self.told, self.wrong = count(1), [], []
        self.approved = set()  # the marks that a person has said yes to
        self.live, self.host_is_down = {}, False
        for name in NAMES:
            self.rewrite(name, name, "post")
            self.rewrite(name, name, "share")
        self.blog.ok("check")
        self.blog.git("push", "--no-verify")
        self.start, self.runner = self.blog.git("rev-parse", "HEAD"), public.clone("runner")
        public.linkedin.meanwhile = self.watch
        public.host.instead = lambda request: Response(503) if self.host_is_down else None

    def slugs(self):
        return sorted(path.stem for path in (self.blog.root / "content/posts").glob("*.md"))

    def pick(self):
        return self.random.choice(self.slugs())

    def rewrite(self, slug, name, part):
        mark = f"This is {name} version {next(self.numbers)}."
        self.blog.commit({files(slug)[part == "share"]: post_text(name, mark) if part == "post" else mark})

    def edit(self):
        slug = self.pick()
        name = MARK.search(self.blog.read(files(slug)[0]))[1]
        self.rewrite(slug, name, self.random.choice(["post", "share"]))

    def approve(self, *slugs):
        for slug in slugs or [self.pick()]:
            self.blog.ok("approve", slug, "--yes")
            self.approved |= {MARK.search(self.blog.read(path))[0] for path in files(slug)}

    def push(self):
        self.blog.push(*(["--no-verify"] if self.random.random() < 0.8 else []))

    def earlier(self):
        return self.random.choice(self.blog.git("rev-list", "-4", f"{self.start}..").split() or [None])

    def force_push(self):
        if commit := self.earlier():
            self.blog.git("reset", "--hard", f"{commit}~")
        self.blog.git("push", "--force", "--no-verify")

    def revert(self):
        if (commit := self.earlier()) and try_git(self.blog.root, "revert", "--no-edit", commit).returncode:
            self.blog.git("reset", "--hard")

    def rename(self):
        self.blog.ok("rename", self.pick(), f"name-{next(self.numbers)}")

    def withdraw(self):
        self.blog.run("withdraw", self.pick())

    def fault(self):
        where = self.random.choice(["share", "share", "comment", "comment", "host"])
        fault = self.random.choice([429, 500, 502, 504, "drop", "no-id"])
        if where == "host":
            self.host_is_down = True
        else:
            self.public.linkedin.fail(where, fault, stored=fault != 429 and self.random.random() < 0.5)

    def publish(self):
        public, tip = self.public, git(self.public.remote, "rev-parse", "main")
        fresh = public.clone(f"clone-{next(self.numbers)}", *self.random.choice([[], ["--depth=1"]]))
        public.host.log.clear()
        result = self.random.choice([self.blog, self.runner, fresh]).run("publish")
        self.host_is_down = False
        self.told.append(result.output)
        assert result.exit_code in (0, 1) and "error:" not in result.output
        assert git(public.remote, "rev-parse", "main") == tip
        # Git holds everything: a clone with no past knows what the one with a past knows.
        self.runner.git("fetch", "origin", "main")
        self.runner.git("reset", "--hard", "FETCH_HEAD")
        known = stages(fresh, "--fetch")
        if known != stages(self.runner):
            # Only history shows that a revert brought a replaced approval back.
            differing = [slug for slug, _ in known.items() - stages(self.runner).items()]
            assert all(was_replaced(self.runner, entry(fresh, slug)) for slug in differing)
            fresh.git("fetch", "--unshallow")
            known = stages(fresh)
        assert known == stages(self.runner)
        if result.exit_code == 0:
            assert not {"approved", "blog-only", "comment-owed", "unconfirmed"} & set(known.values())
        live = self.pages()
        for name in self.live.keys() - live.keys():
            [gone] = (entry(fresh, slug) for slug in known if name_of(fresh, slug) == name)
            assert gone.get("withdrawal") or was_replaced(self.runner, gone, by=["withdrawal"])
        for slug, stage in known.items():
            if stage in APPROVED - {"approved"}:
                assert MARK.search(fresh.read(files(slug)[0]))[0] in public.page(slug)
        self.live = live

    def reconcile(self):
        """A person who looks at LinkedIn, and tells the truth."""
        for slug, stage in stages(self.blog).items():
            shares = [s for s in self.public.linkedin.shares() if name_of(self.blog, slug) in s.text]
            if stage == "unconfirmed":
                about_comment = "A comment to" in self.blog.run("reconcile", slug).output
                there = shares and (shares[0].comments or not about_comment)
                self.blog.ok("reconcile", slug, *(["--posted", shares[0].urn] if there else ["--not-posted"]))
            elif stage == "comment-owed" and "its id" in self.blog.status(slug)["reason"]:
                self.blog.ok("reconcile", slug, "--posted", shares[0].urn)

    def pages(self):
        marks = (MARK.search(page.read_text()) for page in self.public.host.folder.glob("posts/*/index.html"))
        return {mark[1]: mark[0] for mark in marks if mark}

    def watch(self, request):
        """A dependent step waits for its prerequisite."""
        if request.path == "/rest/posts":
            name, served = MARK.search(request.body.decode())[1], self.public.host.log
            pages = [self.public.page(path.split("/")[2]) for path, status in served if status == 200]
            if not any(f"{name} version" in page for page in pages):
                self.wrong.append(f"{name} was shared by a run that had not seen its page")
        elif json.loads(request.body)["object"] not in [share.urn for share in self.public.linkedin.shares()]:
            self.wrong.append("a comment went to no share")

    def step(self, action):
        self.told.append(action)
        requests = len(self.public.linkedin.log)
        getattr(self, action)()
        shares = self.public.linkedin.shares()
        # Approval belongs to bytes.
        assert {*self.pages().values(), *(MARK.search(share.text)[0] for share in shares)} <= self.approved
        for slug, stage in stages(self.blog).items():
            hashes = {p: hashlib.sha256((self.blog.root / p).read_bytes()).hexdigest() for p in files(slug)}
            covered = entry(self.blog, slug).get("approval", {}).get("files") == hashes
            if stage in APPROVED:
                assert covered
            elif covered and stage != "unconfirmed":
                assert was_replaced(self.blog, entry(self.blog, slug)), self.blog.status(slug)["reason"]
        # Only the publish route has effects, and it takes its steps in the order drawn.
        sent = [request.path != "/rest/posts" for request in self.public.linkedin.log[requests:]]
        assert sent == sorted(sent) and (action == "publish" or not sent)
        assert self.pages() == self.live and self.wrong == []
        # Nothing is shared twice.
        assert set(Counter(MARK.search(share.text)[1] for share in shares).values()) <= {1}
        assert all(len(share.comments) <= 1 for share in shares)

    def finish(self):
        """Whatever happened, the ways out lead to one share and one comment for each post."""
        self.approve(*self.slugs())
        self.blog.git("push", "--force", "--no-verify")
        for _ in range(30):
            self.step("reconcile")
            self.step("publish")
            if set(stages(self.blog).values()) == {"published"}:
                break
        assert list(stages(self.blog).values()) == ["published"] * len(NAMES)
        assert [len(share.comments) for share in self.public.linkedin.shares()] == [1] * len(NAMES)


def files(slug):
    return f"content/posts/{slug}.md", f"content/linkedin/{slug}.txt"


def entry(blog, slug):
    return yaml.safe_load(blog.read(f"content/manifest/{slug}.yaml"))


def was_replaced(blog, approved, by=("approval", "withdrawal")):
    """Whether history holds a later decision on the post, which a revert does not undo."""
    changes = blog.git(
        "log", "--format=", "--raw", "--no-abbrev", "HEAD", "origin/main", "--", "content/manifest"
    )
    blobs = {line.split()[3] for line in changes.splitlines() if line} - {"0" * 40}
    entries = (yaml.safe_load(blog.git("cat-file", "blob", blob)) for blob in blobs)
    decisions = (one.get(kind) for one in entries if one["id"] == approved["id"] for kind in by)
    return any(decision["at"] > approved["approval"]["at"] for decision in decisions if decision)


def name_of(blog, slug):
    return MARK.search(blog.read(files(slug)[0]))[1]


def stages(blog, *flags):
    posts = json.loads(blog.run("status", "--json", *flags).stdout)["posts"]
    return {post["slug"]: post["stage"] for post in posts}


@pytest.mark.parametrize(
    ("seed", "steps"), [(0, 24), *(pytest.param(seed, 120, marks=pytest.mark.slow) for seed in range(1, 7))]
)
@pytest.mark.ci
def test_the_five_promises_hold(public, seed, steps):
    for sample in [*public.blog.root.glob("content/posts/*"), *public.blog.root.glob("content/linkedin/*")]:
        public.blog.commit({sample: None})
    story = Story(public, seed)
    actions = [*WEIGHTS, *story.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=steps - len(WEIGHTS))]
    story.random.shuffle(actions)
    try:
        for action in actions:
            story.step(action)
        story.finish()
    finally:
        print(*story.told, sep="\n")
