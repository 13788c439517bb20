"""LinkedIn as a channel: the text with the cover, then the page's address as its first comment."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from copydesk.channels.linkedin import calls, text_format, urns
from copydesk.channels.linkedin.api import API_URL, Client
from copydesk.channels.protocol import (
    URL_FIELD,
    Call,
    Channel,
    ChannelOptions,
    Content,
    Delivery,
    Rehearsal,
    Reply,
)
from copydesk.config import LOCAL, LinkedIn
from copydesk.errors import Held
from copydesk.ledger.record import Part

# A new share takes a while to reach the server that takes comments.
PROPAGATION_WAITS = (1, 2, 4, 8, 12, 16)
# For a dry run: these two exist only once LinkedIn has answered.
IMAGE_URN = "urn:li:image:FROM-THE-UPLOAD"
SHARE_URN = "urn:li:share:FROM-THE-SHARE"


class LinkedInOptions(ChannelOptions, frozen=True):
    version: str = LinkedIn().version


class LinkedInChannel(Channel):
    title = "LinkedIn"
    uploads_cover = True
    Options = LinkedInOptions
    default_server = API_URL
    limit = text_format.LIMIT

    def __init__(self, account: str, options: Any, server: str = "", secret: str = "") -> None:
        super().__init__(account, options, server, secret)
        self.client = Client(server, secret, account, options.version)
        self._waits: dict[str, Iterator[float]] = {}
        self._threads: dict[str, str] = {}  # the name by which LinkedIn wants a share called

    def texts(self, content: Content) -> list[str]:
        # The comment is the bare address: any words added to it would go out without approval.
        return [
            content.text if content.verbatim else content.text.replace(URL_FIELD, content.url),
            content.url,
        ]

    def length(self, text: str) -> int:
        return text_format.length(text)

    def prepare(self, content: Content) -> list[Part]:
        text, comment = self.texts(content)
        cover = content.cover
        return [
            Part(text, {"image": self.client.upload(cover.data), "alt": cover.alt} if cover else {}),
            Part(comment),
        ]

    def send(self, delivery: Delivery) -> Reply:
        part, version = delivery.part, self.options.version
        if not delivery.earlier:
            image, alt = part.data.get("image"), part.data.get("alt", "")
            return self.client.send(
                calls.share_call(self.account, version, part.text, image, alt), delivery.seconds
            )
        share = delivery.earlier[0].id or ""
        call = calls.comment_call(self.account, version, self._threads.get(share, share), part.text)
        reply = self.client.send(call, delivery.seconds)
        # A link that a person copied names the feed's item, whose number is not the share's.
        if "thread" in reply.data and share not in self._threads:
            self._threads[share] = reply.data["thread"]
            return replace(reply, retry_after=0)
        if reply.retry_after is None:
            return reply
        return replace(reply, retry_after=next(self._waits.setdefault(share, iter(PROPAGATION_WAITS)), None))

    def look_up(self, delivery: Delivery) -> Reply | None:
        text, share = delivery.part.text, delivery.earlier[0].id if delivery.earlier else None
        if delivery.earlier:
            found = self.client.find_comment(share, text) if share else None
        else:
            found = next(reversed(self.client.find_shares(text, delivery.since) if text else []), None)
        if found is None:
            step = "comment" if delivery.earlier else "share"
            raise Held(f"The Page does not list this {step}. That proves nothing: its lists lag behind.")
        return Reply("confirmed", found, "found on the Page")

    def can_look_up(self) -> bool:
        """LinkedIn lets no app read a person's own posts."""
        return calls.is_page(self.account)

    @classmethod
    def rehearsal(cls, folder: Path) -> Rehearsal:
        from copydesk.channels.linkedin import standin

        return Rehearsal(standin.StandIn(folder), standin.AUTHOR, standin.TOKEN)

    def where_to_look(self, first: Reply | None) -> str:
        if first and first.id:
            return urns.post_url(first.id)
        if calls.is_page(self.account):
            return f"https://www.linkedin.com/company/{self.account.rpartition(':')[2]}/posts/"
        return "https://www.linkedin.com/in/me/recent-activity/all/"

    def read_link(self, link: str) -> Reply:
        return Reply("confirmed", urns.urn_in(link))

    @classmethod
    def link_to(cls, post_id: str) -> str | None:
        return None if post_id.isdigit() or ":comment:" in post_id else urns.post_url(post_id)

    def is_other_post(self, post_id: str, known: str) -> bool:
        """A post has another number under each kind of URN, so only two of one kind can be told apart."""
        return post_id != known and post_id.rpartition(":")[0] == known.rpartition(":")[0]

    def planned_calls(self, content: Content, earlier: tuple[Reply, ...]) -> list[Call]:
        from copydesk.channels.linkedin.standin import AUTHOR

        author, version = AUTHOR if self.account == LOCAL else self.account, self.options.version
        text, url = self.texts(content)
        image = IMAGE_URN if content.cover else None
        share = (earlier and earlier[0].id) or SHARE_URN
        first = [calls.upload_call(author, version)] if image else []
        first.append(calls.share_call(author, version, text, image, content.title))
        return [*([] if earlier else first), calls.comment_call(author, version, share, url)]
