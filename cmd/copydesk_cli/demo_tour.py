"""What `copydesk demo` does. It types what a user would, and checks each claim that it prints."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from copydesk import config
from copydesk.channels.bluesky.standin import BlueskyStandIn
from copydesk.channels.linkedin import standin
from copydesk.channels.mastodon.standin import MastodonStandIn
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.net import loopback
from copydesk.posts.covered import candidates
from copydesk.posts.paths import is_inside, is_markdown
from copydesk.posts.post import parse_post
from copydesk.site.deploy.static_server import folder_app
from copydesk.util import limits
from copydesk.util.bundled import bundled
from copydesk.util.files import write_whole
from copydesk.util.slugify import slugify
from copydesk_cli.render.output import indented, say

SAMPLE = "keeping-a-log"
POSTS = Settings().posts
CHANNELS = "channels:\n  bluesky: {account: demo.example}\n  mastodon: {account: demo@social.example}\n"


@dataclass
class Terminal:
    """A scratch workspace, cut off from the user's own Git settings and tokens."""

    folder: Path
    variables: dict[str, str] = field(default_factory=dict)

    def run(self, *words: str, quiet: bool = False) -> subprocess.CompletedProcess[str]:
        program = [sys.executable, "-P", "-m", "copydesk_cli"] if words[0] == "copydesk" else [words[0]]
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "LINKEDIN_", "COPYDESK_"))
        }
        sealed = {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "XDG_CONFIG_HOME": str(self.folder),
        }
        done = subprocess.run(
            [*program, *words[1:]],
            cwd=self.folder,
            env=inherited | sealed | {"PYTHONUTF8": "1"} | self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if not quiet:
            say(f"\n$ {shlex.join(words)}", colour="cyan", bold=True)
        if done.stdout.strip() and not quiet:
            say(indented("\n".join(line.rstrip() for line in done.stdout.strip().splitlines())))
        return done

    def must(self, *words: str, quiet: bool = False) -> None:
        done = self.run(*words, quiet=quiet)
        if done.returncode:
            said = f":\n{done.stdout.strip()}" if quiet else ", for the reason above"
            raise Held(
                f"the demo stops at `{shlex.join(words)}`{said}", fix=f"Its workspace is {self.folder}"
            )

    def start(self, files: dict[str, bytes], *, quiet: bool = False) -> None:
        self.folder.mkdir()
        self.must("git", "init", "--initial-branch=main", quiet=True)
        self.must("git", "config", "user.name", "Demo Writer", quiet=True)
        self.must("git", "config", "user.email", "writer@blog.example", quiet=True)
        self.must("copydesk", "init", quiet=quiet)
        for path, data in files.items():
            write_whole(self.folder / path, data)

    def expect(self, slug: str, stage: str) -> None:
        (post,) = json.loads(self.run("copydesk", "status", "--json", "--", slug, quiet=True).stdout)["posts"]
        if post["stage"] != stage:
            cause = f"the demo stops, as {slug} is {post['stage']} and not {stage}: {post['reason']}"
            raise Held(cause, fix=f"Its workspace is {self.folder}")


def files_of(post: Path | None) -> tuple[str, dict[str, bytes]]:
    """A slug, and the post with the local files that it shows, as they go into a workspace."""
    if post is None:
        return SAMPLE, {f"{POSTS}/{SAMPLE}.md": bundled("content/sample.md").encode()}
    if not is_markdown(post.name):
        raise BadInput("a post is a .md, .markdown or .mdx file", file=str(post), fix="copydesk demo")
    limits.refuse_above(limits.TEXT_BYTES, post.stat().st_size, str(post))
    is_bundle = post.name.startswith(("index.", "_index."))
    slug = slugify(post.resolve().parent.name if is_bundle else post.stem)
    path = f"{POSTS}/{slug}{'/index' if is_bundle else ''}{post.suffix}"
    files = {path: post.read_bytes()}
    parsed = parse_post(Settings(), path, files[path])
    for reference in filter(None, (parsed.cover, *parsed.shown)):
        for place in filter(is_inside, candidates(Settings(), parsed, reference)):
            source = post.parent / os.path.relpath(place, Path(path).parent)
            if source.is_file() and not is_markdown(place) and source.stat().st_size <= limits.FILE_BYTES:
                files[place] = source.read_bytes()
    return slug, files


def main_job(folder: Path, slug: str, files: dict[str, bytes]) -> None:
    _heading("The main job: write, check, approve, push")
    terminal = Terminal(folder)
    terminal.start(files)
    settings = folder / config.FILE
    write_whole(settings, settings.read_bytes().replace(b"version: 1", b"version: 2", 1) + CHANNELS.encode())
    terminal.must("git", "commit", "--message=Add two channels", "--", config.FILE, quiet=True)
    say(f"\n(The post is saved as {next(iter(files))}, and these lines are added to {config.FILE})")
    say(indented(CHANNELS))
    terminal.must("copydesk", "advance", slug)
    terminal.must("copydesk", "approve", slug, "--yes")
    terminal.must("git", "push", "--quiet")
    terminal.must("copydesk", "status")
    terminal.expect(slug, "published")
    path = next(iter(files))
    if parse_post(Settings(), path, files[path]).share:
        _expect_one_post_each(folder / ".git" / "copydesk")


def _expect_one_post_each(state: Path) -> None:
    """By what each stand-in stored, rather than by Copydesk's own record."""
    stored = {
        "LinkedIn": len(standin.StandIn(state / "linkedin").shares()),
        "Bluesky": len(BlueskyStandIn(state / "channels" / "bluesky").posts()),
        "Mastodon": len(MastodonStandIn(state / "channels" / "mastodon").posts()),
    }
    counts = ", ".join(f"{network} {posts}" for network, posts in stored.items())
    if set(stored.values()) != {1}:
        raise Held(f"the demo stops, as each stand-in should hold one post, and they hold: {counts}")
    say(f"\nPosts on the stand-ins: {counts}", colour="green")


def safe_checks(folder: Path) -> None:
    """In a second workspace, whose host and stand-in can be made to fail."""
    slug, files = files_of(None)
    linkedin = standin.StandIn(
        folder / ".git" / "copydesk" / "linkedin", standin.Behaviour(duplicate_window=0)
    )
    soft_404 = loopback.Response(200, b"<h1>Nothing here yet</h1>", {"Content-Type": "text/html"})
    host: list[loopback.App] = [lambda _: soft_404]
    with loopback.serving(lambda request: host[-1](request)) as site, loopback.serving(linkedin) as api:
        terminal = Terminal(folder, {"COPYDESK_LINKEDIN_URL": api, "LINKEDIN_ACCESS_TOKEN": standin.TOKEN})
        settings = {
            "site": {"url": site, "output": "public", "verify_timeout": 0},
            "linkedin": {"mode": "api", "author": standin.AUTHOR},
        }
        terminal.start({**files, config.FILE: json.dumps(settings).encode()}, quiet=True)
        terminal.must("git", "commit", "--all", "--message=Use the demo's own host", quiet=True)
        terminal.must("copydesk", "advance", slug, quiet=True)
        terminal.must("copydesk", "approve", slug, "--yes", quiet=True)
        _one_changed_byte(terminal, slug, next(iter(files)))
        _no_share_before_the_page(terminal, slug, linkedin)
        host.append(folder_app(folder / "public"))
        _never_twice(terminal, slug, linkedin)


def _one_changed_byte(terminal: Terminal, slug: str, path: str) -> None:
    _heading("Safe check 1 of 3: one changed byte ends an approval")
    say("In a second workspace the sample is approved. Then one full stop becomes an exclamation mark.")
    file = terminal.folder / path
    file.write_bytes(file.read_bytes().replace(b"evening.", b"evening!"))
    terminal.must("git", "commit", "--all", "--message=Change one byte", quiet=True)
    terminal.expect(slug, "drafted")
    if terminal.run("git", "push", "--quiet").returncode == 0:
        raise Held("the gate let changed bytes through; this is a bug in Copydesk")
    terminal.must("git", "revert", "--no-edit", "HEAD", quiet=True)
    terminal.expect(slug, "approved")
    say("\nThe push was refused. With the byte put back, the post is approved again.", colour="green")


def _no_share_before_the_page(terminal: Terminal, slug: str, linkedin: standin.StandIn) -> None:
    _heading("Safe check 2 of 3: no share before the page is verified")
    say('The host answers 200, but with a page that says "Nothing here yet".')
    terminal.must("git", "push", "--quiet")
    terminal.expect(slug, "blog-only")
    _expect_shares(linkedin, 0)


def _never_twice(terminal: Terminal, slug: str, linkedin: standin.StandIn) -> None:
    _heading("Safe check 3 of 3: an unknown outcome is never retried")
    say("The host is mended. Now the stand-in for LinkedIn stores the share, and then answers 504.")
    linkedin.fail("share", 504, stored=True)
    for _ in range(2):
        terminal.run("copydesk", "publish")
        terminal.expect(slug, "unconfirmed")
    _expect_shares(linkedin, 1)
    say("A person looks, finds the share, and says so.")
    terminal.must("copydesk", "reconcile", slug, "--posted", linkedin.shares()[0].urn)
    terminal.must("copydesk", "publish")
    terminal.expect(slug, "published")
    _expect_shares(linkedin, 1)


def _expect_shares(linkedin: standin.StandIn, expected: int) -> None:
    sent = len(linkedin.requests("share"))
    if sent != expected:
        raise Held(f"the stand-in got {sent} share requests and not {expected}; this is a bug in Copydesk")
    say(f"\nShare requests that the stand-in has had: {sent}", colour="green")


def _heading(title: str) -> None:
    say(f"\n== {title} ==", bold=True)
