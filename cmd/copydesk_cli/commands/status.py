"""`copydesk status`."""

import shutil
import sys
import textwrap
from collections import Counter
from typing import TYPE_CHECKING

import click

from copydesk.channels.linkedin.token import expiry_warning
from copydesk.errors import CopydeskError
from copydesk.setup.git_hooks import off_warning
from copydesk.util.text import count, one_line
from copydesk.workspace import PostStatus, Workspace
from copydesk_cli.branch_option import branch_option, workspace_on
from copydesk_cli.options import json_option, slugs_argument
from copydesk_cli.render.output import is_terminal, next_step, say, say_json, warn
from copydesk_cli.render.shares import share_lines, share_summary

if TYPE_CHECKING:
    from copydesk.flows.queue import WaitingPost

# The most urgent stage first.
COLOURS = {
    "unconfirmed": "red",
    "comment-owed": "red",
    "blog-only": "red",
    "rejected": "red",
    "approved": "cyan",
    "checked": "cyan",
    "drafted": "yellow",
    "briefed": "yellow",
    "published": "green",
}
SLUG_WIDTH = 40


@click.command()
@slugs_argument
@click.option("--fetch", is_flag=True, help="Read the remote's ledger first, and what waits on its branches.")
@branch_option
@json_option
def status(slugs: tuple[str, ...], fetch: bool, branch_name: str | None, as_json: bool) -> None:
    """Show each post's stage, why it is there, and what moves it on."""
    blog, branch = workspace_on(branch_name)
    # First, so that the advice below knows what became of a submitted post.
    waiting = _waiting(blog, slugs) if fetch and not branch else None
    rows = blog.status(slugs, fetch=fetch)
    for warning in filter(None, [expiry_warning(), off_warning(blog.repo)]):
        warn(warning)
    if as_json:
        say_json({"posts": rows} | ({} if waiting is None else {"queue": waiting}))
        return
    if waiting:
        from copydesk_cli.render.waiting import show_waiting

        show_waiting(waiting)
        say()
    idle = "copydesk queue" if branch or waiting else 'copydesk new "A title"'
    if not rows:
        nothing = "There are no posts here yet." if waiting else "There are no posts yet."
        say("No post waits on that branch." if branch else nothing)
        next_step(idle)
        return
    # Posts that need attention come last, just above the prompt.
    # A waiting post's reason starts with its date, year first, so the queue is in the order of publication.
    rows.sort(
        key=lambda row: (-list(COLOURS).index(row.stage), row.reason if row.stage == "approved" else "")
    )
    _show_table(rows, with_links=bool(slugs))
    stages = Counter(row.stage for row in rows)
    say(f"\n{count(len(rows), 'post')}: {', '.join(f'{n:,} {stage}' for stage, n in stages.items())}")
    next_step(next((row.next for row in reversed(rows) if row.next), idle))


def _waiting(blog: Workspace, names: tuple[str, ...]) -> "list[WaitingPost]":
    from copydesk.approval.branches import open_branches
    from copydesk.flows.queue import waiting_posts

    slugs = blog.slugs(names) if names else None
    try:
        posts = waiting_posts(open_branches(blog.repo, blog.settings).values())
    except CopydeskError as error:
        warn(f"the remote's branches were not read: {error.summary}")
        return []
    return [post for post in posts if slugs is None or post.slug in slugs]


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _show_table(rows: list[PostStatus], *, with_links: bool) -> None:
    width = min(SLUG_WIDTH, max(4, *(_cells(row.slug) for row in rows)))
    margin = " " * (width + 16)
    room = max(30, shutil.get_terminal_size().columns - len(margin)) if is_terminal(sys.stdout) else None
    say(f"{'STAGE':12}  {'POST':{width}}  WHY", bold=True)
    for row in rows:
        slug, reason = one_line(row.slug), one_line(row.reason)
        lines = (
            textwrap.wrap(reason, room, break_long_words=False, break_on_hyphens=False) if room else [reason]
        )
        lines += share_lines(row.shares) if with_links else share_summary(row.shares)
        # Published posts are most of a blog, and their reason is the address unless they were adopted.
        if row.url and row.url not in reason and (row.stage != "published" or len(rows) == 1):
            lines.append(f"address: {one_line(row.url)}")
        lines += [f"next: {one_line(row.next)}"] if row.next else []
        gap = " " * (width - _cells(slug) + 2) if _cells(slug) <= width else f"\n{margin}"
        say(f"  {slug}{gap}" + f"\n{margin}".join(lines), label=f"{row.stage:12}", colour=COLOURS[row.stage])
