"""A blog with a late host, a stand-in, two clones and a fork, which can be put back as it started.

Commands and the gate run in this process. Git, the remotes and the servers are real.
"""

import io
import random
import re
import shlex
import shutil
import subprocess
import tarfile
from collections import Counter

from support.blog import Blog
from support.git import git, try_git

CLONES = ("ada", "ben", "forked")
WORDS = """
    anchor ballast beacon breeze buoy cargo channel chart cliff compass crane current deck dune estuary ferry
    fog gull harbour hull island jetty keel lantern marsh mast moon net oar pier reef rope sail sand shoal
"""


class World:
    def __init__(self, public):
        self.public, self.folder, self.remote = public, public.remote.parent, public.remote
        self.fork, self.site, self.served = (
            self.folder / "fork.git",
            public.host.folder,
            self.folder / "served",
        )
        self.counts = Counter()
        blog = public.blog
        blog.commit(dict.fromkeys(blog.git("ls-files", "content/posts", "content/linkedin").split()))
        for name in ("alder", "birch", "cedar"):
            blog.commit(files_of(name, name, 0))
        blog.ok("approve", "alder", "--yes")
        blog.git("push", "--no-verify")
        blog.ok("publish")
        self.make_fork()
        blog.ok("approve", "birch", "--yes")
        blog.git("push", "--no-verify")
        blog.ok("publish")
        self.clone("ada")
        self.clone("ben")
        self._parts = [*CLONES, "remote.git", "fork.git", "www", "linkedin"]
        for part in self._parts:
            shutil.copytree(self.folder / part, self.folder / "start" / part)

    def reset(self):
        for part in self._parts:
            shutil.rmtree(self.folder / part)
            shutil.copytree(self.folder / "start" / part, self.folder / part)
        self.public.linkedin.log.clear()
        self.catch_up()

    def blog(self, name):
        return Blog(self.folder / name)

    def clone(self, name, *options, source=None):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        git(self.folder, "clone", "--quiet", "--template=", *options, (source or self.remote).as_uri(), name)
        return self.blog(name)

    def make_fork(self):
        """With every branch, so also with the ledger as it is now."""
        shutil.rmtree(self.fork, ignore_errors=True)
        git(self.folder, "clone", "--quiet", "--template=", "--bare", self.remote, self.fork)
        self.clone("forked", source=self.fork).git("remote", "add", "upstream", self.remote)

    def remotes(self, blog):
        return dict(re.findall(r'\[remote "(.+)"\]\s+url = (.+)', blog.read(".git/config")))

    def home_name(self, blog):
        """What this clone calls the real remote."""
        return next(name for name, url in self.remotes(blog).items() if url.endswith(self.remote.name))

    def fall_behind(self):
        if not self.is_late:
            shutil.rmtree(self.served, ignore_errors=True)
            self.public.host.folder = shutil.copytree(self.site, self.served)

    def catch_up(self):
        self.public.host.folder = self.site

    @property
    def is_late(self):
        return self.public.host.folder != self.site

    def gate(self, blog, name):
        """The pre-push hook's verdict on HEAD, from the line that Git would give it."""
        url = self.remotes(blog)[name]
        old = self.tip if url.endswith(self.remote.name) else git(self.fork, "rev-parse", "main")
        line = f"refs/heads/main {blog.git('rev-parse', 'HEAD')} refs/heads/main {old}\n"
        return blog.run("hooks", "run", "pre-push", name, url, stdin=line)

    def pushed_files(self):
        archive = subprocess.run(["git", "archive", "main"], cwd=self.remote, capture_output=True, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            self.tip = tar.pax_headers["comment"]
            return {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}


def essay(name):
    """Eighty words, in an order that no other name has."""
    return " ".join(random.Random(name).choices(WORDS.split(), k=80)).capitalize() + "."


def files_of(slug, name, version):
    """A post says in its own words which one it is, so it is known under any slug."""
    post = f"---\ntitle: On {name}\n---\n\nThis is {name} text {version}.\n\n{essay(name)}\n"
    # With the post's own number, the share text would be stale after each edit of the post.
    share = f"Read {name} share {500 + version}."
    return {f"content/posts/{slug}.md": post, f"content/linkedin/{slug}.txt": share}


def commands_in(advice):
    """`a && b  # why`, as lists of words."""
    commands = [[]]
    for word in shlex.split(advice, comments=True):
        commands.append([]) if word == "&&" else commands[-1].append(word)
    return commands


def try_or_undo(blog, *args):
    """A Git command that may meet a conflict, which this person does not care to resolve."""
    done = try_git(blog.root, *args)
    if done.returncode:
        blog.git("reset", "--quiet", "--hard")
        try_git(blog.root, "cherry-pick", "--quit")
    return done.returncode == 0
