"""Bluesky as a channel. A post's key is chosen before it is sent, so it can be found, and never doubled."""

import re
import secrets
import time
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from copydesk.channels.bluesky.facets import facets_of
from copydesk.channels.bluesky.pds import POSTS, Pds, error_name
from copydesk.channels.protocol import (
    Account,
    Channel,
    ChannelOptions,
    Content,
    CoverImage,
    CoverLimits,
    Delivery,
    Rehearsal,
    Reply,
)
from copydesk.channels.short_posts import graphemes, language_tag, require_fit, thread_of
from copydesk.errors import BadInput, Held
from copydesk.ledger.record import Part
from copydesk.net.client import Response
from copydesk.util import clock

APP = "https://bsky.app"
GRAPHEMES = 300
BYTES = 3000
THUMBNAIL = CoverLimits("Bluesky", 1_000_000, longest_side=2000)
IMAGE = CoverLimits("Bluesky", 2_000_000, longest_side=4000)

_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_POST_LINK = re.compile(r"https://[^/\s]+/profile/([\w.:%-]+)/post/([2-7a-z]{13})/?(?:[?#]\S*)?")


class BlueskyOptions(ChannelOptions, frozen=True):
    cover: Literal["card", "image"] = "card"  # a post can carry only one of the two


class BlueskyChannel(Channel):
    title = "Bluesky"
    uploads_cover = True
    Options = BlueskyOptions
    default_server = "https://bsky.social"
    secret_name = "app password"
    account_prompt = "handle"
    settles_itself = True
    limit = GRAPHEMES

    def __init__(self, account: str, options: Any, server: str = "", secret: str = "") -> None:
        super().__init__(account, options, server, secret)
        self.pds = Pds(server, account.removeprefix("@"), secret)

    def texts(self, content: Content) -> list[str]:
        """A card is a link already, and costs no characters."""
        return thread_of(content, add_link=content.pasted or self._image(content) is not None)

    def length(self, text: str) -> int:
        return graphemes(text)

    def problems(self, content: Content) -> list[str]:
        return [
            f"Post {number} is {size:,} bytes long, and Bluesky takes {BYTES:,}."
            for number, text in enumerate(self.texts(content), 1)
            if (size := len(text.encode())) > BYTES and graphemes(text) <= GRAPHEMES
        ]

    def connect(self) -> Account:
        self.pds.sign_in()
        # The server says `handle.invalid` while a domain's proof is missing, though the handle signs in.
        handle = self.pds.identifier if self.pds.handle == "handle.invalid" else self.pds.handle
        return Account(self.pds.did, (handle, self.pds.did))

    def prepare(self, content: Content) -> list[Part]:
        require_fit(self, content, GRAPHEMES)
        start, language = (
            clock.now() + timedelta(microseconds=secrets.randbelow(10**6)),
            language_tag(content.language),
        )
        parts: list[Part] = []
        for index, text in enumerate(self.texts(content)):
            moment = start + timedelta(milliseconds=index)
            record = {
                "$type": POSTS,
                "createdAt": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                "langs": [language] if language else None,
                "facets": facets_of(text, content.url, self.pds.did_of),
                "embed": None if index else self._embed(content),
            }
            parts.append(
                Part(text, {"key": record_key(moment), "record": {k: v for k, v in record.items() if v}})
            )
        return parts

    def send(self, delivery: Delivery) -> Reply:
        part, earlier, deadline = delivery.part, delivery.earlier, time.monotonic() + delivery.seconds
        if "key" not in part.data:
            return Reply("refused", detail="this thread was begun by hand", fix="Post the rest by hand too.")
        record = {**part.data["record"], "text": part.text}
        try:
            if earlier:
                root, parent = (
                    self._reference(one, delivery.seconds / 4) for one in (earlier[0], earlier[-1])
                )
                record["reply"] = {"root": root, "parent": parent}
            answer = self.pds.put_post(part.data["key"], record, deadline - time.monotonic())
        except Held as unsent:
            return Reply("refused", detail=unsent.cause, fix=unsent.fix)
        if error_name(answer) == "InvalidSwap":
            return Reply("unknown", detail="Bluesky has a post under its key already")
        if failure := self.pds.reader.failure(answer):
            return failure
        assert isinstance(answer, Response)
        return self._confirmation(part, answer.json()) or Reply("unknown", detail="the answer names no post")

    def look_up(self, delivery: Delivery) -> Reply | None:
        part = delivery.part
        found = self.pds.post(part.data["key"], delivery.seconds) if "key" in part.data else None
        return self._confirmation(part, found) if found else None

    def can_repeat(self, delivery: Delivery) -> bool:
        return "key" in delivery.part.data

    @classmethod
    def rehearsal(cls, folder: Path) -> Rehearsal:
        from copydesk.channels.bluesky import standin

        return Rehearsal(standin.BlueskyStandIn(folder), standin.HANDLE, standin.PASSWORD)

    def paste_link(self, content: Content) -> str | None:
        return next(
            (f"{APP}/intent/compose?text={quote(text, safe='')}" for text in self.texts(content)), None
        )

    def where_to_look(self, first: Reply | None) -> str:
        return (first and first.url) or f"{APP}/profile/{quote(self.pds.identifier, safe=':')}"

    def read_link(self, link: str) -> Reply:
        found = _POST_LINK.fullmatch(link.strip().strip("<>"))
        if found is None:
            fix = f"Open the post, and copy its address: {APP}/profile/HANDLE/post/KEY"
            raise BadInput("that is not the link of a post on Bluesky", fix=fix)
        return Reply("confirmed", f"at://{found[1]}/{POSTS}/{found[2]}", url=_link(*found.groups()))

    def is_other_post(self, post_id: str, known: str) -> bool:
        """An id may name the account by its handle or by its DID."""
        return _key_in(post_id) != _key_in(known)

    def _image(self, content: Content) -> CoverImage | None:
        return content.cover if self.options.cover == "image" else None

    def _embed(self, content: Content) -> dict[str, Any]:
        from copydesk.channels.cover import fit_cover, size_of

        if cover := self._image(content):
            data, media_type = fit_cover(cover.data, IMAGE)
            ratio = dict(zip(("width", "height"), size_of(data), strict=True))
            image = {"image": self.pds.upload(data, media_type), "alt": cover.alt, "aspectRatio": ratio}
            return {"$type": "app.bsky.embed.images", "images": [image]}
        card: dict[str, Any] = {
            "uri": content.url,
            "title": content.title,
            "description": content.description,
        }
        if content.cover:
            card["thumb"] = self.pds.upload(*fit_cover(content.cover.data, THUMBNAIL))
        return {"$type": "app.bsky.embed.external", "external": card}

    def _reference(self, post: Reply, seconds: float) -> dict[str, str]:
        """What a reply calls a post. The link that a person gives does not hold its content's hash."""
        key = _key_in(post.id or "")
        cid = post.data.get("cid") or (self.pds.post(key, seconds) or {}).get("cid")
        if not cid:
            raise Held(f"the post before it, {post.url}, is not among those of {self.account}")
        return {"uri": f"at://{self.pds.did}/{POSTS}/{key}", "cid": cid}

    def _confirmation(self, part: Part, answer: dict[str, Any]) -> Reply | None:
        key, uri, cid = part.data["key"], answer.get("uri"), answer.get("cid")
        if uri != f"at://{self.pds.did}/{POSTS}/{key}" or not isinstance(cid, str):
            return None
        return Reply("confirmed", uri, "stored by Bluesky", url=_link(self.pds.did, key), data={"cid": cid})


def record_key(moment: datetime) -> str:
    """A TID: the microseconds since 1970 and ten random bits, in digits that sort as the times do."""
    number = round(moment.timestamp() * 10**6) << 10 | secrets.randbits(10)
    return "".join(_KEY_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))


def _key_in(uri: str) -> str:
    return uri.rpartition("/")[2]


def _link(account: str, key: str) -> str:
    return f"{APP}/profile/{account}/post/{key}"
