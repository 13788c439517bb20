"""Whether an external host would show a page before its time. It builds whatever is pushed."""

from datetime import datetime

from copydesk.approval.entry import PAGE, Approval
from copydesk.approval.shares import ShareChoice
from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.posts.post import Post
from copydesk.util import clock
from copydesk.util.text import command


def unheld_page(settings: Settings, post: Post, scheduled: datetime | None) -> Held | None:
    """Why a page that is scheduled ahead must not be pushed, with the way out as its fix."""
    if settings.site.kind != "external" or scheduled is None or scheduled <= clock.now():
        return None
    can_hold = post.options.holds_future
    if can_hold and post.due and post.due >= scheduled:
        return None
    local, slug = scheduled.astimezone(settings.zone), post.slug
    cause = f"its page is scheduled for {clock.format_time(local)}, and the site would show it before that"
    if can_hold:
        return Held(
            cause, fix=f"set the post's date to {local.isoformat()}, then run `{command('approve', slug)}`"
        )
    return Held(cause, fix=f"keep the post on a branch until then, or run `{command('schedule', slug)} now`")


def unheld_approval(
    settings: Settings, post: Post | None, plan: Approval | ShareChoice | None
) -> Held | None:
    """As `unheld_page`, for the time that an approval holds or would hold."""
    return unheld_page(settings, post, plan.times.get(PAGE)) if post and plan else None


def date_warning(settings: Settings, post: Post) -> str | None:
    """A mere future date delays only Copydesk's own steps, unless the generator holds such posts."""
    if settings.site.kind != "external" or post.due is None or post.due <= clock.now():
        return None
    if post.options.holds_future:
        return "your host must build again after that"
    return "your host may show the page as soon as it is pushed"
