"""`copydesk serve`."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from copydesk.desk.app import create_desk
from copydesk.desk.render import FEED_PREFIX
from copydesk.errors import Held
from copydesk.net.loopback import serving
from copydesk.repo.git import open_repo
from copydesk.repo.local_target import PORT, SITE_PREFIX
from copydesk_cli.render.output import next_step, say


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Left out: 8040, or any free port.")
def serve(port: int | None) -> None:
    """Open the review desk, the built site and the stand-in's feed, on this machine only."""
    desk = create_desk(open_repo(Path.cwd()).root)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            address = stack.enter_context(serving(desk, PORT if port is None else port))
        except Held:
            if port is not None:
                raise
            address = stack.enter_context(serving(desk))
            say(f"Port {PORT} is taken, so this desk uses another.")
        say(f"Desk  {address}/\nSite  {address}{SITE_PREFIX}\nFeed  {address}{FEED_PREFIX}")
        next_step("open the desk in a browser. Ctrl-C stops it.")
        while True:
            time.sleep(60)
