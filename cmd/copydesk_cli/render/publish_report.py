"""Printing how each post ended in a run of the publisher."""

from collections import Counter

from copydesk.channels.share_status import ShareStatus
from copydesk.flows.publish.publisher import PublishReport, PublishResult
from copydesk.util.text import one_line
from copydesk_cli.render.output import indented, next_step, say
from copydesk_cli.render.shares import share_lines

LISTED = 20  # posts that ended well; the rest are counted


def show_published(published: PublishReport) -> None:
    held = [post for post in published.posts if post.held]
    fine = [post for post in published.posts if not post.held]
    shares = (share for post in published.posts for share in _news(post))
    rehearsed = sorted({share.channel for share in shares if share.is_rehearsal and share.state == "sent"})
    for post in (*fine[:LISTED], *held):
        _show(post)
    if fine[LISTED:]:
        say(f"and {len(fine) - LISTED:,} more, none of them held")
    if not published.posts:
        say("Nothing is due.")
    elif published.local_site:
        say("This was a rehearsal on this machine: nothing public was posted.")
    elif rehearsed:
        say(
            f"The shares on {', '.join(rehearsed)} were rehearsals on this machine: nothing was posted there."
        )
    if steps := list(dict.fromkeys(step for post in held for step in post.next.splitlines())):
        next_step("\n      ".join(steps))
    elif published.posts and (published.local_site or rehearsed):
        next_step("see the result with `copydesk serve`")
    else:
        next_step("copydesk status")


def _news(post: PublishResult) -> list[ShareStatus]:
    """Two shares on one channel can look alike, so each earlier one cancels only one."""
    return list((Counter(post.shares) - Counter(post.shared_before)).elements())


def _show(post: PublishResult) -> None:
    say(f"{one_line(post.slug)}: {post.stage}", colour="red" if post.held else "green", bold=True)
    if post.reason != post.url:
        say(indented(post.reason.removeprefix(f"{post.url}; ")))
    if post.url and not post.paste:
        say(f"  page   {post.url}")
    for line in share_lines(post.shared_before):
        say(f"  share  {line} (earlier; not sent again)")
    for line in share_lines(_news(post)):
        say(f"  share  {line}")
    for offer in post.offers:
        say(f"\nIf you have not done so yet, paste this for {offer.channel}:", bold=True)
        say("\n" + "\n\n--- and as a reply:\n\n".join(offer.texts) + "\n")
        if offer.link:
            say(f"This link fills it in: {offer.link}")
    if post.paste:
        say("\nIf you have not done so yet, paste this as a new post on LinkedIn:", bold=True)
        say(f"\n{post.paste}\n")
        if post.cover:
            say(f"Attach the cover, {post.cover}", bold=True)
        say("Paste this as its first comment:", bold=True)
        say(f"\n{post.url}")
