"""`copydesk audit`."""

import sys
from itertools import groupby
from pathlib import Path

import click

from copydesk.repo.history import is_shallow
from copydesk.site.audit import search
from copydesk.util.text import count, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import next_step, say, say_json, warn

LISTED = 5  # places for each post, and reasons why something was not read


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@json_option
def audit(folder: Path | None, as_json: bool) -> None:
    """Search a built folder, or the live site, for leaks and missing posts.

    A leak is a sentence or file of a post that is unapproved, withdrawn or not due yet. Run it between your
    build and your deployment: it exits 1 on any leak, missing post, or part that it could not read.
    """
    blog = Workspace()
    report = search.audit(blog.repo, blog.settings, blog.ledger(), folder)
    if is_shallow(blog.repo):
        warn("this clone is shallow, so earlier and deleted posts are unknown; run `git fetch --unshallow`")
    for reason in report.unread[:LISTED]:
        warn(f"the search is not complete: {reason}")
    if as_json:
        leaks = [{"slug": leak.slug, "where": leak.where} for leak in report.leaks]
        say_json({"leaks": leaks, "missing": [page._asdict() for page in report.missing]})
    else:
        _show(report)
    sys.exit(1 if report.leaks or report.missing or report.unread else 0)


def _show(report: search.AuditReport) -> None:
    for slug, group in groupby(report.leaks, key=lambda leak: leak.slug):
        leaks = list(group)
        say(f"  {one_line(slug)}", label="leak   ", colour="red")
        for leak in leaks[:LISTED]:
            say(f"           {one_line(leak.where)}: {one_line(leak.what)}")
        if leaks[LISTED:]:
            say(f"           and {len(leaks) - LISTED:,} more")
    for page in report.missing:
        say(f"  {one_line(page.slug)}: {page.url}", label="missing", colour="red")
    found = f"{count(len(report.leaks), 'leak')}, {count(len(report.missing), 'missing post')}"
    say(f"Searched {count(report.searched, 'file')}: {found}.")
    if report.leaks:
        next_step("approve those posts, or keep them and their files out of the build; then build afresh")
    elif report.missing:
        next_step("find out why the build leaves those posts out, or withdraw them")
    else:
        next_step("copydesk status")
