"""Stand-ins for Slack, Discord, a user's own webhook, and the service behind the example plug-in."""

import html
import json
import re
from typing import ClassVar

from standardwebhooks import Webhook, WebhookVerificationError

from copydesk.channels.standin_server import json_response
from copydesk.net.loopback import Response
from support.article_services import Service


class Slack(Service):
    secret, path = "", "/services/T024BE7LD/B4QKM9ZP2/xq41mncyasefhxujkqzrlwxt"
    routes: ClassVar = {"post": f"POST {path}"}

    def error(self, status, message):
        words = {404: "no_service", 429: "rate_limited", 500: "rollup_error"}.get(status, "invalid_payload")
        return Response(status, words.encode(), {"Retry-After": "0"} if status == 429 else {})

    def post(self, request):
        message = self.fields(request, "text", "mrkdwn", "unfurl_links", "link_names")
        self.require(message.get("text"), "no_text")
        pings = re.findall(r"<[!@][^>]+>" + r"|@\w+" * bool(message.get("link_names")), message["text"])
        self.delivered.append({"text": html.unescape(message["text"]), "pings": pings})
        return Response(200, b"ok")


class Discord(Service):
    secret, error_field = "", "message"
    path = "/api/webhooks/223704706495545344/fmnbvcxzlkjhgfdsapoiuytrewqazwsxedc"
    routes: ClassVar = {"webhook": f"GET {path}", "post": f"POST {path}"}

    def error(self, status, message):
        return json_response(
            {"message": message, "code": 0} | ({"retry_after": 0.01} if status == 429 else {}), status
        )

    def webhook(self, request):
        *_, number, token = self.path.split("/")
        return json_response(
            {"id": number, "token": token, "channel_id": "1997", "guild_id": "1990", "name": "Blog"}
        )

    def post(self, request):
        message = self.fields(request, "content", "allowed_mentions")
        self.require(0 < len(message["content"]) <= 2000, "Invalid Form Body")
        allowed = message.get("allowed_mentions", {"parse": ["everyone", "users", "roles"]}).get("parse")
        pings = re.findall(r"@everyone|@here|<@&?\d+>", message["content"]) if allowed else []
        self.delivered.append({"text": message["content"], "pings": pings})
        if request.query.get("wait") != "true":
            return Response(204)
        return json_response({"id": str(5000 + len(self.delivered)), "channel_id": "1997"})


class Receiver(Service):
    """The specification's own library checks the signature. Its errors repeat its address, as many do."""

    secret, path = "whsec_c2VjcmV0LWZvci10aGUtdGVzdC1vbmx5", "/hooks/quietword/"
    routes: ClassVar = {"post": f"POST {path}"}

    def error(self, status, message):
        return Response(status, f"Cannot POST {self.path}".encode(), {"Retry-After": "0"})

    def post(self, request):
        try:
            event = Webhook(self.secret).verify(request.body, dict(request.headers))
        except WebhookVerificationError:
            return self.error(401, "")
        self.require(event["nonce"] == request.headers["webhook-id"], "")
        self.delivered.append(event)
        return Response(204)


class Noticeboard(Service):
    secret, error_field = "nb-7kq2Zr9Lw0xTb41m", "error"
    routes: ClassVar = {"post": "POST /notes"}

    def post(self, request):
        self.require(request.headers["Authorization"] == f"Bearer {self.secret}", "who?", 401)
        self.delivered.append(json.loads(request.body))
        return json_response(
            {"id": str(len(self.delivered)), "url": f"https://board.test/{len(self.delivered)}"}
        )
