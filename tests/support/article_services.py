"""Stand-ins for dev.to, Buttondown and listmonk, from their documentation and source.

Where a service leaves something open, they take the worst reading: Buttondown's mails a sent e-mail again.
Each keeps in `delivered` what readers got, once for each time that they got it.
"""

import json
import re
import uuid
from typing import ClassVar

from copydesk.channels.standin_server import Refused, StandInServer, json_response
from copydesk.net.loopback import Response


class Service(StandInServer):
    error_field: str

    def __init__(self):
        super().__init__()
        self.items, self.delivered = [], []

    def error(self, status, message):
        return json_response({self.error_field: message}, status)

    def require(self, condition, message, status=400):
        if not condition:
            raise Refused(self.error(status, message))

    def fields(self, request, *allowed):
        self.require(request.headers.get_content_type() == "application/json", "not JSON", 415)
        given = json.loads(request.body)
        self.require(set(given) <= set(allowed), f"unknown fields: {set(given) - set(allowed)}", 422)
        return given

    def item(self, key, status=404):
        found = next((item for item in self.items if str(item["id"]) == key), None)
        self.require(found, "not found", status)
        return found


class Devto(Service):
    """Its guards against a repeated title or canonical address are left out, so that only ours are tested."""

    secret, error_field, username = "dv7Kq2Zr9Lw0xTb41mNcY8sE", "error", "ada"
    routes: ClassVar = {
        "me": "GET /api/users/me",
        "draft": "POST /api/articles",
        "publish": "PUT /api/articles/([0-9]+)",
        "find": "GET /api/articles/me/all",
    }

    def answer(self, request, endpoint, groups):
        if request.headers["api-key"] != self.secret:
            return self.error(401, "unauthorized")
        return super().answer(request, endpoint, groups)

    def error(self, status, message):
        if status == 429:
            return Response(429, b"Retry later\n", {"Retry-After": "0"})
        return json_response({"error": message, "status": status}, status)

    def me(self, request):
        return json_response({"type_of": "user", "id": 4711, "username": self.username})

    def draft(self, request):
        article, number = self.fields(request, "article")["article"], 900 + len(self.items)
        tags = article.get("tags", [])
        self.require(0 < len(article["title"]) <= 128, "Title is too long", 422)
        self.require(
            len(tags) <= 4 and all(t.isalnum() and len(t) <= 30 for t in tags), "Tag is invalid", 422
        )
        self.require(not article["body_markdown"].lstrip().startswith("---"), "front matter would win", 422)
        for name in ("canonical_url", "main_image"):
            self.require(
                re.fullmatch(r"https?://\S+", article.get(name) or "http://none"), f"bad {name}", 422
            )
        self.items.append(article | {"id": number, "url": f"https://dev.test/ada/{number}-temp-slug-1"})
        return json_response(self._shown(self._store(self.items[-1], article.get("published", False))), 201)

    def publish(self, request, key):
        article = self.item(key)
        return json_response(
            self._shown(self._store(article, self.fields(request, "article")["article"]["published"]))
        )

    def find(self, request):
        size, page = int(request.query.get("per_page", 30)), int(request.query.get("page", 1))
        ordered = sorted(self.items, key=lambda article: (article["published"], -article["id"]))
        return json_response(ordered[size * (page - 1) : size * page])

    def _store(self, article, published):
        if published and not article.get("published_at"):
            article.update(
                url=article["url"].removesuffix("-temp-slug-1"), published_at="2026-05-04T09:00:00Z"
            )
            self.delivered.append(article)
        article["published"] = published
        return article

    def _shown(self, article):
        """Only the list has `published`."""
        return {"published_at": None} | {
            name: value for name, value in article.items() if name != "published"
        }


