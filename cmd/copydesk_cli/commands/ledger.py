"""`copydesk ledger`."""

from pathlib import Path

import click

from copydesk.config import LEDGER_BRANCH
from copydesk.flows.ledger_home import Moved, add_alias, move_home
from copydesk.flows.ledger_init import init_ledger
from copydesk.ledger.home import home_in, is_home, ways_home
from copydesk.ledger.store import checked_view
from copydesk.repo.git import open_repo_or_bare
from copydesk.repo.local_target import publishing_remote
from copydesk.repo.location import Location, location_of
from copydesk.repo.remote import Remote, SelfRemote
from copydesk.repo.settings import working_settings
from copydesk.util.text import command, count
from copydesk.workspace import Workspace
from copydesk_cli.render.output import indented, next_step, say, warn


@click.group()
def ledger() -> None:
    """Make, mend or move the record of what was published."""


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


@ledger.command()
@click.option("--move", is_flag=True, help="The blog has moved to this remote for good.")
@click.option("--alias", is_flag=True, help="This remote's address is another spelling of the home.")
def home(move: bool, alias: bool) -> None:
    """Show or change the one repository that may publish.

    A fork or a mirror has a copy of the ledger, which misses later shares, so it publishes nothing. For a
    bare repository that publishes from its own hook, run this in its folder.
    """
    if move and alias:
        raise click.UsageError("Give --move or --alias, not both.")
    repo = open_repo_or_bare(Path.cwd())
    remote = SelfRemote(repo, "origin") if repo.is_bare else publishing_remote(repo, working_settings(repo))
    here = location_of(remote.url)
    if alias:
        say(f"{here} {'is now' if add_alias(remote) else 'was already'} an address of the ledger's home.")
    elif move:
        _show_move(here, move_home(remote))
    elif not _show_home(remote):
        return
    next_step("copydesk publish" if move or alias else "copydesk status")


def _show_move(here: Location, moved: Moved | None) -> None:
    say(f"The ledger's home {'is now' if moved else 'was already'} {here}.")
    for former in moved.told if moved else ():
        say(f"The shares on record at {former} were brought along, and it publishes no more.")
    for former in moved.untold if moved else ():
        warn(
            f"the ledger at {former} could not be told, so see that nothing publishes from it."
            " If it has shared since this copy was made, first run: copydesk ledger init --rewound"
        )


def _show_home(remote: Remote) -> bool:
    """False if this remote is not the home."""
    found = home_in(checked_view(remote, *remote.fetch(LEDGER_BRANCH)).files)
    if found is None:
        say("The ledger names no home yet. It takes the remote from which it first publishes for real.")
        return True
    say(f"The ledger's home is {found.location}{''.join(f', also known as {one}' for one in found.aliases)}.")
    if is_home(remote, found):
        return True
    say(f"`{remote.name}` is {location_of(remote.url)}, which has a copy and publishes nothing.")
    say(indented(ways_home(remote, found)))
    return False
