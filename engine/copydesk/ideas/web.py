"""Downloading feeds and pages, and saying in a user's words why one cannot be had."""

import re
from collections.abc import Mapping
from http.client import responses
from typing import NamedTuple

from copydesk import config
from copydesk.errors import BadInput, Held
from copydesk.net.client import NoResponse, Session
from copydesk.net.polite import PoliteSession, Waits
from copydesk.util import limits, redact

SECONDS = 15.0
NO_ANSWER, NO_CONNECTION = "no whole answer came", "it cannot be fetched"
_REDIRECTS = 10
_SETTING = f"`research.allow_private` in {config.FILE}"


class Unavailable(Held):
    """A feed or page that cannot be had. The cause never holds its address."""


class Download(NamedTuple):
    url: str  # after redirects
    body: bytes
    charset: str | None = None
    media_type: str = ""
    validators: Mapping[str, str] = {}  # the headers that make the next request conditional
    unchanged: bool = False


class Web:
    def __init__(self, *, allow_private: bool, waits: Waits | None = None) -> None:
        session = Session({"User-Agent": "Copydesk (feed reader)"}, _REDIRECTS, not allow_private)
        try:
            session.client_for("https://")
        except Exception:  # Said once here, and not for each feed.
            fix = "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            raise BadInput("the environment's proxy or certificates cannot be used", fix=fix) from None
        self.session = PoliteSession(session, waits)

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Download:
        answer = self.session.get(url, SECONDS, limits.FEED_BYTES, headers)
        if isinstance(answer, NoResponse):
            raise _unavailable(url, answer)
        url = re.sub(r"(?<=://)[^/?#]*@", "", answer.url or url, count=1)
        if answer.status == 304 and headers:
            return Download(url, b"", unchanged=True)
        if not 200 <= answer.status < 300:
            raise Unavailable(
                f"the server answered {answer.status} {responses.get(answer.status, '')}".strip()
            )
        said = answer.headers
        asked = {"If-None-Match": said.get("etag"), "If-Modified-Since": said.get("last-modified")}
        media_type = said.get("content-type", "").partition(";")[0].strip().lower()
        validators = {name: value for name, value in asked.items() if value and value.isascii()}
        return Download(url, answer.body, answer.charset, media_type, validators)


def too_large() -> Unavailable:
    return Unavailable(f"it is larger than the limit of {limits.FEED_BYTES // limits.MB} MB")


def _unavailable(url: str, failure: NoResponse) -> Unavailable:
    said = redact.without_tokens(redact.url_tokens(url), failure.cause)
    causes = {
        "TooLarge": too_large().cause,
        "TooManyRedirects": f"it redirects more than {_REDIRECTS} times",
        "TimeoutError": f"{NO_ANSWER} within {SECONDS:g} seconds",
        "RetryLater": failure.cause,
        "NotWeb": "it leads to something other than a web address",
        "PrivateAddress": f"it leads to a private address, and {_SETTING} is off",
    }
    return Unavailable(causes.get(failure.kind, f"{NO_CONNECTION}: {said[:200]}"))
