"""`copydesk submit`."""

import sys

import click

from copydesk.approval.hide_post import hidden_on_site_by
from copydesk.approval.resemblance import WAIVER
from copydesk.approval.status import PostState
from copydesk.approval.whom_to_ask import reviewers_of
from copydesk.errors import Held
from copydesk.flows import submit as flow
from copydesk.flows.approve import require_waivable
from copydesk.forges.rest import TOKEN, has_token
from copydesk.repo.commits import require_ready
from copydesk.util.text import argument, command, one_line, some_of
from copydesk.workspace import Workspace
from copydesk_cli.options import slugs_argument
from copydesk_cli.render.findings import show_results
from copydesk_cli.render.output import next_step, progress, say, warn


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
    repo, settings = blog.repo, blog.settings
    require_ready(repo)
    require_waivable(set(waive) - {WAIVER})
    flags = [f"--remote {argument(remote)}"] if remote else []
    again = command("submit", *slugs, flags=" ".join([*flags, *(f"--waive {rule}" for rule in waive)]))
    catch_up = flow.fetch_publishing_branch(repo, settings)
    named = blog.slugs(slugs) or flow.unmerged_slugs(repo, settings)
    states = blog.standings(named) if named else []
    drafts = [one for one in states if one.subject and not flow.is_being_withdrawn(repo, settings, one)]
    with progress() as tell:
        results = blog.check([one.slug for one in drafts], tell=tell) if drafts else []
    if catch_up:  # after the check, which commits the edits that would stand in the way of a pull
        flow.require_current(catch_up, settings, states, again)
    if failed := [one for one in results if not flow.passes_with_waivers(repo, settings, one, waive)]:
        show_results(failed, settings, "submit")
        sys.exit(max(result.exit_code for result in failed))
    for state in drafts:
        if hidden_by := hidden_on_site_by(settings, state.post):
            warn(f"no review approves {one_line(state.slug)} while {hidden_by} hides it")
        elif slugs:
            flow.put_forward(repo, settings, state)
    pushed = flow.push_for_review(repo, settings, named[0] if named else "changes", remote, again)
    _show_pushed(blog, pushed, states)


def _show_pushed(blog: Workspace, pushed: flow.Submitted, states: list[PostState]) -> None:
    repo, settings = blog.repo, blog.settings
    if pushed.started:
        say(f"Moved your commits from {settings.branch} to a new branch, and switched to it.")
    brought = flow.unmerged_slugs(repo, settings)
    posts = f", with {some_of(brought)}" if brought else ""
    say(f"Pushed {one_line(pushed.branch)} to {pushed.remote.name}{posts}.", colour="green", bold=True)
    if settings.forge:
        _ask_on_the_forge(blog, pushed, states)
    elif _are_approved(states):
        link = f", as by a pull request at {one_line(pushed.link)}" if pushed.link else ""
        next_step(f"merge it into {settings.branch}{link}; `copydesk queue` prints the command")
    else:
        next_step("a reviewer finds it with `copydesk queue`; their notes reach you with `git pull`")


def _are_approved(states: list[PostState]) -> bool:
    return bool(states) and all(one.approval and one.entry and not one.entry.pending for one in states)


def _ask_on_the_forge(blog: Workspace, pushed: flow.Submitted, states: list[PostState]) -> None:
    ask = f"ask {reviewers_of(blog.settings) or 'a colleague'} to review it there"
    if _are_approved(states):
        ask = "have it merged there"
    by_hand = f"at {one_line(pushed.link)}" if pushed.link else "on the forge's own page"
    if not has_token():
        say(f"With a token of yours in {TOKEN}, this would open the pull request too.")
        next_step(f"open its pull request {by_hand}, and {ask}")
        return
    titles = [one.post.title for one in states if one.post]
    try:
        url, is_new = flow.open_pull_request(blog.settings, pushed, some_of(titles, 2) or pushed.branch)
    except Held as error:
        cause = f"the branch is pushed, but its pull request was not opened: {error.cause}"
        raise Held(cause, fix=f"{error.fix or ''}\nOr open it {by_hand}.".strip()) from None
    say(f"{'Opened' if is_new else 'Updated'} the pull request: {one_line(url)}")
    next_step(ask)
