"""`copydesk photos`."""

import click

from copydesk.flows.photos import mend_photos
from copydesk.util.text import command, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, say, warn

_MENDED = {"position": "position removed", "heic": "now a JPEG", "sideways": "turned", "size": "made smaller"}


@click.command()
@slug_argument
def photos(slug: str) -> None:
    """Make a post's photos fit for the web.

    Each loses its GPS position, is turned upright and is scaled down as needed, and a HEIC becomes a JPEG.
    The originals are kept in .git/copydesk/originals.
    """
    blog, photo = Workspace(), None
    (slug,) = blog.slugs([slug])
    for photo in mend_photos(blog.repo, blog.settings, slug):
        moved = "" if photo.now == photo.path else f" -> {photo.now or 'removed'}"
        say(one_line(f"{photo.path}{moved}: {', '.join(_MENDED[fault] for fault in photo.faults)}"))
        say(f"  The original is kept at {photo.original}")
        if photo.is_in_history and "position" in photo.faults:
            warn("an earlier commit has this photo, so whoever can read the repository may find its position")
    if photo is None:
        say("Its photos are fit for the web already.")
    next_step(command("advance" if photo else "status", slug))
