"""Mastodon as a channel. A status whose answer was lost is looked for among the account's newer ones."""

import re
import secrets
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from msgspec import Meta

from copydesk.channels.mastodon import text_format
from copydesk.channels.mastodon.api import Instance, MastodonApi, Status, authorize
from copydesk.channels.protocol import (
    Account,
    Channel,
    ChannelOptions,
    Content,
    CoverImage,
    CoverLimits,
    Delivery,
    Prompts,
    Rehearsal,
    Reply,
)
from copydesk.channels.short_posts import language_tag, require_fit, thread_of
from copydesk.errors import Held
from copydesk.ledger.record import Part
from copydesk.net.client import Response
from copydesk.util import clock

KEY_LIFE = timedelta(minutes=50)  # an hour, less what two machines' clocks may differ by

_HANDLE = re.compile(r"@?[\w.-]+@([\w.-]+(?::[0-9]+)?)")


class MastodonOptions(ChannelOptions, frozen=True):
    limit: Annotated[int, Meta(ge=50)] = 500  # for `check`, which asks no server


class MastodonChannel(Channel):
    title = "Mastodon"
    uploads_cover = True
    Options = MastodonOptions
    secret_name = "access token"
    settles_itself = True

    def __init__(self, account: str, options: Any, server: str = "", secret: str = "") -> None:
        super().__init__(account, options, server, secret)
        self.limit = options.limit
        self.api, self.instance, self.account_id = MastodonApi(server, secret), Instance(), ""
        self._missing: set[str] = set()  # the attempts that a whole search did not find

    def texts(self, content: Content) -> list[str]:
        return thread_of(content, add_link=True)

    def length(self, text: str) -> int:
        return text_format.length(text)

    def connect(self) -> Account:
        profile, self.instance = self.api.profile(), self.api.instance()
        if not self.instance.name:
            raise Held(f"{self.server} does not say its name, as Mastodon does")
        self.account_id = profile.id
        handles = (
            f"{profile.username}@{host}" for host in (self.instance.name, urlsplit(self.server).netloc)
        )
        # An id is only unique on its own server.
        return Account(f"{profile.id}@{self.instance.name}", (*handles, profile.url, profile.username))

    def server_limit(self) -> int | None:
        return self.instance.configuration.statuses.max_characters

    def prepare(self, content: Content) -> list[Part]:
        require_fit(self, content, self.server_limit() or self.options.limit)
        language = language_tag(content.language)
        fields = {"language": language.partition("-")[0]} if language else {}
        media = {"media_ids": [self._upload(content.cover)]} if content.cover else {}
        # What the account holds now is not this share, whatever its words. Only the server's clock is used.
        existing = next(self.api.pages(self.account_id), [])
        newest = max((status.created_at for status in existing), default=datetime.fromtimestamp(0, UTC))
        before = {
            "after": newest.isoformat(),
            "not": [one.id for one in existing if one.created_at == newest],
        }
        return [
            Part(text, {"key": secrets.token_hex(16), "fields": fields | ({} if index else media), **before})
            for index, text in enumerate(self.texts(content))
        ]

    def send(self, delivery: Delivery) -> Reply:
        part, deadline = delivery.part, time.monotonic() + delivery.seconds
        fields = {**part.data.get("fields", {}), "status": part.text}
        try:
            if parent := self._parent(delivery):
                fields["in_reply_to_id"] = parent
        except Held as unsent:
            return Reply("refused", detail=unsent.cause, fix=unsent.fix)
        if (seconds := deadline - time.monotonic()) < delivery.seconds / 2:
            return Reply("refused", detail="it was not sent, as finding the post before it took too long")
        answer = self.api.post(fields, part.data.get("key", delivery.nonce), seconds)
        if failure := self.api.reader.failure(answer):
            return failure
        assert isinstance(answer, Response)
        status = answer.json()
        if not isinstance(status.get("id"), str):
            return Reply("unknown", detail="the answer names no post")
        return Reply(
            "confirmed", status["id"], "stored by Mastodon", url=status.get("url") or status.get("uri")
        )

    def look_up(self, delivery: Delivery) -> Reply | None:
        part = delivery.part
        self._missing.discard(delivery.nonce)
        if "after" not in part.data:
            return None
        parent = self._parent(delivery)
        for status in self._statuses_since(datetime.fromisoformat(part.data["after"])):
            is_placed = (
                status.in_reply_to_id == parent and not status.reblog and status.id not in part.data["not"]
            )
            if is_placed and text_format.is_same_text(self.api.text_of(status), part.text):
                return Reply(
                    "confirmed", status.id, "found among the account's posts", url=status.url or status.uri
                )
        self._missing.add(delivery.nonce)
        return None

    def can_repeat(self, delivery: Delivery) -> bool:
        """The key alone is not enough: Mastodon notes it after it saves a status, and may fail in between."""
        is_fresh = timedelta(minutes=-5) <= clock.now() - delivery.since < KEY_LIFE
        return self.instance.honours_keys and is_fresh and delivery.nonce in self._missing

    @classmethod
    def suggested_server(cls, account: str) -> str | None:
        return f"https://{found[1]}" if (found := _HANDLE.fullmatch(account)) else None

    def sign_in(self, prompts: Prompts) -> str:
        return authorize(self.server, prompts)

    @classmethod
    def rehearsal(cls, folder: Path) -> Rehearsal:
        from copydesk.channels.mastodon import standin

        # It cannot know the real server's limit, which `check` has applied already.
        return Rehearsal(standin.MastodonStandIn(folder, limit=None), standin.HANDLE, standin.TOKEN)

    def paste_link(self, content: Content) -> str | None:
        server, texts = self.suggested_server(self.account), self.texts(content)
        return f"{server}/share?text={quote(texts[0], safe='')}" if server and texts else None

    def _upload(self, cover: CoverImage) -> str:
        from copydesk.channels.cover import fit_cover

        allowed = self.instance.configuration.media_attachments
        side = min(int(allowed.image_matrix_limit**0.5), 3840)
        limits = CoverLimits(self.title, allowed.image_size_limit, pixels=side * side, longest_side=side)
        return self.api.upload(*fit_cover(cover.data, limits), cover.alt[: allowed.description_limit])

    def _statuses_since(self, moment: datetime) -> list[Status]:
        """Oldest first."""
        found: list[Status] = []
        for page in self.api.pages(self.account_id):
            found += (status for status in page if status.created_at >= moment)
            if page[-1].created_at < moment:
                break
        return found[::-1]

    def _parent(self, delivery: Delivery) -> str | None:
        """The id of the status that this part replies to. A person who settled it gave only a link."""
        if not delivery.earlier:
            return None
        if (parent := delivery.earlier[-1]).id:
            return parent.id
        path = urlsplit(parent.url or "").path.rstrip("/")
        for page in self.api.pages(self.account_id):
            for status in page:
                if path.endswith(f"/{status.id}") or parent.url in (status.url, status.uri):
                    return status.id
        raise Held(f"the post before it, {parent.url}, is not among those of {self.account}")
