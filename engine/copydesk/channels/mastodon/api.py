"""The requests to a Mastodon server."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct

from copydesk.channels.protocol import Prompts
from copydesk.channels.replies import ReplyReader
from copydesk.errors import Held
from copydesk.net import client
from copydesk.net.client import NoResponse, Response
from copydesk.net.guard import is_loopback
from copydesk.util import log

SCOPES = "read:accounts read:statuses write:statuses write:media"
SHOW_THE_CODE = "urn:ietf:wg:oauth:2.0:oob"  # in place of a redirect, so the browser may be on any machine
UPLOAD_SECONDS = 120
PROCESSING_POLLS = 30
MOST_PAGES = 25

_T = TypeVar("_T")
_SIGN_IN = f"Run `copydesk login NAME`. A token that you make yourself needs the scopes {SCOPES}."


class Profile(Struct):
    id: str
    username: str
    url: str = ""


class Status(Struct):
    id: str
    created_at: datetime
    uri: str = ""
    url: str | None = None
    in_reply_to_id: str | None = None
    reblog: Any = None


class _TextLimits(Struct):
    max_characters: int | None = None


class _MediaLimits(Struct):
    image_size_limit: int = 8_000_000
    image_matrix_limit: int = 4096 * 4096
    description_limit: int = 1500


class _Configuration(Struct):
    statuses: _TextLimits = msgspec.field(default_factory=_TextLimits)
    media_attachments: _MediaLimits = msgspec.field(default_factory=_MediaLimits)


class Instance(Struct):
    domain: str = ""
    uri: str = ""  # what version 1 of the API calls the domain
    version: str = ""
    source_url: str | None = None
    configuration: _Configuration = msgspec.field(default_factory=_Configuration)

    @property
    def name(self) -> str:
        """As it stands in a handle, which may not be the server's address."""
        return (self.domain or self.uri).rpartition("://")[2].rstrip("/").lower()

    @property
    def honours_keys(self) -> bool:
        """Other servers give Mastodon's version as theirs, and ignore `Idempotency-Key`.

        Before 4.6, Mastodon itself posted twice if the repeat came while it still worked on the first.
        """
        found = re.fullmatch(r"(\d+)\.(\d+)\.\d+\S*", self.version)
        is_mastodon = (self.source_url or "").rstrip("/") == "https://github.com/mastodon/mastodon"
        return is_mastodon and found is not None and (int(found[1]), int(found[2])) >= (4, 6)


@dataclass(frozen=True)
class MastodonApi:
    url: str
    token: str = field(repr=False)

    @property
    def reader(self) -> ReplyReader:
        return ReplyReader("Mastodon", (self.token,), {401: _SIGN_IN, 403: _SIGN_IN})

    def profile(self) -> Profile:
        answer = self._ask("GET", "v1/accounts/verify_credentials")
        # Some servers give a wrong token a 422.
        reader = ReplyReader("Mastodon", (self.token,), dict.fromkeys((401, 403, 422), _SIGN_IN))
        return self._read(reader.require(answer, "the token was not accepted"), Profile, "the account")

    def instance(self) -> Instance:
        answer = self._ask("GET", "v2/instance")
        if isinstance(answer, Response) and answer.status == 404:
            answer = self._ask("GET", "v1/instance")
        return self._read(answer, Instance, "the server's limits")

    def post(self, fields: dict[str, Any], key: str, seconds: float) -> Response | NoResponse:
        return self._ask("POST", "v1/statuses", {"Idempotency-Key": key}, json=fields, seconds=seconds)

    def pages(self, account_id: str, seconds: float = 30) -> Iterator[list[Status]]:
        """The account's statuses, the newest page first."""
        query, seen = {"limit": "40"}, set[str]()
        for _ in range(MOST_PAGES):
            answer = self._ask(
                "GET", f"v1/accounts/{_in_path(account_id)}/statuses", params=query, seconds=seconds
            )
            # A server that ignores `max_id` gives the same page again.
            page = [
                one for one in self._read(answer, list[Status], "the account's posts") if one.id not in seen
            ]
            if not page:
                return
            yield page
            seen.update(status.id for status in page)
            query["max_id"] = page[-1].id
        raise Held(f"it is not among the account's latest {len(seen):,} posts")

    def text_of(self, status: Status) -> str:
        """As it was sent. A status's own `content` is HTML."""
        answer = self._ask("GET", f"v1/statuses/{_in_path(status.id)}/source")
        return self._read(answer, _Source, "a post's text").text

    def upload(self, image: bytes, media_type: str, alt: str) -> str:
        """The image's id, once it is ready. One status can use it."""
        file = (f"cover.{media_type.partition('/')[2]}", image, media_type)
        answer = self._ask(
            "POST", "v2/media", files={"file": file}, data={"description": alt}, seconds=UPLOAD_SECONDS
        )
        for _ in range(PROCESSING_POLLS):
            media = self._read(
                self.reader.require(answer, "the cover was not uploaded"), _Media, "the upload"
            )
            if media.url:
                return media.id
            time.sleep(0.01 if is_loopback(self.url) else 2)
            answer = self._ask("GET", f"v1/media/{_in_path(media.id)}")
        raise Held("Mastodon is still processing the cover", fix="Run `copydesk publish` again later.")

    def _ask(
        self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any
    ) -> Response | NoResponse:
        signed = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return client.send(method, f"{self.url}/api/{path}", signed, **options)

    def _read(self, answer: Response | NoResponse, shape: type[_T], what: str) -> _T:
        failure = f"{what} could not be read"
        try:
            return msgspec.json.decode(self.reader.require(answer, failure).body, type=shape, strict=False)
        except msgspec.MsgspecError:
            raise Held(f"{failure}: {self.url} did not answer as Mastodon does") from None


class _Source(Struct):
    text: str


class _Media(Struct):
    id: str
    url: str | None = None  # None while it is being processed


def authorize(url: str, prompts: Prompts) -> str:
    """Register Copydesk as an app of this server, have the person allow it, and return the token."""
    fields = {"client_name": "Copydesk", "redirect_uris": SHOW_THE_CODE, "scopes": SCOPES}
    answer = client.send("POST", f"{url}/api/v1/apps", {}, data=fields)
    app = ReplyReader("Mastodon").require(answer, "the app could not be registered").json()
    if not (app.get("client_id") and (app_secret := str(app.get("client_secret", "")))):
        raise Held(f"{url} did not answer as Mastodon does", fix="Give the server's address with --server.")
    named = {"client_id": app["client_id"], "redirect_uri": SHOW_THE_CODE, "scope": SCOPES}
    prompts.visit(f"{url}/oauth/authorize?{urlencode(named | {'response_type': 'code'})}")
    code = prompts.ask_secret("authorization code")
    log.hide(app_secret, code)
    grant = named | {"grant_type": "authorization_code", "code": code, "client_secret": app_secret}
    again = "A code works once: run the same command again. To give an access token instead, add --token."
    reader = ReplyReader("Mastodon", (app_secret, code), dict.fromkeys((400, 401), again))
    answer = client.send("POST", f"{url}/oauth/token", {}, data=grant)
    token = reader.require(answer, "the code was not accepted").json().get("access_token")
    if not isinstance(token, str):
        raise Held("Mastodon's answer holds no token", fix=again)
    return token


def _in_path(name: str) -> str:
    return quote(name, safe="")
