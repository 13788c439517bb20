"""Printing the posts that wait on the remote's branches."""

from copydesk.flows.queue import WaitingPost
from copydesk.util.text import count, one_line
from copydesk_cli.render.output import indented, say


def show_waiting(posts: list[WaitingPost]) -> None:
    say(f"On the remote's branches, {count(len(posts), 'post')}:", bold=True)
    for post in posts:
        lines = [one_line(post.reason), *([f"next: {one_line(post.next)}"] if post.next else [])]
        details = indented("\n".join(lines), 14)
        say(
            f"  {one_line(post.slug)}, on {one_line(post.branch)}\n{details}",
            label=f"{post.stage:12}",
            colour="cyan",
        )
