"""`copydesk submit`."""

import sys

import click

from copydesk.errors import Held
from copydesk.flows.submit import open_pull_request, passes_with_waivers, push_for_review, unmerged_slugs
from copydesk.repo.commits import require_ready
from copydesk.util.text import argument, command, one_line, some_of
from copydesk.workspace import Workspace
from copydesk_cli.options import slugs_argument
from copydesk_cli.render.findings import show_results
from copydesk_cli.render.output import next_step, progress, say


@click.command()
@slugs_argument
@click.option("--remote", metavar="NAME", help="Push to this remote, such as your fork.")
@click.option("--waive", multiple=True, metavar="RULE", help="Ask the reviewer to accept this rule's errors.")
def submit(slugs: tuple[str, ...], remote: str | None, waive: tuple[str, ...]) -> None:
    """Check posts, push their branch, and open its pull request if a forge is set.

    With no SLUG, the posts that your commits change. On the publishing branch, your commits first move to a
    new branch.
    """
    blog = Workspace()
    require_ready(blog.repo)
    named = blog.slugs(slugs) or unmerged_slugs(blog.repo, blog.settings)
    states = blog.standings(named) if named else []
    drafts = [one.slug for one in states if one.subject and not (one.entry and one.entry.withdrawal)]
    with progress() as tell:
        results = blog.check(drafts, tell=tell) if drafts else []
    if failed := [one for one in results if not passes_with_waivers(blog.repo, blog.settings, one, waive)]:
        show_results(failed, blog.settings, "submit")
        sys.exit(max(result.exit_code for result in failed))
    again = command("submit", *slugs, flags=f"--remote {argument(remote)}" if remote else "")
    pushed = push_for_review(blog.repo, blog.settings, named[0] if named else "changes", remote, again)
    if pushed.started:
        say(f"Moved your commits from {blog.settings.branch} to a new branch, and switched to it.")
    posts = f", with {some_of(brought)}" if (brought := unmerged_slugs(blog.repo, blog.settings)) else ""
    say(f"Pushed {one_line(pushed.branch)} to {pushed.remote.name}{posts}.", colour="green", bold=True)
    if not blog.settings.forge:
        next_step("a reviewer finds it with `copydesk queue`; their notes reach you with `git pull`")
        return
    titles = [one.subject.post.title for one in states if one.subject and one.subject.post]
    try:
        url, is_new = open_pull_request(blog.settings, pushed, some_of(titles, 2) or pushed.branch)
    except Held as error:
        cause = f"the branch is pushed, but its pull request was not opened: {error.cause}"
        raise Held(cause, fix=f"{error.fix or ''}\nOr open it on the forge's own page.".strip()) from None
    say(f"{'Opened' if is_new else 'Updated'} the pull request: {one_line(url)}")
    reviewers = some_of(list(blog.settings.forge.reviewers))
    next_step(f"ask {reviewers or 'a colleague'} to review it there")
