"""`copydesk lsp`."""

import click

from copydesk.lsp.server import create_server


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, help="Some editors add this; it is the only way.")
def lsp(stdio: bool) -> None:
    """Serve findings to your editor as you type.

    This is a language server on standard input and output. It runs the rules and never a model, and writes
    nothing.
    """
    create_server().start_io()
