"""A stand-in for a Bluesky PDS. Unlike the real one, it also refuses a post that readers would see broken."""

import base64
import hashlib
import json
import re
import secrets
import time
from pathlib import Path
from typing import Any, ClassVar

from copydesk.channels.short_posts import graphemes
from copydesk.channels.standin_server import JsonFolder, Refused, StandInServer, json_response
from copydesk.net.loopback import Request, Response

HANDLE = "you.test"
DID = "did:plc:rehearsal234567rehearsal"
PASSWORD = "abcd-efgh-ijkl-mnop"

_POSTS = "app.bsky.feed.post"
_XRPC = r"/xrpc/com\.atproto"


class BlueskyStandIn(StandInServer):
    routes: ClassVar = {
        "session": rf"POST {_XRPC}\.server\.createSession",
        "resolve": rf"GET {_XRPC}\.identity\.resolveHandle",
        "upload": rf"POST {_XRPC}\.repo\.uploadBlob",
        "post": rf"POST {_XRPC}\.repo\.putRecord",
        "find": rf"GET {_XRPC}\.repo\.getRecord",
    }

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.handle = HANDLE
        self.records, self.blobs = JsonFolder(folder / "posts"), JsonFolder(folder / "blobs")
        self._is_live: dict[str, bool] = {}

    def posts(self) -> list[dict[str, Any]]:
        """Oldest first, each as `getRecord` gives it."""
        return self.records.all()

    def expire_sessions(self) -> None:
        self._is_live = dict.fromkeys(self._is_live, False)

    def error(self, status: int, message: str) -> Response:
        return _refusal(message.replace(" ", ""), message, status).response

    def session(self, request: Request) -> Response:
        body = json.loads(request.body)
        if str(body.get("identifier")).lower() not in (self.handle, DID) or body.get("password") != PASSWORD:
            raise _refusal("AuthenticationRequired", "Invalid identifier or password", 401)
        access = _jwt()
        self._is_live[access] = True
        return json_response({"did": DID, "handle": self.handle, "accessJwt": access, "refreshJwt": _jwt()})

    def resolve(self, request: Request) -> Response:
        _require(request.query.get("handle") == self.handle, "Unable to resolve handle")
        return json_response({"did": DID})

    def upload(self, request: Request) -> Response:
        self._authorize(request)
        link, media_type = _cid(request.body, codec=0x55), request.headers.get_content_type()
        blob = {"$type": "blob", "ref": {"$link": link}, "mimeType": media_type, "size": len(request.body)}
        self.blobs.put(link, blob)
        return json_response({"blob": blob})

    def post(self, request: Request) -> Response:
        self._authorize(request)
        body = json.loads(request.body)
        key, record = str(body.get("rkey")), body.get("record", {})
        _require((body.get("repo"), body.get("collection")) == (DID, _POSTS), "Not this account's posts")
        _require(re.fullmatch("[2-7a-j][2-7a-z]{12}", key), "The record key must be a TID")
        self._check(record)
        cid = _cid(json.dumps(record, sort_keys=True).encode(), codec=0x71)
        old, name = self.records.get(key), {"uri": f"at://{DID}/{_POSTS}/{key}", "cid": cid}
        if old and old["cid"] != cid and body.get("swapRecord", old["cid"]) != old["cid"]:
            raise _refusal("InvalidSwap", f"Record was at {old['cid']}")
        self.records.put(key, name | {"value": record})
        return json_response(name)

    def find(self, request: Request) -> Response:
        found = self.records.get(request.query.get("rkey"))
        if not found or request.query.get("repo") not in (DID, self.handle):
            raise _refusal("RecordNotFound", "Could not locate record")
        return json_response(found)

    def _authorize(self, request: Request) -> None:
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if not token:
            raise _refusal("AuthMissing", "Authentication Required", 401)
        if not self._is_live.get(token):
            raise _refusal("ExpiredToken" if token in self._is_live else "InvalidToken", "Token is not valid")

    def _check(self, record: dict[str, Any]) -> None:
        text, created = record.get("text", ""), str(record.get("createdAt"))
        _require(record.get("$type") == _POSTS and text.strip(), "A post needs its type and a text")
        _require(graphemes(text) <= 300 and len(text.encode()) <= 3000, "The text is too long")
        _require(re.fullmatch(r"[\d-]{10}T[\d:.]+(Z|[+-]\d\d:\d\d)", created), "createdAt needs a time zone")
        _require(len(record.get("langs", [])) <= 3, "A post has at most three languages")
        for place in (facet["index"] for facet in record.get("facets", [])):
            _require(
                0 <= place["byteStart"] < place["byteEnd"] <= len(text.encode()), "A facet is off the text"
            )
        for named in (record["reply"][role] for role in ("root", "parent") if record.get("reply")):
            post = self.records.get(named["uri"].rpartition("/")[2])
            _require(post and (post["uri"], post["cid"]) == (named["uri"], named["cid"]), "No such parent")
        embed = record.get("embed") or {}
        if thumbnail := embed.get("external", {}).get("thumb"):
            self._check_image(thumbnail, 1_000_000)
        for image in embed.get("images", []):
            _require("alt" in image, "An image needs its alt text")
            self._check_image(image["image"], 2_000_000)

    def _check_image(self, blob: dict[str, Any], most_bytes: int) -> None:
        if self.blobs.get(blob["ref"]["$link"]) != blob:
            raise _refusal("BlobNotFound", "Could not find blob")
        _require(
            blob["mimeType"].startswith("image/") and blob["size"] <= most_bytes, "The image is too large"
        )


def _refusal(name: str, message: str, status: int = 400) -> Refused:
    return Refused(json_response({"error": name, "message": message}, status))


def _require(condition: object, message: str) -> None:
    if not condition:
        raise _refusal("InvalidRequest", message)


def _cid(data: bytes, codec: int) -> str:
    digest = bytes([1, codec, 0x12, 32]) + hashlib.sha256(data).digest()
    return "b" + base64.b32encode(digest).decode().lower().rstrip("=")


def _jwt() -> str:
    """Unsigned. Clients read only its expiry."""
    claims = {"sub": DID, "exp": int(time.time()) + 7200, "jti": secrets.token_hex(8)}
    pieces = (json.dumps({"alg": "none"}), json.dumps(claims), "rehearsal")
    return ".".join(base64.urlsafe_b64encode(piece.encode()).decode().rstrip("=") for piece in pieces)
