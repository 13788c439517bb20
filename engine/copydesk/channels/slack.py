"""Slack: a message through an incoming webhook."""

import html
import re

from copydesk.channels.protocol import Delivery, Reply
from copydesk.channels.replies import ReplyReader
from copydesk.channels.secret_address import SecretAddressChannel
from copydesk.net import client
from copydesk.net.client import Response

_FIXES = dict.fromkeys(
    (403, 404, 410), "Make a new webhook in Slack, and give its address to `copydesk login NAME`."
)


class SlackChannel(SecretAddressChannel):
    title = "Slack"
    limit = 4000
    message_link = r"https://[\w.-]+\.slack(-gov)?\.com/archives/[!-~]+"

    def send(self, delivery: Delivery) -> Reply:
        # Every mention is written in angle brackets, so with these escaped nobody is notified.
        message = {
            "text": html.escape(delivery.part.text, quote=False),
            "mrkdwn": False,
            "unfurl_links": True,
        }
        answer = client.send("POST", self.server, {}, seconds=delivery.seconds, json=message)
        if failure := ReplyReader(self.title, (self.server,), _FIXES, _error_in).failure(answer):
            return failure
        if isinstance(answer, Response) and answer.body.strip() == b"ok":
            return Reply("confirmed", detail="Slack took it")
        return Reply("unknown", detail="the answer was not Slack's `ok`")


def _error_in(response: Response) -> str | None:
    """Slack's errors are one word, such as `channel_is_archived`."""
    word = re.fullmatch(rb"[a-z]+(_[a-z]+)+", response.body.strip())
    return word[0].decode() if word else "" if response.status == 429 else None
