"""A stand-in for a Mastodon server with one account."""

import json
import secrets
import time
from email import message_from_bytes, policy
from html import escape
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from copydesk.channels.mastodon import text_format
from copydesk.channels.standin_server import JsonFolder, Refused, StandInServer, json_response
from copydesk.net.loopback import Request, Response
from copydesk.util import clock

DOMAIN = "mastodon.test"
HANDLE = f"you@{DOMAIN}"
TOKEN = "rehearsal-Zk3v9Qx7-token"
KEY_SECONDS = 3600
IMAGE_BYTES = 16 * 2**20

_ACCOUNT = {"id": "1001", "username": "you", "acct": "you", "url": f"https://{DOMAIN}/@you"}


class MastodonStandIn(StandInServer):
    routes: ClassVar = {
        "register": "POST /api/v1/apps",
        "allow": "GET /oauth/authorize",
        "token": "POST /oauth/token",
        "profile": "GET /api/v1/accounts/verify_credentials",
        "instance": "GET /api/v[12]/instance/?",
        "upload": "POST /api/v2/media",
        "processing": "GET /api/v1/media/([0-9]+)",
        "post": "POST /api/v1/statuses",
        "find": f"GET /api/v1/accounts/{_ACCOUNT['id']}/statuses",
        "source": "GET /api/v1/statuses/([0-9]+)/source",
    }

    def __init__(self, folder: Path, limit: int | None = 500) -> None:
        super().__init__()
        self.limit, self.version = limit, "4.6.0"
        self.statuses, self.media = JsonFolder(folder / "posts"), JsonFolder(folder / "media")
        self._secrets: dict[str, str] = {}  # of each app, by its id
        self._codes: dict[str, tuple[str, str]] = {}  # the app and the scopes that each was given for
        self._scopes = {TOKEN: "read write"}

    def posts(self) -> list[dict[str, Any]]:
        """Oldest first, with the `text` as it was sent."""
        return self.statuses.all()

    def register(self, request: Request) -> Response:
        fields, app = _fields(request), secrets.token_urlsafe()
        self._require(fields.get("client_name") and fields.get("redirect_uris"), "The app is not described")
        self._secrets[app] = secrets.token_urlsafe()
        return json_response({"id": "1", "client_id": app, "client_secret": self._secrets[app]})

    def allow(self, request: Request) -> Response:
        """The person agrees at once, and the page is the code."""
        app, code = request.query.get("client_id", ""), secrets.token_urlsafe()
        self._require(
            app in self._secrets and request.query.get("response_type") == "code", "invalid_client", 400
        )
        self._codes[code] = app, request.query.get("scope", "read")
        return Response(200, code.encode(), {"Content-Type": "text/plain"})

    def token(self, request: Request) -> Response:
        fields, token = _fields(request), secrets.token_urlsafe()
        app, scopes = self._codes.pop(fields.get("code", ""), ("", ""))
        given = [fields.get(name) for name in ("grant_type", "client_id", "client_secret")]
        self._require(app and given == ["authorization_code", app, self._secrets[app]], "invalid_grant", 400)
        self._scopes[token] = scopes
        return json_response({"access_token": token, "token_type": "Bearer", "scope": scopes})

    def profile(self, request: Request) -> Response:
        self._authorize(request, "read:accounts")
        return json_response(_ACCOUNT)

    def instance(self, request: Request) -> Response:
        limits = {
            "statuses": {"max_characters": self.limit},
            "media_attachments": {"image_size_limit": IMAGE_BYTES},
        }
        software = {"version": self.version, "source_url": "https://github.com/mastodon/mastodon"}
        return json_response(
            {"domain": DOMAIN, "configuration": limits, "api_versions": {"mastodon": 7}, **software}
        )

    def upload(self, request: Request) -> Response:
        self._authorize(request, "write:media")
        fields, number = _fields(request), _new_id()
        self._require(0 < len(fields.get("file", b"")) <= IMAGE_BYTES, "The file is missing or too large")
        self._require(len(alt := fields.get("description", "")) <= 1500, "The description is too long")
        media = {"id": number, "type": "image", "description": alt, "url": f"https://{DOMAIN}/media/{number}"}
        self.media.put(number, media)
        return json_response(media)

    def processing(self, request: Request, number: str) -> Response:
        self._authorize(request, "write:media")
        return json_response(self._found(self.media.get(number)))

    def post(self, request: Request) -> Response:
        self._authorize(request, "write:statuses")
        fields, key, number, posts = (
            _fields(request),
            request.headers.get("Idempotency-Key"),
            _new_id(),
            self.posts(),
        )
        for status in posts:
            if key and status["key"] == key and clock.now().timestamp() - status["time"] < KEY_SECONDS:
                return json_response(_public(status))
        text, parent = fields.get("status", "").strip(), fields.get("in_reply_to_id")
        media = [self.media.get(one) for one in fields.get("media_ids", [])]
        used = [one for status in posts for one in status["media_attachments"]]
        self._require(text, "Validation failed: Text can't be blank")
        is_short = self.limit is None or text_format.length(text) <= self.limit
        self._require(is_short, f"Validation failed: Text character limit of {self.limit} exceeded")
        self._require(all(one and one not in used for one in media), "Media not found or already attached")
        self._require(not parent or self.statuses.get(parent), "The post to reply to does not exist", 404)
        link, now = f"{_ACCOUNT['url']}/{number}", clock.now()
        status = {
            "id": number,
            "url": link,
            "uri": link,
            "created_at": now.isoformat(),
            "in_reply_to_id": parent,
        }
        status |= {"language": fields.get("language"), "media_attachments": media, "text": text}
        self.statuses.put(number, status | {"key": key, "time": now.timestamp()})
        return json_response(_public(status))

    def find(self, request: Request) -> Response:
        self._authorize(request, "read:statuses")
        before, most = request.query.get("max_id"), min(int(request.query.get("limit", 20)), 40)
        found = [_public(status) for status in self.posts()[::-1] if not before or status["id"] < before]
        return json_response(found[:most])

    def source(self, request: Request, number: str) -> Response:
        self._authorize(request, "read:statuses")
        return json_response(
            {"id": number, "text": self._found(self.statuses.get(number))["text"], "spoiler_text": ""}
        )

    def _authorize(self, request: Request, scope: str) -> None:
        granted = self._scopes.get(
            request.headers.get("Authorization", "").removeprefix("Bearer "), ""
        ).split()
        self._require(granted, "The access token is invalid", 401)
        self._require(
            {scope, scope.partition(":")[0]} & {*granted}, "This is outside the authorized scopes", 403
        )

    def _found(self, value: dict[str, Any] | None) -> dict[str, Any]:
        self._require(value, "Record not found", 404)
        return value or {}

    def _require(self, condition: object, message: str, status: int = 422) -> None:
        if not condition:
            raise Refused(self.error(status, message))


def _public(status: dict[str, Any]) -> dict[str, Any]:
    shown = {name: value for name, value in status.items() if name not in ("text", "key", "time")}
    return shown | {"account": _ACCOUNT, "content": f"<p>{escape(status['text'])}</p>", "reblog": None}


def _new_id() -> str:
    return str(time.time_ns() // 16)


def _fields(request: Request) -> dict[str, Any]:
    """Mastodon takes JSON and both kinds of form."""
    if request.headers.get_content_type() == "application/json":
        return dict(json.loads(request.body))
    if request.headers.get_content_maintype() == "multipart":
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        fields: dict[str, Any] = {}
        for part in message_from_bytes(head + request.body, policy=policy.HTTP).iter_parts():
            value: Any = part.get_payload(decode=True)
            name = str(part.get_param("name", header="content-disposition"))
            fields[name] = value if part.get_filename() else value.decode()
        return fields
    pairs = parse_qsl(request.body.decode())
    return {**dict(pairs), "media_ids": [value for name, value in pairs if name == "media_ids[]"]}
