"""`copydesk hooks`."""

import os
from pathlib import Path

import click

from copydesk.repo.git import open_repo_or_bare
from copydesk.setup import git_hooks as setup
from copydesk_cli.hook import main
from copydesk_cli.render.output import next_step, say


@click.group()
def hooks() -> None:
    """Install or remove the Git hooks.

    In a clone that is the gate, as pre-push. In a bare repository it is the gate as pre-receive, and the
    publisher as post-receive.
    """


@hooks.command()
def install() -> None:
    """Install the hooks, beside any that are there."""
    repo = open_repo_or_bare(Path.cwd())
    chained = setup.install(repo)
    say(f"Installed {' and '.join(setup.hook_names(repo))} in {os.path.relpath(setup.hooks_folder(repo))}")
    for hook in chained:
        say(f"Your own hook still runs: {os.path.relpath(hook)}")
    next_step("push to this repository from a workspace" if repo.is_bare else "copydesk status")


@hooks.command()
def uninstall() -> None:
    """Remove the hooks, and put back what was there before."""
    removed = setup.uninstall(open_repo_or_bare(Path.cwd()))
    say("Removed Copydesk's hooks." if removed else "Copydesk has no hook here.")
    next_step("to gate pushes again, run `copydesk hooks install`")


@hooks.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1)
def run(arguments: tuple[str, ...]) -> None:
    """What a hook calls once the Python that installed it is gone."""
    main(list(arguments))
