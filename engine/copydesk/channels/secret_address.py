"""What the kinds share whose address is their secret. They list no messages, so a person settles a doubt."""

import hashlib
import re
from typing import ClassVar

from copydesk.channels.protocol import Account, Channel, Reply
from copydesk.errors import BadInput

NO_LINK = "yes"


class SecretAddressChannel(Channel):
    secret_name: ClassVar[str | None] = None
    server_is_secret = True
    link_hint = f"the message's link, or the word {NO_LINK}"
    message_link: ClassVar[str]  # a pattern

    def connect(self) -> Account:
        """`account` is only a label, so the address tells one destination from another."""
        return Account(hashlib.sha256(self.server.encode()).hexdigest()[:16], (self.account,))

    def where_to_look(self, first: Reply | None) -> str:
        return f"{self.account} on {self.title}"

    def read_link(self, link: str) -> Reply:
        """Any other address is refused unseen: it could be the secret one."""
        link = link.strip().strip("<>")
        if link.lower() == NO_LINK:
            return Reply("confirmed")
        if not re.fullmatch(self.message_link, link):
            raise BadInput(
                f"that is not the link of a message on {self.title}",
                fix=f"To say that it arrived, with no link: --posted {NO_LINK}",
            )
        return Reply("confirmed", url=link)
