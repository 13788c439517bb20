"""People who run commands and follow the advice that they get, with the promises checked as they go."""

import json
import re
from itertools import count

from support.git import try_git
from support.promises import MARK, Promises
from support.world import commands_in, try_or_undo

MOST_HOPS = 5  # pieces of advice that are followed in one step


class Story:
    def __init__(self, world):
        super().__init__()
        world.reset()
        self.world, self.promises, self.numbers, self.told = world, Promises(world), count(1), []

    def step(self, act, who=None):
        self.world.counts["steps"] += 1
        self.count(f"act: {act}")
        self.told.append(f"\n## {act} {who or ''}")
        return who and self.world.blog(who)

    def count(self, outcome):
        self.world.counts[outcome] += 1

    # Following advice.

    def follow_status(self, blog, slug):
        """Each `next` must run, and must leave the post with other advice or none."""
        self.world.catch_up()
        seen = []
        for _ in range(MOST_HOPS):
            row = self.status(blog).get(slug)
            if not (row and row["next"]):
                self.count("advice: led to the end")
                return
            assert row not in seen, "the advice goes round in a circle"
            seen.append(row)
            self.told.append(f"{slug} is {row['stage']}: {row['reason']}")
            if not self.follow(blog, row["next"]):
                return

    def follow_refusal(self, blog, output):
        if advice := re.search(r"(?m)^  (?:[^:\n]+: )?((?:copydesk|git) .*)", output):
            self.follow(blog, advice[1])

    def follow(self, blog, advice, *, way=0):
        """False if other people's work, or another post, got in its way."""
        for program, verb, *rest in commands_in(advice):
            self.count(f"advice: {program} {verb}")
            if (program, verb) == ("git", "push"):
                if not self.push_to(blog, rest[0] if rest else blog.git("config", "branch.main.remote"), way):
                    return False
            elif (program, verb) == ("git", "pull"):
                self.save(blog)
                if not self.try_git(blog, verb, "--no-edit", *rest):
                    return False
            elif program == "git":
                self.git(blog, verb, *rest)
            else:
                assert program == "copydesk", f"`{advice}` is no command"
                result = self.copydesk(blog, verb, *rest)
                # The publisher goes by the remote, where someone else may have been at work.
                assert result.exit_code == 0 or (verb == "publish" and "error:" not in result.output), advice
                if verb == "publish" and not self.is_up_to_date(blog):
                    return False
            self.promises.check()
        return True

    def is_up_to_date(self, blog):
        return blog.git("rev-parse", "HEAD") == self.world.tip

    def ship(self, blog, slug):
        if self.copydesk(blog, "approve", slug).exit_code == 0 and self.push_home(blog):
            self.copydesk(blog, "publish")

    def push_home(self, blog, *, gated=True, way=0):
        self.pull_home(blog)
        name = self.world.home_name(blog)
        return self.push_to(blog, name, way) if gated else self.send(blog, name)

    def push_to(self, blog, name, way):
        """Through the gate, taking one of its ways out for each post that it refuses."""
        refused, spoilt = [], self.promises.spoilt
        while (verdict := self.world.gate(blog, name)).exit_code:
            self.told.append(verdict.output)
            self.count("gate: refused")
            if "Pull first" in verdict.output:
                return False
            first = verdict.output.split("copydesk: refused ")[1].split("\nNext:")[0]
            assert first not in refused and len(refused) < 12, "the gate refuses its own advice"
            refused.append(first)
            ways = re.findall(r"(?m)^    ((?:copydesk|git) .*)", first)
            self.follow(blog, ways[way % len(ways)])
        self.count("gate: passed")
        is_sent = self.send(blog, name)
        assert self.promises.spoilt <= spoilt, "the gate passed a post that changed after its approval"
        return is_sent

    def send(self, blog, name):
        done = try_git(blog.root, "push", "--no-verify", name, "main")
        self.told.append(f"$ git push {name}: {done.stdout}")
        self.promises.note_push()
        return done.returncode == 0

    def pull_home(self, blog):
        """Where the two sides conflict, this person gives up their own work."""
        self.save(blog)
        if try_git(blog.root, "merge-base", "--is-ancestor", self.world.tip, "HEAD").returncode == 0:
            return
        name = self.world.home_name(blog)
        if not self.try_git(blog, "pull", "--quiet", "--no-rebase", "--no-edit", name, "main"):
            self.git(blog, "reset", "--quiet", "--hard", f"{name}/main")

    # Commands.

    def copydesk(self, blog, verb, *rest):
        promises, before = self.promises, marks_held(blog)
        if verb in ("approve", "withdraw"):
            own = marks_of(blog, rest[0])
            names = {mark.split()[0] for mark in own} or {mark.split()[0] for mark in promises.approved}
        self.world.public.host.log.clear()
        shares = promises.shares().total()
        result = blog.run(verb, *rest, *(["--yes"] if verb == "approve" else []))
        self.told.append(f"{blog.root.name}$ copydesk {verb} {' '.join(rest)}\n{result.output}")
        self.count(f"{verb}: exit {result.exit_code}")
        assert result.exit_code in (0, 1, 2)
        assert before <= marks_held(blog), "text was lost"
        if verb == "approve" and result.exit_code == 0:
            promises.approved |= own
            promises.waivers.update(names if "--waive" in rest else ())
        elif verb == "withdraw" and result.exit_code == 0:
            promises.withdrawn |= names
        elif verb == "publish":
            promises.check_published(all_well=result.exit_code == 0)
            self.world.counts["shares sent"] += promises.shares().total() - shares
        for words in (
            "was moved to",
            "closely resembles",
            "is a copy of the one",
            "not verified",
            "withdrawn:",
        ):
            self.world.counts[f"said: {words}"] += words in result.output
        return result

    def status(self, blog):
        return {row["slug"]: row for row in json.loads(blog.run("status", "--json").stdout)["posts"]}

    def git(self, blog, *args):
        self.told.append(f"{blog.root.name}$ git {' '.join(map(str, args))}")
        return blog.git(*args)

    def try_git(self, blog, *args):
        is_done = try_or_undo(blog, *args)
        self.told.append(f"{blog.root.name}$ git {' '.join(args)}: {'done' if is_done else 'given up'}")
        self.count(f"git {args[0]}: {'done' if is_done else 'given up'}")
        return is_done

    # Files.

    def fresh_name(self):
        return "oak" + "".join(chr(ord("a") + int(digit)) for digit in str(next(self.numbers)))

    def pick(self, blog, number):
        posts = (blog.root / "content/posts").rglob("*.md")
        slugs = sorted(path.parent.name if path.stem == "index" else path.stem for path in posts)
        return slugs[number % len(slugs)] if slugs else None

    def save(self, blog, files=None):
        blog.write(files or {})
        self.told += [f"wrote {path}" for path in files or ()]
        blog.git("add", "--all", "--sparse")
        try_git(blog.root, "commit", "--quiet", "--message=Edit")

    def reword(self, blog, path):
        if (blog.root / path).exists():
            self.told.append(f"edited {path}")
            blog.write({path: re.sub(r"(text|share) \d+", rf"\1 {next(self.numbers)}", blog.read(path))})

    def remove(self, blog, slug, with_entry):
        paths = [post_of(blog, slug), share_of(slug), *[f"content/manifest/{slug}.yaml"] * with_entry]
        self.git(blog, "rm", "--quiet", "--force", "--sparse", "--ignore-unmatch", *paths)
        self.save(blog)


