"""The LinkedIn client. It sends a share or a comment exactly once, and says what it knows of the result."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from copydesk.channels.credentials import protected_host
from copydesk.channels.linkedin import calls, outcome, text_format, urns
from copydesk.channels.linkedin.token import bearer
from copydesk.channels.protocol import Call, CoverLimits, Reply
from copydesk.errors import BadInput, Held
from copydesk.net import client
from copydesk.net.client import NoResponse, Response
from copydesk.net.guard import is_loopback
from copydesk.util import limits

API_URL = "https://api.linkedin.com"

REQUEST_SECONDS = 30
UPLOAD_SECONDS = 180
PROCESSING_POLLS = 30
POLL_SECONDS = 2
UNSEEN_PROCESSING_SECONDS = 20  # for a token that may not ask how its image is doing
LOOPBACK_PACE = 0.002  # a stand-in has nothing to process
MOST_PAGES = 500
CLOCK_SKEW = timedelta(minutes=5)
# LinkedIn states no limit in bytes; this much is known to work.
COVER = CoverLimits("LinkedIn", 8 * limits.MB, ("JPEG", "PNG", "GIF"), pixels=36_152_320, frames=250)


def api_url() -> str:
    """No file can change this address, because the token is sent to it."""
    url = os.environ.get("COPYDESK_LINKEDIN_URL", "").strip().rstrip("/") or API_URL
    if protected_host(url) is None or re.search(r"[\s?#@]", url):
        raise BadInput(
            "COPYDESK_LINKEDIN_URL must be a plain https address, or an http address on this machine",
            fix="Correct it, or unset it to reach LinkedIn itself.",
        )
    return url


def version_age(version: str, today: date) -> int:
    """In months. LinkedIn keeps a version for at least twelve."""
    return (today.year - int(version[:4])) * 12 + today.month - int(version[4:6])


@dataclass(frozen=True)
class Client:
    url: str
    token: str = field(repr=False)
    author: str
    version: str

    def send(self, call: Call, seconds: float) -> Reply:
        try:
            answer = self.ask(call, seconds)
        except Held as unsent:
            return Reply("refused", None, unsent.cause, unsent.fix)
        return outcome.judge(answer, self.token, comment=call.path.endswith("/comments"))

    def ask(self, call: Call, seconds: float = REQUEST_SECONDS) -> Response | NoResponse:
        body = b"" if call.body is None else json.dumps(call.body).encode()
        headers = call.headers | bearer(self.token)
        return client.send(call.method, self.url + call.path, headers, content=body, seconds=seconds)

    def upload(self, image: bytes) -> str:
        """The URN of the image, once it is ready. An upload publishes nothing, so it is safe to repeat."""
        from copydesk.channels.cover import fit_cover

        data, media_type = fit_cover(image, COVER)
        failure = "the cover was not uploaded"
        slot = self._accepted(self.ask(calls.upload_call(self.author, self.version)), failure).get("value")
        urn, address = str(_part(slot, "image")), str(_part(slot, "uploadUrl"))
        if not re.fullmatch(r"urn:li:image:[\w=+/-]+", urn):
            raise Held(f"{failure}: LinkedIn's answer names no image")
        host = protected_host(address)
        if not urns.on_linkedin(host) and host != urlsplit(self.url).hostname:
            raise Held(f"{failure}: the address given for it is not LinkedIn's, and may not see the token")
        headers = {"Content-Type": media_type, **bearer(self.token)}
        self._accepted(client.send("PUT", address, headers, content=data, seconds=UPLOAD_SECONDS), failure)
        self._await_processing(urn)
        return urn

    def find_shares(self, text: str, since: datetime) -> list[str]:
        """A Page's shares with this text. Lists lag behind, so finding none proves nothing."""
        earliest = (since - CLOCK_SKEW).timestamp() * 1000
        found = [
            share["id"]
            for share in self._every(partial(calls.list_shares_call, self.author, self.version), "shares")
            if text_format.plain(str(share.get("commentary"))).split() == text.split()
            and share.get("lifecycleState") not in ("DRAFT", "PUBLISH_FAILED")
            and isinstance(share.get("createdAt"), int)
            and share["createdAt"] >= earliest
            and re.fullmatch(urns.POST, str(share.get("id")))
        ]
        # A share made while the pages are read pushes another onto two of them.
        return list(dict.fromkeys(found))

    def find_comment(self, share_urn: str, text: str) -> str | None:
        for comment in self._every(partial(calls.list_comments_call, self.version, share_urn), "comments"):
            said = str(_part(comment.get("message"), "text"))
            if comment.get("actor") == self.author and said.split() == text.split():
                return outcome.comment_id(comment)
        return None

    def _await_processing(self, urn: str) -> None:
        """A share whose image later fails is accepted all the same, and then never shown."""
        pace = LOOPBACK_PACE if is_loopback(self.url) else 1
        for _ in range(PROCESSING_POLLS):
            answer = self.ask(calls.image_status_call(self.version, urn))
            if isinstance(answer, Response) and answer.status == 403:
                time.sleep(UNSEEN_PROCESSING_SECONDS * pace)
                return
            status = self._accepted(answer, "the cover's upload could not be checked").get("status")
            if status == "AVAILABLE":
                return
            if status == "PROCESSING_FAILED":
                fix = "If this happens again, save it as a PNG or JPEG and approve the post again."
                raise Held("LinkedIn could not process the cover", fix=fix)
            time.sleep(POLL_SECONDS * pace)
        raise Held("LinkedIn is still processing the cover", fix="Run `copydesk publish` again later.")

    def _every(self, call_from: Callable[[int], Call], things: str) -> Iterator[dict[str, Any]]:
        failure = f"the {things} of {self.author} could not be read"
        start = 0
        for _ in range(MOST_PAGES):
            page = self._accepted(self.ask(call_from(start)), failure)
            elements = page.get("elements")
            if not isinstance(elements, list):
                raise Held(f"{failure}: LinkedIn's answer holds no list")
            yield from (element for element in elements if isinstance(element, dict))
            following = _next_start(page.get("paging"), start + len(elements))
            if following is None:
                return
            if following <= start:
                break
            start = following
        raise Held(f"{failure}: LinkedIn's list does not end")

    def _accepted(self, answer: Response | NoResponse, failure: str) -> dict[str, Any]:
        if isinstance(answer, Response) and 200 <= answer.status < 300:
            return answer.json()
        raise Held(f"{failure}: {outcome.describe(answer, self.token)}", fix=outcome.fix_for(answer))


def _next_start(paging: object, read: int) -> int | None:
    """A short page is not the last. Only the number is taken from a link, so the token stays on this host."""
    links, total = _part(paging, "links"), _part(paging, "total")
    for link in links if isinstance(links, list) else []:
        if _part(link, "rel") == "next":
            start = re.search(r"[?&]start=([0-9]{1,9})", str(_part(link, "href")))
            return int(start[1]) if start else read
    return read if isinstance(total, int) and read < total else None


def _part(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, dict) else None
