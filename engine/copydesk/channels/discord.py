"""Discord: a message through a channel's webhook."""

from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from copydesk.channels.protocol import Account, Delivery, Reply
from copydesk.channels.replies import ReplyReader
from copydesk.channels.secret_address import SecretAddressChannel
from copydesk.net import client
from copydesk.net.client import Response

_HEADERS = {"User-Agent": "Copydesk"}
_FIXES = dict.fromkeys((401, 404), "Make a new webhook, and give its address to `copydesk login NAME`.")


class DiscordChannel(SecretAddressChannel):
    title = "Discord"
    limit = 2000
    message_link = r"https://(\w+\.)?discord(app)?\.com/channels/[0-9/]+"
    _guild: str

    def connect(self) -> Account:
        """The Discord channel or thread is the account, whichever of its webhooks is used."""
        answer = client.send("GET", self.server, _HEADERS)
        webhook = self._reader.require(answer, "the webhook could not be read").json()
        self._guild = webhook["guild_id"]
        thread = dict(parse_qsl(urlsplit(self.server).query)).get("thread_id")
        return Account(thread or webhook["channel_id"], (self.account,))

    def send(self, delivery: Delivery) -> Reply:
        # Without `wait`, Discord answers 204 even for a message that it then loses.
        url = f"{self.server}{'&' if '?' in self.server else '?'}wait=true"
        message = {"content": delivery.part.text, "allowed_mentions": {"parse": []}}
        answer = client.send("POST", url, _HEADERS, seconds=delivery.seconds, json=message)
        if failure := self._reader.failure(answer):
            return failure
        made = answer.json() if isinstance(answer, Response) else {}
        if "id" not in made:
            return Reply("unknown", detail="the answer named no message")
        link = f"https://discord.com/channels/{self._guild}/{made['channel_id']}/{made['id']}"
        return Reply("confirmed", made["id"], "Discord took it", url=link)

    @cached_property
    def _reader(self) -> ReplyReader:
        return ReplyReader(self.title, (self.server,), _FIXES, lambda answer: answer.json().get("message"))
