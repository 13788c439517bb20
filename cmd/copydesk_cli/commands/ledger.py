"""`copydesk ledger`."""

import click

from copydesk.flows.ledger_init import init_ledger
from copydesk.repo.local_target import publishing_remote
from copydesk.util.text import command, count
from copydesk.workspace import Workspace
from copydesk_cli.render.output import next_step, say


@click.group()
def ledger() -> None:
    """Make or mend the record of what was published."""


@ledger.command("init")
@click.option("--rewound", is_flag=True, help="The ledger has lost records, though this clone cannot see it.")
def start(rewound: bool) -> None:
    """Make a missing ledger on the remote, or mend one that has gone backwards.

    Each share to a real audience that was ever approved, and that the ledger cannot account for, is recorded
    as unconfirmed.
    """
    blog = Workspace()
    remote = publishing_remote(blog.repo, blog.settings)
    done = init_ledger(remote, blog.settings, rewound=rewound)
    if not done.changed:
        say(f"The ledger on `{remote.name}` is in order, as far as this clone can see.")
        say("If you know that a force push took records from it: copydesk ledger init --rewound")
    else:
        say(f"{'Mended' if done.existed else 'Started'} the ledger on `{remote.name}`.")
    if not done.held:
        next_step(f"{blog.push_command()}, then `copydesk publish` if nothing publishes by itself")
        return
    say(f"It cannot tell whether {count(len(done.held), 'approved post')} went out, so it holds them.")
    next_step("\n      ".join(command("reconcile", slug) for slug in done.held))
