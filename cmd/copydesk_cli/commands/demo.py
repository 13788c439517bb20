"""`copydesk demo`."""

from pathlib import Path
from tempfile import mkdtemp

import click

from copydesk.util.text import argument
from copydesk_cli.demo_tour import files_of, main_job, safe_checks
from copydesk_cli.render.output import next_step, say


@click.command()
@click.argument("post", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def demo(post: Path | None) -> None:
    """Run the whole job in a scratch workspace, on a sample or on your own post.

    It then shows three things that Copydesk refuses. Nothing leaves this machine, and POST is only read.
    """
    slug, files = files_of(post)
    scratch = Path(mkdtemp(prefix="copydesk-demo-")).resolve()
    main_job(scratch / "blog", slug, files)
    safe_checks(scratch / "safe-checks")
    say(
        f"\nAll three held. {slug} is published, in the workspace {scratch / 'blog'}",
        colour="green",
        bold=True,
    )
    next_step(f"see its page and its shares: cd {argument(str(scratch / 'blog'))} && copydesk serve")
    say("      start your own: copydesk init blog", bold=True)
