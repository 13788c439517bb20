"""`copydesk queue`."""

import click

from copydesk.approval.branches import open_branches
from copydesk.flows.queue import waiting_posts
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import next_step, say, say_json
from copydesk_cli.render.waiting import show_waiting


@click.command()
@json_option
def queue(as_json: bool) -> None:
    """List the posts that wait on the remote's branches."""
    blog = Workspace()
    posts = waiting_posts(open_branches(blog.repo, blog.settings).values())
    if as_json:
        say_json({"posts": posts})
        return
    if posts:
        show_waiting(posts)
    else:
        say("No post waits on a branch of the remote.")
    next_step(next((post.next for post in posts if post.next), "copydesk status"))
