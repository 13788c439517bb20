"""Buttondown: the article as an e-mail to a newsletter's subscribers."""

from typing import Any

from copydesk.channels.draft_first import DraftFirstChannel, RemoteArticle, newsletter_html, plain_subject
from copydesk.channels.protocol import Account, Content, Delivery, Reply
from copydesk.errors import Held
from copydesk.net.client import NoResponse, Response

API_VERSION = "2026-04-01"
AS_HTML = "<!-- buttondown-editor-mode: fancy -->"  # without it, Buttondown guesses whether it is Markdown
_NOT_GOING_OUT = ("deleted", "errored", "suppressed")


class ButtondownChannel(DraftFirstChannel):
    title = "Buttondown"
    default_server = "https://api.buttondown.com"
    secret_name = "API key"
    title_limit = 2000

    @staticmethod
    def error_in(response: Response) -> str | None:
        return str(response.json()["detail"]) if "detail" in response.json() else None

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Token {self.secret}", "X-API-Version": API_VERSION}

    def connect(self) -> Account:
        """The key names its newsletter only by a username, which can be changed."""
        name = self.read("/v1/accounts/me", "the account").json()["username"]
        listed = self.read("/v1/newsletters", "the list of newsletters").json()["results"]
        for newsletter in listed:
            if newsletter["username"] == name or len(listed) == 1:
                return Account(newsletter["id"], (newsletter["username"],))
        raise Held(
            f"Buttondown lists no newsletter called {name}", fix="Sign in with the newsletter's own key."
        )

    def draft_fields(self, content: Content, mark: str) -> dict[str, Any]:
        return {
            "status": "draft",  # left out, it is sent at once
            "subject": plain_subject(content.title),
            "body": AS_HTML + newsletter_html(content),
            "canonical_url": content.url,
            "description": plain_subject(content.description),
            "image": (content.cover and content.cover.url) or "",
            "metadata": {"copydesk": mark},
        }

    def create_draft(self, fields: dict[str, Any], delivery: Delivery) -> Response | NoResponse:
        return self.write("POST", "/v1/emails", fields, delivery)

    def publish_draft(self, draft_id: str, delivery: Delivery) -> Response | NoResponse:
        # A repeat has its first try's key. A try after a refusal must not, or it would get that answer again.
        key = f"{draft_id}-{delivery.since.timestamp():.6f}"
        headers = {"X-Idempotency-Key": key, "X-Buttondown-Live-Dangerously": "true"}
        return self.write("POST", f"/v1/emails/{draft_id}/publish", {}, delivery, headers)

    def find_draft(self, fields: dict[str, Any]) -> RemoteArticle | None:
        newest = self.read("/v1/emails?status=draft&ordering=-creation_date", "the list of drafts")
        ours = (email for email in newest.json()["results"] if email.get("metadata") == fields["metadata"])
        return next(map(self.article_in, ours), None)

    def fetch_article(self, article_id: str) -> RemoteArticle:
        email = self.read(f"/v1/emails/{article_id}", "its draft").json()
        if email["status"] in _NOT_GOING_OUT:
            raise Held(f"Buttondown marks the e-mail as {email['status']}")
        return self.article_in(email)

    def article_in(self, body: dict[str, Any]) -> RemoteArticle:
        return RemoteArticle(body["id"], body["status"] == "draft", body.get("absolute_url"))

    def where_to_look(self, first: Reply | None) -> str:
        return "https://buttondown.com/emails"
