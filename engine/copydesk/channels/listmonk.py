"""listmonk: the article as a campaign. `account` is the list, so an approval names who gets the mail."""

from typing import Any

from copydesk.channels.draft_first import DraftFirstChannel, RemoteArticle, newsletter_html, plain_subject
from copydesk.channels.protocol import Account, ChannelOptions, Content, Delivery, Reply
from copydesk.errors import Held
from copydesk.net.client import NoResponse, Response

NAME_LENGTH = 40  # of the title in a campaign's name, which may have 200 bytes


class ListmonkOptions(ChannelOptions, frozen=True):
    template: int | None = None  # left out: listmonk's default one


class ListmonkChannel(DraftFirstChannel):
    title = "listmonk"
    Options = ListmonkOptions
    secret_name = "API user and token, as USER:TOKEN"
    account_prompt = "name or number of the list"
    title_limit = 1000
    _list_id: int

    @staticmethod
    def error_in(response: Response) -> str | None:
        return response.json().get("message")

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"token {self.secret}"}

    def connect(self) -> Account:
        lists = self._results("/api/lists?per_page=all", "the lists")
        wanted = self.account.casefold()
        named = [one for one in lists if wanted in (one["name"].casefold(), str(one["id"]))]
        if len(named) != 1:
            known = ", ".join(f"{one['name']} ({one['id']})" for one in lists[:20]) or "none"
            raise Held(
                f"this user of listmonk sees {'several lists' if named else 'no list'} called {self.account}",
                fix=f"Set `account` to the name or number of one of these: {known}.",
            )
        self._list_id = named[0]["id"]
        return Account(named[0]["uuid"], (named[0]["name"], str(self._list_id)))

    def draft_fields(self, content: Content, mark: str) -> dict[str, Any]:
        return {
            "name": f"{content.title[:NAME_LENGTH]} {mark}",
            "subject": plain_subject(content.title),
            "lists": [self._list_id],
            "type": "regular",
            "content_type": "html",
            # listmonk turns an address that is followed by this word into a template's call.
            "body": newsletter_html(content).replace("@TrackLink", "&#64;TrackLink"),
        } | ({"template_id": self.options.template} if self.options.template else {})

    def create_draft(self, fields: dict[str, Any], delivery: Delivery) -> Response | NoResponse:
        return self.write("POST", "/api/campaigns", fields, delivery)

    def publish_draft(self, draft_id: str, delivery: Delivery) -> Response | NoResponse:
        return self.write("PUT", f"/api/campaigns/{draft_id}/status", {"status": "running"}, delivery)

    def find_draft(self, fields: dict[str, Any]) -> RemoteArticle | None:
        path = f"/api/campaigns?no_body=true&query={fields['name'].split()[-1]}"
        ours = (one for one in self._results(path, "the campaigns") if one["name"] == fields["name"])
        return next((self.article_in({"data": one}) for one in ours), None)

    def fetch_article(self, article_id: str) -> RemoteArticle:
        """One that a person paused or cancelled has gone out, in part, and is never started again."""
        return self.article_in(self.read(f"/api/campaigns/{article_id}?no_body=true", "its draft").json())

    def article_in(self, body: dict[str, Any]) -> RemoteArticle:
        number, status = body["data"]["id"], body["data"]["status"]
        return RemoteArticle(str(number), status == "draft", f"{self.server}/admin/campaigns/{number}")

    def where_to_look(self, first: Reply | None) -> str:
        return f"the campaigns for the list {self.account} in listmonk"

    def _results(self, path: str, what: str) -> list[dict[str, Any]]:
        data = self.read(path, what).json()["data"]
        return list((data and data["results"]) or ())
