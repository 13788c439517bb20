"""A network that a person posts to by hand, with the text and a link that fills it in."""

import re
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import regex
from msgspec import Meta

from copydesk.channels.protocol import URL_FIELD, Channel, ChannelOptions, Content, Reply

_LIMITS = {"x": 280, "threads": 500, "hackernews": 80}
_OTHER_NAMES = {"twitter": "x", "hn": "hackernews"}
_EDITORS = {
    "x": "https://x.com/intent/post",
    "threads": "https://www.threads.com/intent/post",
    "hackernews": "https://news.ycombinator.com/submitlink",
}
_LINK = re.compile(r"https?://\S*[^\s.,;:!?)]")
_X_LINK = 23
_X_NARROW = re.compile("[\0-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")


class PasteOptions(ChannelOptions, frozen=True):
    network: str = ""  # left out: the channel's name
    limit: Annotated[int, Meta(ge=1)] | None = None


class PasteChannel(Channel):
    title = "the network"
    Options = PasteOptions
    can_send = False
    secret_name = None

    def __init__(self, account: str, options: Any, server: str = "", secret: str = "") -> None:
        super().__init__(account, options, server, secret)
        name = re.sub(r"[\W_]", "", options.network.lower())
        self.network = _OTHER_NAMES.get(name, name)
        self.limit = options.limit or _LIMITS.get(self.network)

    @classmethod
    def default_options(cls, name: str) -> dict[str, Any]:
        return {"network": name}

    def offline_id(self) -> str:
        return f"{self.network}:{self.account.removeprefix('@').casefold()}"

    def texts(self, content: Content) -> list[str]:
        """Hacker News takes a title, and the address in a field of its own."""
        if self.network == "hackernews":
            return [" ".join(content.text.replace(URL_FIELD, "").replace(content.url, "").split())]
        return super().texts(content)

    def length(self, text: str) -> int:
        """On X a link counts 23, and an emoji or a letter of East Asia 2."""
        if self.network != "x":
            return len(text)
        return sum(map(_x_weight, regex.findall(r"\X", _LINK.sub("x" * _X_LINK, text))))

    def paste_link(self, content: Content) -> str | None:
        (text,) = self.texts(content)
        fields = {"u": content.url, "t": text} if self.network == "hackernews" else {"text": text}
        editor = _EDITORS.get(self.network)
        return editor and f"{editor}?{urlencode(fields, quote_via=quote)}"

    def where_to_look(self, first: Reply | None) -> str:
        return f"the posts of {self.account} on {self.options.network}"


def _x_weight(grapheme: str) -> int:
    return 2 if _EMOJI.search(grapheme) else 2 * len(grapheme) - len(_X_NARROW.findall(grapheme))