class Buttondown(Service):
    secret, error_field, username = "5b1c9e0a-77d2-4f3b-a8c6-e41f0d92b7aa", "detail", "ada"
    routes: ClassVar = {
        "me": "GET /v1/accounts/me",
        "newsletters": "GET /v1/newsletters",
        "draft": "POST /v1/emails",
        "publish": "POST /v1/emails/([^/]+)/publish",
        "find": "GET /v1/emails",
        "email": "GET /v1/emails/([^/]+)",
    }

    def __init__(self):
        super().__init__()
        self.answers = {}

    def answer(self, request, endpoint, groups):
        if request.headers["Authorization"] != f"Token {self.secret}":
            return self.error(401, "Invalid token.")
        key = request.headers["X-Idempotency-Key"] or uuid.uuid4()
        if key not in self.answers:
            self.answers[key] = super().answer(request, endpoint, groups)
        return self.answers[key]

    def me(self, request):
        return json_response({"username": self.username, "email_address": "ada@blog.example"})

    def newsletters(self, request):
        listed = [{"id": "news_other", "username": "other"}, {"id": "news_01", "username": self.username}]
        return json_response({"results": listed, "count": 2})

    def draft(self, request):
        email = self.fields(
            request, "subject", "body", "status", "canonical_url", "description", "image", "metadata"
        )
        self.require(0 < len(email["subject"]) <= 2000, "subject", 422)
        self.require(not email["body"].lstrip().startswith("---"), "body_contains_frontmatter")
        key = f"em_{uuid.uuid4().hex}"
        email |= {"id": key, "absolute_url": f"https://buttondown.test/ada/archive/{key}/"}
        self.items.append(email)
        if email.setdefault("status", "about_to_send") != "draft":
            self.delivered.append(email)
        return json_response(email, 201)

    def publish(self, request, key):
        email = self.item(key)
        self.fields(request)
        email["status"] = "about_to_send"
        self.delivered.append(email)
        return json_response(email)

    def find(self, request):
        found = [email for email in self.items if request.query.get("status") in (None, email["status"])]
        order = -1 if request.query.get("ordering") == "-creation_date" else 1
        return json_response({"results": found[::order][:100], "count": len(found)})

    def email(self, request, key):
        return json_response(self.item(key))


class Listmonk(Service):
    secret, error_field, username = "copydesk:Xq41mNcY8sEfH3uJ7kq2Zr9Lw0xT", "message", "ada"
    routes: ClassVar = {
        "lists": "GET /api/lists",
        "draft": "POST /api/campaigns",
        "publish": "PUT /api/campaigns/([0-9]+)/status",
        "find": "GET /api/campaigns",
        "campaign": "GET /api/campaigns/([0-9]+)",
    }

    def answer(self, request, endpoint, groups):
        if request.headers["Authorization"] != f"token {self.secret}":
            return self.error(403, "invalid API credentials")
        return super().answer(request, endpoint, groups)

    def lists(self, request):
        named = enumerate(["Customers", self.username], 1)
        results = [{"id": number, "uuid": str(uuid.UUID(int=number)), "name": name} for number, name in named]
        return json_response({"data": {"results": results, "total": 2}})

    def draft(self, request):
        campaign = self.fields(
            request, "name", "subject", "lists", "type", "content_type", "body", "template_id"
        )
        self.require(0 < len(campaign["name"].encode()) <= 200, "Invalid length for name.")
        self.require(campaign["lists"] and set(campaign["lists"]) <= {1, 2}, "Invalid list IDs.")
        self.require(
            not re.search(r"\{\{|@TrackLink", campaign["subject"] + campaign["body"]), "It is a template."
        )
        self.items.append(campaign | {"id": len(self.items) + 1, "status": "draft"})
        return json_response({"data": self.items[-1]})

    def publish(self, request, key):
        campaign = self.item(key, 400)
        self.require(self.fields(request, "status")["status"] == "running", "not supported here")
        self.require(
            campaign["status"] in ("draft", "paused"), "Only paused campaigns and drafts can be started."
        )
        campaign["status"] = "running"
        self.delivered.append(campaign)
        return json_response({"data": campaign})

    def find(self, request):
        found = [one for one in self.items[::-1] if request.query.get("query", "") in one["name"]]
        return json_response({"data": {"results": found[:20], "total": len(found)}})

    def campaign(self, request, key):
        return json_response({"data": self.item(key, 400)})
