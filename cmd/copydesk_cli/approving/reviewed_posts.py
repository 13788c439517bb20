"""`copydesk approve --from-review`."""

from copydesk.errors import CopydeskError
from copydesk.flows.review.from_review import ReviewOutcome, approve_from_review
from copydesk.util.text import one_line
from copydesk.workspace import Workspace
from copydesk_cli.render.output import fail, next_step, say, say_json


def approve_reviewed(blog: Workspace, number: int, *, as_json: bool) -> int:
    try:
        outcome = approve_from_review(blog.repo, blog.settings, number)
    except CopydeskError as error:
        outcome = ReviewOutcome(number, reason=error.summary, fix=error.fix)
    if as_json:
        say_json(outcome)
    else:
        _show(outcome)
    return 1 if outcome.reason else 0


def _show(outcome: ReviewOutcome) -> None:
    for post in outcome.posts:
        slug = one_line(post.slug)
        if post.by:
            say(f"{slug}: {post.outcome} by {one_line(post.by)}", colour="green")
        elif post.outcome == "skipped":
            say(f"{slug}: {post.reason}")
        else:
            fail(CopydeskError(f"{slug} is not approved: {post.reason}", fix=post.fix))
    if outcome.merge:
        say(f"Pushed {outcome.commit[:10]}." if outcome.commit else "That is on record already.")
    if outcome.reason is None:
        next_step(f"merge {one_line(outcome.merge or '')}")
    elif all(post.outcome != "held" for post in outcome.posts):
        fail(CopydeskError(outcome.reason, fix=outcome.fix))
