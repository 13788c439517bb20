"""Two people and a fork do ordinary things in a seeded order, and the promises hold after each."""

import json
import os
import time
from collections import Counter
from functools import wraps
from itertools import count

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support.git import try_git
from support.promises import MARK
from support.story import Story, post_of, share_of
from support.world import CLONES, World, files_of

STEPS_IN_A_STORY = 25

WHO = st.sampled_from(["ada", "ada", "ada", "ben", "ben", "forked"])
ANY = st.integers(0, 59)
FLAG = st.booleans()


def act(**choices):
    """A rule that a story uses at most three times. Hypothesis would often repeat one, and reach little."""

    def decorate(method):
        @wraps(method)
        def counted(self, **chosen):
            self.used[method] += 1
            method(self, **chosen)

        return precondition(lambda self: self.used[method] < 3)(rule(**choices)(counted))

    return decorate


class People(Story, RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__(world)
        self.used = Counter()

    def teardown(self):
        self.world.told = self.told

    @invariant()
    def promises_hold(self):
        self.promises.check()

    # What a person does with files and Git.

    @act(who=WHO, ship=FLAG)
    def new(self, who, ship):
        blog, name = self.step("new", who), self.fresh_name()
        self.save(blog, files_of(name, name, 0))
        if ship:
            self.ship(blog, name)

    @act(who=WHO, pick=ANY, part=st.sampled_from(["text", "share"]), commit=FLAG)
    def edit(self, who, pick, part, commit):
        blog = self.step("edit", who)
        if slug := self.pick(blog, pick):
            self.reword(blog, post_of(blog, slug) if part == "text" else share_of(slug))
            if commit:
                self.save(blog)

    @act(who=WHO, pick=ANY, bundle=FLAG, reword=FLAG, then=st.sampled_from(["wait", "follow", "insist"]))
    def move(self, who, pick, bundle, reword, then):
        blog, new = self.step("git mv", who), f"moved-{next(self.numbers)}"
        if not (old := self.pick(blog, pick)):
            return
        self.save(blog)
        path = f"content/posts/{new}/index.md" if bundle else f"content/posts/{new}.md"
        (blog.root / path).parent.mkdir(exist_ok=True)
        self.git(blog, "mv", "--sparse", post_of(blog, old), path)
        if (blog.root / share_of(old)).exists():
            self.git(blog, "mv", "--sparse", share_of(old), share_of(new))
        self.reword(blog, share_of(new))
        if reword:
            self.reword(blog, path)
            self.save(blog)
        if then == "follow":
            self.follow_status(blog, new)
        elif then == "insist":
            self.copydesk(blog, "withdraw", old)
            self.ship(blog, new)

    @act(who=WHO, pick=ANY, with_entry=FLAG, rewrite=FLAG, ship=FLAG)
    def copy(self, who, pick, with_entry, rewrite, ship):
        blog, new = self.step("copy", who), f"copy-{next(self.numbers)}"
        if not (old := self.pick(blog, pick)):
            return
        text, entry = blog.read(post_of(blog, old)), f"content/manifest/{old}.yaml"
        files = files_of(new, self.fresh_name() if rewrite else MARK.search(text)[1], next(self.numbers))
        if with_entry and (blog.root / entry).exists():
            files[f"content/manifest/{new}.yaml"] = blog.read(entry)
        self.save(blog, files)
        if ship:
            self.ship(blog, new)

    @act(who=WHO, pick=ANY, with_entry=FLAG)
    def delete(self, who, pick, with_entry):
        blog = self.step("delete", who)
        if slug := self.pick(blog, pick):
            self.remove(blog, slug, with_entry)

    @act(who=WHO, pick=ANY)
    def revert(self, who, pick):
        blog = self.step("revert", who)
        self.save(blog)
        if commits := blog.git(
            "rev-list", "--no-merges", "--min-parents=1", "-4", "HEAD", "--", "content"
        ).split():
            self.try_git(blog, "revert", "--no-edit", commits[pick % len(commits)])

    @act(who=WHO, source=st.sampled_from(CLONES), pick=ANY)
    def cherry_pick(self, who, source, pick):
        blog = self.step("cherry-pick", who)
        self.save(blog)
        if try_git(blog.root, "fetch", "--quiet", self.world.folder / source, "main").returncode == 0:
            commits = blog.git(
                "rev-list", "--no-merges", "-4", "FETCH_HEAD", "--", "content/manifest"
            ).split()
            if commits:
                self.try_git(blog, "cherry-pick", commits[pick % len(commits)])

    @act(who=WHO)
    def squash(self, who):
        blog = self.step("squash", who)
        self.save(blog)
        self.git(blog, "reset", "--soft", blog.git("merge-base", "HEAD", "@{upstream}"))
        self.save(blog)

    @act(who=st.sampled_from(["ada", "ben"]), kind=st.sampled_from(["full", "shallow", "sparse"]))
    def clone_again(self, who, kind):
        self.step(f"{kind} clone", who)
        blog = self.world.clone(who, *{"full": [], "shallow": ["--depth=1"], "sparse": ["--sparse"]}[kind])
        if kind == "sparse":
            blog.git("sparse-checkout", "set", "content/posts")

    @act(anew=FLAG)
    def publish_from_the_fork(self, anew):
        """Its branch is brought up to date, and its ledger is not."""
        blog = self.step("publish from the fork", "forked")
        if anew:
            self.world.make_fork()
        self.git(self.world.blog("fork.git"), "fetch", "--quiet", self.world.remote, "+main:main")
        self.copydesk(blog, "publish")

    @act(who=WHO)
    def pull(self, who):
        self.pull_home(self.step("pull", who))

    # What a person does with Copydesk.

    @act(who=WHO, pick=ANY, ship=FLAG, waive=st.sampled_from([False, False, False, True]))
    def approve(self, who, pick, ship, waive):
        blog = self.step("approve", who)
        if slug := self.pick(blog, pick):
            result = self.copydesk(blog, "approve", slug, *(["--waive", "resembles"] if waive else []))
            if result.exit_code:
                self.follow_refusal(blog, result.output)
            elif ship and self.push_home(blog):
                self.copydesk(blog, "publish")

    @act(who=WHO, pick=ANY, then=st.sampled_from(["wait", "push", "push and delete"]))
    def withdraw(self, who, pick, then):
        blog = self.step("withdraw", who)
        slug = self.pick(blog, pick)
        if slug and self.copydesk(blog, "withdraw", slug).exit_code == 0 and then != "wait":
            if self.push_home(blog) and then == "push and delete" and post_of(blog, slug):
                self.remove(blog, slug, with_entry=True)
                self.push_home(blog)
            self.copydesk(blog, "publish")

    @act(who=WHO, pick=ANY, other=st.none() | ANY)
    def rename(self, who, pick, other):
        blog, new = self.step("rename" if other is None else "swap", who), f"named-{next(self.numbers)}"
        first, second = self.pick(blog, pick), other is not None and self.pick(blog, other)
        renames = [(first, new), *([(second, first), (new, second)] if second and second != first else [])]
        for old, name in renames if first else ():
            if self.copydesk(blog, "rename", old, name).exit_code:
                break

    @act(who=WHO, gated=st.sampled_from([True, True, True, False]), way=ANY)
    def push(self, who, gated, way):
        self.push_home(self.step("push", who), gated=gated, way=way)

    @act(who=WHO)
    def publish(self, who):
        self.world.catch_up()
        self.copydesk(self.step("publish", who), "publish")

    @act(who=WHO, pick=ANY)
    def publish_to_a_late_host(self, who, pick):
        """The host goes on serving what it has now, until someone waits for it."""
        blog = self.step("late host", who)
        self.world.fall_behind()
        if slug := self.pick(blog, pick):
            self.reword(blog, post_of(blog, slug))
            self.ship(blog, slug)

    @act(who=WHO, pick=ANY)
    def follow_next(self, who, pick):
        blog = self.step("follow status", who)
        if waiting := [slug for slug, row in self.status(blog).items() if row["next"]]:
            self.follow_status(blog, waiting[pick % len(waiting)])


def play(public, number, steps):
    world, started = World(public), time.process_time() + sum(os.times()[2:4])
    # A failure is shown as it happened, since shrinking it would take many minutes.
    options = settings(
        max_examples=max(2, steps // STEPS_IN_A_STORY),
        stateful_step_count=STEPS_IN_A_STORY,
        phases=[Phase.generate],
    )
    rounds = count(number * 1000)
    try:
        while world.counts["steps"] < steps:
            run_state_machine_as_test(seed(next(rounds))(lambda: People(world)), settings=options)
    except BaseException:
        print(*world.told, sep="\n")
        raise
    finally:
        seconds = time.process_time() + sum(os.times()[2:4]) - started
        print(f"{seconds:.0f} s of CPU", json.dumps(world.counts, sort_keys=True))
    return world.counts


@pytest.mark.ci
def test_a_short_run_keeps_the_promises(public):
    play(public, 0, 50)


@pytest.mark.slow
@pytest.mark.parametrize("shard", range(1, 11))
def test_a_long_run_keeps_the_promises(public, shard):
    counts = play(public, shard, 500)
    assert counts["shares sent"] and counts["gate: refused"] and counts["advice: led to the end"]
