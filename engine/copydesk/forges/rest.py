"""Calls to a forge's API. The environment alone says which server gets the token."""

import os
import re
import time
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from copydesk.channels.credentials import server_variable
from copydesk.errors import BadInput, Held
from copydesk.net import client
from copydesk.util import log
from copydesk.util.text import one_line

T = TypeVar("T")

TOKEN, URL = "COPYDESK_FORGE_TOKEN", "COPYDESK_FORGE_URL"
PATIENCE = 90  # seconds that one command waits, in all, for a forge that asks it to
_MAX_PAGES = 200
# If `forge.kind` chose the service, a commit could send the token to the other. So the token's form does.
_PUBLIC = {
    "github": (r"gh[pousr]_|github_pat_", "https://api.github.com"),
    "gitlab": (r"glpat-", "https://gitlab.com"),
}


class ForgeRefusal(Held):
    def __init__(self, status: int, cause: str, fix: str) -> None:
        super().__init__(cause, fix=fix)
        self.status = status


def has_token() -> bool:
    return bool(os.environ.get(TOKEN, "").strip())


class RestApi:
    def __init__(
        self, kind: str, suffix: str, page_size: Mapping[str, int], headers: Mapping[str, str]
    ) -> None:
        self._token = os.environ.get(TOKEN, "").strip()
        if not self._token:
            raise Held(f"{TOKEN} is not set, so the forge cannot be asked", fix="Set it to an access token.")
        log.hide(self._token)
        if not re.fullmatch(r"[!-~]+", self._token):
            raise BadInput(f"{TOKEN} holds a space or a sign that no token has", fix="Copy the token again.")
        self.root = _api_root(kind, suffix, self._token)
        self._headers = {"Authorization": f"Bearer {self._token}", "User-Agent": "copydesk", **headers}
        self._page_size, self._waited = page_size, 0.0

    def get(self, path: str, shape: type[T], **query: Any) -> T:
        return self._decode(self._request("GET", path, params=query), path, shape)

    def find(self, path: str, shape: type[T], absent: int = 404) -> T | None:
        try:
            return self.get(path, shape)
        except ForgeRefusal as refusal:
            if refusal.status != absent:
                raise
            return None

    def write(self, method: str, path: str, shape: type[T], **body: str) -> T:
        return self._decode(self._request(method, path, json=body), path, shape)

    def every(self, path: str, shape: type[T], **query: Any) -> list[T]:
        """A whole list. Pages are asked for by number, so no link in an answer can lead the token away."""
        found: list[T] = []
        for page in range(1, _MAX_PAGES + 1):
            answer = self._request("GET", path, params={**query, **self._page_size, "page": page})
            # Gitea writes an empty list as null.
            items: list[T] = self._decode(answer, path, list[shape] | None) or []  # type: ignore[valid-type,arg-type]
            found += items
            if not self._has_more(answer.headers, bool(items)):
                return found
        raise Held(f"the forge's list at {path} does not end", fix=f"Check {URL}.")

    def _has_more(self, headers: Mapping[str, str], had_items: bool) -> bool:
        if 'rel="next"' in headers.get("link", "") or headers.get("x-next-page"):
            return True
        # Gitea's reviews send no link, and its totals count rows that it hides. So an empty page ends them.
        return had_items and "x-total-count" in headers

    def wait(self, seconds: float, why: str) -> None:
        self._waited += seconds
        if self._waited > PATIENCE:
            raise Held(f"the forge {why}", fix=f"Try again in {max(1, round(seconds / 60))} min.")
        time.sleep(seconds)

    def _request(self, method: str, path: str, **options: Any) -> client.Response:
        host = urlsplit(self.root).netloc
        while True:
            answer = client.send(method, self.root + path, self._headers, **options)
            if isinstance(answer, client.NoResponse):
                cause = f"the forge at {host} cannot be reached ({answer.kind})"
                raise Held(cause, fix=f"Try again, or check {URL}.")
            if answer.status in (200, 201):
                return answer
            if (seconds := _asked_wait(answer)) is None:
                raise self._refusal(answer, f"{method} {path}", host)
            self.wait(seconds, "is limiting this token's requests")

    def _refusal(self, answer: client.Response, request: str, host: str) -> ForgeRefusal:
        said = one_line(str(answer.json().get("message") or "")).replace(self._token, "***")[:200]
        fix = {
            401: f"Put a valid token in {TOKEN}.",
            403: f"Give the token in {TOKEN} the right to do this.",
            404: "Check the number, `forge.repo`, and that the token may see the repository.",
        }.get(answer.status, "Try again.")
        if 300 <= answer.status < 400:
            fix = f"The token follows no redirect. If something moved, correct `forge.repo` or {URL}."
        cause = f"the forge at {host} answered {answer.status} to {request}{f': {said}' if said else ''}"
        return ForgeRefusal(answer.status, cause, fix)

    def _decode(self, answer: client.Response, path: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(answer.body, type=shape)
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
            flaw = str(error).replace(self._token, "***")[:200]
            cause = f"the forge's answer at {path} makes no sense: {flaw}"
            raise Held(cause, fix=f"Check `forge.kind` and {URL}.") from None


def _api_root(kind: str, suffix: str, token: str) -> str:
    form, public = _PUBLIC.get(kind, (None, None))
    server = server_variable("forge") or (public if form and re.match(form, token) else None)
    if server is None:
        raise Held(
            f"{TOKEN} is set, but nothing outside the repository says which server it is for",
            fix=f"Set {URL} to that server's address{f', such as {public}' if public else ''}.",
        )
    server = re.sub(r"/api/v\d\Z", "", server.rstrip("/"))
    # GitHub's own hosts have no suffix.
    if re.fullmatch(r"https://(api\.)?(github|[\w-]+\.ghe)\.com", server):
        return "https://api." + server.removeprefix("https://").removeprefix("api.")
    return server + suffix


def _asked_wait(answer: client.Response) -> float | None:
    """The seconds until a rate limit ends, or None if the answer is no such limit."""
    headers = answer.headers
    after = headers.get("retry-after", "")
    is_spent = "0" in (headers.get("x-ratelimit-remaining"), headers.get("ratelimit-remaining"))
    is_limit = after or is_spent or b"rate limit" in answer.body
    if answer.status != 429 and not (answer.status == 403 and is_limit):
        return None
    if after.isdecimal():
        return max(1, int(after))
    reset = headers.get("x-ratelimit-reset") or headers.get("ratelimit-reset", "")
    return max(1, int(reset) - time.time()) if is_spent and reset.isdecimal() else 60
