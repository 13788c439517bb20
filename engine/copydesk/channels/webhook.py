"""A webhook of the user's own: JSON, signed as the Standard Webhooks specification says."""

import base64
import hmac
import json

from copydesk.channels.protocol import Account, Content, Delivery, Reply
from copydesk.channels.replies import ReplyReader
from copydesk.channels.secret_address import NO_LINK, SecretAddressChannel
from copydesk.errors import Held
from copydesk.ledger.record import Part
from copydesk.net import client
from copydesk.util import clock


class WebhookChannel(SecretAddressChannel):
    title = "the webhook"
    secret_name = "signing secret"
    link_hint = f"the word {NO_LINK}, since a webhook gives no link"
    links_to_cover = True
    message_link = "(?!)"
    _key: bytes

    def connect(self) -> Account:
        encoded = self.secret.removeprefix("whsec_")
        try:
            self._key = encoded.encode() if encoded == self.secret else base64.b64decode(f"{encoded}==")
        except ValueError:
            self._key = b""
        if not self._key:
            raise Held("the signing secret is empty, or is no Base64 after `whsec_`", fix="Correct it.")
        return super().connect()

    def prepare(self, content: Content) -> list[Part]:
        post = {
            "title": content.title,
            "url": content.url,
            "description": content.description,
            "tags": list(content.tags),
            "language": content.language,
            "cover": content.cover.url if content.cover else None,
        }
        return [Part(self.texts(content)[0], post)]

    def send(self, delivery: Delivery) -> Reply:
        part, nonce, now = delivery.part, delivery.nonce, str(int(clock.now().timestamp()))
        event = {"type": "post.shared", "nonce": nonce, "account": self.account, "text": part.text}
        body = json.dumps(event | part.data).encode()
        signature = hmac.digest(self._key, f"{nonce}.{now}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": nonce,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        answer = client.send("POST", self.server, headers, seconds=delivery.seconds, content=body)
        # Only the status counts. An error page often repeats its own address, which is secret.
        reader = ReplyReader(self.title, (self.server, self.secret), error_in=lambda _: "")
        return reader.failure(answer) or Reply("confirmed", detail="the webhook took it")

    def where_to_look(self, first: Reply | None) -> str:
        return f"the log of {self.account}, which receives the webhook"