def post_of(blog, slug):
    paths = (f"content/posts/{slug}.md", f"content/posts/{slug}/index.md")
    return next((path for path in paths if (blog.root / path).exists()), None)


def share_of(slug):
    return f"content/linkedin/{slug}.txt"


def is_sparse(blog):
    return (blog.root / ".git/info/sparse-checkout").exists()


def marks_of(blog, slug):
    """Those of a post as this person has it. A sparse clone has its share text only in the index."""
    texts = [
        blog.read(path) if (blog.root / path).exists() else try_git(blog.root, "show", f":{path}").stdout
        for path in filter(None, (post_of(blog, slug), share_of(slug)))
    ]
    return {mark[0] for text in texts for mark in MARK.finditer(text)}


def marks_held(blog):
    """Those on disk and, in a sparse clone, those of the share texts that only HEAD has."""
    files = [*blog.root.glob("content/posts/**/*.md"), *blog.root.glob("content/linkedin/*")]
    texts = [file.read_text() for file in files]
    if is_sparse(blog):
        unseen = try_git(blog.root, "grep", "share", "HEAD", "--", "content/linkedin").stdout.splitlines()
        texts += (line for line in unseen if not (blog.root / line.split(":")[1]).exists())
    return {mark[0] for text in texts for mark in MARK.finditer(text)}
