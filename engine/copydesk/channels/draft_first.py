"""What the kinds that take an article share: a draft first, which is then published by its id.

A draft reaches no reader, so the worst that a lost answer leaves is a spare draft. Only the draft whose id is
on record is ever published, and only while the service says that it is still a draft.
"""

import html
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

from copydesk.channels.protocol import Channel, Content, Delivery, Reply
from copydesk.channels.replies import ReplyReader, json_error
from copydesk.errors import Held
from copydesk.ledger.record import Part
from copydesk.net import client
from copydesk.net.client import NoResponse, Response

READ_SECONDS = 20


class RemoteArticle(NamedTuple):
    """An article as its service has it."""

    id: str
    is_draft: bool
    url: str | None


class DraftFirstChannel(Channel):
    takes = "article"
    settles_itself = True
    title_limit: ClassVar[int]
    error_in = staticmethod(json_error)

    def __init__(self, account: str, options: Any, server: str = "", secret: str = "") -> None:
        super().__init__(account, options, server, secret)
        fix = "Check that the key is right and may write, then sign in again with `copydesk login NAME`."
        self.reader = ReplyReader(self.title, (secret,), {401: fix, 403: fix}, self.error_in)
        self._missing: set[str] = set()  # attempts that a complete look-up did not find
        self._just_made: set[str] = set()

    # Each service gives these.

    def headers(self) -> dict[str, str]:
        raise NotImplementedError

    def draft_fields(self, content: Content, mark: str) -> dict[str, Any]:
        """`mark` is new for each share, and lets `find_draft` tell this draft from any other."""
        raise NotImplementedError

    def create_draft(self, fields: dict[str, Any], delivery: Delivery) -> Response | NoResponse:
        raise NotImplementedError

    def publish_draft(self, draft_id: str, delivery: Delivery) -> Response | NoResponse:
        raise NotImplementedError

    def find_draft(self, fields: dict[str, Any]) -> RemoteArticle | None:
        raise NotImplementedError

    def fetch_article(self, article_id: str) -> RemoteArticle:
        """Raises Held if it is gone, or is neither a draft nor on its way to readers."""
        raise NotImplementedError

    def article_in(self, body: dict[str, Any]) -> RemoteArticle:
        raise NotImplementedError

    # The protocol.

    def problems(self, content: Content) -> list[str]:
        if len(content.title) <= self.title_limit:
            return []
        return [f"{self.title} takes a title of up to {self.title_limit:,} characters. Shorten it."]

    def prepare(self, content: Content) -> list[Part]:
        return [Part(content.title, self.draft_fields(content, os.urandom(8).hex())), Part(content.title)]

    def send(self, delivery: Delivery) -> Reply:
        if delivery.earlier:
            return self._publish(delivery)
        answer = self.create_draft(delivery.part.data, delivery)
        if failure := self.reader.failure(answer):
            return failure
        self._just_made.add(draft_id := self._article_from(answer).id)
        return Reply("confirmed", draft_id, "saved as a draft")

    def look_up(self, delivery: Delivery) -> Reply | None:
        if delivery.earlier:
            article = self.fetch_article(delivery.earlier[0].id or "")
            if not article.is_draft:
                return Reply("confirmed", article.id, "found published", url=article.url)
        elif delivery.part.data and (draft := self.find_draft(delivery.part.data)):
            return Reply("confirmed", draft.id, "found among the drafts")
        self._missing.add(delivery.nonce)
        return None

    def can_repeat(self, delivery: Delivery) -> bool:
        return delivery.nonce in self._missing

    def _publish(self, delivery: Delivery) -> Reply:
        draft_id = delivery.earlier[0].id
        try:
            if draft_id is None:
                raise Held("its draft was settled by a link, which does not give its id")
            # Since an earlier run, a person may have sent it, or said wrongly that it never went.
            if draft_id not in self._just_made:
                article = self.fetch_article(draft_id)
                if not article.is_draft:
                    return Reply("confirmed", article.id, "found published", url=article.url)
                delivery = replace(delivery, seconds=max(delivery.seconds - READ_SECONDS, 5))
        except Held as error:
            fix = (
                f"If that lasts, publish it on {self.title} by hand, and give `copydesk reconcile` its link."
            )
            return Reply("refused", detail=error.cause, fix=error.fix or fix)
        self._just_made.discard(draft_id)
        answer = self.publish_draft(draft_id, delivery)
        if failure := self.reader.failure(answer):
            return failure
        article = self._article_from(answer)
        if article.is_draft:
            return Reply("unknown", detail=f"{self.title} took the request, and still calls it a draft")
        return Reply("confirmed", article.id, "published", url=article.url)

    def _article_from(self, answer: Response | NoResponse) -> RemoteArticle:
        """A body of another shape raises, which the publisher records as an unknown outcome."""
        assert isinstance(answer, Response)
        return self.article_in(answer.json())

    # For the services' own methods.

    def write(
        self, method: str, path: str, body: object, delivery: Delivery, headers: Mapping[str, str] = {}
    ) -> Response | NoResponse:
        all_headers = {**self.headers(), **headers}
        return client.send(method, self.server + path, all_headers, seconds=delivery.seconds, json=body)

    def read(self, path: str, what: str) -> Response:
        answer = client.send("GET", self.server + path, self.headers(), seconds=READ_SECONDS)
        return self.reader.require(answer, f"{what} could not be read")


def newsletter_html(content: Content) -> str:
    """The cover, the article, and a link to the page. No template language finds a tag in it."""
    cover, url = content.cover, html.escape(content.url)
    top = ""
    if cover and cover.url and html.escape(cover.url) not in content.article_html:
        top = f'<p><img src="{html.escape(cover.url)}" alt="{html.escape(cover.alt)}"></p>\n'
    page = f'{top}{content.article_html}\n<p><a href="{url}">{url}</a></p>\n'
    # Mail has no stylesheet of ours, and a wide picture would push the text off a phone's screen.
    page = page.replace("<img ", '<img style="max-width:100%;height:auto" ')
    return re.sub(r"<[^<>]*>|\{(?=[{%#])", _without_tag_opening, page)


def plain_subject(title: str) -> str:
    """A subject is a template too, and has no markup: an invisible word joiner parts the signs."""
    return re.sub(r"\{(?=[{%#])", "{\u2060", title)


def _without_tag_opening(found: re.Match[str]) -> str:
    # In text an element parts the signs, since an entity is lost if the service tidies the HTML first.
    return "<span>{</span>" if found[0] == "{" else found[0].replace("{", "&#123;")
