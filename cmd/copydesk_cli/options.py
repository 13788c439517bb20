"""What most commands share."""

import click

from copydesk.errors import CopydeskError
from copydesk.posts.brief import find_briefs
from copydesk.posts.paths import find_posts
from copydesk.repo.worktree import Worktree
from copydesk.workspace import Workspace


def complete_slug(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    try:
        blog = Workspace()
    except CopydeskError:
        return []
    files = Worktree(blog.repo)
    slugs = {*find_posts(files, blog.settings), *find_briefs(files, blog.settings)}
    return sorted(slug for slug in slugs if slug.startswith(typed) and slug.isprintable())


slug_argument = click.argument("slug", shell_complete=complete_slug)
slugs_argument = click.argument("slugs", nargs=-1, metavar="[SLUG]...", shell_complete=complete_slug)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["github", "gitlab", "sarif"], case_sensitive=False),
    help="Print the findings as annotations for a pull request.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
