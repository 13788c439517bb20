"""`copydesk approvers`."""

import sys

import click

from copydesk.approval.approvers_lock import SIGN, Policy, is_locked, pending_change, sign_change
from copydesk.errors import BadInput
from copydesk.repo.commits import require_ready
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.workspace import Workspace
from copydesk_cli.render.output import next_step, say


@click.group()
def approvers() -> None:
    """Lock the list of approvers, or change a locked one."""


@approvers.command()
@click.option("--yes", "-y", is_flag=True, help="Sign without being asked.")
def sign(yes: bool) -> None:
    """Show, sign and commit a change to the list, to `approvers` or to `lock_approvers`."""
    blog = Workspace()
    require_ready(blog.repo)
    pending = pending_change(Worktree(blog.repo), snapshot_at(blog.repo), blog.settings)
    if pending is None:
        locked = blog.settings.lock_approvers
        say(
            "The approvers are locked, and signed as they are." if locked else "The approvers are not locked."
        )
        next_step("copydesk status" if locked else f"set `lock_approvers: true`, then run `{SIGN}`")
        return
    old, new = pending.chain[-1].policy if is_locked(pending.chain) else Policy(), pending.policy
    say(
        f"approvers: {new.approvers or 'anyone who can push'}, {'' if new.locked else 'not '}locked",
        bold=True,
    )
    for line in dict.fromkeys(old.signers + new.signers):
        mark = "+" if line not in old.signers else "-" if line not in new.signers else " "
        say(f"{mark} {line}", colour={"+": "green", "-": "red"}.get(mark))
    if not yes and not sys.stdin.isatty():
        raise BadInput("there is no terminal to ask on", fix=f"Read the list, then run: {SIGN} --yes")
    if not yes and not click.confirm("\nSign this?"):
        say("Not signed, and nothing was changed.")
        sys.exit(1)
    sign_change(blog.repo, pending)
    say("\nSigned and committed.", colour="green", bold=True)
    if not set(old.signers) <= set(new.signers):
        say("A removed key's approvals have ended. To sign them as yours: copydesk init --sign REV")
    next_step(blog.push_command())
