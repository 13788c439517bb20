"""`--branch`. What it needs is loaded only when it is given, so that a plain `status` stays quick."""

from typing import TYPE_CHECKING

import click

from copydesk.workspace import Workspace

if TYPE_CHECKING:
    from copydesk.approval.branches import ReviewBranch

branch_option = click.option(
    "--branch", "branch_name", metavar="NAME", help="Work on this branch of the remote, with no checkout."
)


def workspace_on(name: str | None) -> "tuple[Workspace, ReviewBranch | None]":
    if name is None:
        return Workspace(), None
    from copydesk.branch_workspace import BranchWorkspace

    blog = BranchWorkspace(name)
    return blog, blog.branch
