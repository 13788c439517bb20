"""`copydesk schedule`."""

import click

from copydesk.approval.whom_to_ask import approval_step
from copydesk.flows import schedule as flow
from copydesk.util import clock
from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import slug_argument
from copydesk_cli.render.output import next_step, say, warn


@click.command()
@slug_argument
@click.argument("when", nargs=-1, required=True)
@click.option("--channel", metavar="NAME", help="Schedule the share on this channel, not the page.")
def schedule(slug: str, when: tuple[str, ...], channel: str | None) -> None:
    """Set the time at which a page, or one of its shares, goes out.

    WHEN is in the workspace's time zone, unless it has an offset: "2027-03-01 09:00", "tomorrow 9am",
    "friday 14:30", "+2h" or "now". It goes with the first `publish` after that time.
    """
    blog = Workspace()
    (state,) = blog.standings([slug])
    moment = flow.parse_time(" ".join(when), blog.settings.zone)
    done = flow.schedule(blog.repo, blog.settings, state, moment, channel and channel.lower())
    say(f"Scheduled {done.what} of {one_line(state.slug)} for {clock.format_time(moment)}.")
    if done.caveat:
        warn(done.caveat)
    if done.unheld:
        warn(f"the gate will refuse it: {done.unheld.cause}")
        next_step(done.unheld.fix or "")
    elif done.is_approved:
        next_step(f"{blog.push_command()}; `copydesk calendar` lists what goes out when")
    else:
        say("The time counts once it is approved.")
        next_step(approval_step(blog.repo, blog.settings, state.slug))
