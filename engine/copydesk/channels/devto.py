"""dev.to, or another Forem: the article as Markdown, with the page as its canonical address."""

import json
import re
from collections.abc import Iterator
from typing import Any

from copydesk.channels.draft_first import DraftFirstChannel, RemoteArticle
from copydesk.channels.protocol import Account, Content, Delivery, Reply
from copydesk.errors import Held
from copydesk.net.client import NoResponse, Response

BODY_BYTES = 800 * 1024
TAGS, TAG_LENGTH = 4, 30
PAGE_SIZE, PAGES = 100, 10


class DevtoChannel(DraftFirstChannel):
    title = "dev.to"
    default_server = "https://dev.to"
    secret_name = "API key"
    title_limit = 128

    @staticmethod
    def error_in(response: Response) -> str | None:
        """The rate limiter answers in plain text."""
        return response.json().get("error") or ("" if response.status == 429 else None)

    def headers(self) -> dict[str, str]:
        return {
            "api-key": self.secret,
            "Accept": "application/vnd.forem.api-v1+json",
            "User-Agent": "Copydesk",
        }

    def connect(self) -> Account:
        user = self.read("/api/users/me", "the account").json()
        return Account(str(user["id"]), (user["username"],))

    def problems(self, content: Content) -> list[str]:
        too_long = len(content.article.encode()) > BODY_BYTES
        return super().problems(content) + ["dev.to takes an article of up to 800 KB. Split it."] * too_long

    def draft_fields(self, content: Content, mark: str) -> dict[str, Any]:
        return {
            "title": content.title,
            "body_markdown": content.article,
            "published": False,
            "canonical_url": content.url,
            "description": content.description,
            "tags": _tags(content.tags),
            "main_image": content.cover.url if content.cover else None,
        }

    def create_draft(self, fields: dict[str, Any], delivery: Delivery) -> Response | NoResponse:
        return self.write("POST", "/api/articles", {"article": fields}, delivery)

    def publish_draft(self, draft_id: str, delivery: Delivery) -> Response | NoResponse:
        return self.write("PUT", f"/api/articles/{draft_id}", {"article": {"published": True}}, delivery)

    def find_draft(self, fields: dict[str, Any]) -> RemoteArticle | None:
        """There is no field for a mark. The text counts too, since dev.to makes drafts from a blog's feed."""
        keys = ("title", "canonical_url", "body_markdown")
        same = (a for a in self._articles() if all(str(a[k]).split() == fields[k].split() for k in keys))
        return next(map(self.article_in, same), None)

    def fetch_article(self, article_id: str) -> RemoteArticle:
        """Asking by id would hide a draft."""
        for article in map(self.article_in, self._articles()):
            if article.id == article_id:
                return article
        raise Held("dev.to no longer lists its draft")

    def article_in(self, body: dict[str, Any]) -> RemoteArticle:
        is_published = body.get("published", body.get("published_at"))
        return RemoteArticle(str(body["id"]), not is_published, body["url"])

    def where_to_look(self, first: Reply | None) -> str:
        return f"the dashboard of {self.account} on dev.to"

    def _articles(self) -> Iterator[dict[str, Any]]:
        """Drafts first, then the newest."""
        for page in range(1, PAGES + 1):
            path = f"/api/articles/me/all?page={page}&per_page={PAGE_SIZE}"
            yield from (listed := json.loads(self.read(path, "the list of articles").body))
            if len(listed) < PAGE_SIZE:
                return


def _tags(tags: tuple[str, ...]) -> list[str]:
    """The first that fit, in letters and digits alone, with C++ and C# spelt as they are there."""
    spelt = (re.sub(r"(?<=\w)#", "sharp", tag.lower().replace("++", "pp")) for tag in tags)
    plain = dict.fromkeys(re.sub(r"[\W_]", "", tag) for tag in spelt)
    return [tag for tag in plain if 0 < len(tag) <= TAG_LENGTH][:TAGS]
