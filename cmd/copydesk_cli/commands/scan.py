"""`copydesk scan`."""

from itertools import groupby

import click

from copydesk.errors import Held
from copydesk.flows import ideas
from copydesk.ideas.scanning import Scanned
from copydesk.util.text import count
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render import output


@click.command()
@click.option("--all", "any_age", is_flag=True, help="Also take items that are over 30 days old.")
@json_option
def scan(any_age: bool, as_json: bool) -> None:
    """List what is new in your feeds, and record it as seen.

    A feed that fails is named, and the others go on. The exit code is 1 only if none could be read.
    """
    blog = Workspace()
    scanned = ideas.scan(blog.repo, blog.settings, any_age=any_age)
    if as_json:
        items = [{"feed": feed, "title": item.title, "link": item.link} for feed, item in scanned.items]
        output.say_json({"items": items, "errors": scanned.failures})
    else:
        _show(scanned)
    if not scanned.feeds_read:
        is_offline = any(failure.is_unreachable for failure in scanned.failures)
        fix = "Check the connection, and" if is_offline else "See each cause above, and check"
        raise Held("no feed could be read", fix=f"{fix} `feeds` in copydesk.yaml.")


def _show(scanned: Scanned) -> None:
    for feed, items in groupby((item for _, item in scanned.items), key=lambda item: item.feed):
        output.say(feed, bold=True)
        for item in items:
            output.say(f"  {item.headline}" + f"\n    {item.link}" * (item.link not in ("", item.headline)))
        output.say()
    for failure in scanned.failures:
        output.warn(f"{failure.feed}: {failure.message}")
    if not scanned.feeds_read:
        return
    failed = f"; {len(scanned.failures)} failed" if scanned.failures else ""
    output.say(f"{count(len(scanned.items), 'new item')} in {count(scanned.feeds_read, 'feed')}{failed}.")
    if scanned.too_old:
        output.say(f"Left out: {count(scanned.too_old, 'item')} over 30 days old, which --all takes.")
    if scanned.undated_left:
        left = count(scanned.undated_left, "undated item")
        output.say(f"Left out: {left} further down in feeds that are new here, which --all takes.")
    output.next_step("copydesk ideas")
