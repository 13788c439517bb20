"""A full disk, a read-only folder or Ctrl-C, at each step of a command, loses nothing."""

import errno
import os
import random
import shutil
import sys
from dataclasses import dataclass

import pytest

from support.blog import Blog, post_text

WORDS = "Low water is at noon, and the sand is firm enough to walk on."
MISHAPS = {
    "full disk": lambda: OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
    "read-only": lambda: OSError(errno.EROFS, os.strerror(errno.EROFS)),
    "ctrl-c": KeyboardInterrupt,
}


@dataclass
class Steps:
    """Counts this process's side effects, and fails the one numbered `at`."""

    counting: bool = False
    taken: int = 0
    at: int = 0
    mishap: str = "ctrl-c"

    def __call__(self, event, arguments):
        if not self.counting:
            return
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and arguments[0] != os.devnull
        runs_git = event == "subprocess.Popen" and self.mishap == "ctrl-c"
        if (writes and not isinstance(arguments[0], int)) or runs_git or event in ("os.rename", "os.remove"):
            self.taken += 1
            if self.taken == self.at:
                raise MISHAPS[self.mishap]()

    def run(self, blog, args, mishap, at=0):
        self.counting, self.taken, self.at, self.mishap = True, 0, at, mishap
        try:
            return blog.run(*args)
        finally:
            self.counting = False


STEPS = Steps()
sys.addaudithook(STEPS)


def drafted(blog):
    blog.write({"content/posts/tides.md": post_text(body=WORDS)})


def approved(blog):
    blog.approved(body=WORDS)


def pushed(blog):
    approved(blog)
    blog.git("push")
    shutil.rmtree(blog.local_site)


COMMANDS = {
    "advance": (drafted, ["advance", "tides"], "tides", "checked"),
    "approve": (drafted, ["approve", "tides", "--yes"], "tides", "approved"),
    "withdraw": (approved, ["withdraw", "tides"], "tides", "checked"),
    "rename": (approved, ["rename", "tides", "ebb"], "ebb", "approved"),
    "publish": (pushed, ["publish"], "tides", "published"),
}


def survives(blog, command, mishap, choose):
    prepare, args, slug, stage = COMMANDS[command]
    prepare(blog)
    blog.write({"staged.txt": "Staged."})
    blog.git("add", "staged.txt")
    blog.write({"staged.txt": "Staged, then edited."})

    def copy(name):
        return Blog(shutil.copytree(blog.root, blog.root.with_name(name), symlinks=True))

    assert STEPS.run(copy("whole"), args, mishap).exit_code == 0
    assert STEPS.taken, "no step was seen, so no mishap would be tried"
    for at in choose(range(1, STEPS.taken + 1)):
        hit = copy(f"at-{at}")
        result = STEPS.run(hit, args, mishap, at)
        assert result.exit_code in (0, 1, 2, 130), (at, result.output)
        assert any(WORDS in post.read_text() for post in hit.root.glob("content/posts/*.md")), at
        again = hit.run(*args)
        assert hit.stage(slug) == stage, (at, result.output, again.output)
        assert hit.git("status", "--short", "-uall") == "AM staged.txt", (at, result.output, again.output)
        assert (hit.git("show", ":staged.txt"), hit.read("staged.txt")) == ("Staged.", "Staged, then edited.")
        assert command != "publish" or WORDS in (hit.local_site / "posts/tides/index.html").read_text()


@pytest.mark.parametrize(
    ("command", "mishap"), [("advance", "full disk"), ("approve", "ctrl-c"), ("rename", "full disk")]
)
def test_a_mishap_at_one_step(blog, command, mishap):
    survives(blog, command, mishap, lambda steps: random.Random(command + mishap).sample(steps, 1))


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_mishap_at_every_step(blog, command, mishap):
    survives(blog, command, mishap, list)


def test_ctrl_c_just_after_a_commit_leaves_the_index_in_step_with_it(blog):
    drafted(blog)
    blog.write({".git/hooks/post-commit": "#!/bin/sh\nkill -INT 0\n"})
    (blog.root / ".git/hooks/post-commit").chmod(0o755)
    with blog.spawn("advance", "tides", start_new_session=True) as process:
        assert "interrupted" in process.stdout.read()
    assert blog.git("log", "-1", "--format=%s") == "Edit tides"
    assert blog.git("status", "--short") == ""
