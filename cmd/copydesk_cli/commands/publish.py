"""`copydesk publish`."""

import json
import sys

import click

from copydesk.config import LOCAL
from copydesk.flows.publish.dry_run import DryRun, PlannedPost, dry_run
from copydesk.flows.push import push_before_publishing
from copydesk.repo.local_target import publishing_remote
from copydesk.util.text import count, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option, slugs_argument
from copydesk_cli.render.output import aside, indented, next_step, progress, say, say_json, warn
from copydesk_cli.render.publish_report import show_published


@click.command()
@slugs_argument
@click.option("--dry-run", is_flag=True, help="Show the pages and requests that would go out, and stop.")
@click.option("--push", is_flag=True, help="Push the publishing branch first, through the gate.")
@json_option
def publish(slugs: tuple[str, ...], dry_run: bool, push: bool, as_json: bool) -> None:
    """Write, verify and share what is due on the remote's branch.

    It is safe to repeat, and goes on from where the ledger says that each post is.
    """
    if dry_run and push:
        raise click.UsageError("--dry-run changes nothing, so it takes no --push.")
    blog = Workspace()
    if push:
        blog.slugs(slugs)  # a mistyped name must stop the push too
        push_before_publishing(blog.repo, blog.settings, blog.push_command, aside)
    if dry_run:
        sys.exit(_dry_run(blog, slugs, as_json))
    with progress() as tell:
        published = blog.publish(slugs, tell=tell)
    if as_json:
        say_json({"posts": published.posts})
    else:
        _warn_of_unpushed(blog)
        show_published(published)
    sys.exit(1 if published.held else 0)


def _warn_of_unpushed(blog: Workspace) -> None:
    if blog.has_unpushed_entries():
        warn(f"only what is pushed is published, and some of your work is not: {blog.push_command()}")


def _dry_run(blog: Workspace, slugs: tuple[str, ...], as_json: bool) -> int:
    plan = dry_run(publishing_remote(blog.repo, blog.settings), blog.settings.branch, blog.slugs(slugs))
    if as_json:
        say_json(plan)
    else:
        _warn_of_unpushed(blog)
        _show_files(plan)
        for post in plan.posts:
            _show_post(post, plan.api)
        say("\nThis was a dry run: nothing was written or sent.")
        next_step("copydesk publish" if plan.posts or plan.written or plan.removed else "copydesk status")
    return 1 if any(post.held for post in plan.posts) else 0


def _show_files(plan: DryRun) -> None:
    if plan.site is None:
        say("Your host builds the site, so Copydesk would write no page.")
        return
    written = count(len(plan.written), "file")
    say(f"In {plan.site}: {written} to write, {len(plan.removed):,} to remove", bold=True)
    for verb, paths in (("write ", plan.written), ("remove", plan.removed)):
        for path in paths:
            say(f"  {verb}  {one_line(path)}")


def _show_post(post: PlannedPost, api: str) -> None:
    say(f"\n{one_line(post.slug)}", bold=True)
    if post.url:
        say(f"  verify {post.url}")
    if post.note:
        say(indented(post.note))
    if post.paste:
        say(f"  hand you this to paste:\n{indented(post.paste, 4)}")
    for call in post.requests:
        say(f"  send to {api}, with the token: {call.method} {call.path}")
        headers = "\n".join(f"{name}: {value}" for name, value in call.headers.items())
        say(indented(f"{headers}\n{json.dumps(call.body, indent=2, ensure_ascii=False)}", 4))
        if "initializeUpload" in call.path:
            say("  PUT the cover to the address in the answer")
    for share in post.shares:
        is_rehearsal = share.account == LOCAL
        how = "rehearse" if is_rehearsal else "hand you this to paste" if share.pasted else "send"
        account = "" if is_rehearsal else f", as {one_line(share.account)}"
        say(f"  {share.channel}{account}: {one_line(share.note or how)}")
        say(indented("\n---\n".join(share.texts), 4))
