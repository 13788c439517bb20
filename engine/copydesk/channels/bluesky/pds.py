"""A session with the server that keeps an account's posts, its PDS. No answer can name another server."""

import time
from dataclasses import dataclass, field
from typing import Any

from copydesk.channels.replies import ReplyReader
from copydesk.errors import Held
from copydesk.net import client
from copydesk.net.client import NoResponse, Response

POSTS = "app.bsky.feed.post"
UPLOAD_SECONDS = 120

_OWN_SERVER = "If the account is on another server, name it with `--server`, or in CI with the _URL variable."
_FIXES = {
    401: "Check that `account` is the handle as it is today. Then make an app password at "
    f"https://bsky.app/settings/app-passwords, and give it to `copydesk login NAME`. {_OWN_SERVER}"
}


@dataclass
class Pds:
    url: str
    identifier: str
    password: str = field(repr=False)
    did: str = ""
    handle: str = ""
    token: str = field(default="", repr=False)

    @property
    def reader(self) -> ReplyReader:
        return ReplyReader("Bluesky", (self.password, self.token), _FIXES)

    def sign_in(self, seconds: float = 30) -> None:
        body = {"identifier": self.did or self.identifier, "password": self.password}
        answer = client.send("POST", self._address("server.createSession"), {}, json=body, seconds=seconds)
        session = self.reader.require(answer, f"{self.identifier} could not sign in").json()
        if not all(isinstance(session.get(key), str) for key in ("did", "handle", "accessJwt")):
            raise Held(f"{self.url} did not answer as a Bluesky server does", fix=_OWN_SERVER)
        if session.get("active") is False:
            raise Held(f"{self.identifier} is deactivated on {self.url}, or has moved", fix=_OWN_SERVER)
        self.did, self.handle, self.token = session["did"], session["handle"], session["accessJwt"]

    def put_post(self, key: str, record: dict[str, Any], seconds: float) -> Response | NoResponse:
        """With `swapRecord` null, the same record again changes nothing, and another is refused."""
        body = {"repo": self.did, "collection": POSTS, "rkey": key, "record": record, "swapRecord": None}
        return self._write("repo.putRecord", {}, seconds, json=body)

    def post(self, key: str, seconds: float) -> dict[str, Any] | None:
        query = {"repo": self.did, "collection": POSTS, "rkey": key}
        answer = client.send("GET", self._address("repo.getRecord"), {}, params=query, seconds=seconds)
        if error_name(answer) == "RecordNotFound":
            return None
        return self.reader.require(answer, "a post could not be looked up").json()

    def upload(self, image: bytes, media_type: str) -> dict[str, Any]:
        answer = self._write("repo.uploadBlob", {"Content-Type": media_type}, UPLOAD_SECONDS, content=image)
        blob = self.reader.require(answer, "the cover was not uploaded").json().get("blob")
        if not isinstance(blob, dict):
            raise Held("the cover was not uploaded: Bluesky's answer names no image")
        return blob

    def did_of(self, handle: str) -> str | None:
        answer = client.send("GET", self._address("identity.resolveHandle"), {}, params={"handle": handle})
        if error_name(answer) in ("InvalidRequest", "HandleNotFound"):
            return None
        did = (
            self.reader.require(answer, f"the mention of @{handle} could not be looked up").json().get("did")
        )
        return did if isinstance(did, str) else None

    def _write(
        self, method: str, headers: dict[str, str], seconds: float, **body: Any
    ) -> Response | NoResponse:
        """A session lasts two hours. A request that is refused for that reason is made again in a new one."""

        def request(seconds: float) -> Response | NoResponse:
            signed = headers | {"Authorization": f"Bearer {self.token}"}
            return client.send("POST", self._address(method), signed, seconds=seconds, **body)

        deadline = time.monotonic() + seconds
        answer = request(seconds)
        if error_name(answer) != "ExpiredToken":
            return answer
        self.sign_in((deadline - time.monotonic()) / 2)
        return request(deadline - time.monotonic())

    def _address(self, method: str) -> str:
        return f"{self.url}/xrpc/com.atproto.{method}"


def error_name(answer: Response | NoResponse) -> object:
    return answer.json().get("error") if isinstance(answer, Response) and answer.status == 400 else None
